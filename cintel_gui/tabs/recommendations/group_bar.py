"""Who else the list is for."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QListWidget, QPushButton, QWidget

from cintel_engine.table import Table
from cintel_gui.tabs.recommendations.layout import column, fill, row
from cintel_gui.widgets.chooser import NameBox

MOST_FOR_EVERYONE = 300


class GroupBar(QWidget):
    """`controls` add members, and go wherever suits; the bar itself shows only once there are some."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.others: list[str] = []
        self._names: tuple[str, ...] = ()
        self._chosen = ""
        self.add_box = NameBox("Add to a group", "add")
        self.everyone_button = QPushButton("Ever&yone")
        self.everyone_button.setToolTip("One list for the whole table")
        self.controls = row(self.add_box, self.everyone_button, grow=self.add_box)
        self.members = QListWidget()
        self.members.setFlow(QListWidget.Flow.LeftToRight)
        self.members.setWrapping(True)
        self.members.setSpacing(3)
        self.members.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.members.setFixedHeight(2 * self.fontMetrics().height() + 26)
        self.members.setAccessibleName("Others in the group")
        self.members.setToolTip("Click a name, or press Delete, to take it out of the group")
        self.include_rated_box = QCheckBox("&Include what members have rated")
        self.clear_button = QPushButton("&Clear Group")
        fill(self, row(self.members, column(self.include_rated_box, self.clear_button), grow=self.members))
        self.hide()
        self.add_box.chosen.connect(lambda at: self._change([*self.others, self._names[at]]))
        self.everyone_button.clicked.connect(lambda: self._change(list(self._names)))
        self.clear_button.clicked.connect(lambda: self._change([]))
        self.include_rated_box.clicked.connect(self.changed)
        self.members.clicked.connect(self._remove_current)
        delete = QShortcut(QKeySequence.StandardKey.Delete, self.members, self._remove_current)
        delete.setContext(Qt.ShortcutContext.WidgetShortcut)

    def follow(self, table: Table, chosen: str) -> None:
        """Members who are no longer among the table's rows leave the group."""
        self._names, self._chosen = table.rows, chosen
        self.add_box.set_names(table.rows)
        self.everyone_button.setVisible(1 < len(table.rows) <= MOST_FOR_EVERYONE)
        self._show(self.others)

    def _remove_current(self) -> None:
        at = self.members.currentRow()
        self._change([name for place, name in enumerate(self.others) if place != at])

    def _change(self, others: list[str]) -> None:
        self._show(others)
        self.changed.emit()

    def _show(self, others: list[str]) -> None:
        self.others = [name for name in dict.fromkeys(others) if name != self._chosen and name in self._names]
        self.members.clear()
        self.members.addItems([f"{name} ×" for name in self.others])
        self.setVisible(bool(self.others))
