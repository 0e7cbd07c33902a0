"""Typing into a cell."""

from PySide6.QtCore import QAbstractItemModel, QPoint, Qt, Signal
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from cintel_engine.clipboard import parse_entry
from cintel_engine.errors import CintelError
from cintel_engine.table import Kind
from cintel_gui.tabs.ratings.model import GridModel
from cintel_gui.widgets.table_view import Index
from cintel_gui.widgets.text import plain_label


class EntryValidator(QValidator):
    """Keeps the editor open on a bad entry, with the reason beside it."""

    def __init__(self, editor: QLineEdit, kind: Kind) -> None:
        super().__init__(editor)
        self._editor, self._kind = editor, kind
        self.reason = plain_label()
        self.reason.setParent(editor.window())
        self.reason.setStyleSheet("background: #b3362a; color: white; padding: 4px 8px; border-radius: 4px")
        editor.textEdited.connect(self.reason.hide)
        editor.destroyed.connect(self.reason.deleteLater)

    def problem(self, text: str) -> str:
        try:
            parse_entry(text, self._kind)
        except CintelError as error:
            return str(error)
        return ""

    def validate(self, text: str, position: int) -> object:
        return QValidator.State.Intermediate if self.problem(text) else QValidator.State.Acceptable

    def fixup(self, text: str) -> str:
        """Qt calls this when the user tries to confirm an entry that is not acceptable."""
        window = self._editor.window()
        self.reason.setText(self.problem(text))
        self.reason.adjustSize()
        corner = self._editor.mapTo(window, QPoint(0, self._editor.height() + 2))
        self.reason.move(min(corner.x(), window.width() - self.reason.width() - 4), corner.y())
        self.reason.show()
        self.reason.raise_()
        return text


class CellDelegate(QStyledItemDelegate):
    entered = Signal(int, int, float)
    refused = Signal(str)

    def __init__(self, model: GridModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QLineEdit(parent)
        editor.setAlignment(Qt.AlignmentFlag.AlignCenter)
        editor.setValidator(EntryValidator(editor, self._model.table.kind))
        return editor

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        if editor.text() == index.data(Qt.ItemDataRole.EditRole):
            return
        try:
            self.entered.emit(index.row(), index.column(), parse_entry(editor.text(), self._model.table.kind))
        except CintelError as error:
            self.refused.emit(f"{error} The cell was left as it was.")
