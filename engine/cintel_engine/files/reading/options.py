"""The choices that a user can make about how a file is read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from cintel_engine.table import Kind

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|", "colons": "::"}
DECIMAL_MARKS = {"point": ".", "comma": ","}
OWN_NAME = "Me"


class Layout(StrEnum):
    PAIRS = "pairs"
    """A line for each person and item, with or without a value."""
    GRID = "grid"
    """A line for each person, a column for each item."""
    LISTS = "lists"
    """A line for each person, naming their items. It is read as pairs, and never written."""


class Role(StrEnum):
    """What a column of the file is used for."""

    NAME = "name"
    ITEM = "item"
    YEAR = "year"
    """Added to the item's name, as in "Dune (1984)"."""
    VALUE = "value"
    UNUSED = "unused"


@dataclass(frozen=True)
class ReadOptions:
    """None means "work it out from the file"."""

    sheet: str | None = None
    """A sheet of a workbook, or a file in a zip."""
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    first_line: int | None = None
    """Where the table starts, header included, counting from 1."""
    header: bool | None = None
    layout: Layout | None = None
    roles: Mapping[int | str, Role] = field(default_factory=dict)
    """Corrections, by a column's position from 0 or by its heading."""
    words: Mapping[str, float | None] = field(default_factory=dict)
    """What a cell with this text stands for; None is a blank."""
    kind: Kind | None = None
    transpose: bool = False
    person: str = OWN_NAME
    """Whose ratings they are, when no column says."""
    tidy: bool = True
    """Look up titles, trim survey questions, and leave out totals and section labels."""
    skip_bad_cells: bool = False


DEFAULTS = ReadOptions()
