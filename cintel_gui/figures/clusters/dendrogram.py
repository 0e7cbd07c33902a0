"""The dendrogram: an axis, the tree and its cut, an optional heat map, labels and the groups' names."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from cintel_engine.arrays import Floats, Ints
from cintel_gui.figures.axes import Scale
from cintel_gui.figures.canvas import Align, Canvas, faded
from cintel_gui.figures.clusters import heat_painting
from cintel_gui.figures.clusters.branch_painting import paint_branches
from cintel_gui.figures.clusters.dendrogram_layout import (
    GROUPS_WIDTH,
    PAD,
    STRIP_WIDTH,
    WIDEST_GROUPS,
    Layout,
    Needs,
    Span,
)
from cintel_gui.figures.clusters.heat import Heat
from cintel_gui.figures.clusters.labels import size_and_step, spaced, thinning_notice
from cintel_gui.figures.clusters.marks import Marks, by_colour
from cintel_gui.figures.clusters.outline import Branches, Outline, runs
from cintel_gui.figures.figure import Figure
from cintel_gui.figures.text import LINE_HEIGHT, SMALL_SIZE, number_text, text_width, wrapped

NOTE_PITCH = 13


@dataclass(frozen=True, eq=False)
class Dendrogram(Figure):
    outline: Outline
    marks: Marks
    axis_title: str = ""
    cut: float | None = None
    heat: Heat | None = None
    lines: Span | None = None
    columns: Span | None = None
    """Without spans, everything is in view."""
    stretch: float = 1.0
    """How much the height axis is magnified, from the leaves."""
    on_screen: bool = False

    @cached_property
    def _needs(self) -> Needs:
        """In the window the names get a fixed width, or the tree would shift under a dragged cut."""
        titles = () if self.on_screen else map(self.marks.title, self.marks.names)
        longest = max((text_width(title, SMALL_SIZE) + PAD + 1 for title in titles), default=0)
        return Needs(self.outline, self.heat, min(max(longest, GROUPS_WIDTH), WIDEST_GROUPS))

    @property
    def line_span(self) -> Span:
        return self.lines or Span(0, len(self.outline))

    @property
    def column_span(self) -> Span:
        return self.columns or Span(0, len(self.heat.columns) if self.heat else 1)

    def layout(self, area: QRectF) -> Layout:
        return self._needs.layout(area, self.line_span, self.column_span, self.stretch, self.on_screen)

    def natural_size(self) -> QSizeF:
        return self._needs.size(self.line_span.count)

    def pages(self, size: QSizeF) -> list[Dendrogram]:
        total, room = len(self.outline), size.height() - self._needs.size(0).height()
        if size_and_step(room / total)[1] == 1:
            return [self]
        pages = math.ceil(total / max(int(room / LINE_HEIGHT + 1e-6), 5))
        each = math.ceil(total / pages)
        return [replace(self, lines=Span(first, each)) for first in range(0, total, each)]

    def omissions(self, size: QSizeF) -> str:
        layout = self.layout(QRectF(QPointF(), size))
        notices = self._thinning(layout)
        if layout.label_room < self.outline.label_width:
            notices.append("Long labels are shortened.")
        if self.heat:
            notices.append(self.heat.notice)
        return " ".join(filter(None, notices))

    def line_at(self, point: QPointF, layout: Layout) -> int | None:
        line = math.floor(layout.lines.value(point.y()))
        return line if layout.body.contains(point) and 0 <= line < len(self.outline) else None

    def node_at(self, point: QPointF, layout: Layout) -> int | None:
        """The branch at this point, or the leaf where the point is right of the tree."""
        if self.outline.branches is None or self.line_at(point, layout) is None:
            return None
        height = layout.heights.value(point.x() - 4) if point.x() < layout.heights.start else -1.0
        return self.outline.branches.node_at(layout.lines.value(point.y()), height)

    def rows_at(self, point: QPointF, layout: Layout) -> Ints:
        """What a click here selects: a branch, a line, or the group whose name it is."""
        line, node = self.line_at(point, layout), self.node_at(point, layout)
        if line is None:
            return np.empty(0, np.int64)
        if point.x() > layout.groups_left:
            return np.flatnonzero(self.marks.groups == self.marks.groups[self.outline.leading[line]])
        if self.outline.branches and node is not None:
            return self.outline.branches.tree.rows_under(node)
        return self.outline.rows_on(line, line + 1)

    def tip(self, point: QPointF, area: QRectF) -> str:
        layout = self.layout(area)
        line, node = self.line_at(point, layout), self.node_at(point, layout)
        column = None
        if self.heat and layout.columns.start <= point.x() < layout.columns.end:
            column = math.floor(layout.columns.value(point.x()))
        if line is None:
            return self.heat.columns.label(column) if self.heat and column is not None else ""
        row = int(self.outline.leading[line])
        if self.outline.branches and node is not None and node >= len(self.marks.groups):
            tree = self.outline.branches.tree
            return f"A branch of {tree.node_size[node]:,}, joined at {number_text(tree.node_height[node])}"
        group = self.marks.title_of_row(row)
        detail = group
        if self.heat and column is not None:
            is_collapsed = self.outline.sizes[line] > 1
            detail = (
                f"{self.heat.columns.label(column)}: their mean"
                if is_collapsed
                else self.heat.describe(row, column)
            )
        return group if point.x() > layout.groups_left else f"{self.outline.label(line)}\n{detail}"

    def paint(self, canvas: Canvas, area: QRectF) -> None:
        layout, branches = self.layout(area), self.outline.branches
        first, stop = heat_painting.visible(layout.lines, len(self.outline))
        if branches:
            self._paint_axis(canvas, layout)
        with canvas.clipped(layout.body):
            self._paint_selection(canvas, layout, first, stop)
            if branches:
                paint_branches(canvas, branches, layout.lines, layout.heights, self.marks)
                self._paint_collapsed(canvas, layout, branches)
            self._paint_groups(canvas, layout, first, stop)
        self._paint_labels(canvas, layout, first, stop)
        self._paint_thinning(canvas, layout)
        if self.heat:
            self._paint_heat(canvas, layout, self.heat, area.top())
        if branches and self.cut is not None and self.cut <= layout.heights.high:
            self._paint_cut(canvas, layout, layout.heights.at(self.cut))

    def _paint_axis(self, canvas: Canvas, layout: Layout) -> None:
        heights, style, y = layout.heights, canvas.style, layout.body.top() - 5
        ticks = heights.ticks(60 if self.heat is None else 45)
        canvas.rules([(x, y, x, layout.body.bottom()) for x, _ in ticks], style.grid)
        canvas.rules([(heights.end, y, heights.start, y), *((x, y - 3, x, y) for x, _ in ticks)], style.muted)
        for x, text in ticks:
            canvas.text(x, y - 11, text, style.muted, align=Align.CENTRE, size=SMALL_SIZE)
        # Over a narrow tree the title runs on above the cells or, beside a column tree, takes two lines.
        left, is_beside = layout.body.left(), self.heat and self.heat.columns.branches
        room = (layout.columns.start if is_beside else layout.labels_left) - left
        for number, line in enumerate(reversed(wrapped(self.axis_title, room, 2 if is_beside else 1))):
            x = max((heights.start + heights.end - text_width(line, SMALL_SIZE)) / 2, left)
            canvas.text(x, y - 27 - number * NOTE_PITCH, line, style.muted, width=room, size=SMALL_SIZE)

    def _paint_cut(self, canvas: Canvas, layout: Layout, x: float) -> None:
        colour = canvas.style.accent if self.on_screen else canvas.style.muted
        top = layout.body.top() - 5
        canvas.lines([x, top, x, layout.body.bottom()], colour, dashed=True)
        if self.on_screen:
            canvas.dots([x, top], colour, 6)
            canvas.dots([x, top], canvas.style.background, 2.5)

    def _paint_selection(self, canvas: Canvas, layout: Layout, first: int, stop: int) -> None:
        if not self.marks.selected.any():
            return
        # One flag a pixel, so that a single row of thousands still shows and bands never overlap.
        edges = np.unique(np.linspace(first, stop, int(layout.body.height()) + 2).astype(np.int64))
        chosen = np.logical_or.reduceat(self.outline.selected(self.marks)[:stop], edges[:-1])
        starts, stops = runs(chosen)
        tops, bottoms = (layout.lines.place(edges[each[chosen[starts]]]) for each in (starts, stops))
        bands = _bands(layout.body.left(), layout.groups_left - layout.body.left() - 3, tops, bottoms)
        canvas.boxes(bands, faded(canvas.style.accent, 0.22))

    def _paint_collapsed(self, canvas: Canvas, layout: Layout, branches: Branches) -> None:
        nodes = branches.collapsed
        half, leaves = min(layout.pitch * 0.4, 7), layout.heights.start
        for node, group in zip(nodes.tolist(), branches.group_of(nodes, self.marks).tolist(), strict=True):
            x, y = layout.heights.at(branches.tree.node_height[node]), layout.lines.at(branches.place[node])
            wedge = [
                (min(max(x, layout.body.left()), leaves - 6), y),
                (leaves, y - max(half, 1)),
                (leaves, y + max(half, 1)),
            ]
            canvas.polygon(wedge, canvas.style.group(group))

    def _paint_groups(self, canvas: Canvas, layout: Layout, first: int, stop: int) -> None:
        """A strip of colour by the leaves, and a bar and a name beyond the labels."""
        step = max(int(1 / (layout.pitch * canvas.detail)), 1)
        groups = self.outline.groups(self.marks, np.arange(first, stop, step))
        starts, stops = runs(groups)
        tops = np.maximum(layout.lines.place(first + starts * step), layout.body.top())
        bottoms = np.minimum(layout.lines.place(np.minimum(first + stops * step, stop)), layout.body.bottom())
        groups, named = groups[starts], (bottoms - tops >= LINE_HEIGHT - 2) & (groups[starts] >= 0)
        strips = _bands(layout.heights.start + 3, STRIP_WIDTH - 6, tops, bottoms)
        boxes = np.vstack([strips, _bands(layout.groups_left, 2, tops[named] + 1.5, bottoms[named] - 1.5)])
        for colour, chosen in by_colour(np.append(groups, groups[named]), canvas.style):
            canvas.boxes(boxes[chosen], colour)
        for group, top, bottom in zip(groups[named].tolist(), tops[named], bottoms[named], strict=True):
            room, most = layout.groups_room, min(max(int((bottom - top) / LINE_HEIGHT), 1), 6)
            lines = wrapped(self.marks.title(group), room, most)
            for number, line in enumerate(lines):
                y = (top + bottom) / 2 + (number - (len(lines) - 1) / 2) * (LINE_HEIGHT - 1)
                canvas.text(layout.groups_left + 8, y, line, width=room, size=SMALL_SIZE)

    def _paint_labels(self, canvas: Canvas, layout: Layout, first: int, stop: int) -> None:
        size, step = size_and_step(layout.pitch)
        favoured = np.flatnonzero(self.outline.selected(self.marks) | (self.outline.sizes > 1))
        lines = spaced(first, stop, step, favoured)
        x, places = layout.labels_left, layout.lines.place(np.array(lines) + 0.5)
        inside = (places > layout.body.top() + 1) & (places < layout.body.bottom() - 1)
        for line, y in zip(np.array(lines)[inside].tolist(), places[inside].tolist(), strict=True):
            canvas.text(x, y, self.outline.label(line), width=layout.label_room, size=size)
        if step > 1:
            canvas.boxes(_bands(x - 6, 3, places[inside] - 0.5, places[inside] + 0.5), canvas.style.muted)

    def _paint_thinning(self, canvas: Canvas, layout: Layout) -> None:
        """Unsaid, thinned labels would pass for all the rows or columns that there are."""
        lines, x = self._thinning(layout), layout.labels_left
        if lines and self.on_screen and not self.heat:
            lines.append("Ctrl + wheel zooms in.")
        top = layout.body.bottom() + NOTE_PITCH if self.heat else layout.body.top() - 2.5 * NOTE_PITCH
        for number, line in enumerate(lines):
            canvas.text(x, top + number * NOTE_PITCH, line, canvas.style.muted, size=SMALL_SIZE)

    def _thinning(self, layout: Layout) -> list[str]:
        columns = thinning_notice(layout.columns.pitch, "column") if self.heat else ""
        return [notice for notice in (thinning_notice(layout.pitch, "row"), columns) if notice]

    def _paint_heat(self, canvas: Canvas, layout: Layout, heat: Heat, top: float) -> None:
        body, columns = layout.body, layout.columns
        cells = QRectF(columns.start, body.top(), columns.end - columns.start, body.height())
        with canvas.clipped(cells):
            heat_painting.paint_cells(canvas, heat, self.outline, layout.lines, columns)
        bottom = min(body.bottom(), layout.lines.at(len(self.outline)))
        # Values near the background's colour would otherwise leave the cells without an edge.
        corners = [
            (columns.start, body.top()),
            (columns.end, body.top()),
            (columns.end, bottom),
            (columns.start, bottom),
        ]
        canvas.rules(np.hstack([corners, np.roll(corners, 1, axis=0)]), canvas.style.grid)
        heat_painting.paint_column_labels(canvas, heat, columns, bottom, layout.footer_room)
        heat_painting.paint_legend(canvas, heat, layout.labels_left + 6, body.top() - 2)
        if branches := heat.columns.branches:
            with canvas.clipped(QRectF(cells.left(), top, cells.width(), body.top() - top)):
                paint_branches(
                    canvas, branches, columns, Scale(0, branches.tallest, body.top() - 3, top + 4), None
                )


def _bands(left: float, width: float, tops: Floats, bottoms: Floats) -> Floats:
    return np.column_stack([np.full(len(tops), left), tops, np.full(len(tops), width), bottoms - tops])
