"""How a dendrogram's area is shared among the tree, the heat map and the labels."""

from __future__ import annotations

from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSizeF

from cintel_gui.figures.axes import Scale
from cintel_gui.figures.clusters.heat import Heat
from cintel_gui.figures.clusters.outline import Outline
from cintel_gui.figures.text import LINE_HEIGHT

PAD = 10
AXIS_HEIGHT = 44
COLUMN_TREE_HEIGHT = 84
STRIP_WIDTH = 12
GAPS = 4 * PAD + STRIP_WIDTH
GROUPS_WIDTH, WIDEST_GROUPS = 150, 340
MOST_LABELLED_COLUMNS = 150
WIDEST_PITCH = 56
WIDEST_CELL = 84
LEAST_LABEL_WIDTH = 70


@dataclass(frozen=True)
class Span:
    """The lines, or columns, in view."""

    first: float
    count: float

    def within(self, total: int, fewest: float) -> Span:
        count = min(max(self.count, fewest), total)
        return Span(min(max(self.first, 0.0), total - count), count)

    def zoomed(self, factor: float, anchor: float, total: int, fewest: float) -> Span:
        """The place `anchor` stays where it is."""
        count = Span(0, self.count / factor).within(total, fewest).count
        return Span(anchor - (anchor - self.first) * count / self.count, count).within(total, fewest)


@dataclass(frozen=True)
class Layout:
    body: QRectF
    """The lines, from the root to the groups' names."""
    lines: Scale
    heights: Scale
    columns: Scale
    labels_left: float
    label_room: float
    groups_room: float
    footer_room: float

    @property
    def pitch(self) -> float:
        return self.lines.pitch

    @property
    def groups_left(self) -> float:
        return self.labels_left + self.label_room + PAD


@dataclass(frozen=True)
class Needs:
    """The room that each part would like."""

    outline: Outline
    heat: Heat | None
    groups: float

    @property
    def tree(self) -> float:
        return 0 if self.outline.branches is None else max(170, self.cells / 3) if self.heat else 400

    @property
    def cells(self) -> float:
        count = len(self.heat.columns) if self.heat else 0
        return min(count * WIDEST_CELL, max(count * 13.5, 320)) if count <= MOST_LABELLED_COLUMNS else 1100

    @property
    def header(self) -> float:
        return COLUMN_TREE_HEIGHT if self.heat and self.heat.columns.branches else AXIS_HEIGHT

    def footer(self, cells: float) -> float:
        if self.heat is None:
            return PAD
        longest = self.heat.columns.label_width
        return PAD + (16 if longest + 6 <= cells / len(self.heat.columns) else longest + 6)

    @property
    def labels(self) -> float:
        return max(self.outline.label_width, LEAST_LABEL_WIDTH)

    def size(self, lines: float) -> QSizeF:
        pitch = LINE_HEIGHT if lines > 20 else 24
        width = GAPS + self.groups + self.tree + self.cells + self.labels
        return QSizeF(width, self.header + lines * pitch + self.footer(self.cells))

    def layout(self, area: QRectF, lines: Span, columns: Span, stretch: float, on_screen: bool) -> Layout:
        """The window shortens long labels to keep room for the rest; an export does so only when it must."""
        wanted = self.tree + self.cells
        groups = max(min(self.groups, area.width() - GAPS - wanted - self.labels), GROUPS_WIDTH)
        room = max(area.width() - GAPS - groups, 30)
        labels = min(
            self.labels, max(room * (0.28 if self.heat else 0.4), room - wanted * (1 if on_screen else 0.5))
        )
        cells = 0.0
        if self.heat:
            share = min(self.cells / wanted, 0.76) if self.tree else 1
            cells = min((room - labels) * share, columns.count * WIDEST_CELL)
        tree = room - labels - cells if self.tree else 0
        spare = area.height() - self.header - lines.count * LINE_HEIGHT
        footer = min(self.footer(cells), max(area.height() * 0.2, PAD, 0 if on_screen else spare))
        height = min(max(area.height() - self.header - footer, 1), lines.count * WIDEST_PITCH)
        left, top = area.left() + 2 * PAD, area.top() + self.header
        cells_left = left + tree + STRIP_WIDTH
        tallest = self.outline.branches.tallest if self.outline.branches else 1.0
        return Layout(
            body=QRectF(area.left(), top, area.width(), height),
            lines=Scale(lines.first, lines.first + lines.count, top, top + height),
            heights=Scale(0, tallest / stretch, left + tree, left),
            columns=Scale(columns.first, columns.first + columns.count, cells_left, cells_left + cells),
            labels_left=cells_left + cells + 6,
            label_room=labels + 0.01,
            groups_room=groups - PAD,
            footer_room=footer - PAD - 6 + 0.01,
        )
