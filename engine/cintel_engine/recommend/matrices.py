"""Sparse matrices taken apart, and put together again with their stored zeros."""

from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from cintel_engine.arrays import Flags, Floats, Ints

Parts: TypeAlias = tuple[Ints, Ints, Floats]
"""Where each row starts, and each cell's column and value."""


def parts(matrix: csr_array) -> Parts:
    """For a kernel, which would compile again if SciPy had chosen wider indices."""
    starts, columns = (part.astype(np.int32, copy=False) for part in (matrix.indptr, matrix.indices))
    return starts, columns, matrix.data


def keep_cells(matrix: csr_array, kept: Flags) -> csr_array:
    indptr = np.append(0, np.cumsum(kept))[matrix.indptr].astype(np.int32)
    return csr_array((matrix.data[kept], matrix.indices[kept], indptr), shape=matrix.shape)
