"""The first cells of the file, and of the table that it becomes."""

import math
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QTableView

from cintel_engine.files.reading.numbers import shortened
from cintel_engine.files.reading.options import Role
from cintel_engine.files.reading.result import Preview
from cintel_engine.phrases import format_value
from cintel_engine.table import Table
from cintel_gui import theme
from cintel_gui.widgets.text import plain_tip

ROLE_LABELS = {
    Role.NAME: "Names",
    Role.ITEM: "Items",
    Role.YEAR: "Item's year",
    Role.VALUE: "Values",
    Role.UNUSED: "Left out",
}
_MOST_ROWS, _MOST_COLUMNS = 100, 300
_COLUMN_WIDTH = 136
Index = QModelIndex | QPersistentModelIndex


class _Cells(QAbstractTableModel):
    def __init__(self, view: QTableView) -> None:
        super().__init__(view)
        self._metrics = view.fontMetrics()
        self.names: Sequence[str] = ()
        self.headings: Sequence[str] = ()
        self.rows: Sequence[Sequence[str]] = ()
        self.roles: Sequence[Role] = ()

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else min(len(self.headings), _MOST_COLUMNS)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if not index.isValid():
            return None
        if role == Qt.ItemDataRole.DisplayRole:
            return shortened(self.rows[index.row()][index.column()])
        return self._colour(index.column(), heading=False) if role == Qt.ItemDataRole.ForegroundRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        texts = self.headings if across else self.names
        if not 0 <= section < len(texts):
            return None
        if role == Qt.ItemDataRole.DisplayRole:
            use = f"{ROLE_LABELS[self.roles[section]]}\n" if across and self.roles else ""
            text = " ".join(texts[section].split())
            return use + self._metrics.elidedText(
                text, Qt.TextElideMode.ElideMiddle, _COLUMN_WIDTH - 12 if across else 200
            )
        if role == Qt.ItemDataRole.ForegroundRole and across:
            return self._colour(section, heading=True)
        return plain_tip(texts[section]) if role == Qt.ItemDataRole.ToolTipRole else None

    def _colour(self, column: int, heading: bool) -> Any:
        if not self.roles:
            return None
        if self.roles[column] is Role.UNUSED:
            return theme.muted(QGuiApplication.palette())
        return theme.accent(QGuiApplication.palette()) if heading else None


class CellsView(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._cells = _Cells(self)
        self.setModel(self._cells)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        header = self.horizontalHeader()
        header.setDefaultSectionSize(_COLUMN_WIDTH)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setSectionResizeMode(header.ResizeMode.Fixed)
        header.setHighlightSections(False)
        self.verticalHeader().setMinimumWidth(28)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)

    def show_file(self, preview: Preview) -> None:
        self._show(list(map(str, preview.rows)), preview.headings, list(preview.rows.values()), preview.roles)

    def show_table(self, table: Table) -> None:
        rows, columns = table.rows[:_MOST_ROWS], table.columns[: _MOST_COLUMNS // 3]
        block = table.block(range(len(rows)), range(len(columns))).tolist()
        texts = [["" if math.isnan(value) else format_value(value) for value in row] for row in block]
        self._show(rows, columns, texts, ())

    def selected_columns(self) -> set[int]:
        spans = self.selectionModel().selection().toList()
        return {column for span in spans for column in range(span.left(), span.right() + 1)}

    def _show(
        self,
        names: Sequence[str],
        headings: Sequence[str],
        rows: Sequence[Sequence[str]],
        roles: Sequence[Role],
    ) -> None:
        cells, current = self._cells, self.currentIndex()
        place = current.row(), current.column()
        cells.beginResetModel()
        cells.names, cells.headings, cells.rows, cells.roles = names, headings, rows, roles
        cells.endResetModel()
        self.setCurrentIndex(cells.index(*place) if cells.hasIndex(*place) else cells.index(0, 0))
