"""What the mouse means, alike in every view."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

ZOOM_STEP = 1.5
WHEEL_NOTCH = 120


def wheel_zoom(event: QWheelEvent) -> float:
    # Some systems turn the wheel sideways while Shift is held.
    turn = event.angleDelta().y() or event.angleDelta().x()
    return float(ZOOM_STEP ** (turn / WHEEL_NOTCH * 0.7))


def is_drag(start: QPointF, end: QPointF) -> bool:
    return (end - start).manhattanLength() >= QApplication.startDragDistance()


def is_toggling(event: QMouseEvent) -> bool:
    return bool(event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier))
