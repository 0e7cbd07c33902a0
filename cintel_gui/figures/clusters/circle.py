"""The tree in a circle, with the root in the middle."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, QSizeF

from cintel_engine.arrays import Floats, Ints
from cintel_gui.figures.axes import Scale
from cintel_gui.figures.canvas import Align, Canvas, faded
from cintel_gui.figures.clusters.branch_painting import telling
from cintel_gui.figures.clusters.labels import size_and_step, spaced, thinning_notice
from cintel_gui.figures.clusters.marks import KEY_WIDTH, by_colour
from cintel_gui.figures.clusters.outline import Branches, Outline
from cintel_gui.figures.clusters.plane import PlaneFigure
from cintel_gui.figures.text import LINE_HEIGHT, SMALL_SIZE, text_width

GAP = 0.2
"""The angle left open at the top for the axis, in radians."""
LABEL_OFFSET = 11
SMALLEST_RADIUS, LARGEST_RADIUS = 200, 1600
MOST_PIECES_A_RADIAN = 60
SCREEN_LABEL_WIDTH = 230


@dataclass(frozen=True)
class Polar:
    centre: Floats
    angles: Scale
    radii: Scale
    label_room: float

    @property
    def rim(self) -> float:
        return self.radii.start

    @property
    def pitch(self) -> float:
        return (self.rim + LABEL_OFFSET) * self.angles.pitch

    def points(self, angles: Floats, radii: ArrayLike) -> Floats:
        return np.column_stack([np.cos(angles) * radii, np.sin(angles) * radii]) + self.centre

    def arcs(self, radii: Floats, starts: Floats, stops: Floats) -> tuple[Floats, Ints]:
        """Short straight pieces, and the arc that each belongs to."""
        per_radian = np.minimum(np.sqrt(radii), MOST_PIECES_A_RADIAN)
        pieces = np.maximum(np.ceil(np.abs(stops - starts) * per_radian), 1).astype(np.int64)
        arc = np.repeat(np.arange(len(pieces)), pieces)
        step = ((stops - starts) / pieces)[arc]
        angles = starts[arc] + (np.arange(len(arc)) - (np.cumsum(pieces) - pieces)[arc]) * step
        return np.hstack([self.points(angles, radii[arc]), self.points(angles + step, radii[arc])]), arc


@dataclass(frozen=True, eq=False, kw_only=True)
class Circle(PlaneFigure):
    outline: Outline
    branches: Branches
    axis_title: str
    cut: float | None = None

    def natural_size(self) -> QSizeF:
        return self._natural_bounds.size() + QSizeF(KEY_WIDTH, 0)

    def omissions(self, size: QSizeF) -> str:
        return thinning_notice(self._polar(QRectF(QPointF(), size)).pitch, "row")

    def spots(self, area: QRectF) -> tuple[Ints, Floats]:
        polar, lines = self._polar(area), np.repeat(np.arange(len(self.outline)), self.outline.sizes)
        return self.outline.order, polar.points(polar.angles.place(lines + 0.5), polar.rim)

    def rows_at(self, point: QPointF, area: QRectF) -> Ints:
        polar = self._polar(area)
        x, y = np.array([point.x(), point.y()]) - polar.centre
        place = polar.angles.value((math.atan2(y, x) + math.pi / 2) % math.tau - math.pi / 2)
        radius = math.hypot(x, y)
        node = self.branches.node_at(place, polar.radii.value(radius - 4) if radius < polar.rim else -1.0)
        if node is None or radius > polar.rim + LABEL_OFFSET + polar.label_room:
            return np.empty(0, np.int64)
        return self.branches.tree.rows_under(node)

    def tip(self, point: QPointF, area: QRectF) -> str:
        rows = self.rows_at(point, area)
        if len(rows) == 1:
            return f"{self.outline.labels.names[rows[0]]}\n{self.marks.title_of_row(rows[0])}"
        return f"A branch of {len(rows):,}" if len(rows) else ""

    def paint(self, canvas: Canvas, area: QRectF) -> None:
        polar, field = self._polar(area), self.field(area)
        with canvas.clipped(field):
            self._paint_axis(canvas, polar)
            self._paint_branches(canvas, polar, field)
            self._paint_labels(canvas, polar, field)
        self.paint_notes(
            canvas, area, self.outline.order, self.axis_title, thinning_notice(polar.pitch, "row")
        )

    @property
    def _angles(self) -> Scale:
        start = -math.pi / 2 + GAP / 2
        return Scale(0, len(self.outline), start, start + math.tau - GAP)

    @property
    def _natural_rim(self) -> float:
        return min(max(LINE_HEIGHT / self._angles.pitch, SMALLEST_RADIUS), LARGEST_RADIUS)

    @cached_property
    def _natural_bounds(self) -> QRectF:
        """About the root. One long label widens only its own side."""
        inner = self._natural_rim + LABEL_OFFSET
        angles = self._angles.place(np.arange(len(self.outline)) + 0.5)
        ends = (
            np.column_stack([np.cos(angles), np.sin(angles)]) * (inner + self.outline.rough_widths)[:, None]
        )
        low, high = np.minimum(ends.min(axis=0), -inner), np.maximum(ends.max(axis=0), inner)
        return QRectF(QPointF(*np.floor(low - LINE_HEIGHT)), QPointF(*np.ceil(high + LINE_HEIGHT)))

    def _polar(self, area: QRectF) -> Polar:
        field, widest = self.field(area), self.outline.label_width + 0.01
        widest = min(widest, SCREEN_LABEL_WIDTH) if self.on_screen else widest
        reach = max(min(field.width(), field.height()) / 2 * self.lens.zoom - LABEL_OFFSET - 4, 10)
        label_room = min(widest, max(reach * 0.42, reach - SMALLEST_RADIUS))
        centre, rim = self.centre(area), reach - label_room
        if not self.on_screen and (rim < self._natural_rim or label_room < widest):
            bounds = self._natural_bounds
            if bounds.width() <= field.width() + 0.5 and bounds.height() <= field.height() + 0.5:
                centre, rim, label_room = (
                    centre - (bounds.center().x(), bounds.center().y()),
                    self._natural_rim,
                    widest,
                )
        return Polar(centre, self._angles, Scale(0, self.branches.tallest, rim, 2), label_room)

    def _paint_axis(self, canvas: Canvas, polar: Polar) -> None:
        (x, y), style = polar.centre.tolist(), canvas.style
        for radius, text in polar.radii.ticks(max(40, polar.rim / 12)):
            if radius * GAP > text_width(text, SMALL_SIZE - 2):
                canvas.text(x, y - radius, text, style.muted, align=Align.CENTRE, size=SMALL_SIZE - 2)
        if self.cut is not None and self.cut <= polar.radii.high:
            starts = np.linspace(polar.angles.start, polar.angles.end, 120, endpoint=False)
            dashes, _ = polar.arcs(np.full(120, polar.radii.at(self.cut)), starts, starts + 0.028)
            canvas.lines(dashes, faded(style.muted, 0.7), 0.8)

    def _paint_branches(self, canvas: Canvas, polar: Polar, field: QRectF) -> None:
        branches = self.branches
        elbows = branches.elbows(0, len(self.outline), (4 if self.on_screen else 1.5) / polar.pitch)
        angles, inner = polar.angles.place(elbows.place), polar.radii.place(elbows.start)
        ends = np.where(np.isin(elbows.node, branches.collapsed), 0.0, elbows.end)
        stems = np.hstack([polar.points(angles, inner), polar.points(angles, polar.radii.place(ends))])
        arcs, arc = polar.arcs(inner, polar.angles.place(elbows.parent_place), angles)
        lines, owners = (
            np.vstack([stems, arcs]),
            np.append(elbows.node, branches.tree.parent[elbows.node[arc]]),
        )
        kept = _crossing(lines, field)
        kept = kept[telling(lines[kept], canvas.detail)]
        # Qt draws a hairline many times quicker than a wider one.
        is_hurried = self.on_screen and len(kept) > 500
        width = 1 / canvas.detail if is_hurried else min(max(polar.pitch / 8, 0.8), 1.6)
        for colour, chosen in by_colour(branches.group_of(owners[kept], self.marks), canvas.style):
            canvas.lines(lines[kept[chosen]], colour, width)

    def _paint_labels(self, canvas: Canvas, polar: Polar, field: QRectF) -> None:
        size, step = size_and_step(polar.pitch)
        selected, room = self.outline.selected(self.marks), polar.label_room
        lines = np.array(spaced(0, len(self.outline), step, np.flatnonzero(selected)))
        angles = polar.angles.place(lines + 0.5)
        starts, ends = (polar.points(angles, polar.rim + LABEL_OFFSET + along) for along in (0, room))
        seen = _crossing(np.hstack([starts, ends]), field.adjusted(-size, -size, size, size))
        lines, angles, starts, ends = lines[seen], angles[seen], starts[seen], ends[seen]
        canvas.lines(np.hstack([starts, ends])[selected[lines]], faded(canvas.style.accent, 0.22), size)
        for colour, chosen in by_colour(self.outline.groups(self.marks, lines), canvas.style):
            canvas.dots(polar.points(angles[chosen], polar.rim + 4), colour, 2.5)
        for line, angle, (x, y) in zip(lines.tolist(), angles.tolist(), starts.tolist(), strict=True):
            upside_down = math.cos(angle) < 0
            align, turn = Align.END if upside_down else Align.START, math.degrees(angle) + 180 * upside_down
            canvas.text(x, y, self.outline.label(line), align=align, width=room, size=size, angle=turn)


def _crossing(lines: Floats, box: QRectF) -> Ints:
    """The lines whose bounds meet the box."""
    x1, y1, x2, y2 = lines.T
    across = (np.minimum(x1, x2) < box.right()) & (np.maximum(x1, x2) > box.left())
    return np.flatnonzero(across & (np.minimum(y1, y2) < box.bottom()) & (np.maximum(y1, y2) > box.top()))
