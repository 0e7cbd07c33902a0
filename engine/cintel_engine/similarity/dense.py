"""The sums of `walk` for a mostly filled table, where matrix products gather them many times sooner."""

import numpy as np

from cintel_engine.arrays import Floats, Ints
from cintel_engine.memory import require_memory
from cintel_engine.parallel import spans
from cintel_engine.similarity.measures import Measure
from cintel_engine.similarity.walk import CANCELLATION
from cintel_engine.sparse import with_values
from cintel_engine.table import Kind, Table

LEAST_DENSITY = 0.7
LEAST_WIDTH = 64
FEWEST_CELLS = 100_000
_PAIRS_A_PIECE = 1 << 21


def suits_products(table: Table, measure: Measure) -> bool:
    height, width = table.shape
    is_large = height * width >= FEWEST_CELLS and width >= LEAST_WIDTH
    return (
        is_large and measure is not Measure.MANHATTAN and table.by_row.nnz >= LEAST_DENSITY * height * width
    )


class DenseSums:
    def __init__(self, table: Table, measure: Measure) -> None:
        matrix, (height, width) = table.by_row, table.shape
        require_memory("Comparing", height, table.row_noun.plural, lambda rows: 24 * rows * width)
        values, filled = matrix.toarray(), with_values(matrix, np.ones(matrix.nnz)).toarray()
        self.pieces = [np.arange(*span) for span in spans(height, np.clip(_PAIRS_A_PIECE // height, 32, 256))]
        self._factors = [(filled, filled), (values, values)][: 1 if measure is Measure.TANIMOTO else 2]
        by_shared_cells = table.kind is Kind.RATINGS and measure in (Measure.PEARSON, Measure.EUCLIDEAN)
        self._is_distance = by_shared_cells and measure is Measure.EUCLIDEAN
        if self._is_distance:  # Nearer to 0, fewer digits cancel. Whole numbers stay whole, and ties tied.
            values -= filled * np.rint(values.sum(axis=0) / np.maximum(filled.sum(axis=0), 1))
        if by_shared_cells:
            powers = [values**2] if self._is_distance else [values, values**2]
            self._factors += [(power, filled) for power in powers] + [(filled, power) for power in powers]
        if matrix.nnz == height * width:  # A sum over the shared cells is then over the whole row.
            ones = np.ones((height, 1))
            for at, (left, right) in enumerate(self._factors):
                if right is filled:
                    self._factors[at] = left.sum(axis=1, keepdims=True), ones
                elif left is filled:
                    self._factors[at] = ones, right.sum(axis=1, keepdims=True)

    def of(self, rows: Ints) -> Floats:
        """Sums × rows × every row from the first of `rows` on."""
        first = rows[0]
        sums = np.empty((len(self._factors), len(rows), len(self._factors[0][0]) - first))
        for out, (left, right) in zip(sums, self._factors, strict=True):
            (np.multiply if left.shape[1] == 1 else np.matmul)(left[rows], right[first:].T, out=out)
        if not self._is_distance:
            return sums
        squares = sums[2] + sums[3]
        apart = squares - 2 * sums[1]
        sums[1] = np.where(apart < CANCELLATION * squares, np.inf, apart)  # Infinity is measured directly.
        return sums[:2]
