"""A widget that shows a figure."""

from PySide6.QtCore import QEvent, QRectF
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from cintel_gui.figures.canvas import Canvas
from cintel_gui.figures.figure import Figure
from cintel_gui.figures.style import style_for
from cintel_gui.widgets.text import plain_tip


def paint_on_screen(painter: QPainter, widget: QWidget, figure: Figure | None, area: QRectF) -> None:
    canvas = Canvas(painter, style_for(widget.palette()))
    canvas.fill(area, canvas.style.background)
    if figure is not None:
        figure.paint(canvas, area)


def show_tip(event: QHelpEvent, widget: QWidget, figure: Figure | None) -> None:
    text = figure.tip(event.pos().toPointF(), QRectF(widget.rect())) if figure else ""
    QToolTip.showText(event.globalPos(), plain_tip(text), widget)


class FigureView(QWidget):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.figure: Figure | None = None
        self.setMinimumSize(220, 160)

    def set_figure(self, figure: Figure | None) -> None:
        self.figure = figure
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_on_screen(painter, self, self.figure, QRectF(self.rect()))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            show_tip(event, self, self.figure)
            return True
        return super().event(event)
