"""Labels beside dots, such that none covers another."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QRectF

from cintel_engine.arrays import Floats

CELL = 2
"""The grain at which taken space is tracked."""
LABEL_HEIGHT = 13
LABEL_ROWS = LABEL_HEIGHT // CELL + 1
LABEL_GAP = 4


class Ground:
    """For each row of a frame's cells, the bits of an integer say where the top of a label may not lie."""

    def __init__(self, frame: QRectF, dots: Floats, radius: float) -> None:
        self._left, self._top, self._width, self._height = frame.x(), frame.y(), frame.width(), frame.height()
        self._gap = radius + 3
        centres = np.zeros((max(int(self._height / CELL), 0) + 1, max(int(self._width / CELL), 0) + 1), bool)
        centres[_cells(dots[:, 1] - self._top), _cells(dots[:, 0] - self._left)] = True
        rows = [int.from_bytes(row, "little") for row in np.packbits(centres, axis=1, bitorder="little")]
        self._reach = int(radius / CELL)
        self._dots, self._labels = [0] * len(rows), [0] * len(rows)
        for row, bits in enumerate(rows):
            _block(self._dots, row - self._reach, row + self._reach, bits)

    def free_place(self, x: float, y: float, width: float, may_cover_dots: bool) -> QRectF | None:
        """For a label beside the dot at (x, y): the first that covers nothing, if there is one."""
        over_dots = None
        for left, top in self._beside(x - self._left, y - self._top, width):
            if left < 0 or top < 0 or left + width > self._width or top + LABEL_HEIGHT > self._height:
                continue
            row, bits = int(top / CELL), _bits(left, left + width)
            is_clear = not self._dots[row] & (bits << self._reach | bits >> self._reach)
            if (is_clear or may_cover_dots) and not self._labels[row] & bits:
                box = QRectF(self._left + left, self._top + top, width, LABEL_HEIGHT)
                if is_clear:
                    return box
                over_dots = over_dots or box
        return over_dots

    def take(self, box: QRectF) -> None:
        left, top = box.left() - self._left, box.top() - self._top
        bits = _bits(max(left - LABEL_GAP, 0), left + box.width() + LABEL_GAP)
        _block(self._labels, int(top / CELL), int((top + LABEL_HEIGHT) / CELL), bits)

    def _beside(self, x: float, y: float, width: float) -> Iterator[tuple[float, float]]:
        yield x + self._gap, y - LABEL_HEIGHT / 2
        yield x - self._gap - width, y - LABEL_HEIGHT / 2
        for left in (x - width / 2, x - 2, x + 2 - width):
            yield left, y - self._gap - LABEL_ROWS * CELL
            yield left, y + self._gap


def _cells(lengths: Floats) -> np.ndarray:
    return (lengths / CELL).astype(np.int64)


def _block(rows: list[int], first: int, last: int, bits: int) -> None:
    """Keep out every label that would reach into the rows from `first` to `last`."""
    for row in range(max(first - LABEL_ROWS, 0), min(last + 1, len(rows))):
        rows[row] |= bits


def _bits(left: float, right: float) -> int:
    return (2 << int(right / CELL)) - (1 << int(left / CELL))
