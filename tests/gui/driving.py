"""What a user does with mouse and keyboard."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication


def receiver():
    return QApplication.activePopupWidget() or QApplication.focusWidget() or QApplication.activeWindow()


def press(*keys):
    for key in keys:
        combination = QKeySequence(key)[0]
        QTest.keyClick(receiver(), combination.key(), combination.keyboardModifiers())
        QApplication.processEvents()


def type_text(text):
    for character in text:
        QTest.keyClicks(receiver(), character)
        QApplication.processEvents()


def enter(text):
    type_text(text)
    press("Return")


def click(widget):
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton)


def click_cell(view, row, column, modifier=Qt.KeyboardModifier.NoModifier):
    centre = view.visualRect(view.model().index(row, column)).center()
    view.setFocus()
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, modifier, centre)


def choose(box, text):
    index = box.findText(text)
    assert index >= 0, f"{text} is not on offer"
    box.setFocus()
    while box.currentIndex() != index:
        before = box.currentIndex()
        QTest.keyClick(box, Qt.Key.Key_Down if index > before else Qt.Key.Key_Up)
        if box.currentIndex() == before:
            return
