"""Three ways to measure a tile of distances, and the choice of the quickest for a table.

A tile holds 1 - similarity, the Manhattan distance or the *squared* Euclidean distance. NaN is undefined.
"""

from typing import Protocol

import numpy as np

from cintel_engine.arrays import Floats, Ints
from cintel_engine.cluster.pairs import cells_of, measure_pairs
from cintel_engine.cluster.points import Points, has_blanks
from cintel_engine.kernels import interpreted_when_tiny, summing_kernel
from cintel_engine.parallel import CORES
from cintel_engine.similarity.measures import Measure
from cintel_engine.similarity.scorer import Scorer
from cintel_engine.sparse import column_sums
from cintel_engine.table import Table

# Rough nanoseconds of one core. Only their ratios matter, and only for speed.
PRODUCT_CELL, BIT, DIFFERENCE_CELL, PEARSON_CELL = 0.04, 0.008, 0.15, 0.4
WALK_STEP, WALK_PAIR = 3.0, 20.0
TILE_TIME = 5e7
CELLS_IN_FLIGHT = 2**21
"""Over the tiles of all cores."""

# A squared distance this small beside the squared lengths has lost too many digits in a product.
CANCELLATION = 1e-5
ROUNDING = 1e-14


class Tiler(Protocol):
    shape: tuple[int, int]
    """Of a tile that is efficient, yet quick enough for Cancel."""

    def tile(self, rows: slice | Ints, others: slice) -> Floats: ...


def quickest_tiler(table: Table, measure: Measure, points: Points) -> Tiler:
    height, width = table.shape
    if points.is_exact:
        cell = PRODUCT_CELL
    else:
        cell = {Measure.TANIMOTO: BIT, Measure.PEARSON: PEARSON_CELL}.get(measure, DIFFERENCE_CELL)
    if points.density < 0.5 and cell * width > WALK_PAIR:
        walk = WALK_PAIR + WALK_STEP * float(np.square(column_sums(table.by_row) / height).sum())
        if walk < cell * width:
            return WalkTiler(table, measure, walk)
    return ProductTiler(points) if points.is_exact else CellTiler(table, measure, cell * width)


class ProductTiler:
    """Pearson, cosine and Euclidean of whole rows follow from one matrix product."""

    def __init__(self, points: Points) -> None:
        self._grid, self._is_unit = points.dense, points.is_unit
        # Length 1 for a row with no direction puts it at distance 1 from every other.
        self._squares = points.squares + points.directionless
        side = int(np.sqrt(np.clip(TILE_TIME / PRODUCT_CELL / points.width, 256, CELLS_IN_FLIGHT / CORES)))
        self.shape = (side, side)  # Square, so that NumPy does half the work on the diagonal.

    def tile(self, rows: slice | Ints, others: slice) -> Floats:
        a, b = self._grid[rows], self._grid[others]
        tile = a @ b.T
        _products_to_distances(tile, a, b, self._squares[rows], self._squares[others], self._is_unit)
        return tile


class RoughTiler:
    """The same for unit rows, in single precision."""

    def __init__(self, exact: ProductTiler, points: Points) -> None:
        self.shape, self._grid = exact.shape, points.dense.astype(np.float32)

    def tile(self, rows: slice | Ints, others: slice) -> Floats:
        tile: Floats = self._grid[rows] @ self._grid[others].T
        return np.abs(np.subtract(1, tile, out=tile), out=tile)


class CellTiler:
    def __init__(self, table: Table, measure: Measure, pair_time: float) -> None:
        self._measure, self._cells = measure, cells_of(table, measure)
        cached_rows = int(np.clip(32768 // self._cells.shape[1], 4, 128))
        self.shape = (cached_rows, int(np.clip(TILE_TIME / pair_time / cached_rows, 1, 4096)))

    def tile(self, rows: slice | Ints, others: slice) -> Floats:
        lines, places = self._cells[rows], np.arange(others.start, others.stop)
        tile = np.empty((len(lines), len(places)))
        measure_pairs(self._measure, lines, self._cells, places, tile)
        return tile


class WalkTiler:
    """For sparse tables: only the cells that two rows share cost time."""

    def __init__(self, table: Table, measure: Measure, pair_time: float) -> None:
        height, width = table.shape
        self._scorer, self._everyone = Scorer(table, measure), np.arange(height)
        self._scale_up_to = width if has_blanks(table) else 0
        self.shape = (int(np.clip(TILE_TIME / pair_time / height, 1, 32)), height)

    def tile(self, rows: slice | Ints, others: slice) -> Floats:
        scores, shared = self._scorer.raw_block(self._everyone[rows])
        scores, shared = scores[:, others], shared[:, others]
        measure = self._scorer.measure
        if measure.is_distance:
            return scores * (self._scale_up_to / np.maximum(shared, 1) if self._scale_up_to else 1.0)
        tile = 1 - scores
        np.copyto(tile, 0, where=tile < ROUNDING)
        if not (measure is Measure.PEARSON and self._scale_up_to):
            np.fmin(tile, 1 + ~np.isnan(tile), out=tile)  # Nothing in common is distance 1.
        return tile


@interpreted_when_tiny
@summing_kernel
def _products_to_distances(
    tile: Floats, a: Floats, b: Floats, a_squares: Floats, b_squares: Floats, unit: bool
) -> None:
    scale, noise = (0.5, ROUNDING**2) if unit else (1.0, 0.0)
    for row in range(len(a)):
        line, own, doubtful = tile[row], a_squares[row], 0
        for other in range(len(b)):
            line[other] = scale * (own + b_squares[other] - 2 * line[other])
            doubtful += line[other] < CANCELLATION * (own + b_squares[other])
        for other in range(len(b) if doubtful else 0):
            if line[other] < CANCELLATION * (own + b_squares[other]):
                total = 0.0
                for at in range(a.shape[1]):
                    total += (a[row, at] - b[other, at]) ** 2
                line[other] = scale * total if total > noise else 0.0
