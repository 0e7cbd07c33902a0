"""The map: rows as dots whose distances follow the table's, with the labels that there is room for."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from cintel_engine.arrays import Floats, Ints
from cintel_engine.cluster.results import Map
from cintel_engine.phrases import listed
from cintel_gui.figures.axes import points_near
from cintel_gui.figures.canvas import Canvas, faded
from cintel_gui.figures.clusters.label_placing import Ground
from cintel_gui.figures.clusters.labels import Labels
from cintel_gui.figures.clusters.marks import KEY_WIDTH, by_colour
from cintel_gui.figures.clusters.plane import PlaneFigure, within
from cintel_gui.figures.style import LIGHT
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
        points, field = self.map.points[self.rows], self.field(area)
        low, high = points.min(axis=0), points.max(axis=0)
        room = np.maximum([field.width() - 120, field.height() - 44], 10)
        # One scale for both axes: distances are all that a map says.
        scale = self.lens.zoom / (float(((high - low) / room).max()) or 1.0)
        return self.rows, (points - (low + high) / 2) * (scale, -scale) + self.centre(area)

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

    def paint(self, canvas: Canvas, area: QRectF) -> None:
        frame, style, points = self._frame(area), canvas.style, self.spots(area)[1]
        shown = within(points, frame)
        # Dots that cover one another are drawn once.
        spots = (points[shown] * 2 / self._radius).astype(np.int64) @ (1 << 21, 2)
        shown = shown[np.unique(spots + self.marks.selected[self.rows[shown]], return_index=True)[1]]
        groups, selected = self.marks.groups[self.rows[shown]], self.marks.selected[self.rows[shown]]
        dots = canvas.specks if self.on_screen and len(shown) > MOST_ROUND_DOTS else canvas.dots
        with canvas.clipped(frame):
            for colour, chosen in by_colour(groups, style):
                dots(
                    points[shown[chosen & ~selected]],
                    faded(colour, 0.45 if selected.any() else 0.9),
                    self._radius,
                )
            dots(points[shown[selected]], style.text, self._radius + 1.2)
            for colour, chosen in by_colour(groups, style):
                dots(points[shown[chosen & selected]], colour, self._radius)
            for label in self.placed_labels(area):
                if self.marks.selected[label.row]:
                    canvas.fill(label.box, faded(style.background, 0.85))
                is_dimmed = selected.any() and not self.marks.selected[label.row]
                colour = style.muted if is_dimmed else style.text
                canvas.text(label.box.left(), label.box.center().y(), label.text, colour, size=SMALL_SIZE)
        stress = f"Stress {self.map.stress:.3f} (0 is a perfect fit)"
        self.paint_notes(canvas, area, self.rows, "Multidimensional scaling", stress)

    def placed_labels(self, area: QRectF) -> Iterator[PlacedLabel]:
        """A label covers no other label. The first few selected rows may cover dots; the rest may not."""
        frame, points = self._frame(area), self.spots(area)[1]
        shown = within(points, frame)
        ground, selected = Ground(frame, points[shown], self._radius), self.marks.selected[self.rows[shown]]
        longest = SCREEN_LABEL_WIDTH if self.on_screen else frame.width() / 2
        tries = max(int(frame.width() * frame.height() / AREA_A_TRY), FEW)
        # Where only some can be tried, those in open ground are the likeliest to have room.
        turns = np.argsort(_crowding(points[shown]), kind="stable")
        favoured = turns[selected[turns]][:FEW]
        turns = np.append(favoured, turns[~np.isin(turns, favoured)])
        for number, turn in enumerate(turns[:tries].tolist()):
            row, (x, y) = int(self.rows[shown[turn]]), points[shown[turn]].tolist()
            text = shortened(self._label(row), longest, SMALL_SIZE)
            if box := ground.claim(x, y, text_width(text, SMALL_SIZE), over_dots=number < len(favoured)):
                yield PlacedLabel(row, text, box)

    def _label(self, row: int) -> str:
        """Once the colours repeat, only its number tells a dot's group."""
        name = self.labels.names[row]
        return f"{self.marks.groups[row] + 1}. {name}" if self.marks.count > len(LIGHT.groups) else name


def _crowding(points: Floats) -> Ints:
    _, square, counts = np.unique((points // 30) @ (1e6, 1), return_inverse=True, return_counts=True)
    return counts[square]
