"""The list of groups: name, size and silhouette."""

import math
from functools import cache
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
# Looked up once: the list is repainted at every step of a drag of the cut.
DISPLAY, EDIT, TIP = Role.DisplayRole, Role.EditRole, Role.ToolTipRole
DECORATION, ALIGNMENT = Role.DecorationRole, Role.TextAlignmentRole
ANSWERED = frozenset({DISPLAY, EDIT, TIP, DECORATION, ALIGNMENT})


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
        if role not in ANSWERED or self._marks is None or not index.isValid():
            return None
        group, column, marks = index.row(), index.column(), self._marks
        if column:
            text = f"{self._sizes[group]:,} " if column == 1 else self._silhouette(group)
            return text if role == DISPLAY else RIGHT if role == ALIGNMENT else None
        if role == DECORATION:
            return _swatch(style_for(self._view.palette()).group(group))
        if role == TIP:
            return plain_tip(marks.name(group))
        return marks.title(group) if role == DISPLAY else marks.name(group) if role == EDIT else LEFT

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
        width, sign = description.groups[group].silhouette, "≈" * description.groups[group].is_estimate
        return f"{UNDEFINED} " if math.isnan(width) else f"{sign}{width:z.2f} "


@cache
def _swatch(colour: str) -> QIcon:
    """Qt would tint it in a selected row, unless given the picture for that too."""
    square = QPixmap(32, 32)
    square.fill(QColor(colour))
    icon = QIcon(square)
    icon.addPixmap(square, QIcon.Mode.Selected)
    return icon
