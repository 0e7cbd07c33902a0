"""Average, complete, single and Ward linkage on a full matrix, by the nearest-neighbour chain.

A merge changes a row and a column, and writing a column misses the cache at every step. So only the row is
written. Merges are logged, and another row replays the ones it has missed when the chain next reads it.

Average linkage of unit rows can work from a single-precision matrix, at half the time and memory. It
only shortlists: every decision and height then comes from the clusters' means, in double precision.
"""

from typing import NamedTuple

import numpy as np

from cintel_engine.arrays import Floats, Ints
from cintel_engine.cluster.settings import Linkage
from cintel_engine.kernels import interpreted_when_tiny, kernel, subroutine
from cintel_engine.progress import Progress

AVERAGE, COMPLETE, SINGLE, WARD = range(4)
CELLS_BETWEEN_CHECKS = 10_000_000
CHUNK = 256
EXACT_PAIRS_A_ROW = 50
SINGLE_ROUNDING = 2.0**-23
ROUNDING = 1e-14


class Log(NamedTuple):
    """For each merge: the row given up, the row that now holds both, their distance and their sizes."""

    gone: Ints
    kept: Ints
    distance: Floats
    gone_size: Floats
    kept_size: Floats


class Chain(NamedTuple):
    links: Ints
    sizes: Floats
    """This and the rest are by row."""
    replayed: Ints
    is_linked: Ints
    drift: Floats
    """The rounding error that a row's merges may have added to a rough matrix; last, the greatest of them."""


class TooRough(Exception):
    """So many distances lie within rounding of each other that an exact matrix is quicker."""


def merge_by_chain(
    matrix: Floats, linkage: Linkage, progress: Progress, unit_rows: Floats | None = None
) -> tuple[Ints, Ints, Floats]:
    """Each merge's two rows, the second of which then stands for both, and its distance, in no set order.

    Overwrites `matrix`, which for Ward holds squared distances. For average linkage it may be a rough one, in
    single precision, if the `unit_rows` that it came from are given.
    """
    count = len(matrix)
    np.fill_diagonal(matrix, np.inf)
    log = Log(np.zeros(count - 1, np.uint32), np.zeros(count - 1, np.uint32), *np.zeros((3, count - 1)))
    links, replayed, is_linked = np.zeros((3, count), np.int64)
    chain = Chain(links, np.ones(count), replayed, is_linked, np.zeros(count + 1))
    rule = {Linkage.AVERAGE: AVERAGE, Linkage.COMPLETE: COMPLETE, Linkage.SINGLE: SINGLE}.get(linkage, WARD)
    means = np.empty((0, 0)) if unit_rows is None else unit_rows.copy()
    bits = matrix.view(f"i{matrix.itemsize}")
    merged, length, allowed = 0, 0, EXACT_PAIRS_A_ROW * count
    while merged < count - 1:
        progress.update(merged / count)
        merged, length, allowed = _advance(matrix, bits, means, rule, log, chain, merged, length, allowed)
        if allowed < 0:
            raise TooRough
    return log.gone.astype(np.int64), log.kept.astype(np.int64), log.distance


@subroutine
def _combined(rule: int, to_a: float, to_b: float, between: float, a: float, b: float, own: float) -> float:
    """Lance and Williams' distance from a cluster of size `own` to the union of two of sizes `a` and `b`."""
    if rule == AVERAGE:
        return (a * to_a + b * to_b) / (a + b)
    if rule == WARD:
        return ((a + own) * to_a + (b + own) * to_b - own * between) / (a + b + own)
    return max(to_a, to_b) if rule == COMPLETE else min(to_a, to_b)


@subroutine
def _replay(line: Floats, own: float, rule: int, log: Log, start: int, stop: int) -> None:
    gone, kept, between, gone_size, kept_size = log
    if stop - start > len(line) // 32:
        for at in range(0, len(line), 8):
            line[at] = abs(line[at])  # Changes nothing, but a row is fetched far faster in order.
    for at in range(np.uintp(start), np.uintp(stop)):
        a, b = gone[at], kept[at]
        line[b] = _combined(rule, line[a], line[b], between[at], gone_size[at], kept_size[at], own)
        line[a] = np.inf


