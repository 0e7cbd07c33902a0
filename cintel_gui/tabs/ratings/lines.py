"""The commands for a table's rows, or for its columns: add, rename, delete and sort."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from cintel_engine import edits, sorting
from cintel_engine.edits import Edit
from cintel_engine.errors import CintelError
from cintel_engine.table import Table
from cintel_gui import theme
from cintel_gui.document import Focus
from cintel_gui.tabs.ratings.editor import Editor
from cintel_gui.tabs.ratings.grid import Grid
from cintel_gui.widgets import dialogs
from cintel_gui.widgets.table_view import HORIZONTAL, VERTICAL


class LineCommands(QObject):
    """Written for rows; for columns, each command works on the transposed table."""

    starting = Signal()
    """A command is about to run, perhaps from another tab: the grid must be up to date."""

    def __init__(self, grid: Grid, editor: Editor, is_column: bool) -> None:
        super().__init__(grid)
        self._grid, self._editor, self._document, self._is_column = grid, editor, editor.document, is_column
        self._header = grid.column_header if is_column else grid.row_header
        self._wording: dict[QAction, str] = {}
        self.menu = QMenu(grid)
        self.add = self._action("&Add {One}…", self._add)
        self.add.setIcon(theme.icon("add"))
        self.add.setIconVisibleInMenu(False)
        self.add.setShortcut("Ctrl+Shift+I" if is_column else "Ctrl+Shift+P")
        self.rename = self._action("&Rename {One}…", lambda: self._rename(self._chosen()[0]))
        self.delete = self._action("&Delete Selected {Many}", self._delete)
        self.menu.addSeparator()
        self.sort_by_name = self._action("Sort {Many} by &Name", partial(self._sort, sorting.sort_by_name))
        self.sort_by_count = self._action(
            "Sort {Many} by Cells &Filled", partial(self._sort, sorting.sort_by_count)
        )
        self.highest_first = self._action(
            "Sort {Others} by This {One}, &Highest First", partial(self._sort_across, True)
        )
        self.lowest_first = self._action(
            "Sort {Others} by This {One}, &Lowest First", partial(self._sort_across, False)
        )
        self._header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._header.customContextMenuRequested.connect(self._show_menu)
        self._header.sectionDoubleClicked.connect(self._rename)
        self._header.sectionPressed.connect(self.focus_on)
        self._document.table_changed.connect(self._refresh)
        self._refresh()

    @property
    def _table(self) -> Table:
        return Focus(is_column=self._is_column).oriented(self._document.table)

    def _refresh(self) -> None:
        table = self._table
        one, many, others = (
            table.row_noun.title(),
            table.row_noun.plural.title(),
            table.column_noun.plural.title(),
        )
        self.menu.setTitle(many)
        for action, wording in self._wording.items():
            action.setText(wording.format(One=one, Many=many, Others=others))
            action.setEnabled(action is self.add or bool(table.rows))

    def focus_on(self, index: int) -> None:
        if 0 <= index < len(self._table.rows):
            self._document.set_focus(Focus(self._table.rows[index], self._is_column))

    def _action(self, wording: str, command: Callable[[], None]) -> QAction:
        action = self.menu.addAction(wording)
        action.triggered.connect(self.starting)
        action.triggered.connect(lambda: command())
        self._wording[action] = wording
        return action

    def _chosen(self) -> list[int]:
        """The lines selected in the grid; with none, the one in the side panel."""
        if selected := self._grid.selected_lines(HORIZONTAL if self._is_column else VERTICAL):
            return selected
        focused = Focus(self._document.focus.name).within(self._table)
        return [0 if focused.is_column else self._table.rows.index(focused.name)]

    def _show_menu(self, point: QPoint) -> None:
        section = self._header.logicalIndexAt(point)
        across = self._grid.selected_lines(VERTICAL if self._is_column else HORIZONTAL)
        is_whole_line = section in self._chosen() and len(across) == len(self._table.columns)
        if section >= 0 and not (is_whole_line and len(self._chosen()) < len(self._table.rows)):
            (self._grid.selectColumn if self._is_column else self._grid.selectRow)(section)
        self.menu.popup(self._header.mapToGlobal(point))

    def _oriented(self, edit: Edit) -> Edit:
        return edits.on_columns(edit) if self._is_column else edit

    def _add(self) -> None:
        if self._edit_with_name("Add", "", lambda name, table: edits.add_rows(table, [name])):
            last = len(self._table.rows) - 1
            cursor = self._grid.currentIndex()
            self._grid.go_to(*((cursor.row(), last) if self._is_column else (last, 0)))
            self._grid.setFocus()
            if not self._is_column:
                self.focus_on(last)

    def _rename(self, index: int) -> None:
        if index < 0:  # A double click past the last heading.
            return
        old = self._table.rows[index]
        had_focus = self._document.focus == Focus(old, self._is_column)
        renamed = self._edit_with_name(
            "Rename", old, lambda name, table: edits.rename_row(table, index, name)
        )
        if renamed and had_focus:
            self.focus_on(index)

    def _edit_with_name(self, verb: str, name: str, edit: Callable[[str, Table], Table]) -> bool:
        """Ask until the name is accepted or the user gives up."""
        label, prompt = f"{verb} {self._table.row_noun.title()}", "Name:"
        typed: str | None = name
        while (typed := dialogs.ask_text(self._grid, label, prompt, typed or "")) is not None:
            try:
                self._document.edit(label, self._oriented(partial(edit, typed)))
            except CintelError as error:
                prompt = f"{error}\nName:"
            else:
                return True
        return False

    def _delete(self) -> None:
        chosen, noun = self._chosen(), self._table.row_noun
        what = f"“{self._table.rows[chosen[0]]}”" if len(chosen) == 1 else noun.counted(len(chosen))
        label = f"Delete {(noun if len(chosen) == 1 else noun.plural).title()}"
        self._document.edit(label, self._oriented(lambda table: edits.delete_rows(table, chosen)))
        if self._document.focus.is_column == self._is_column:
            self.focus_on(min(chosen[0], len(self._table.rows) - 1))
        self._document.notify(f"Deleted {what}. Edit > Undo takes that back.")

    def _sort(self, sort: Edit) -> None:
        self._editor.apply("Sort", lambda table, _: self._oriented(sort)(table))

    def _sort_across(self, descending: bool) -> None:
        line = self._chosen()[0]
        self._sort(edits.on_columns(lambda table: sorting.sort_by_column(table, line, descending)))
