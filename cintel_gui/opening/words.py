"""Where the user says what number each worded answer stands for."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QFrame, QLineEdit, QPushButton, QScrollArea, QVBoxLayout, QWidget

from cintel_engine.errors import CintelError
from cintel_engine.files.reading.numbers import parse_number, shortened
from cintel_engine.phrases import format_value
from cintel_gui.widgets.text import muted_label, plain_label

_HINT = "Give each a number, or leave it empty for a blank cell."


class Words(QWidget):
    chosen = Signal(object)
    """A number, or None for a blank, by word."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.fields: dict[str, QLineEdit] = {}
        self._list = QScrollArea(widgetResizable=True)
        self._list.setFrameShape(QFrame.Shape.NoFrame)
        self.hint = muted_label(_HINT)
        self.use = QPushButton("Use These &Numbers", autoDefault=False)
        self.use.clicked.connect(self._report)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.hint)
        layout.addWidget(self._list, 1)
        layout.addWidget(self.use)
        self.setFixedWidth(230)

    def display(self, words: Mapping[str, float | None]) -> None:
        self.setVisible(bool(words))
        if list(words) == list(self.fields):
            return
        page = QWidget()
        form = QFormLayout(page)
        form.setContentsMargins(0, 0, 0, 0)
        self.fields = {}
        for word, number in words.items():
            field = QLineEdit("" if number is None else format_value(number), placeholderText="blank")
            field.setAccessibleName(word)
            field.textEdited.connect(self.edited)
            form.addRow(plain_label(shortened(word, 26)), field)
            self.fields[word] = field
        self._list.setWidget(page)
        for before, after in zip(
            [self._list, *self.fields.values()], [*self.fields.values(), self.use], strict=True
        ):
            QWidget.setTabOrder(before, after)

    def _report(self) -> None:
        numbers = {}
        for word, field in self.fields.items():
            try:
                numbers[word] = parse_number(field.text()) if field.text().strip() else None
            except CintelError as error:
                self.hint.setText(str(error))
                field.setFocus()
                field.selectAll()
                return
        self.hint.setText(_HINT)
        self.chosen.emit(numbers)
