"""What every figure is."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSizeF

from cintel_gui.figures.canvas import Canvas


class Figure(ABC):
    """An immutable painter, so an export can draw it in a job while the window draws it too."""

    @abstractmethod
    def paint(self, canvas: Canvas, area: QRectF) -> None:
        """Lay out and draw within `area`, whose background is already filled."""

    def natural_size(self) -> QSizeF:
        """The size at which everything shows in full."""
        return QSizeF(720, 520)

    def pages(self, size: QSizeF) -> Sequence[Figure]:
        """The figure cut into parts that each read well at this size."""
        return [self]

    def omissions(self, size: QSizeF) -> str:
        """A sentence on what is left out at this size, if anything is."""
        return ""

    def tip(self, point: QPointF, area: QRectF) -> str:
        """Plain text about what is at this point."""
        return ""
