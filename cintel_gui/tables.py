"""The project's tables: the toolbar's selector, and the commands that add, rename and remove one."""

from PySide6.QtWidgets import QComboBox

from cintel_engine.table import Table, unique_names
from cintel_gui.document import Document
from cintel_gui.widgets import dialogs


class TableBox(QComboBox):
    def __init__(self, document: Document) -> None:
        super().__init__(minimumContentsLength=24)
        self._document = document
        self.setAccessibleName("Current table")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.textActivated.connect(document.switch_table)
        document.changed.connect(self._refresh)
        self._refresh()

    def add_table(self) -> None:
        if name := self._ask_name("New Table", "Ratings"):
            self._document.add_table(name, Table.from_dict({}))

    def rename_table(self) -> None:
        project = self._document.project
        if name := self._ask_name("Rename Table", project.current, keeping=project.current):
            self._document.change("Rename Table", project.with_table_renamed(project.current, name))

    def remove_table(self) -> None:
        project = self._document.project
        self._document.change("Remove Table", project.without_table(project.current))
        self._document.notify(f"Removed “{project.current}”. Edit > Undo brings it back.")

    def _ask_name(self, title: str, suggestion: str, keeping: str | None = None) -> str:
        others = [name for name in self._document.project.tables if name != keeping]
        typed = (
            dialogs.ask_text(self, title, "Name:", unique_names([*others, suggestion])[-1]) or ""
        ).strip()
        return typed and unique_names([*others, typed])[-1]

    def _refresh(self) -> None:
        names = list(self._document.project.tables)
        if names != [self.itemText(at) for at in range(self.count())]:
            self.clear()
            self.addItems(names)
        self.setCurrentIndex(names.index(self._document.table_name))
