"""Average, complete, single and Ward linkage on a full matrix, by the nearest-neighbour chain.

A merge changes a row and a column, and writing a column misses the cache at every step. So only the row is
written. Merges are logged, and another row replays the ones it has missed when the chain next reads it.
"""

from typing import NamedTuple

import numpy as np

from cintel_engine.arrays import Floats, Ints
from cintel_engine.cluster.settings import Linkage
from cintel_engine.cluster.tiny import interpreted_when_tiny
from cintel_engine.kernels import kernel, subroutine
from cintel_engine.progress import Progress

AVERAGE, COMPLETE, SINGLE, WARD = range(4)
CELLS_BETWEEN_CHECKS = 10_000_000
CHUNK = 256


class Log(NamedTuple):
    """For each merge: the row given up, the row that now holds both, their distance and their sizes."""

    gone: Ints
    kept: Ints
    distance: Floats
    gone_size: Floats
    kept_size: Floats


def merge_by_chain(matrix: Floats, linkage: Linkage, progress: Progress) -> tuple[Ints, Ints, Floats]:
    """Each merge's two rows, the second of which then stands for both, and its distance, in no set order.

    Overwrites `matrix`, which for Ward holds squared distances.
    """
    count = len(matrix)
    np.fill_diagonal(matrix, np.inf)
    log = Log(np.zeros(count - 1, np.uint32), np.zeros(count - 1, np.uint32), *np.zeros((3, count - 1)))
    sizes, replayed, chain = np.ones(count), np.zeros(count, np.int64), np.zeros(count, np.int64)
    rule = {Linkage.AVERAGE: AVERAGE, Linkage.COMPLETE: COMPLETE, Linkage.SINGLE: SINGLE}.get(linkage, WARD)
    in_chain = np.zeros(count, np.int64)
    merged = length = 0
    while merged < count - 1:
        progress.update(merged / count)
        merged, length = _advance(matrix, rule, log, sizes, replayed, chain, in_chain, merged, length)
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
def _first_smallest(line: Floats) -> int:
    # Distances are never negative, so their bits sort as they do, and a minimum of integers can use SIMD.
    bits = line.view(np.int64)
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


@interpreted_when_tiny
@kernel
def _advance(
    matrix: Floats,
    rule: int,
    log: Log,
    sizes: Floats,
    replayed: Ints,
    chain: Ints,
    in_chain: Ints,
    merged: int,
    length: int,
) -> tuple[int, int]:
    """Take a bounded number of steps. Returns the number of merges and the chain's length."""
    count = len(matrix)
    for _ in range(CELLS_BETWEEN_CHECKS // count + 1):
        if merged == count - 1:
            break
        if length == 0:
            chain[0], length = 0, 1
            while sizes[chain[0]] == 0:
                chain[0] += 1
        tip, before = chain[length - 1], chain[max(length - 2, 0)]
        for row in (before, tip):
            _replay(matrix[row], sizes[row], rule, log, replayed[row], merged)
            replayed[row], in_chain[row] = merged, 1
        nearest = _first_smallest(matrix[tip])
        # Only rounding can lead back to an earlier link; the last two are then as good as closest.
        if matrix[tip, nearest] < matrix[tip, before] and not in_chain[nearest]:
            chain[length] = nearest
            length += 1
            continue
        a, b = min(tip, before), max(tip, before)
        between, size_a, size_b, line_a, line_b = (
            matrix[tip, before],
            sizes[a],
            sizes[b],
            matrix[a],
            matrix[b],
        )
        for at in range(count):
            line_b[at] = _combined(rule, line_a[at], line_b[at], between, size_a, size_b, sizes[at])
        line_b[a] = line_b[b] = np.inf
        log.gone[merged], log.kept[merged], log.distance[merged] = a, b, between
        log.gone_size[merged], log.kept_size[merged] = size_a, size_b
        merged, length = merged + 1, length - 2
        sizes[a], sizes[b], replayed[b], in_chain[b] = 0, size_a + size_b, merged, 0
    return merged, length
