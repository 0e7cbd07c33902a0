"""The numbers of a table: one stored sparse matrix, seen through the edits made since.

An ordinary edit never copies the matrix. It changes which stored rows and columns show, or lays a few values
over them, so it is instant at any size and an undo step holds next to nothing. The edited matrix is built
when a job first asks for it.

An axis is 0 for rows and 1 for columns. A line is a row or a column. Each line has an id that edits never
change; ids past the stored matrix belong to lines added since.
"""

from __future__ import annotations

import threading
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cintel_engine.arrays import Flags, Floats, Ints

MOST_LAID_OVER = 500_000
"""Each edit copies the values laid over the matrix, so a large edit that leaves more stores them anew."""
LARGE_EDIT = 10_000
_ID_BITS = 32
_LOW_BITS = (1 << _ID_BITS) - 1


class Store:
    """A matrix by rows and, once needed, by columns; and the latest edited form of each."""

    def __init__(self, by_row: csr_array) -> None:
        self.by_row = by_row
        self._locks = threading.Lock(), threading.Lock()
        self._edited: dict[int, tuple[object, csr_array]] = {}

    @cached_property
    def by_column(self) -> csr_array:
        return self.by_row.T.tocsr()

    def edited(self, cells: Cells, axis: int) -> csr_array:
        with self._locks[axis]:
            if self._edited.get(axis, (None,))[0] is not cells.version:
                self._edited.pop(axis, None)  # Free the old one before building the next.
                self._edited[axis] = (cells.version, cells.build(axis))
            return self._edited[axis][1]


@dataclass(frozen=True, eq=False)
class Cells:
    store: Store
    ids: tuple[Ints, Ints]
    """For each axis, the id of the line at each position."""
    id_counts: tuple[int, int]
    changed_keys: Ints
    """Sorted: a row's id in the high bits, a column's in the low."""
    changed_values: Floats
    """NaN clears a cell."""
    version: object = field(default_factory=object, init=False)

    @staticmethod
    def of(by_row: csr_array) -> Cells:
        height, width = by_row.shape
        ids = (np.arange(height), np.arange(width))
        return Cells(Store(_standard(by_row)), ids, (height, width), np.empty(0, np.int64), np.empty(0))

    def matrix(self, axis: int) -> csr_array:
        """The lines of `axis` as the rows of a matrix, with sorted indices. Zeros may be stored."""
        return self.store.edited(self, axis)

    def block(self, rows: Ints, columns: Ints) -> Floats:
        """A small dense piece, NaN where nothing is stored. Quick at any table size."""
        stored = self.store.by_row
        down, across = np.repeat(self.ids[0][rows], len(columns)), np.tile(self.ids[1][columns], len(rows))
        values = np.full(len(down), np.nan)
        inside = np.flatnonzero(down < stored.shape[0])
        places, is_stored = _places(stored, down[inside], across[inside])
        values[inside[is_stored]] = stored.data[places[is_stored]]
        if len(self.changed_keys):
            keys = _keys(down, across)
            at = np.minimum(np.searchsorted(self.changed_keys, keys), len(self.changed_keys) - 1)
            np.copyto(values, self.changed_values[at], where=self.changed_keys[at] == keys)
        return values.reshape(len(rows), len(columns))

    def with_values(self, rows: Ints, columns: Ints, values: Floats) -> Cells:
        keys = np.concatenate([self.changed_keys, _keys(self.ids[0][rows], self.ids[1][columns])])
        # Reversed, so that the first of equal keys, which `unique` keeps, is the latest.
        keys, latest = np.unique(keys[::-1], return_index=True)
        values = np.concatenate([self.changed_values, values])[::-1][latest]
        changed = replace(self, changed_keys=keys, changed_values=values)
        return (
            Cells.of(changed.build(0)) if len(rows) > LARGE_EDIT and len(keys) > MOST_LAID_OVER else changed
        )

    def set_differently(self, other: Cells) -> tuple[Ints, Ints]:
        """The row and column ids of the cells that edits have left unequal. Both must have one store."""
        keys, here, there = np.intersect1d(self.changed_keys, other.changed_keys, True, return_indices=True)
        same = np.isclose(self.changed_values[here], other.changed_values[there], 0, 0, equal_nan=True)
        return _ids(np.append(keys[~same], np.setxor1d(self.changed_keys, other.changed_keys, True)))

    def with_lines(self, axis: int, positions: Ints) -> Cells:
        """Only these lines, in this order."""
        return self._with_ids(axis, self.ids[axis][positions], self.id_counts[axis])

    def with_new_lines(self, axis: int, count: int) -> Cells:
        first = self.id_counts[axis]
        return self._with_ids(axis, np.append(self.ids[axis], np.arange(first, first + count)), first + count)

    def _with_ids(self, axis: int, ids: Ints, id_count: int) -> Cells:
        if axis == 0:
            return replace(self, ids=(ids, self.ids[1]), id_counts=(id_count, self.id_counts[1]))
        return replace(self, ids=(self.ids[0], ids), id_counts=(self.id_counts[0], id_count))

    def build(self, axis: int) -> csr_array:
        """Apply the edits. `matrix` caches this."""
        across = 1 - axis
        stored = self.store.by_column if axis else self.store.by_row
        shape = (self.id_counts[axis], self.id_counts[across])
        indptr = np.pad(stored.indptr, (0, shape[0] - stored.shape[0]), mode="edge")
        matrix = csr_array((stored.data, stored.indices, indptr), shape=shape)
        if len(self.changed_keys):
            changed = _ids(self.changed_keys)
            matrix = _patched(matrix, changed[axis], changed[across], self.changed_values)
        if not np.array_equal(self.ids[axis], np.arange(shape[0])):
            matrix = matrix[self.ids[axis].astype(np.int32)]
        if not np.array_equal(self.ids[across], np.arange(shape[1])):
            matrix = matrix[:, self.ids[across].astype(np.int32)]
        return _standard(matrix)


