"""The best few of each line of scores."""

import numpy as np

from cintel_engine.arrays import Floats, Ints
from cintel_engine.similarity.neighbours import best_first


def best_in_lines(scores: Floats, support: Ints, count: int | None) -> tuple[Ints, Ints]:
    """The lines and positions of each line's best `count`, line by line and best first. NaN is left out."""
    width = scores.shape[1]
    least: Floats | float = -np.inf
    if count is not None and count < width:
        defined = np.fmax(scores, -np.inf)
        defined.partition(width - count, axis=1)
        least = defined[:, width - count, None]
    lines, positions = np.divmod(np.flatnonzero(scores >= least), max(width, 1))
    order = best_first(scores[lines, positions], support[lines, positions])
    order = order[np.argsort(lines[order], kind="stable")]
    if count is not None:
        order = order[places_in_lines(lines) < count]
    return lines[order], positions[order]


def places_in_lines(lines: Ints) -> Ints:
    """0 for the first of each run of a sorted array, 1 for the second, and so on."""
    return np.arange(len(lines)) - np.searchsorted(lines, lines)
