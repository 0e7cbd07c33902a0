"""Changes to a table. Each returns a new table; for columns, edit the transposed table."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from cintel_engine.arrays import Ints
from cintel_engine.cells import MOST_LAID_OVER, Cells
from cintel_engine.errors import CintelError
from cintel_engine.memory import require_memory
from cintel_engine.sparse import for_each_cell
from cintel_engine.table import Kind, Table

Edit = Callable[[Table], Table]


def on_columns(edit: Edit) -> Edit:
    """The same edit, made to columns instead of rows."""
    return lambda table: edit(table.transposed()).transposed()


def set_cells(table: Table, rows: ArrayLike, columns: ArrayLike, values: ArrayLike) -> Table:
    """Set the cell at each (row, column); NaN clears it."""
    down, across = np.asarray(rows, dtype=np.intp), np.asarray(columns, dtype=np.intp)
    numbers = np.asarray(values, dtype=np.float64)
    if table.kind is Kind.COUNTS:
        numbers = np.where(numbers == 0, np.nan, numbers)
    if table.row_axis:
        down, across = across, down
    return replace(table, cells=table.cells.with_values(down, across, numbers))


def set_block(table: Table, rows: Ints, columns: Ints, values: ArrayLike) -> Table:
    """Set every cell where these rows cross these columns, from a grid of values or from one."""
    grid = np.broadcast_to(values, (len(rows), len(columns)))
    return set_cells(table, np.repeat(rows, len(columns)), np.tile(columns, len(rows)), grid.ravel())


def clear_block(table: Table, rows: Ints, columns: Ints) -> Table:
    """`set_block` with blanks, in time that follows the stored cells and not the block's area."""
    matrix = table.by_row
    in_rows, in_columns = np.zeros(table.shape[0], bool), np.zeros(table.shape[1], bool)
    in_rows[rows] = in_columns[columns] = True
    is_inside = for_each_cell(matrix, in_rows) & in_columns[matrix.indices]
    inside = np.flatnonzero(is_inside)
    if len(inside) <= MOST_LAID_OVER:
        down = np.searchsorted(matrix.indptr, inside, side="right") - 1
        return set_cells(table, down, matrix.indices[inside], np.full(len(inside), np.nan))
    indptr = matrix.indptr - np.searchsorted(inside, matrix.indptr)
    cleared = csr_array((matrix.data[~is_inside], matrix.indices[~is_inside], indptr), matrix.shape)
    return replace(table, cells=Cells.of(cleared), row_axis=0)


def add_rows(table: Table, names: Sequence[str]) -> Table:
    return _with_new_rows(table, _checked(table, table.rows, names))


def find_or_add_rows(table: Table, names: Sequence[str]) -> tuple[Table, Ints]:
    """The table with every one of these rows, and where each is."""
    places = {name: at for at, name in enumerate(table.rows)}
    positions = np.array([places.setdefault(name, len(places)) for name in names], np.intp)
    return _with_new_rows(table, list(places)[len(table.rows) :]), positions


def _with_new_rows(table: Table, names: Sequence[str]) -> Table:
    cells = table.cells.with_new_lines(table.row_axis, len(names))
    return replace(table, rows=table.rows + tuple(names), cells=cells)


def rename_row(table: Table, index: int, name: str) -> Table:
    before, after = table.rows[:index], table.rows[index + 1 :]
    return replace(table, rows=(*before, *_checked(table, before + after, [name]), *after))


def delete_rows(table: Table, positions: ArrayLike) -> Table:
    return arrange_rows(table, np.delete(np.arange(len(table.rows)), np.asarray(positions, dtype=np.intp)))


def arrange_rows(table: Table, order: Ints) -> Table:
    """Keep the rows at these positions, in this order."""
    rows = tuple([table.rows[at] for at in order.tolist()])
    return replace(table, rows=rows, cells=table.cells.with_lines(table.row_axis, order))


def as_counts(table: Table) -> Table:
    """Blanks become zeros."""
    counts = Table.from_matrix(table.rows, table.columns, table.by_row.copy(), Kind.COUNTS)
    return counts.with_nouns(table.row_noun, table.column_noun)


def as_ratings(table: Table, keep_zeros: bool) -> Table:
    """A count's zeros become values of 0, or else blanks."""
    if not keep_zeros:
        return replace(table, kind=Kind.RATINGS)
    height, width = table.shape
    require_memory("Filling in the zeros of", height, table.row_noun.plural, lambda rows: 24 * rows * width)
    ratings = Table.from_dense(table.rows, table.columns, table.dense())
    return ratings.with_nouns(table.row_noun, table.column_noun)


def _checked(table: Table, existing: Sequence[str], new_names: Sequence[str]) -> list[str]:
    names = [name.strip() for name in new_names]
    if not all(names):
        raise CintelError("A name cannot be empty.")
    taken = set(names).intersection(existing)
    for name in names:
        if name in taken:
            raise CintelError(f"The name “{name}” is already used by another {table.row_noun}.")
        taken.add(name)
    return names
