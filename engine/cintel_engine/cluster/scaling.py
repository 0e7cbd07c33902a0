"""Rescaling a table's values before they are compared. Blanks stay blank."""

import numpy as np
from scipy.sparse import csr_array

from cintel_engine.arrays import Floats
from cintel_engine.cluster.settings import Scaling
from cintel_engine.edits import as_ratings
from cintel_engine.progress import Progress
from cintel_engine.sparse import column_sums, tf_idf
from cintel_engine.table import Kind, Table


def scaled(table: Table, scaling: Scaling, progress: Progress) -> Table:
    if scaling is Scaling.STANDARD and table.kind is Kind.COUNTS:
        table = as_ratings(table, keep_zeros=True)
    progress.check()
    matrix = table.by_row
    values = {Scaling.STANDARD: _standard_scores, Scaling.LOG: _logs, Scaling.TFIDF: tf_idf}[scaling](matrix)
    matrix = csr_array((values, matrix.indices.copy(), matrix.indptr.copy()), shape=matrix.shape)
    result = Table.from_matrix(table.rows, table.columns, matrix, table.kind)
    return result.with_nouns(table.row_noun, table.column_noun)


def _standard_scores(matrix: csr_array) -> Floats:
    """(x - mean) / sample standard deviation, as R's `scale`; a constant column becomes 0."""
    columns, filled = matrix.indices, column_sums(matrix)
    # Measured from one of the column's own values, a constant column is exactly 0.
    origin = np.zeros(matrix.shape[1])
    origin[columns] = matrix.data
    values: Floats = matrix.data - origin[columns]
    values -= (column_sums(matrix, values) / np.maximum(filled, 1))[columns]
    spread = np.sqrt(column_sums(matrix, values**2) / np.maximum(filled - 1, 1))
    values /= np.where(spread > 0, spread, 1)[columns]
    return values


def _logs(matrix: csr_array) -> Floats:
    """ln(1 + x), mirrored for negative values."""
    values: Floats = np.copysign(np.log1p(np.abs(matrix.data)), matrix.data)
    return values
