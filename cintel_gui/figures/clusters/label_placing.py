"""Labels beside dots, such that none covers another."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QRectF

from cintel_engine.arrays import Floats

CELL = 2
"""The grain at which taken space is tracked."""
LABEL_HEIGHT = 13
LABEL_GAP = 4


class Ground:
    """What is taken in a frame. A row of cells is the bits of an integer, which is quick to test."""

    def __init__(self, frame: QRectF, dots: Floats, radius: float) -> None:
        self._left, self._top, self._width, self._height = frame.x(), frame.y(), frame.width(), frame.height()
        self._gap = radius + 3
        last = np.maximum([int(self._width / CELL), int(self._height / CELL)], 0)
        taken = np.zeros(last[::-1] + 1, bool)
        for offset in ((radius, 0), (-radius, 0), (0, radius), (0, -radius)):
            x, y = np.clip((dots + offset - (self._left, self._top)) / CELL, 0, last).astype(np.int64).T
            taken[y, x] = True
        self._dots = [int.from_bytes(row, "little") for row in np.packbits(taken, axis=1, bitorder="little")]
        self._labels = [0] * len(self._dots)

    def claim(self, x: float, y: float, width: float, over_dots: bool) -> QRectF | None:
        """The first free place for a label beside the dot at (x, y)."""
        for left, top in self._beside(x - self._left, y - self._top, width):
            if min(left, top) < 0 or left + width > self._width or top + LABEL_HEIGHT > self._height:
                continue
            rows = range(int(top / CELL), int((top + LABEL_HEIGHT) / CELL) + 1)
            bits = _bits(left, left + width)
            if any(self._labels[row] & bits or (self._dots[row] & bits and not over_dots) for row in rows):
                continue
            for row in rows:
                self._labels[row] |= _bits(max(left - LABEL_GAP, 0), left + width + LABEL_GAP)
            return QRectF(self._left + left, self._top + top, width, LABEL_HEIGHT)
        return None

    def _beside(self, x: float, y: float, width: float) -> Iterator[tuple[float, float]]:
        yield x + self._gap, y - LABEL_HEIGHT / 2
        yield x - self._gap - width, y - LABEL_HEIGHT / 2
        for left in (x - width / 2, x - 2, x + 2 - width):
            yield left, y - self._gap - LABEL_HEIGHT
            yield left, y + self._gap


def _bits(left: float, right: float) -> int:
    return (2 << int(right / CELL)) - (1 << int(left / CELL))
