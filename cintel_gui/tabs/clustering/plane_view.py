"""The map and the circle in the window: zoom, pan, click and rubber band."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QRubberBand

from cintel_gui.figures.clusters.plane import Lens, PlaneFigure, within
from cintel_gui.figures.view import FigureView
from cintel_gui.tabs.clustering.exploration import Exploration
from cintel_gui.tabs.clustering.gestures import is_drag, is_toggling, wheel_zoom

KEY_STEP = 60
ARROWS = {Qt.Key.Key_Left: (1, 0), Qt.Key.Key_Right: (-1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}


class PlaneView(FigureView):
    figure: PlaneFigure | None

    def __init__(self, exploration: Exploration, name: str) -> None:
        super().__init__()
        self._exploration = exploration
        self._band = QRubberBand(QRubberBand.Shape.Rectangle, self)
        self._pressed: tuple[QPointF, Lens] | None = None
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_plane(self, figure: PlaneFigure) -> None:
        """Keeps the zoom of the figure before."""
        self.set_figure(replace(figure, lens=self._lens, on_screen=True))

    def zoom(self, factor: float, point: QPointF | None = None) -> None:
        """About `point`; without it, about the selection if that is in view, or else the middle."""
        if self.figure is None:
            return
        area = QRectF(self.rect())
        field = self.figure.field(area)
        if point is None:
            rows, points = self.figure.spots(area)
            chosen = points[self.figure.marks.selected[rows]]
            chosen = chosen[within(chosen, field)]
            point = QPointF(*chosen.mean(axis=0)) if len(chosen) else field.center()
        self._look(self._lens.zoomed(factor, point - field.center()))

    def fit(self) -> None:
        self._look(Lens())

    def reveal(self, row: int) -> None:
        if self.figure and self._lens.zoom > 1:
            area = QRectF(self.rect())
            rows, points = self.figure.spots(area)
            for x, y in points[rows == row].tolist():
                self._look(self._lens.moved(self.figure.field(area).center() - QPointF(x, y)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(wheel_zoom(event), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            self._look(self._lens.moved(QPointF(*ARROWS[Qt.Key(event.key())]) * KEY_STEP))
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.RightButton:
            self._pressed = event.position(), self._lens

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            return
        start, lens = self._pressed
        if (
            event.buttons() & Qt.MouseButton.MiddleButton
            or event.modifiers() & Qt.KeyboardModifier.AltModifier
        ):
            self._look(lens.moved(event.position() - start))
        elif self._band.isVisible() or is_drag(start, event.position()):
            self._band.setGeometry(QRectF(start, event.position()).normalized().toRect())
            self._band.show()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed, area = self._pressed, None, QRectF(self.rect())
        is_banded = self._band.isVisible()
        self._band.hide()
        if self.figure and is_banded:
            rows, points = self.figure.spots(area)
            self._exploration.select(rows[within(points, QRectF(self._band.geometry()))], is_toggling(event))
        elif self.figure and pressed and not is_drag(pressed[0], event.position()):
            self._exploration.select(self.figure.rows_at(event.position(), area), is_toggling(event))

    @property
    def _lens(self) -> Lens:
        return self.figure.lens if self.figure else Lens()

    def _look(self, lens: Lens) -> None:
        if self.figure:
            self.set_figure(replace(self.figure, lens=lens))
