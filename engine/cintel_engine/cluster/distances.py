"""The distances between a table's rows, and the one rule for pairs that have none.

Such a pair counts as unrelated: distance 1 (a similarity of 0) or, under Euclidean and Manhattan, the largest
distance measured.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import DTypeLike

from cintel_engine.arrays import Flags, Floats, Ints
from cintel_engine.blas import serial_blas
from cintel_engine.cluster.points import Points, has_blanks, points_of
from cintel_engine.cluster.tiles import ProductTiler, RoughTiler, Tiler, quickest_tiler
from cintel_engine.kernels import interpreted_when_tiny, kernel
from cintel_engine.memory import require_memory
from cintel_engine.parallel import map_parallel, spans
from cintel_engine.phrases import counted
from cintel_engine.progress import Progress
from cintel_engine.similarity.measures import Measure
from cintel_engine.table import Table

MOST_UNSAMPLED = 3000
"""Up to this many rows, maps and silhouettes use every pair."""
SAMPLE_CELLS = 20_000_000
STRIP_CELLS = 1_000_000


@dataclass(frozen=True, eq=False)
class Measured:
    rows: Ints
    lines: Floats
    """From each of `rows` to every row."""
    unrelated: float
    """The distance given to a pair that has none."""
    notices: tuple[str, ...]


class Distances:
    """Measures on demand, and keeps what several views need. Safe to share between threads."""

    def __init__(self, table: Table, measure: Measure) -> None:
        self.table, self.measure, self.count = table, measure, len(table.rows)
        self._sample: Measured | None = None

    @cached_property
    def points(self) -> Points:
        return points_of(self.table, self.measure)

    @cached_property
    def unmeasurable(self) -> Flags:
        """The rows that have no distance to any other, whatever it holds."""
        if self.measure.is_distance:
            empty: Flags = (np.diff(self.table.by_row.indptr) == 0) & has_blanks(self.table)
            return empty
        return self.points.directionless

    @cached_property
    def _tiler(self) -> Tiler:
        return quickest_tiler(self.table, self.measure, self.points)

    def square(self, progress: Progress, squared: bool = False) -> Measured:
        """Every pair, in a matrix that the caller may overwrite. `squared` applies to Euclidean only."""
        matrix = self._symmetric(partial(self._tile, squared=squared), np.float64, progress.part(0, 0.95))
        return self._completed(np.arange(self.count), matrix, progress.part(0.95, 1))

    def rough_square(self, progress: Progress) -> Floats | None:
        """`square` in single precision and without its diagonal, if it is a product of unit rows."""
        if not (isinstance(self._tiler, ProductTiler) and self.points.is_unit):
            return None
        return self._symmetric(RoughTiler(self._tiler, self.points).tile, np.float32, progress)

    def _symmetric(
        self, tile: Callable[[slice, slice], Floats], dtype: DTypeLike, progress: Progress
    ) -> Floats:
        cell = np.dtype(dtype).itemsize
        require_memory("Clustering", self.count, self.table.row_noun.plural, lambda rows: cell * rows * rows)
        matrix = np.empty((self.count, self.count), dtype)
        down, across = self._tiler.shape

        def fill(piece: tuple[slice, slice]) -> None:
            _place_both_ways(matrix, tile(*piece), piece[0].start, piece[1].start)

        pieces = [(slice(*a), slice(*b)) for a in spans(self.count, down) for b in spans(a[1], across)]
        with serial_blas():
            map_parallel(fill, pieces, progress)
        return matrix

    def lines(self, rows: Ints, progress: Progress) -> Measured:
        lines = np.empty((len(rows), self.count))
        down, across = self._tiler.shape

        def fill(piece: tuple[slice, slice]) -> None:
            lines[piece] = self._tile(rows[piece[0]], piece[1], squared=False)

        pieces = [(slice(*a), slice(*b)) for a in spans(len(rows), down) for b in spans(self.count, across)]
        with serial_blas():
            map_parallel(fill, pieces, progress.part(0, 0.95))
        return self._completed(rows, lines, progress.part(0.95, 1))

    def sample(self, progress: Progress) -> Measured:
        """The lines of every row or, in a large table, of a fixed random sample. Never write to them."""
        if self._sample is None and self.count <= MOST_UNSAMPLED:
            self._sample = self.square(progress)
        elif self._sample is None:
            size = min(int(np.clip(SAMPLE_CELLS // self.count, 300, 2000)), self.count)
            require_memory("Comparing", self.count, self.table.row_noun.plural, lambda rows: 12 * size * rows)
            rows = np.random.default_rng(0).choice(self.count, size, replace=False)
            self._sample = self.lines(np.sort(rows), progress)
        return self._sample

    def _tile(self, rows: slice | Ints, others: slice, squared: bool) -> Floats:
        tile = self._tiler.tile(rows, others)
        return np.sqrt(tile, out=tile) if self.measure is Measure.EUCLIDEAN and not squared else tile

    def _completed(self, rows: Ints, lines: Floats, progress: Progress) -> Measured:
        lines[np.arange(len(rows)), rows] = 0
        if not has_blanks(self.table) or self.measure in (Measure.COSINE, Measure.TANIMOTO):
            return Measured(rows, lines, 1.0, ())
        strips = [slice(*span) for span in spans(len(rows), STRIP_CELLS // self.count)]
        unrelated = 1.0
        if self.measure.is_distance:
            largest = map_parallel(lambda strip: np.nanmax(lines[strip]), strips, progress.part(0, 0.5))
            unrelated = float(max(largest)) or 1.0
        measurable = ~self.unmeasurable

        def complete(strip: slice) -> tuple[int, int]:
            undefined = np.isnan(lines[strip])
            np.putmask(lines[strip], undefined, unrelated)
            undefined &= measurable & measurable[rows[strip], None]  # Those rows have a notice of their own.
            return int(np.count_nonzero(undefined)), strip.start * self.count + int(undefined.argmax())

        found = [each for each in map_parallel(complete, strips, progress.part(0.5, 1)) if each[0]]
        if not found:
            return Measured(rows, lines, unrelated, ())
        line, other = divmod(found[0][1], self.count)
        share = sum(count for count, _ in found) / (len(rows) * (self.count - 1))
        return Measured(rows, lines, unrelated, (self._pairs_notice(share, rows, rows[line], other),))

    def _pairs_notice(self, share: float, rows: Ints, a: int, b: int) -> str:
        pairs = round(share * self.count * (self.count - 1) / 2)
        about = "" if len(rows) == self.count else "about "
        cause = "no filled cell in common" if self.measure.is_distance else "too little in common that varies"
        return (
            f"There is no {self.measure.label} distance for {about}{counted(pairs, 'pair')} "
            f"({max(share, 0.001):.1%}) with {cause}, such as “{self.table.rows[a]}” and "
            f"“{self.table.rows[b]}”. {self.rule}"
        )

    @property
    def rule(self) -> str:
        value = "the largest distance found" if self.measure.is_distance else "a similarity of 0"
        return f"Such pairs count as unrelated ({value})."


@interpreted_when_tiny
@kernel
def _place_both_ways(matrix: Floats, tile: Floats, top: int, left: int) -> None:
    """Copy the part of a tile that lies below the diagonal, and its mirror image."""
    height, width = tile.shape
    for row in range(height):
        line, source = matrix[top + row, left:], tile[row]
        for at in range(min(width, top + row - left)):
            line[at] = source[at]
    for first in range(0, height, 64):  # In bands, so that the strided reads stay in the cache.
        for column in range(width):
            start = max(first, left + column + 1 - top)
            line, band = matrix[left + column, top + start :], tile[start : first + 64]
            for at in range(len(band)):
                line[at] = band[at, column]
