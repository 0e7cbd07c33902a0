"""Opening, saving and recovering the work of one window."""
