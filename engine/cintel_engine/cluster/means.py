"""Exact average and Ward linkage with no n × n matrix.

Both distances follow from the clusters' means, and a merge never brings a cluster nearer to a third. So all
pairs of mutual nearest neighbours merge at once, in rounds, and a cluster keeps its nearest until that one
merges. Single-precision products only rule candidates out; the rest are measured in double precision.
"""

from typing import NamedTuple

import numpy as np

from cintel_engine.arrays import Floats, Ints
from cintel_engine.blas import serial_blas
from cintel_engine.cluster.points import Points
from cintel_engine.kernels import kernel, subroutine, summing_kernel
from cintel_engine.parallel import CORES, map_parallel, spans
from cintel_engine.progress import Progress

BYTES_A_CELL = 24
UNKNOWN, NEW = -1, -2
TILE_ROWS, TILE_CELLS, CHUNK = 256, 262_144, 64


class Clusters(NamedTuple):
    means: Floats
    rough_means: Floats
    """In single precision."""
    extra: Floats
    """What a cluster adds to the squared distance between means: its variance, for average linkage."""
    floor: Floats
    """Its squared length plus `extra`, less all that rounding could add. Infinite once it has gone."""
    sizes: Floats
    nearest: Ints
    """Negative while unknown."""
    distance: Floats
    """To the nearest; a lower bound while that is unknown."""
    row: Ints


def merge_by_means(points: Points, ward: bool, progress: Progress) -> tuple[Ints, Ints, Floats]:
    """What `merge_by_chain` gives for the matrix of these points."""
    count = points.height
    scale = 1.0 if points.is_unit else 2.0 ** -int(np.frexp(points.lengths.max())[1])  # Into single's range.
    means, extra = points.dense * scale, points.directionless.astype(np.float64)
    slack = (points.width + 8) * float(np.finfo(np.float32).eps)
    floor = (points.squares * scale**2 + extra) * (1 - slack)
    state = (np.ones(count), np.full(count, UNKNOWN), np.zeros(count), np.arange(count))
    clusters = Clusters(means, means.astype(np.float32), extra, floor, *state)
    gone, kept, heights = np.empty(count - 1, np.int64), np.empty(count - 1, np.int64), np.empty(count - 1)
    merged, pace = 0, 0.0
    with serial_blas():
        _find_nearest(clusters, np.arange(count), ward, progress.part(0, 0.4))
        while True:
            before, merged = merged, _merge_mutual(clusters, ward, slack, gone, kept, heights, merged)
            if merged == count - 1:
                break
            if count - merged < 0.9 * len(clusters.row):
                clusters = _compacted(clusters)
            done, pace = 1 - 0.6 * (1 - merged / count) ** 2, (pace + merged - before) / 2
            progress.update(done)
            _find_nearest(clusters, _most_needed(clusters, pace), ward, progress.part(done, done))
    return gone, kept, heights / (2 if points.is_unit else scale**2)


def _most_needed(clusters: Clusters, pace: float) -> Ints:
    """The new clusters and, in proportion to the merges a round, those that may complete a close pair.

    Searching for every unknown nearest would be cubic where many clusters share one that keeps merging.
    """
    nearest, distance = clusters.nearest, clusters.distance
    known = np.flatnonzero(nearest >= 0)
    open_ended = known[nearest[nearest[known]] == UNKNOWN]
    closest = open_ended[np.argsort(distance[open_ended])[: int(4 * pace) + 1]]
    needed = np.union1d(np.flatnonzero((nearest == NEW) & (clusters.sizes > 0)), nearest[closest])
    spare = int(2 * pace) - len(closest)
    if spare > 0:
        waiting = np.flatnonzero(nearest == UNKNOWN)
        needed = np.union1d(needed, waiting[np.argsort(distance[waiting])[:spare]])
    return needed


def _compacted(clusters: Clusters) -> Clusters:
    live = clusters.sizes > 0
    clusters = Clusters._make(array[live] for array in clusters)
    known = clusters.nearest >= 0
    clusters.nearest[known] = (np.cumsum(live) - 1)[clusters.nearest[known]]
    return clusters


