"""A table, or some of its rows and columns, as a virtual Qt model."""

import math
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt

from cintel_engine.arrays import Floats, Ints
from cintel_engine.phrases import format_value
from cintel_engine.table import Table
from cintel_gui.widgets.table_view import LEFT, Index
from cintel_gui.widgets.text import plain_tip

TILE = 32
MOST_TILES = 256
EDITABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable


class GridModel(QAbstractTableModel):
    """Only shows. Edits go to the document, and come back as a new table."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.table = Table.from_dict({})
        self.rows: Ints = np.arange(0)
        self.columns: Ints = np.arange(0)
        self._tiles: dict[tuple[int, int], Floats] = {}

    def show(self, table: Table, rows: Ints | None = None, columns: Ints | None = None) -> None:
        rows = np.arange(table.shape[0]) if rows is None else rows
        columns = np.arange(table.shape[1]) if columns is None else columns
        resized = (len(rows), len(columns)) != (len(self.rows), len(self.columns))
        if resized:
            self.beginResetModel()
        self.table, self.rows, self.columns, self._tiles = table, rows, columns, {}
        if resized:
            self.endResetModel()
        elif len(rows) and len(columns):
            self.dataChanged.emit(self.index(0, 0), self.index(len(rows) - 1, len(columns) - 1))

    def value(self, row: int, column: int) -> float:
        top, left = row - row % TILE, column - column % TILE
        if (top, left) not in self._tiles:
            if len(self._tiles) >= MOST_TILES:
                self._tiles.clear()
            self._tiles[top, left] = self.table.block(
                self.rows[top : top + TILE], self.columns[left : left + TILE]
            )
        return float(self._tiles[top, left][row - top, column - left])

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return EDITABLE if index.isValid() else Qt.ItemFlag.NoItemFlags

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if not index.isValid():
            return None
        value = self.value(index.row(), index.column())
        text = "" if math.isnan(value) else format_value(value)
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole):
            return text
        if role == Qt.ItemDataRole.ToolTipRole and text:
            row, column = (
                self.table.rows[self.rows[index.row()]],
                self.table.columns[self.columns[index.column()]],
            )
            return plain_tip(f"{row}\n{column}\n{text}")
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        is_row = orientation == Qt.Orientation.Vertical
        names, shown = (self.table.rows, self.rows) if is_row else (self.table.columns, self.columns)
        if not 0 <= section < len(shown):
            return None
        if role == Qt.ItemDataRole.DisplayRole:
            return names[shown[section]]
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(names[shown[section]])
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return LEFT if is_row else Qt.AlignmentFlag.AlignCenter
        return None