def _standard(matrix: csr_array) -> csr_array:
    """Kernels compile once for each mix of types, so every matrix has the same."""
    indices, indptr = (part.astype(np.int32, copy=False) for part in (matrix.indices, matrix.indptr))
    standard = csr_array((matrix.data.astype(np.float64, copy=False), indices, indptr), shape=matrix.shape)
    standard.sort_indices()
    return standard


def _keys(row_ids: Ints, column_ids: Ints) -> Ints:
    return (row_ids.astype(np.int64) << _ID_BITS) | column_ids


def _ids(keys: Ints) -> tuple[Ints, Ints]:
    return keys >> _ID_BITS, keys & _LOW_BITS


def _patched(matrix: csr_array, rows: Ints, columns: Ints, values: Floats) -> csr_array:
    """`matrix` with these cells set, or cleared by NaN."""
    order = np.argsort(_keys(rows, columns), kind="stable")
    rows, columns, values = rows[order], columns[order], values[order]
    places, is_stored = _places(matrix, rows, columns)
    is_new, is_gone = ~is_stored & ~np.isnan(values), is_stored & np.isnan(values)
    moved = places + np.cumsum(is_new) - is_new

    def patch(stored: NDArray[Any], changed: NDArray[Any]) -> NDArray[Any]:
        part = np.insert(stored, places[is_new], changed[is_new])
        part[moved[is_stored]] = changed[is_stored]
        return np.delete(part, moved[is_gone]) if is_gone.any() else part

    growth = np.bincount(rows + 1, is_new.astype(int) - is_gone, len(matrix.indptr))
    indptr = matrix.indptr + np.cumsum(growth).astype(matrix.indptr.dtype)
    return csr_array((patch(matrix.data, values), patch(matrix.indices, columns), indptr), matrix.shape)


def _places(matrix: csr_array, rows: Ints, columns: Ints) -> tuple[Ints, Flags]:
    """Where each cell is stored or would go, and whether it is stored: all binary searches at once."""
    low, high = matrix.indptr[rows].astype(np.intp), matrix.indptr[rows + 1].astype(np.intp)
    is_stored = np.zeros(len(rows), bool)
    while len(at := np.flatnonzero(low < high)):
        middle = (low[at] + high[at]) // 2
        beyond = matrix.indices[middle] - columns[at]
        low[at], high[at] = np.where(beyond < 0, middle + 1, low[at]), np.where(beyond < 0, high[at], middle)
        is_stored[at] |= beyond == 0
    return low, is_stored
