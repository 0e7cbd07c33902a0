"""Gather cells that come in any order into a sparse matrix."""

from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import coo_array, csr_array

from cintel_engine.arrays import Floats, Ints
from cintel_engine.parallel import map_parallel
from cintel_engine.progress import Progress

_PIECE_CELLS = 250_000
"""Sorted within the processor's cache."""


class Triples:
    def __init__(self) -> None:
        self._rows: list[Ints] = [np.empty(0, np.int32)]
        self._columns: list[Ints] = [np.empty(0, np.int32)]
        self._values: list[Floats] = [np.empty(0)]

    def add(self, rows: Ints, columns: Ints, values: Floats) -> None:
        self._rows.append(rows)
        self._columns.append(columns)
        self._values.append(values)

    def matrix(self, shape: tuple[int, int], progress: Progress) -> tuple[csr_array, int]:
        """The cells, and how many were dropped for a later one in the same place."""
        indptr, columns, values = self._by_row(shape[0], progress)
        is_last = np.ones(len(values), dtype=bool)

        def sort(rows: tuple[int, int]) -> None:
            starts = indptr[rows[0] : rows[1] + 1]
            span = slice(starts[0], starts[-1])
            piece = csr_array((values[span], columns[span], starts - starts[0]), (len(starts) - 1, shape[1]))
            # Transposing twice sorts each row, and leaves repeats side by side in the file's order.
            piece = piece.tocsc().tocsr()
            values[span], columns[span] = piece.data, piece.indices
            is_last[span][:-1] = piece.indices[:-1] != piece.indices[1:]
            is_last[starts[starts > starts[0]] - 1] = True

        cuts = np.searchsorted(indptr, np.arange(_PIECE_CELLS, len(values), _PIECE_CELLS))
        map_parallel(sort, list(pairwise(np.unique([0, *cuts, shape[0]]))), progress)
        dropped = np.flatnonzero(~is_last)
        if len(dropped):
            indptr = (indptr - np.searchsorted(dropped, indptr)).astype(np.int32)
            columns, values = columns[is_last], values[is_last]
        return csr_array((values, columns, indptr), shape), len(dropped)

    def _by_row(self, height: int, progress: Progress) -> tuple[Ints, Ints, Floats]:
        """Where each row starts, and its cells in the file's order."""
        rows, columns, values = (
            _joined(part, progress) for part in (self._rows, self._columns, self._values)
        )
        if (rows[:-1] <= rows[1:]).all():
            return (
                np.searchsorted(rows, np.arange(height + 1, dtype=np.int32)).astype(np.int32),
                columns,
                values,
            )
        # With the line's number as its column, no two cells share a place for SciPy to add up.
        grouped = coo_array(
            (values, (rows, np.arange(len(rows), dtype=np.int32))), (height, len(rows))
        ).tocsr()
        progress.check()
        return grouped.indptr, columns[grouped.indices], grouped.data


def _joined(pieces: list[Any], progress: Progress) -> Any:
    """Empties `pieces`, so that a large file is not held twice."""
    progress.check()
    whole = np.concatenate(pieces)
    pieces.clear()
    return whole
