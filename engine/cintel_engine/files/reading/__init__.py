"""Files into tables: source, then sheet of text cells, then plan, then table. Start at `read`."""