@subroutine
def _first_smallest(bits: Ints) -> int:
    """Distances are never negative, so their bits sort as they do, and a minimum of integers can use SIMD."""
    least, place = bits[0], 0
    for start in range(0, len(bits), CHUNK):
        chunk, low = bits[start : start + CHUNK], least
        for at in range(len(chunk)):
            low = min(low, chunk[at])
        if low < least:
            least, place = low, start
    while bits[place] != least:
        place += 1
    return place


@subroutine
def _between_means(means: Floats, a: int, b: int) -> float:
    product = 0.0
    for at in range(means.shape[1]):
        product += means[a, at] * means[b, at]
    distance = 1 - product
    return distance if distance > ROUNDING else 0.0


@subroutine
def _exactly_nearest(line: Floats, limit: float, means: Floats, row: int) -> tuple[int, float, int]:
    """Among those whose rough distance is within `limit`; also its distance, and how many were measured."""
    nearest, least, measured = 0, np.inf, 0
    for start in range(0, len(line), CHUNK):
        chunk, within = line[start : start + CHUNK], 0
        for at in range(len(chunk)):
            within += chunk[at] <= limit
        measured += within
        for at in range(len(chunk) if within else 0):
            distance = _between_means(means, row, start + at) if chunk[at] <= limit else np.inf
            if distance < least:
                nearest, least = start + at, distance
    return nearest, least, measured


@subroutine
def _merge(matrix: Floats, means: Floats, rule: int, chain: Chain, a: int, b: int, between: float) -> None:
    sizes, drift, line_a, line_b = chain.sizes, chain.drift, matrix[a], matrix[b]
    size_a, size_b = sizes[a], sizes[b]
    for at in range(len(matrix)):
        line_b[at] = _combined(rule, line_a[at], line_b[at], between, size_a, size_b, sizes[at])
    line_b[a] = line_b[b] = np.inf
    sizes[a], sizes[b], share = 0, size_a + size_b, size_a / (size_a + size_b)
    if len(means):
        mean_a, mean_b = means[a], means[b]
        for at in range(len(mean_b)):
            mean_b[at] += share * (mean_a[at] - mean_b[at])
        drift[b] += share * (drift[a] - drift[b]) + SINGLE_ROUNDING
        drift[-1] = max(drift[-1], drift[b])


@interpreted_when_tiny
@kernel
def _advance(
    matrix: Floats,
    bits: Ints,
    means: Floats,
    rule: int,
    log: Log,
    chain: Chain,
    merged: int,
    length: int,
    allowed: int,
) -> tuple[int, int, int]:
    """Take a bounded number of steps. Returns the last three arguments as they then stand."""
    count, (links, sizes, replayed, is_linked, drift) = len(matrix), chain
    for _ in range(CELLS_BETWEEN_CHECKS // count + 1):
        if merged == count - 1 or allowed < 0:
            break
        if length == 0:
            links[0], length = 0, 1
            while sizes[links[0]] == 0:
                links[0] += 1
        tip, before = links[length - 1], links[max(length - 2, 0)]
        for row in (before, tip):
            _replay(matrix[row], sizes[row], rule, log, replayed[row], merged)
            replayed[row], is_linked[row] = merged, 1
        nearest = _first_smallest(bits[tip])
        least, between = float(matrix[tip, nearest]), float(matrix[tip, before])
        if len(means):
            error = (means.shape[1] / 2 + 4) * SINGLE_ROUNDING + drift[tip] + drift[-1]
            nearest, least, measured = _exactly_nearest(matrix[tip], least + 2 * error, means, tip)
            between, allowed = (
                _between_means(means, tip, before) if length > 1 else np.inf,
                allowed - measured,
            )
        # Only rounding can lead back to an earlier link; the last two are then as good as closest.
        if least < between and not is_linked[nearest]:
            links[length] = nearest
            length += 1
            continue
        a, b = min(tip, before), max(tip, before)
        log.gone[merged], log.kept[merged], log.distance[merged] = a, b, between
        log.gone_size[merged], log.kept_size[merged] = sizes[a], sizes[b]
        _merge(matrix, means, rule, chain, a, b, between)
        merged, length = merged + 1, length - 2
        replayed[b], is_linked[b] = merged, 0
    return merged, length, allowed
