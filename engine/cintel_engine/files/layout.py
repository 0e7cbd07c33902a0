"""The two ways in which lines and fields can hold a table."""

from enum import StrEnum


class Layout(StrEnum):
    PAIRS = "pairs"
    """A line for each cell: row name, column name and value."""
    GRID = "grid"
    """A line for each row, and a field for each column."""
