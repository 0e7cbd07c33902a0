"""Rows scored against every other row. The measures are defined in docs/similarity.md."""

import numpy as np

from cintel_engine.arrays import Floats, Ints
from cintel_engine.parallel import map_parallel
from cintel_engine.similarity import walk
from cintel_engine.similarity.measures import Measure
from cintel_engine.table import Kind, Table


class Scorer:
    """Safe to share between threads. Memory is linear in the table."""

    def __init__(self, table: Table, measure: Measure) -> None:
        by_row, by_column = map_parallel(lambda side: side.by_row, [table, table.transposed()])
        self.measure = measure
        self.height = len(table.rows)
        counts = table.kind is Kind.COUNTS
        totals: Floats = np.empty((0, 2))
        if counts or measure is Measure.COSINE:
            totals = walk.row_totals(by_row.indptr, by_row.data, measure is Measure.MANHATTAN)
        self.walk = walk.Walk(
            *(by_row.indptr, by_row.indices, by_row.data),
            *(by_column.indptr, by_column.indices, by_column.data),
            totals,
            getattr(walk, measure.name),
            counts,
        )

    def block(self, rows: Ints) -> tuple[Floats, Ints]:
        """Scores and shared counts, a line for each of `rows`. NaN is undefined, as is a row with itself."""
        scores, shared = self.raw_block(rows)
        return (1 / (1 + scores) if self.measure.is_distance else scores), shared

    def raw_block(self, rows: Ints) -> tuple[Floats, Ints]:
        """`block`, but with Σd² for Euclidean and Σ|d| for Manhattan."""
        shape = (len(rows), self.height)
        scores, shared = np.empty(shape), np.empty(shape, np.int32)
        walk.score_rows(self.walk, np.array(rows, dtype=np.int64), scores, shared)
        return scores, shared
