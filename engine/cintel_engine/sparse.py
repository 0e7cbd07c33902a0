"""Arrays with one entry for each stored cell of a sparse matrix."""

import numpy as np
from scipy.sparse import csr_array

from cintel_engine.arrays import Floats, Ints


def cell_rows(matrix: csr_array) -> Ints:
    """The row of each stored cell."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def tf_idf(matrix: csr_array) -> Floats:
    """x times 1 + ln((1 + rows) / (1 + rows that have the column)): a column that all rows have weighs 1."""
    users = np.bincount(matrix.indices, minlength=matrix.shape[1])
    values: Floats = matrix.data * (1 + np.log((1 + matrix.shape[0]) / (1 + users)))[matrix.indices]
    return values
