"""The list of groups: name, size and silhouette."""

import math
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QWidget

from cintel_gui.figures.clusters.marks import Marks
from cintel_gui.figures.style import style_for
from cintel_gui.tabs.clustering.analysis import Analysis
from cintel_gui.widgets.listing import UNDEFINED
from cintel_gui.widgets.table_view import LEFT, RIGHT, Index
from cintel_gui.widgets.text import plain_tip

HEADINGS = ("Group", "Size", "Silhouette")
TIPS = (
    "Double-click a name, or press F2, to change it.",
    "The number of members.",
    "From −1 to 1: how much nearer the members are to their own group than to the next.",
)
Role = Qt.ItemDataRole


class GroupsModel(QAbstractTableModel):
    def __init__(self, analysis: Analysis, view: QWidget) -> None:
        super().__init__(view)
        self._analysis, self._view = analysis, view
        self._marks: Marks | None = None
        self._sizes = np.empty(0, np.int64)

    def show(self, marks: Marks | None) -> None:
        before = self._marks
        if marks and before and marks.groups is before.groups:
            self._marks = marks
            if marks.names is not before.names:
                self.dataChanged.emit(self.index(0, 0), self.index(marks.count - 1, len(HEADINGS) - 1))
            return
        self.beginResetModel()
        self._marks, self._sizes = marks, np.bincount(marks.groups) if marks else np.empty(0, np.int64)
        self.endResetModel()

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(self._sizes)

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(HEADINGS)

    def flags(self, index: Index) -> Qt.ItemFlag:
        can_rename = index.column() == 0 and self._analysis.description is not None
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable if can_rename else super().flags(index)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        group, column, marks = index.row(), index.column(), self._marks
        if marks is None or not index.isValid():
            return None
        if role == Role.TextAlignmentRole:
            return RIGHT if column else LEFT
        if role == Role.DisplayRole:
            return (
                self._silhouette(group)
                if column == 2
                else f"{self._sizes[group]:,} "
                if column
                else marks.title(group)
            )
        if column == 0 and role == Role.DecorationRole:
            return _swatch(style_for(self._view.palette()).group(group))
        if column == 0 and role == Role.EditRole:
            return marks.name(group)
        return plain_tip(marks.name(group)) if column == 0 and role == Role.ToolTipRole else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if not index.isValid() or role != Role.EditRole:
            return False
        self._analysis.rename(index.row(), str(value))
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        answers: dict[int, Any] = {
            Role.DisplayRole: HEADINGS[section],
            Role.ToolTipRole: TIPS[section],
            Role.TextAlignmentRole: RIGHT if section else LEFT,
        }
        return answers.get(role)

    def _silhouette(self, group: int) -> str:
        if (description := self._analysis.description) is None:
            return ""
        width = description.groups[group].silhouette
        return f"{UNDEFINED} " if math.isnan(width) else f"{width:z.2f} "


def _swatch(colour: str) -> QIcon:
    """Qt would tint it in a selected row, unless given the picture for that too."""
    square = QPixmap(32, 32)
    square.fill(QColor(colour))
    icon = QIcon(square)
    icon.addPixmap(square, QIcon.Mode.Selected)
    return icon
