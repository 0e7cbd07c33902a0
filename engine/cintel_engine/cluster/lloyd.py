"""k-means by Lloyd's method from greedy k-means++ starts.

All starts advance together, so that a step is one wide matrix product, and only centres that moved are
measured again. Under Pearson and cosine the centres have length 1, so the nearest is the most similar.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from cintel_engine.arrays import Flags, Floats, Ints
from cintel_engine.blas import serial_blas
from cintel_engine.cluster.points import Points
from cintel_engine.cluster.results import KMeans
from cintel_engine.kernels import kernel
from cintel_engine.memory import require_memory
from cintel_engine.parallel import map_parallel, spans
from cintel_engine.progress import Progress

STARTS = 10
MOST_STEPS = 300
SETTLED_SHARE = 0.002
"""Starts are compared once no more than this share of rows still moves; the best then runs to the end."""
BATCH_CELLS = 30_000_000
SINGLE_PRECISION_FROM = 1_000_000
SPARSE_BELOW = 0.08
BLOCK_CELLS = 2_000_000


def count_distinct(points: Points) -> int:
    """Rows that the measure can tell apart, found by where they fall along a random line."""
    line = np.random.default_rng(0).normal(size=points.width)
    places = np.sort((points.matrix @ line - points.shift * line.sum())[~points.directionless])
    return 1 + int(np.count_nonzero(np.diff(places) > (1e-13 if points.is_unit else 0)))


def fit_kmeans(points: Points, count: int, seed: int, progress: Progress) -> KMeans:
    """`count` must be at most `count_distinct(points)`."""
    require_memory("Finding", count, "groups", lambda groups: 24 * groups * (points.height + points.width))
    single = points.height * points.width >= SINGLE_PRECISION_FROM
    with serial_blas():
        groups, apart = _best_start(_Space(points, single), count, seed, progress)
        # Groups this tight beside the table's spread are lost in single precision.
        if single and apart.sum() < 1e-3 * points.squares.sum():
            groups, apart = _best_start(_Space(points, False), count, seed, progress)
    sizes, first_rows = np.bincount(groups), np.unique(groups, return_index=True)[1]
    groups = np.argsort(np.lexsort((first_rows, -sizes)))[groups]
    apart = (apart + points.directionless) / 2 if points.is_unit else apart
    return KMeans(groups, np.lexsort((apart, groups)), float(apart.sum()))


class _Space:
    """The points in the form that multiplies fastest."""

    def __init__(self, points: Points, single: bool) -> None:
        self.points = points
        self.dtype: type[np.floating[Any]] = np.float32 if single else np.float64
        self.scale = 1.0 if points.is_unit else float(points.lengths.max()) or 1.0
        self.squares: Floats = (points.squares / self.scale**2).astype(self.dtype)
        sparse = points.density < SPARSE_BELOW
        # Where there is a shift, a centre's cells sum to 0, so the shift drops out of every product.
        grid = points.matrix if sparse else points.dense
        cells_a_row = 1 + points.width * (points.density / SPARSE_BELOW if sparse else 1)
        size = int(np.clip(BLOCK_CELLS / cells_a_row, 64, 4096))
        self.blocks: list[tuple[slice, Any]] = [
            (slice(*span), (grid[slice(*span)] / self.scale).astype(self.dtype, copy=False))
            for span in spans(points.height, size)
        ]

    def measure(self, centres: Floats, out: Floats, places: Ints, progress: Progress) -> None:
        """Set `out[places]` to the squared distances, over `scale`², from `centres` to every point."""
        centres = centres / self.scale
        squares: Floats = np.einsum("ij,ij->i", centres, centres).astype(self.dtype)
        centres = centres.astype(self.dtype)

        def fill(piece: tuple[slice, Any, slice]) -> None:
            rows, block, some = piece
            products = np.ascontiguousarray(centres[some] @ block.T)
            _store(products, squares[some], self.squares[rows], out, places[some], rows.start)

        pieces = [(*block, slice(*some)) for block in self.blocks for some in spans(len(centres), 256)]
        map_parallel(fill, pieces, progress)

    def centres(self, sums: Floats, sizes: Ints) -> Floats:
        if not self.points.is_unit:
            return sums / sizes[:, None]
        lengths = np.linalg.norm(sums, axis=1, keepdims=True)
        # Rows that cancel out have no direction, and any will do: take one that the shift cannot see.
        any_direction = np.zeros(sums.shape[1])
        any_direction[:2] = (0.5**0.5, -(0.5**0.5)) if sums.shape[1] > 1 else 1
        centres: Floats = np.where(lengths > 1e-9, sums / np.maximum(lengths, 1e-9), any_direction)
        return centres


@dataclass
class _Start:
    groups: Ints
    sums: Floats
    apart: Floats
    """From each point to its centre."""


def _best_start(space: _Space, count: int, seed: int, progress: Progress) -> tuple[Ints, Floats]:
    """Each row's group, and its squared distance to the centre."""
    points, random = space.points, np.random.default_rng(seed)
    best: _Start | None = None
    total = STARTS if count > 1 else 1
    for first, last in spans(total, BATCH_CELLS // (count * (points.height + points.width))):
        part = progress.part(0.9 * first / total, 0.9 * last / total)
        table = _seed(space, last - first, count, random, part.part(0, 0.4))
        starts = [
            _Start(np.full(points.height, -1), np.zeros((count, points.width)), np.zeros(points.height))
            for _ in table
        ]
        _settle(space, starts, table, int(SETTLED_SHARE * points.height), part.part(0.4, 1))
        best = min([*([best] if best else []), *starts], key=lambda start: float(start.apart.sum()))
    assert best is not None
    table = np.empty((1, count, points.height), space.dtype)
    space.measure(
        space.centres(best.sums, np.bincount(best.groups)), table[0], np.arange(count), _still(progress, 0.9)
    )
    _settle(space, [best], table, 0, progress.part(0.9, 1))
    centres = space.centres(best.sums, np.bincount(best.groups))
    matrix = points.matrix
    return best.groups, _exactly_apart(
        matrix.indptr, matrix.indices, matrix.data, points.shift, centres, best.groups
    )


def _still(progress: Progress, fraction: float) -> Progress:
    """For a short step that can be cancelled but does not move the bar."""
    return progress.part(fraction, fraction)


def _seed(space: _Space, starts: int, count: int, random: np.random.Generator, progress: Progress) -> Floats:
    """For each start, the squared distances from its first centres to every point."""
    points, trials = space.points, 2 + int(np.log(count))
    table = np.empty((starts, count, points.height), space.dtype)
    tried = np.empty((starts, trials, points.height), space.dtype)
    usable = (~points.directionless).astype(space.dtype)
    nearest, each = np.tile(usable * 4, (starts, 1)), np.arange(starts)  # No two points are further apart.
    for centre in range(count):
        odds = np.cumsum(nearest, axis=1, dtype=np.float64)
        rows = np.concatenate(
            [np.searchsorted(line, (1 - random.random(trials)) * line[-1]) for line in odds]
        )
        flat = tried.reshape(-1, points.height)
        space.measure(points.take(rows), flat, np.arange(len(rows)), _still(progress, centre / count))
        # The first centre is left to chance, which keeps the starts apart.
        chosen = np.minimum(tried, nearest[:, None]).sum(axis=2).argmin(axis=1) if centre else 0
        table[:, centre] = tried[each, chosen]
        nearest = np.minimum(nearest, table[:, centre])
    return table


def _settle(space: _Space, starts: list[_Start], table: Floats, tolerated: int, progress: Progress) -> None:
    """`table` holds, for each start, the squared distances from its centres to every point."""
    count, active = table.shape[1], list(range(len(starts)))
    for step in range(MOST_STEPS):
        stepping = _still(progress, step / (step + 10))
        steps = map_parallel(lambda at: _reassign(space, starts[at], table[at]), active, stepping)
        going = [(at, *result[1:]) for at, result in zip(active, steps, strict=True) if result[0] > tolerated]
        if not going:
            return
        active = [at for at, _, _ in going]
        places = np.concatenate([at * count + changed for at, changed, _ in going])
        centres = np.concatenate([centres for _, _, centres in going])
        space.measure(centres, table.reshape(-1, table.shape[2]), places, stepping)


def _reassign(space: _Space, start: _Start, table: Floats) -> tuple[int, Ints, Floats]:
    """Move each point to its nearest centre. Returns how many moved, the groups changed and their centres."""
    groups = _nearest_centres(table, start.apart)
    sizes = np.bincount(groups, minlength=len(table))
    for empty in np.flatnonzero(sizes == 0):
        movable: Flags = (sizes[groups] > 1) & ~space.points.directionless
        farthest = np.argmax(np.where(movable, start.apart, -1.0 - (sizes[groups] == 1)))
        sizes[groups[farthest]] -= 1
        groups[farthest], sizes[empty], start.apart[farthest] = empty, 1, 0
    moved = np.flatnonzero(groups != start.groups)
    changed = np.union1d(groups[moved], start.groups[moved])
    changed = changed[changed >= 0]
    space.points.move(start.sums, start.groups, groups)
    start.groups = groups
    return len(moved), changed, space.centres(start.sums[changed], sizes[changed])


@kernel
def _store(
    products: Floats, centre_squares: Floats, squares: Floats, out: Floats, places: Ints, first: int
) -> None:
    for centre in range(len(products)):
        line, dots, own = out[places[centre], first:], products[centre], centre_squares[centre]
        for at in range(len(dots)):
            line[at] = abs(own + squares[at] - dots[at] - dots[at])


@kernel
def _nearest_centres(table: Floats, apart: Floats) -> Ints:
    groups = np.zeros(len(apart), np.int64)
    apart[:] = np.inf
    for centre in range(len(table)):
        line = table[centre]
        for at in range(len(line)):
            nearer = line[at] < apart[at]
            groups[at] = centre if nearer else groups[at]
            apart[at] = line[at] if nearer else apart[at]
    return groups


@kernel
def _exactly_apart(
    starts: Ints, columns: Ints, values: Floats, shift: Floats, centres: Floats, groups: Ints
) -> Floats:
    """Each point's squared distance to its centre, in double precision."""
    width = centres.shape[1]
    sums, squares = np.zeros(len(centres)), np.zeros(len(centres))
    for group in range(len(centres)):
        for value in centres[group]:
            sums[group] += value
            squares[group] += value * value
    apart = np.empty(len(groups))
    for row, group in enumerate(groups):
        centre, stored, covered = centres[group], 0.0, 0.0
        for at in range(starts[row], starts[row + 1]):
            target = centre[columns[at]] + shift[row]
            stored, covered = stored + (values[at] - target) ** 2, covered + target * target
        everywhere = squares[group] + shift[row] * (2 * sums[group] + width * shift[row])
        apart[row] = stored + (
            max(everywhere - covered, 0.0) if starts[row + 1] - starts[row] < width else 0.0
        )
    return apart
