"""The dendrogram in the window: zoom, pan, select and drag the cut."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QGraphicsScene, QGraphicsView

from cintel_gui.figures.clusters.dendrogram import Dendrogram
from cintel_gui.figures.clusters.dendrogram_layout import Layout, Span
from cintel_gui.figures.text import LINE_HEIGHT
from cintel_gui.figures.view import paint_on_screen, show_tip
from cintel_gui.tabs.clustering.exploration import Exploration
from cintel_gui.tabs.clustering.gestures import is_drag, is_toggling, wheel_zoom

GRIP = 6
CLOSEST_PITCH = 30
FEWEST_COLUMNS = 8
MOST_STRETCH = 1000


class TreeView(QGraphicsView):
    """The scene has no items: it gives the scroll bar its range, and the figure draws what is in view."""

    def __init__(self, exploration: Exploration) -> None:
        super().__init__()
        self._exploration = exploration
        self.figure: Dendrogram | None = None
        self._pressed: tuple[QPointF, Dendrogram] | None = None
        self._is_cutting = self._is_panning = self._is_syncing = False
        self.setScene(QGraphicsScene(self))
        self.setAccessibleName("Dendrogram")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setMouseTracking(True)

    @property
    def geometry_now(self) -> Layout:
        assert self.figure
        return self.figure.layout(QRectF(self.viewport().rect()))

    def set_figure(self, figure: Dendrogram | None) -> None:
        """The same branch of the same result stays zoomed as it was."""
        before = self.figure
        self.figure = figure and replace(figure, on_screen=True)
        if figure is None:
            self._pressed = None
            return
        same = before and before.outline.labels is figure.outline.labels
        if before and same and len(before.outline.order) == len(figure.outline.order):
            self.figure = replace(figure, stretch=before.stretch, on_screen=True)
            self._look(before.lines, before.columns if before.heat is figure.heat else None)
        else:
            self._look(None, None)

    def zoom(self, factor: float, y: float | None = None) -> None:
        """About the height `y`; without it, about the selection if that is in view, or else the middle."""
        if figure := self.figure:
            span = figure.line_span
            chosen = np.flatnonzero(figure.outline.selected(figure.marks)) + 0.5
            chosen = chosen[(chosen > span.first) & (chosen < span.first + span.count)]
            middle = float(chosen.mean()) if len(chosen) else span.first + span.count / 2
            anchor = middle if y is None else self.geometry_now.lines.value(y)
            self._look(span.zoomed(factor, anchor, len(figure.outline), self._fewest_lines), figure.columns)

    def zoom_across(self, factor: float, x: float | None = None) -> None:
        """The heat map's columns, about `x`; over the tree, or without a heat map, the height axis."""
        if self.figure is None:
            return
        heat, span, columns = self.figure.heat, self.figure.column_span, self.geometry_now.columns
        if heat and (x is None or x >= columns.start):
            anchor = span.first + span.count / 2 if x is None else columns.value(x)
            self._look(self.figure.lines, span.zoomed(factor, anchor, len(heat.columns), FEWEST_COLUMNS))
        else:
            self.figure = replace(
                self.figure, stretch=min(max(self.figure.stretch * factor, 1), MOST_STRETCH)
            )
            self.viewport().update()

    def fit(self) -> None:
        self.figure = self.figure and replace(self.figure, stretch=1.0)
        self._look(None, None)

    def reveal(self, row: int) -> None:
        """In the middle, near enough for every label to show."""
        if self.figure and (line := self.figure.outline.line_of(row)) is not None:
            count = min(self.figure.line_span.count, self.geometry_now.body.height() / (LINE_HEIGHT + 2))
            self._look(Span(line + 0.5 - count / 2, count), self.figure.columns)

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.save()
        painter.resetTransform()
        paint_on_screen(painter, self, self.figure, QRectF(self.viewport().rect()))
        painter.restore()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        bar = self.verticalScrollBar()
        if self.figure and not self._is_syncing and bar.maximum():
            count = self.figure.line_span.count
            first = bar.value() / bar.maximum() * (len(self.figure.outline) - count)
            self.figure = replace(self.figure, lines=Span(first, count))

    def resizeEvent(self, event: QResizeEvent) -> None:
        before = self.figure
        super().resizeEvent(event)
        if before:
            self._look(before.lines, before.columns)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            show_tip(event, self.viewport(), self.figure)
            return True
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom(1 + event.value(), event.position().y())
            return True
        return super().viewportEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.zoom_across(wheel_zoom(event), event.position().x())
        elif event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(wheel_zoom(event), event.position().y())
        else:
            super().wheelEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.figure is None:
            return
        if event.button() == Qt.MouseButton.RightButton:
            rows = self.figure.rows_at(event.position(), self.geometry_now)
            if not self.figure.marks.selected[rows].all():
                self._exploration.select(rows)
            return
        self._pressed, self._is_panning = (event.position(), self.figure), False
        self._is_cutting = self._grips_cut(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, shapes = event.position(), Qt.CursorShape
        if self._pressed is None:
            self.viewport().setCursor(shapes.SplitHCursor if self._grips_cut(point) else shapes.ArrowCursor)
        elif self._is_cutting:
            self._cut_at(point)
        elif self._is_panning or is_drag(self._pressed[0], point):
            self._is_panning = True
            self.viewport().setCursor(shapes.ClosedHandCursor)
            self._pan(*self._pressed, point)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        self.viewport().unsetCursor()
        if pressed is None or self.figure is None or self._is_panning:
            return
        if self._is_cutting:
            self._cut_at(event.position())
        else:
            self._exploration.select(
                self.figure.rows_at(event.position(), self.geometry_now), is_toggling(event)
            )

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.figure and not self._grips_cut(event.position()):
            self._exploration.select(self.figure.rows_at(event.position(), self.geometry_now))
            self._exploration.toggle_collapsed()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, keys = event.key(), Qt.Key
        is_shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if self.figure is None:
            event.ignore()
        elif key in (keys.Key_Up, keys.Key_Down):
            self._step(self.figure, 1 if key == keys.Key_Down else -1, extend=is_shifted)
        elif key in (keys.Key_Left, keys.Key_Right) and is_shifted:
            span = self.figure.column_span
            self._look(
                self.figure.lines,
                Span(span.first + span.count / (4 if key == keys.Key_Right else -4), span.count),
            )
        elif key == keys.Key_Left:
            self._exploration.select_parent()
        elif key == keys.Key_Right:
            self._exploration.select_child()
        elif key in (keys.Key_Home, keys.Key_End):
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum() * (key == keys.Key_End))
        else:
            super().keyPressEvent(event)

    @property
    def _fewest_lines(self) -> float:
        return self.viewport().height() / CLOSEST_PITCH

    def _look(self, lines: Span | None, columns: Span | None) -> None:
        if self.figure is None:
            return
        total, heat = len(self.figure.outline), self.figure.heat
        lines = lines.within(total, 1) if lines and lines.count < total else None
        columns = columns.within(len(heat.columns), 1) if columns and heat else None
        self.figure = replace(self.figure, lines=lines, columns=columns)
        span, pitch, viewport = self.figure.line_span, self.geometry_now.pitch, self.viewport()
        self._is_syncing = True
        self.setSceneRect(0, 0, 1, viewport.height() + round((total - span.count) * pitch))
        self.verticalScrollBar().setValue(round(span.first * pitch))
        self._is_syncing = False
        viewport.update()

    def _pan(self, start: QPointF, before: Dendrogram, end: QPointF) -> None:
        layout, lines, columns = self.geometry_now, before.line_span, before.column_span
        down = layout.lines.value(start.y()) - layout.lines.value(end.y())
        across = layout.columns.value(start.x()) - layout.columns.value(end.x())
        self._look(Span(lines.first + down, lines.count), Span(columns.first + across, columns.count))

    def _grips_cut(self, point: QPointF) -> bool:
        """On the cut's line, or anywhere on the axis."""
        if self.figure is None or self.figure.cut is None:
            return False
        heights, x = self.geometry_now.heights, point.x()
        is_on_axis = (
            point.y() < self.geometry_now.body.top() and heights.end - GRIP <= x <= heights.start + GRIP
        )
        return is_on_axis or abs(x - heights.at(self.figure.cut)) <= GRIP

    def _cut_at(self, point: QPointF) -> None:
        heights = self.geometry_now.heights
        self._exploration.cut_at(min(max(heights.value(point.x()), 0.0), heights.high))

    def _step(self, figure: Dendrogram, direction: int, extend: bool) -> None:
        outline, span = figure.outline, figure.line_span
        chosen = np.flatnonzero(outline.selected(figure.marks))
        line = (
            int(chosen[-1 if direction > 0 else 0]) + direction if len(chosen) else int(np.ceil(span.first))
        )
        line = min(max(line, 0), len(outline) - 1)
        if not (extend and line in chosen):
            self._exploration.select(outline.rows_on(line, line + 1), toggle=extend)
        self._look(Span(min(max(span.first, line + 1 - span.count), line), span.count), figure.columns)
