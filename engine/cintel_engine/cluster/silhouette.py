"""How well each row sits in its group: Rousseeuw's (b - a) / max(a, b).

a is the row's mean distance to the rest of its group, and b its mean distance to the nearest other group.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cintel_engine.arrays import Floats, Ints
from cintel_engine.blas import serial_blas
from cintel_engine.cluster.distances import MOST_UNSAMPLED, Distances
from cintel_engine.parallel import spans
from cintel_engine.progress import Progress

FEWEST_SAMPLED = 10
"""A group with fewer rows in the table's sample gets this many of its own."""
BATCH_CELLS = 4_000_000

GroupTotals = Iterator[tuple[Ints, Floats]]
"""For each group in turn: the members that stand for it, and every row's total distance to them."""


@dataclass(frozen=True, eq=False)
class Silhouettes:
    widths: Floats
    """0 for a row alone in its group; NaN when there is only one group."""
    to_own_group: Floats


def members_by_group(groups: Ints) -> list[Ints]:
    return np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups))[:-1])


def are_estimated(distances: Distances) -> bool:
    return distances.count > MOST_UNSAMPLED and not _follow_from_sums(distances)


def silhouettes(distances: Distances, groups: Ints, progress: Progress) -> Silhouettes:
    members = members_by_group(groups)
    own, other = np.zeros(len(groups)), np.full(len(groups), np.inf)
    totals = _totals_from_sums if _follow_from_sums(distances) else _totals_from_lines
    for rows, (sampled, total) in zip(members, totals(distances, groups, members, progress), strict=True):
        progress.check()
        own[rows] = total[rows] / len(sampled)
        own[sampled] = total[sampled] / max(len(sampled) - 1, 1)
        total[rows] = np.inf
        np.minimum(other, total / len(sampled), out=other)
    if len(members) == 1:
        return Silhouettes(np.full(len(groups), np.nan), own)
    larger = np.maximum(own, other)
    defined = (np.bincount(groups)[groups] > 1) & (larger > 0)
    return Silhouettes(np.divide(other - own, larger, out=np.zeros(len(groups)), where=defined), own)


def _follow_from_sums(distances: Distances) -> bool:
    return distances.points.is_exact and distances.points.is_unit


def _totals_from_sums(
    distances: Distances, groups: Ints, members: list[Ints], progress: Progress
) -> GroupTotals:
    """The sum of 1 - x·y over a group is its size less x·Σy."""
    points = distances.points
    batch = min(BATCH_CELLS // max(points.height, points.width), 50 * BATCH_CELLS // (points.matrix.nnz + 1))
    for first, last in spans(len(members), batch):
        progress.update(first / len(members))
        sums = points.sums(groups - first, last - first)
        with serial_blas():  # The window is drawing the new groups meanwhile, and needs a core.
            products = sums @ points.dense.T if points.density == 1 else (points.matrix @ sums.T).T
        for rows, line in zip(members[first:last], products, strict=True):
            total = len(rows) - line
            total[rows] -= points.directionless[rows]  # Even such a row is at 0 from itself.
            yield rows, np.where(total > 1e-13 * len(rows), total, 0)


def _totals_from_lines(
    distances: Distances, groups: Ints, members: list[Ints], progress: Progress
) -> GroupTotals:
    sample = distances.sample(progress.part(0, 0.8))
    line_of = np.full(len(groups), -1)
    line_of[sample.rows] = np.arange(len(sample.rows))
    for first, last in spans(len(members), BATCH_CELLS // FEWEST_SAMPLED // len(groups)):
        done = 0.8 + 0.2 * first / len(members)
        sampled = [rows[line_of[rows] >= 0] for rows in members[first:last]]
        added = [_more_members(rows, line_of) for rows in members[first:last]]
        missing = np.concatenate(added)
        lines = (
            distances.lines(missing, progress.part(done, done)).lines if len(missing) else sample.lines[:0]
        )
        for rows, more, more_lines in zip(
            sampled, added, np.split(lines, np.cumsum([*map(len, added)])), strict=False
        ):
            total = more_lines.sum(axis=0)
            for start, stop in spans(len(rows), BATCH_CELLS // len(groups)):
                total += sample.lines[line_of[rows[start:stop]]].sum(axis=0)
            yield np.concatenate([rows, more]), total


def _more_members(rows: Ints, line_of: Ints) -> Ints:
    """Evenly spaced members that bring a group's sample up to `FEWEST_SAMPLED`."""
    unsampled = rows[line_of[rows] < 0]
    wanted = max(FEWEST_SAMPLED - (len(rows) - len(unsampled)), 0)
    return unsampled[:: max(len(unsampled) // max(wanted, 1), 1)][:wanted]
