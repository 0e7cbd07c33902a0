"""Type-ahead choice of a name, among any number of them."""

from PySide6.QtCore import QModelIndex, QStringListModel, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QCompleter, QHBoxLayout, QLineEdit, QWidget

from cintel_engine.search import find_names
from cintel_gui import theme
from cintel_gui.document import Document, Focus
from cintel_gui.widgets.choice import ChoiceBox


class NameBox(QLineEdit):
    """Lists the names that hold the typed words. Enter takes the highlighted one, or the best."""

    chosen = Signal(int)

    def __init__(self, placeholder: str = "", icon: str = "drop-down") -> None:
        super().__init__()
        self.setPlaceholderText(placeholder)
        self.setAccessibleName(placeholder)
        self._names: tuple[str, ...] = ()
        self._more: tuple[str, ...] = ()
        self._hits: list[int] = []
        self._resting_text = ""
        self._offered = QStringListModel(self)
        self._completer = QCompleter(self._offered, self)
        self._completer.setWidget(self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setMaxVisibleItems(14)
        self._completer.activated[QModelIndex].connect(lambda index: self._choose(index.row()))  # type: ignore[index]
        self.textEdited.connect(self._offer)
        self.addAction(theme.icon(icon), QLineEdit.ActionPosition.TrailingPosition).triggered.connect(
            self._browse
        )

    def set_names(self, names: tuple[str, ...], current: str = "", more: tuple[str, ...] = ()) -> None:
        """`current` is what the box shows while nobody types in it. `more` are numbered on from `names`."""
        if names is not self._names or more is not self._more or current != self._resting_text:
            self._names, self._more, self._resting_text = names, more, current
            self._rest()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self._completer.popup()
        assert popup is not None
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose(max(popup.currentIndex().row(), 0))
        elif event.key() == Qt.Key.Key_Escape:
            self._rest()
        elif event.key() == Qt.Key.Key_Down and not popup.isVisible():
            self._browse()
        else:
            super().keyPressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if not self.isModified():
            self.selectAll()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if not self.isModified():
            self.selectAll()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self._rest()

    def _browse(self) -> None:
        self.setFocus()
        self._offer(self.text() if self.isModified() else "")

    def _offer(self, text: str) -> None:
        names, more = self._names, self._more
        self._hits = find_names(names, text, more=more)
        found = [names[at] if at < len(names) else more[at - len(names)] for at in self._hits]
        self._offered.setStringList(found or ["Nothing matches"])
        self._completer.complete()
        popup = self._completer.popup()
        assert popup is not None
        popup.setCurrentIndex(self._completer.completionModel().index(0, 0))

    def _choose(self, place: int) -> None:
        hits = self._hits
        if place < len(hits):
            self._rest()
            self.chosen.emit(hits[place])

    def _rest(self) -> None:
        self._hits = []
        if popup := self._completer.popup():
            popup.hide()
        self.setText(self._resting_text)
        self.setCursorPosition(0)
        if self.hasFocus():
            self.selectAll()


class RowChooser(QWidget):
    """Shows and sets the document's focus: people or items, and which one."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.axis_box = ChoiceBox[bool]({})
        self.axis_box.setAccessibleName("Rows or columns")
        self.name_box = NameBox("Type a name")
        self.name_box.setMinimumWidth(240)
        self.setFocusProxy(self.name_box)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.axis_box)
        layout.addWidget(self.name_box, 1)
        self.axis_box.activated.connect(self._switch_axis)
        self.name_box.chosen.connect(self._choose)
        document.table_changed.connect(self._show_focus)
        document.focus_changed.connect(self._show_focus)
        self._show_focus()

    def _show_focus(self) -> None:
        table, focus = self._document.table, self._document.focus
        self.axis_box.set_choices({False: table.row_noun.capitalize(), True: table.column_noun.capitalize()})
        self.axis_box.set_value(focus.is_column)
        self.name_box.set_names(focus.oriented(table).rows, focus.name)

    def _switch_axis(self) -> None:
        if self.axis_box.value != self._document.focus.is_column:
            self._document.set_focus(Focus("", self.axis_box.value).within(self._document.table))

    def _choose(self, index: int) -> None:
        focus = self._document.focus
        self._document.set_focus(Focus(focus.oriented(self._document.table).rows[index], focus.is_column))
