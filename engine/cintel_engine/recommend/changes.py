"""How a table differs from an earlier version of itself, so that work done for that one can be kept."""

import numpy as np

from cintel_engine.arrays import Ints
from cintel_engine.table import Table


def lineage(table: Table) -> tuple[object, ...]:
    """Equal for tables that differ only by edits, are the same way round and of the same kind."""
    return table.origin, table.row_axis, table.kind


def is_same_table(old: Table, new: Table) -> bool:
    """Transposing makes a new object each time, so identity would not tell."""
    same_names = old.rows == new.rows and old.columns == new.columns
    return old.cells is new.cells and lineage(old) == lineage(new) and same_names


def edited_rows(old: Table, new: Table) -> Ints | None:
    """The rows in which a value differs, or None if the tables differ by more than values."""
    if lineage(old) != lineage(new) or not all(map(np.array_equal, old.cells.ids, new.cells.ids)):
        return None
    ids = new.cells.set_differently(old.cells)[new.row_axis]
    return np.flatnonzero(np.isin(new.cells.ids[new.row_axis], ids))
