"""Flat tabs, marked by an underline."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QTabBar, QTabWidget

from cintel_gui import theme


class FlatTabs(QTabWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setTabBar(FlatTabBar())
        self.setDocumentMode(True)
        self.tabBar().setExpanding(False)


class FlatTabBar(QTabBar):
    """Painted here, because a style sheet would stop the pages from following a change of palette."""

    def tabSizeHint(self, index: int) -> QSize:
        return self.fontMetrics().size(Qt.TextFlag.TextShowMnemonic, self.tabText(index)) + QSize(30, 18)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette = self.palette()
        with QPainter(self) as painter:
            line = theme.mix(palette.window().color(), palette.windowText().color(), 0.15)
            painter.fillRect(0, self.height() - 1, self.width(), 1, line)
            for index in range(self.count()):
                rect, is_current = self.tabRect(index), index == self.currentIndex()
                if not self.isTabVisible(index):
                    continue
                if is_current:
                    painter.fillRect(rect.adjusted(0, rect.height() - 3, 0, 0), theme.accent(palette))
                if is_current and self.hasFocus():
                    painter.fillRect(
                        rect.adjusted(0, 0, 0, -3), theme.mix(palette.window().color(), line, 0.5)
                    )
                painter.setPen(palette.windowText().color() if is_current else theme.muted(palette))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextShowMnemonic
                painter.drawText(rect, flags, self.tabText(index))
