"""The best few of each line of scores."""

import numpy as np

from cintel_engine.arrays import Floats, Ints
from cintel_engine.similarity.neighbours import best_first

_GROUPS_A_PLACE = 12


def best_in_lines(scores: Floats, support: Ints, count: int | None) -> tuple[Ints, Ints]:
    """The lines and positions of each line's best `count`, line by line and best first. NaN is left out."""
    width = scores.shape[1]
    least = -np.inf if count is None or count >= width else _floor(scores, count)
    lines, positions = np.divmod(np.flatnonzero(scores >= least), max(width, 1))
    order = best_first(scores[lines, positions], support[lines, positions])
    order = order[np.argsort(lines[order], kind="stable")]
    if count is not None:
        order = order[places_in_lines(lines) < count]
    return lines[order], positions[order]


def _floor(scores: Floats, count: int) -> Floats:
    """For each line, a score that its best `count` reach and few others do.

    Only the maxima of small groups are ranked, which is much quicker than ranking every score.
    """
    height, width = scores.shape
    groups = min(count * _GROUPS_A_PLACE, width)
    grouped = scores[:, : width - width % groups].reshape(height, width // groups, groups)
    maxima: Floats = np.fmax.reduce(grouped, axis=1, initial=-np.inf)
    return np.partition(maxima, -count, axis=1)[:, -count, None]


def places_in_lines(lines: Ints) -> Ints:
    """0 for the first of each run of a sorted array, 1 for the second, and so on."""
    return np.arange(len(lines)) - np.searchsorted(lines, lines)
