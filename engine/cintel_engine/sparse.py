"""Sparse matrices taken apart, and put together again with their stored zeros."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cintel_engine.arrays import Flags, Floats, Ints
from cintel_engine.parallel import spans

_CELLS_A_STEP = 500_000
Parts: TypeAlias = tuple[Ints, Ints, Floats]
"""Where each row starts, and each cell's column and value."""


def parts(matrix: csr_array) -> Parts:
    """For a kernel, which would compile again if SciPy had chosen wider indices."""
    starts, columns = (part.astype(np.int32, copy=False) for part in (matrix.indptr, matrix.indices))
    return starts, columns, matrix.data


def with_values(matrix: csr_array, values: Floats) -> csr_array:
    """The same cells, sharing their indices, with other values."""
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def keep_cells(matrix: csr_array, kept: Flags) -> csr_array:
    indptr = np.append(0, np.cumsum(kept))[matrix.indptr].astype(np.int32)
    return csr_array((matrix.data[kept], matrix.indices[kept], indptr), shape=matrix.shape)


def column_sums(matrix: csr_array, values: Floats | None = None) -> Floats:
    """Of one value for each stored cell; without `values`, the number of stored cells."""
    values = np.ones(matrix.nnz) if values is None else values
    sums: Floats = with_values(matrix, values).T @ np.ones(matrix.shape[0])
    return sums


def for_each_cell(matrix: csr_array, by_row: NDArray[Any]) -> NDArray[Any]:
    """Its row's entry of `by_row`. In steps, because `repeat` holds the GIL."""
    repeated, starts = np.empty(matrix.nnz, by_row.dtype), matrix.indptr
    for first, stop in spans(len(by_row), _CELLS_A_STEP * len(by_row) // (matrix.nnz + 1)):
        repeated[starts[first] : starts[stop]] = np.repeat(
            by_row[first:stop], np.diff(starts[first : stop + 1])
        )
    return repeated


def cell_rows(matrix: csr_array) -> Ints:
    """The row of each stored cell."""
    return for_each_cell(matrix, np.arange(matrix.shape[0]))


def tf_idf(matrix: csr_array) -> Floats:
    """x times 1 + ln((1 + rows) / (1 + rows that have the column)): a column that all rows have weighs 1."""
    users = np.bincount(matrix.indices, minlength=matrix.shape[1])
    values: Floats = matrix.data * (1 + np.log((1 + matrix.shape[0]) / (1 + users)))[matrix.indices]
    return values