def _find_nearest(clusters: Clusters, wanted: Ints, ward: bool, progress: Progress) -> None:
    def search(span: tuple[int, int]) -> None:
        rows = wanted[slice(*span)]
        rough = clusters.rough_means[rows]
        clusters.distance[rows] = np.inf
        for start, stop in spans(len(clusters.row), TILE_CELLS // len(rows)):
            progress.check()
            _scan(clusters, rows, rough @ clusters.rough_means[start:stop].T, start, ward)

    map_parallel(search, spans(len(wanted), min(TILE_ROWS, max(8, -(-len(wanted) // CORES)))), progress)


@subroutine
def _weight(ward: bool, a: float, b: float) -> float:
    return 2 * a * b / (a + b) if ward else 1.0


@subroutine
def _squared_gap(means: Floats, a: int, b: int) -> float:
    total = 0.0
    for at in range(means.shape[1]):
        total += (means[a, at] - means[b, at]) ** 2
    return total


@summing_kernel
def _scan(clusters: Clusters, rows: Ints, products: Floats, start: int, ward: bool) -> None:
    means, _, extra, floor, sizes, nearest, distance, _ = clusters
    floors, other_sizes = floor[start:], sizes[start:]
    for line, row in enumerate(rows):
        own, size, best, dots = floor[row] - 1e-30, sizes[row], distance[row], products[line]
        for first in range(0, len(dots), CHUNK):
            chunk = range(np.uintp(first), np.uintp(min(first + CHUNK, len(dots))))
            hopeful = 0
            for at in chunk:
                hopeful += _may_beat(best, own + floors[at] - 2 * dots[at], ward, size, other_sizes[at])
            if not hopeful:
                continue
            for at in chunk:
                other = start + int(np.intp(at))
                if other == row or (best == 0 and other ^ row > nearest[row] ^ row):
                    continue
                if _may_beat(best, own + floors[at] - 2 * dots[at], ward, size, other_sizes[at]):
                    apart = _squared_gap(means, row, other) + (extra[row] + extra[other])
                    apart *= _weight(ward, size, sizes[other])
                    # Breaking ties by XOR pairs equal rows off, where the lowest index would draw them all.
                    if apart < best or (apart == best and other ^ row < nearest[row] ^ row):
                        best, nearest[row] = apart, other
        distance[row] = best


@subroutine
def _may_beat(best: float, at_least: float, ward: bool, a: float, b: float) -> bool:
    return 2 * a * b * at_least < best * (a + b) if ward else at_least < best


@kernel
def _merge_mutual(
    clusters: Clusters, ward: bool, slack: float, gone: Ints, kept: Ints, heights: Floats, merged: int
) -> int:
    means, rough_means, extra, floor, sizes, nearest, distance, row = clusters
    changed = np.zeros(len(row), np.bool_)
    for a in range(len(row)):
        b = nearest[a]
        if b < 0 or nearest[b] < 0 or changed[a] or changed[b] or distance[a] > distance[b]:
            continue
        gone[merged], kept[merged], heights[merged] = row[a], row[b], distance[a]
        merged += 1
        share = sizes[a] / (sizes[a] + sizes[b])
        if ward:
            extra[b] = share**2 * extra[a] + (1 - share) ** 2 * extra[b]
        else:
            extra[b] += share * (extra[a] - extra[b] + (1 - share) * _squared_gap(means, a, b))
        square = extra[b]
        for at in range(means.shape[1]):
            means[b, at] += share * (means[a, at] - means[b, at])
            rough_means[b, at] = means[b, at]
            square += means[b, at] ** 2
        floor[a], floor[b], sizes[a], sizes[b] = np.inf, square * (1 - slack), 0, sizes[a] + sizes[b]
        changed[a] = changed[b] = True
    for a in range(len(row)):
        if changed[a]:
            nearest[a] = NEW
        elif nearest[a] >= 0 and changed[nearest[a]]:
            nearest[a] = UNKNOWN
    return merged
