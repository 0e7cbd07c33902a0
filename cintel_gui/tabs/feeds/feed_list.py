"""The list of feeds, with what is known of each."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QLocale, QModelIndex, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QStyledItemDelegate

from cintel_engine.feeds.model import Feed, Origin
from cintel_gui import theme
from cintel_gui.widgets.table_view import LEFT, RIGHT, Index, TableView
from cintel_gui.widgets.text import plain_tip

HEADINGS = ("Title", "Entries", "Words", "Status")
TITLE, ENTRIES, WORDS, STATUS = range(4)
_Role = Qt.ItemDataRole


class Row(NamedTuple):
    feed: Feed
    words: int | None
    is_awaited: bool

    def value(self, column: int) -> Any:
        """Text, a number, or None where nothing is known."""
        if column == STATUS:
            return "Reading…" if self.is_awaited else _status(self.feed)
        if column == WORDS:
            return self.words
        if column == ENTRIES:
            return len(self.feed.entries) if self.feed.entries or self.feed.read_at else None
        is_untitled_file = self.feed.origin is Origin.FILE and not self.feed.title
        return Path(self.feed.source).name if is_untitled_file else self.feed.name

    def sort_key(self, column: int) -> Any:
        if column == STATUS:
            return not self.feed.error, self.feed.error, self.feed.read_at
        return self.value(TITLE).casefold() if column == TITLE else self.value(column) or 0


def _status(feed: Feed) -> str:
    if feed.error:
        return f"{feed.error} The earlier text is kept." if feed.entries else feed.error
    if feed.origin is Origin.SAMPLE:
        return "Made-up sample"
    if feed.untried:
        return "Not read yet"
    return f"Read {time.strftime('%Y-%m-%d %H:%M', time.localtime(feed.read_at))}"


class FeedModel(QAbstractTableModel):
    def __init__(self, parent: TableView) -> None:
        super().__init__(parent)
        self.rows: list[Row] = []
        self._given: Sequence[Row] = ()
        self._sorted_by = -1, Qt.SortOrder.AscendingOrder

    def show_rows(self, rows: Sequence[Row]) -> None:
        """While the feeds are the same ones they keep their places, and so the selection holds."""
        self._given = rows
        newer = {row.feed.source: row for row in rows}
        if newer.keys() != {row.feed.source for row in self.rows}:
            self.sort(*self._sorted_by)
            return
        older, self.rows = self.rows, [newer[row.feed.source] for row in self.rows]
        if changed := [at for at, row in enumerate(self.rows) if row != older[at]]:
            self.dataChanged.emit(self.index(changed[0], 0), self.index(changed[-1], STATUS))

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorted_by = column, order
        self.beginResetModel()
        self.rows = list(self._given)
        if column >= 0:
            self.rows.sort(
                key=lambda row: row.sort_key(column), reverse=order == Qt.SortOrder.DescendingOrder
            )
        self.endResetModel()

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.TextAlignmentRole:
            return _alignment(section)
        is_heading = role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return HEADINGS[section] if is_heading else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if not index.isValid():
            return None
        row, column = self.rows[index.row()], index.column()
        if role == _Role.DisplayRole:
            value = row.value(column)
            return f"{value:,}" if isinstance(value, int) else value
        if role == _Role.TextAlignmentRole:
            return _alignment(column)
        if role == _Role.ToolTipRole:
            lines = dict.fromkeys((row.feed.name, row.feed.source, row.feed.address, row.value(STATUS)))
            return plain_tip("\n".join(lines))
        if role == _Role.ForegroundRole and column == STATUS:
            colour = theme.warning if row.feed.error and not row.is_awaited else theme.muted
            return colour(QGuiApplication.palette())
        return None


def _alignment(column: int) -> Qt.AlignmentFlag:
    return RIGHT if column in (ENTRIES, WORDS) else LEFT


class _Padded(QStyledItemDelegate):
    def displayText(self, value: Any, locale: QLocale | QLocale.Language, /) -> str:
        """Qt has no cell padding short of a style sheet, which would override the native look."""
        return f"\N{EN SPACE}{value}\N{EN SPACE}"


class FeedList(TableView):
    remove_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.feed_model = FeedModel(self)
        self.setModel(self.feed_model)
        self.setItemDelegate(_Padded(self))
        self.setAccessibleName("Feeds")
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setTabKeyNavigation(False)
        self.row_header.hide()
        self.column_header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self.column_header.setSectionResizeMode(STATUS, QHeaderView.ResizeMode.Stretch)
        digit = self.fontMetrics().horizontalAdvance("0")
        for column, digits in ((TITLE, 40), (ENTRIES, 9), (WORDS, 10)):
            self.setColumnWidth(column, digit * digits)

    def selected_feeds(self) -> list[Feed]:
        return [self.feed_model.rows[at].feed for at in self.selected_lines(Qt.Orientation.Vertical)]

    def copy(self) -> None:
        """Edit > Copy: the selected addresses."""
        if feeds := self.selected_feeds():
            QGuiApplication.clipboard().setText("\n".join(feed.source for feed in feeds))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Delete) or event.key() == Qt.Key.Key_Backspace:
            self.remove_requested.emit()
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)
