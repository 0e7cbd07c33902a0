"""Figures that spread rows over a plane, and the lens that the window looks at them through."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from cintel_engine.arrays import Floats, Ints
from cintel_gui.figures.canvas import Canvas
from cintel_gui.figures.clusters.marks import KEY_WIDTH, Marks, paint_key
from cintel_gui.figures.figure import Figure
from cintel_gui.figures.text import LINE_HEIGHT, SMALL_SIZE, wrapped

MOST_ZOOM = 500.0


@dataclass(frozen=True)
class Lens:
    zoom: float = 1.0
    x: float = 0.0
    y: float = 0.0
    """How far the figure's centre is from the view's."""

    def zoomed(self, factor: float, anchor: QPointF) -> "Lens":
        """`anchor`, measured from the view's centre, stays where it is."""
        zoom = min(self.zoom * factor, MOST_ZOOM)
        if zoom <= 1:
            return Lens()
        grown = zoom / self.zoom
        return Lens(
            zoom, anchor.x() + (self.x - anchor.x()) * grown, anchor.y() + (self.y - anchor.y()) * grown
        )

    def moved(self, by: QPointF) -> "Lens":
        return Lens(self.zoom, self.x + by.x(), self.y + by.y())


WHOLE = Lens()


@dataclass(frozen=True, eq=False, kw_only=True)
class PlaneFigure(Figure):
    marks: Marks
    lens: Lens = WHOLE
    on_screen: bool = False

    def field(self, area: QRectF) -> QRectF:
        """The part that is not the key."""
        return area.adjusted(0, 0, -min(KEY_WIDTH, area.width() / 3), 0)

    def paint_notes(self, canvas: Canvas, area: QRectF, rows: Ints, *notes: str) -> None:
        """Beside the field: the key to these rows' groups, and under it how to read the figure."""
        side = area.adjusted(self.field(area).width() + 8, 0, -4, 0)
        lines = [line for note in notes if note for line in wrapped(note, side.width(), 3)]
        key = side.adjusted(0, 0, 0, -(len(lines) + 0.5) * LINE_HEIGHT)
        paint_key(canvas, key, self.marks, np.flatnonzero(np.bincount(self.marks.groups[rows])))
        for number, line in enumerate(lines):
            y = key.bottom() + (number + 0.5) * LINE_HEIGHT
            canvas.text(side.left(), y, line, canvas.style.muted, width=side.width(), size=SMALL_SIZE)

    def centre(self, area: QRectF) -> Floats:
        middle = self.field(area).center()
        return np.array([middle.x() + self.lens.x, middle.y() + self.lens.y])

    @abstractmethod
    def spots(self, area: QRectF) -> tuple[Ints, Floats]:
        """The rows that are shown, and the x, y of each."""

    @abstractmethod
    def rows_at(self, point: QPointF, area: QRectF) -> Ints:
        """What a click here selects."""


def within(points: Floats, box: QRectF) -> Ints:
    x, y = points.T
    return np.flatnonzero((x >= box.left()) & (x <= box.right()) & (y >= box.top()) & (y <= box.bottom()))
