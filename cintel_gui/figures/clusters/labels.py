"""Names with their widths, and the choice of those that can be shown without touching."""

import math
from collections.abc import Sequence

import numpy as np

from cintel_engine.arrays import Ints
from cintel_gui.figures.text import TEXT_SIZE, text_width

MEASURED_EXACTLY = 12
WIDEST = 4000.0
LEADING = 1.2
SMALLEST_SIZE = 9


class Labels:
    """Measures every name, so it is made in a job."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = np.array(names, object)
        # Summing the widths of letters ranks the names far quicker than shaping each.
        letters = np.frombuffer("".join(names).encode("utf-32-le", "replace"), np.uint32)
        widths = np.bincount(letters).astype(np.float64)
        for code in np.flatnonzero(widths).tolist():
            widths[code] = text_width(chr(code))
        sums = np.append(0.0, np.cumsum(widths[letters]))
        self.rough_widths = np.diff(sums[np.cumsum([0, *map(len, names)])])

    def widest(self, among: Ints) -> float:
        last = min(MEASURED_EXACTLY, len(among))
        longest = among[np.argpartition(self.rough_widths[among], -last)[-last:]]
        return min(max(text_width(self.names[at]) for at in longest.tolist()) + 2, WIDEST)


def size_and_step(pitch: float) -> tuple[int, int]:
    """For labels `pitch` apart: the text size, and one in how many there is room for."""
    if pitch >= SMALLEST_SIZE * LEADING:
        return min(int(pitch / LEADING), TEXT_SIZE), 1
    size = TEXT_SIZE - 1
    return size, math.ceil(size * LEADING * 1.15 / max(pitch, 1e-6))


def thinning_notice(pitch: float, noun: str) -> str:
    step = size_and_step(pitch)[1]
    return f"One {noun} in {step:,} is labelled." if step > 1 else ""


def spaced(start: int, stop: int, step: int, favoured: Ints) -> list[int]:
    """Places in the range at least `step` apart: the favoured first, and multiples of `step` between them."""
    if step == 1:
        return list(range(start, stop))
    chosen: list[int] = []
    at = int(np.searchsorted(favoured, start))
    while at < len(favoured) and favoured[at] < stop:
        chosen.append(int(favoured[at]))
        at = int(np.searchsorted(favoured, chosen[-1] + step))
    blocked = {near for place in chosen for near in (place // step, -(-place // step))}
    free = (number * step for number in range(-(-start // step), -(-stop // step)) if number not in blocked)
    return sorted([*chosen, *free])
