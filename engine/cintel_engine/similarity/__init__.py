"""How alike two rows are, and which rows are nearest."""
