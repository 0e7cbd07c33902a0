"""A view that, when it has nothing to show, says why and what to do next."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QStackedWidget, QVBoxLayout, QWidget

from cintel_gui.widgets.text import heading_label, muted_label


class Placeholder(QStackedWidget):
    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self._title, self._advice = heading_label(), muted_label()
        self._title.setWordWrap(True)
        page = QFrame(frameShape=QFrame.Shape.StyledPanel)
        page.setBackgroundRole(QPalette.ColorRole.Base)
        page.setAutoFillBackground(True)
        layout = QVBoxLayout(page)
        layout.setContentsMargins(40, 20, 40, 20)
        layout.addStretch(4)
        for label in (self._title, self._advice):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            layout.addWidget(label)
        layout.addStretch(5)
        self.addWidget(content)
        self.addWidget(page)

    @property
    def message(self) -> str:
        """What is shown instead of the content, if anything."""
        return f"{self._title.text()}\n{self._advice.text()}".strip() if self.currentIndex() else ""

    def show_content(self) -> None:
        self.setCurrentIndex(0)

    def show_message(self, title: str, advice: str = "") -> None:
        self._title.setText(title)
        self._advice.setText(advice)
        self.setCurrentIndex(1)
