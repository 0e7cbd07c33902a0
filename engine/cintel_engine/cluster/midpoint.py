"""The book's linkage: merge the closest two clusters, and measure again from the mean of their two vectors.

A cluster's row of the matrix is written once, when it is made, so a pair's distance is in the younger's row.
Each cluster remembers its nearest elder; if that one has gone, the old distance is still a lower bound.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from cintel_engine.arrays import Floats, Ints
from cintel_engine.cluster.distances import Distances
from cintel_engine.cluster.pairs import cells_of, measure_pairs, midpoint
from cintel_engine.cluster.points import has_blanks
from cintel_engine.kernels import kernel, subroutine, summing_kernel
from cintel_engine.progress import Progress
from cintel_engine.similarity.measures import Measure

Remeasure = Callable[[int, int, float, Ints], None]
"""Given two rows, their distance and the other live rows, write the merged cluster's row over the second."""

# Two rows that cancel to this share of their lengths leave only rounding noise.
CANCELLED = 1e-7


def merge_by_midpoint(
    distances: Distances, matrix: Floats, unrelated: float, progress: Progress
) -> tuple[Ints, Ints, Floats]:
    """Each merge's two rows, the second of which then stands for both, and its distance, in merge order.

    Overwrites `matrix`, whose Euclidean distances are squared.
    """
    count = len(matrix)
    # `live` runs from the eldest; a row that is gone has age -1.
    live, age = np.arange(count), np.arange(count)
    bound, nearest_age, nearest = np.full(count, -np.inf), np.full(count, -2), np.zeros(count, np.int64)
    if distances.points.is_exact and not has_blanks(distances.table):
        remeasure = _from_distances(distances, matrix, age)
    elif distances.measure is Measure.MANHATTAN and not has_blanks(distances.table):
        remeasure = partial(_from_full_rows, matrix, cells_of(distances.table, distances.measure).copy())
    else:
        remeasure = _from_cells(distances, matrix, unrelated)
    gone, kept, heights = np.empty(count - 1, np.int64), np.empty(count - 1, np.int64), np.empty(count - 1)
    for merge in range(count - 1):
        progress.update(merge / count)
        left = count - merge
        a, b, between = _take_closest(matrix, live[:left], age, bound, nearest, nearest_age)
        remeasure(a, b, between, live[: left - 2])
        live[left - 2], age[a], age[b], bound[b], nearest_age[b] = b, -1, count + merge, -np.inf, -2
        gone[merge], kept[merge], heights[merge] = a, b, between
    return gone, kept, heights


def _from_distances(distances: Distances, matrix: Floats, age: Ints) -> Remeasure:
    """Without blanks, a midpoint's Pearson, cosine or Euclidean distances follow from its children's."""
    lengths = distances.points.lengths.tolist()

    def remeasure(a: int, b: int, between: float, others: Ints) -> None:
        weight_a, weight_b, offset = 0.5, 0.5, -between / 4
        if distances.measure is not Measure.EUCLIDEAN:
            both = lengths[a] + lengths[b]
            length = max(both * both - 2 * lengths[a] * lengths[b] * between, 0.0) ** 0.5
            if length > CANCELLED * both:
                weight_a, weight_b, offset = lengths[a] / length, lengths[b] / length, 1 - both / length
            else:
                weight_a, weight_b, offset, length = 0.0, 0.0, 1.0, 0.0
            lengths[b] = length / 2
        _blend(matrix, age, others, a, b, weight_a, weight_b, offset)

    return remeasure


def _from_cells(distances: Distances, matrix: Floats, unrelated: float) -> Remeasure:
    measure = distances.measure
    cells = cells_of(distances.table, measure).copy()

    def remeasure(a: int, b: int, between: float, others: Ints) -> None:
        cells[b] = midpoint(measure, cells[a], cells[b])
        line = np.empty((1, len(others)))
        measure_pairs(measure, cells[b : b + 1], cells, others, line)
        matrix[b, others] = np.where(np.isnan(line[0]), unrelated, line[0])

    return remeasure


@summing_kernel
def _from_full_rows(matrix: Floats, cells: Floats, a: int, b: int, between: float, others: Ints) -> None:
    """Manhattan reads the whole table at each merge. Four far-apart rows at a time wait less for memory."""
    mean, line, quarter, last = cells[b], matrix[b], (len(others) + 3) // 4, len(others) - 1
    for at in range(len(mean)):
        mean[at] = (mean[at] + cells[a, at]) / 2
    for place in range(quarter):
        p, q = others[place], others[min(place + quarter, last)]
        r, s = others[min(place + 2 * quarter, last)], others[min(place + 3 * quarter, last)]
        to_p = to_q = to_r = to_s = 0.0
        for at in range(len(mean)):
            to_p, to_q = to_p + abs(mean[at] - cells[p, at]), to_q + abs(mean[at] - cells[q, at])
            to_r, to_s = to_r + abs(mean[at] - cells[r, at]), to_s + abs(mean[at] - cells[s, at])
        line[p], line[q], line[r], line[s] = to_p, to_q, to_r, to_s


@subroutine
def _nearest_elder(line: Floats, elders: Ints, age: Ints, bound: float, gone_age: int) -> int:
    """An elder as near as the one that has gone can only come after it: among equal rows, right after."""
    after, stop = 0, len(elders)
    while after < stop:
        middle = (after + stop) // 2
        after, stop = (middle + 1, stop) if age[elders[middle]] < gone_age else (after, middle)
    if after < len(elders) and line[elders[after]] == bound:
        return int(elders[after])
    low, found = np.inf, 0
    for other in elders:
        if line[other] < low:
            low, found = line[other], other
    return found


@kernel
def _take_closest(
    matrix: Floats, live: Ints, age: Ints, bound: Floats, nearest: Ints, nearest_age: Ints
) -> tuple[int, int, float]:
    """Remove the closest pair from `live`. In a tie, the pair with the eldest member goes first."""
    least, eldest, first, second = np.inf, 0, 0, 0
    for place in range(1, len(live)):
        row = live[place]
        if bound[row] > least or (bound[row] == least and nearest_age[row] >= eldest):
            continue
        if age[nearest[row]] != nearest_age[row]:
            found = _nearest_elder(matrix[row], live[:place], age, bound[row], nearest_age[row])
            bound[row], nearest[row], nearest_age[row] = matrix[row, found], found, age[found]
        if bound[row] < least or (bound[row] == least and nearest_age[row] < eldest):
            least, eldest, first, second = bound[row], nearest_age[row], nearest[row], row
    size = 0
    for place in range(len(live)):
        live[size] = live[place]
        size += live[place] != first and live[place] != second
    return first, second, least


@kernel
def _blend(
    matrix: Floats, age: Ints, others: Ints, a: int, b: int, weight_a: float, weight_b: float, offset: float
) -> None:
    # The first matrix was symmetric, so among the table's own rows either row will do.
    newest_in_a, newest_in_b = max(age[a], len(matrix) - 1), max(age[b], len(matrix) - 1)
    for other in others:
        to_a = matrix[a, other] if age[other] <= newest_in_a else matrix[other, a]
        to_b = matrix[b, other] if age[other] <= newest_in_b else matrix[other, b]
        matrix[b, other] = max(weight_a * to_a + weight_b * to_b + offset, 0.0)
