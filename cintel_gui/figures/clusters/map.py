"""The map: rows as dots whose distances follow the table's, with the labels that there is room for."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor

from cintel_engine.arrays import Flags, Floats, Ints
from cintel_engine.cluster.results import Map
from cintel_engine.phrases import listed
from cintel_gui.figures.axes import apart, points_near
from cintel_gui.figures.canvas import Canvas, faded
from cintel_gui.figures.clusters.label_placing import Ground
from cintel_gui.figures.clusters.labels import Labels
from cintel_gui.figures.clusters.marks import KEY_WIDTH, by_colour
from cintel_gui.figures.clusters.plane import PlaneFigure, within
from cintel_gui.figures.style import LIGHT, Style
from cintel_gui.figures.text import SMALL_SIZE, shortened, text_width

FEW = 12
MOST_ROUND_DOTS = 2500
AREA_A_TRY = 1800
SCREEN_LABEL_WIDTH = 170


@dataclass(frozen=True)
class PlacedLabel:
    row: int
    text: str
    box: QRectF


@dataclass(frozen=True, eq=False, kw_only=True)
class MapFigure(PlaneFigure):
    labels: Labels
    map: Map
    rows: Ints

    def natural_size(self) -> QSizeF:
        side = float(np.clip(95 * np.sqrt(len(self.rows)), 520, 1300))
        return QSizeF(side + 100 + KEY_WIDTH, side)

    def omissions(self, size: QSizeF) -> str:
        shown = sum(1 for _ in self.placed_labels(QRectF(QPointF(), size)))
        return f"{shown:,} of {len(self.rows):,} labels have room." if shown < len(self.rows) else ""

    def spots(self, area: QRectF) -> tuple[Ints, Floats]:
        # By axis, since NumPy is slow along rows of two.
        points, field = np.take(self.map.points, self.rows, axis=0).T.copy(), self.field(area)
        low, high = points.min(axis=1), points.max(axis=1)
        room = np.maximum([field.width() - 120, field.height() - 44], 10)
        # One scale for both axes: distances are all that a map says.
        scale = self.lens.zoom / (float(((high - low) / room).max()) or 1.0)
        return self.rows, (points.T - (low + high) / 2) * (scale, -scale) + self.centre(area)

    def rows_at(self, point: QPointF, area: QRectF) -> Ints:
        return self.rows[points_near(self.spots(area)[1], point)[:1]]

    def tip(self, point: QPointF, area: QRectF) -> str:
        rows = self.rows[points_near(self.spots(area)[1], point, 6)].tolist()
        rows = rows or [label.row for label in self.placed_labels(area) if label.box.contains(point)]
        names = listed([self.labels.names[row] for row in rows]) if rows else ""
        return f"{names}\n{self.marks.title_of_row(rows[0])}" if len(rows) == 1 else names

    @property
    def _radius(self) -> float:
        return 4.0 if len(self.rows) <= 300 else 3.0 if len(self.rows) <= 1500 else 2.0

    def _frame(self, area: QRectF) -> QRectF:
        return self.field(area).adjusted(2, 2, 0, -2)

    def _in_view(self, area: QRectF) -> tuple[Ints, Floats]:
        rows, points = self.spots(area)
        shown = within(points, self._frame(area))
        return (rows, points) if len(shown) == len(rows) else (rows[shown], points[shown])

    def paint(self, canvas: Canvas, area: QRectF) -> None:
        frame, style, (rows, points) = self._frame(area), canvas.style, self._in_view(area)
        layers, has_selection = self._layers(rows, points, style), self.marks.selected[rows].any()
        with canvas.clipped(frame):
            if self.on_screen and len(rows) > MOST_ROUND_DOTS:
                canvas.specks(frame, layers)
            else:
                for centres, colour, radius in layers:
                    canvas.dots(apart(centres, radius / 2), colour, radius)
            for label in self._placed(frame, rows, points):
                is_selected = self.marks.selected[label.row]
                if is_selected:
                    canvas.fill(label.box, faded(style.background, 0.85))
                ink = style.muted if has_selection and not is_selected else style.text
                canvas.text(label.box.left(), label.box.center().y(), label.text, ink, size=SMALL_SIZE)
        stress = f"Stress {self.map.stress:.3f} (0 is a perfect fit)"
        self.paint_notes(canvas, area, self.rows, "Multidimensional scaling", stress)

    def _layers(self, rows: Ints, points: Floats, style: Style) -> list[tuple[Floats, QColor, float]]:
        """Dots in the order of drawing: the selected ones come last, ringed unless they are a mass."""
        groups, selected = self.marks.groups[rows], self.marks.selected[rows]

        def coloured(among: Flags, opacity: float) -> Iterator[tuple[Floats, QColor, float]]:
            for colour, chosen in by_colour(groups, style):
                yield points[np.flatnonzero(chosen & among)], faded(colour, opacity), self._radius

        ringed = np.flatnonzero(selected & (selected.sum() <= MOST_ROUND_DOTS))
        rings = points[ringed], QColor(style.text), self._radius + 1.2
        return [*coloured(~selected, 0.45 if selected.any() else 0.9), rings, *coloured(selected, 1)]

    def placed_labels(self, area: QRectF) -> Iterator[PlacedLabel]:
        return self._placed(self._frame(area), *self._in_view(area))

    def _placed(self, frame: QRectF, rows: Ints, points: Floats) -> Iterator[PlacedLabel]:
        """A label covers no other label. The first few selected rows may cover dots; the rest may not."""
        ground = Ground(frame, points, self._radius)
        longest = SCREEN_LABEL_WIDTH if self.on_screen else frame.width() / 2
        tries = max(int(frame.width() * frame.height() / AREA_A_TRY), FEW)
        # Where only some can be tried, those in open ground are the likeliest to have room.
        turns = np.argsort(_crowding(points), kind="stable")
        favoured = turns[self.marks.selected[rows][turns]][:FEW].tolist()
        for turn in dict.fromkeys([*favoured, *turns[:tries].tolist()]):
            row, (x, y), may_cover = int(rows[turn]), points[turn].tolist(), turn in favoured
            # Measuring text is slow, and most labels would have no room even if they were narrower.
            if ground.free_place(x, y, 0.85 * min(float(self.labels.rough_widths[row]), longest), may_cover):
                text = shortened(self._label(row), longest, SMALL_SIZE)
                if box := ground.free_place(x, y, text_width(text, SMALL_SIZE), may_cover):
                    ground.take(box)
                    yield PlacedLabel(row, text, box)

    def _label(self, row: int) -> str:
        """Once the colours repeat, only its number tells a dot's group."""
        name = self.labels.names[row]
        return f"{self.marks.groups[row] + 1}. {name}" if self.marks.count > len(LIGHT.groups) else name


def _crowding(points: Floats) -> NDArray[np.uint8]:
    """How many share each point's square, as bytes, which sort quickly."""
    x, y = (points.T / 30).astype(np.int64)
    square = y * (x.max(initial=0) + 1) + x
    return np.asarray(np.bincount(square).clip(max=255)[square], np.uint8)
