"""The open project, and the only way to change it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from cintel_engine.edits import Edit
from cintel_engine.feeds.model import Feed
from cintel_engine.project import Project
from cintel_engine.table import Noun, Table

if TYPE_CHECKING:
    from cintel_gui.figures.sheet import ExportOptions

FOCUS = "focus"


@dataclass(frozen=True)
class Focus:
    """The chosen person or item, which follows the user from tab to tab."""

    name: str = ""
    is_column: bool = False

    def oriented(self, table: Table) -> Table:
        """`table`, turned so that the focus is among its rows."""
        return table.transposed() if self.is_column else table

    def within(self, table: Table) -> Focus:
        """This focus if the table has it, on either axis; else the first of its axis."""
        for focus in (self, Focus(self.name, not self.is_column)):
            if focus.name in focus.oriented(table).rows:
                return focus
        return Focus(next(iter(self.oriented(table).rows), ""), self.is_column)


class Document(QObject):
    loaded = Signal()
    """Another project was opened. The other signals follow."""
    table_changed = Signal()
    """The current table was edited, or another became current."""
    feeds_changed = Signal()
    focus_changed = Signal()
    changed = Signal()
    """Anything that is saved changed, or was saved."""
    notified = Signal(str)

    def __init__(self, project: Project | None = None, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project = project or Project.empty()
        self.undo_stack = QUndoStack(self)
        self.focus = self._remembered_focus()
        self._saved: Project | None = self.project
        self._last_index = 0
        self.figure_options: dict[str, ExportOptions] = {}
        """How each figure was last exported, by name. They last while the project is open."""

    @property
    def table(self) -> Table:
        return self.project.table

    @property
    def table_name(self) -> str:
        return self.project.current

    @property
    def focus_index(self) -> int:
        """Where the focus is on its axis, which must not be empty."""
        names, at = self.focus.oriented(self.table).rows, self._last_index
        if names[at : at + 1] != (self.focus.name,):
            self._last_index = names.index(self.focus.name)
        return self._last_index

    @property
    def modified(self) -> bool:
        """Whether the tables, feeds or names for groups differ from those last opened or saved."""
        saved, now = self._saved, self.project
        if saved is None or saved.tables is not now.tables or saved.feeds is not now.feeds:
            return True
        return saved.group_names != now.group_names

    @property
    def group_names(self) -> Mapping[str, str]:
        return self.project.group_names.get(self.table_name, {})

    @property
    def settings_modified(self) -> bool:
        """Whether a setting differs from those saved. Choosing another name is only looking around."""
        return self._saved is None or _choices(self._saved) != _choices(self.project)

    def load(self, project: Project, saved: bool = True) -> None:
        """Start again from `project`. Pass `saved=False` if no file holds it yet."""
        self.project, self._saved = project, project if saved else None
        self.undo_stack.clear()
        self.figure_options.clear()
        self.focus = self._remembered_focus()
        for signal in (self.loaded, self.table_changed, self.feeds_changed, self.focus_changed, self.changed):
            signal.emit()

    def mark_saved(self, project: Project) -> None:
        """`project` is the snapshot that was written; edits made since then remain unsaved."""
        self._saved = project
        self.changed.emit()

    def edit(self, label: str, edit: Edit) -> None:
        """Change the current table as one undo step. A `CintelError` from `edit` changes nothing."""
        self.change(label, self.project.with_table(self.table_name, edit(self.table)))

    def add_table(self, name: str, table: Table) -> None:
        """Add a table, or replace the one of that name, and make it current."""
        self.change("Add Table", self.project.with_table(name, table))

    def set_feeds(self, label: str, feeds: Sequence[Feed]) -> None:
        self.change(label, replace(self.project, feeds=tuple(feeds)))

    def name_groups(self, names: Mapping[str, str]) -> None:
        if names != self.group_names:
            self.undo_stack.push(_Naming(self, names))

    def restore_group_names(self, table_name: str, names: Mapping[str, str]) -> None:
        self._become(replace(self.project, current=table_name).with_group_names(names))

    def change(self, label: str, project: Project) -> None:
        self.undo_stack.push(_Step(label, self, project))

    def switch_table(self, name: str) -> None:
        self._become(replace(self.project, current=name))

    def set_focus(self, focus: Focus) -> None:
        if focus != self.focus:
            self.focus = focus
            self.remember(FOCUS, asdict(focus))
            self.focus_changed.emit()

    def settings(self, section: str) -> Mapping[str, Any]:
        """What `remember` was last given for the current table."""
        values: Mapping[str, Any] = self.project.settings.get(self.table_name, {}).get(section, {})
        return values

    def remember(self, section: str, values: Mapping[str, Any]) -> None:
        """Keep JSON values with the current table. Not an undo step."""
        if values != self.settings(section):
            self._become(self.project.with_settings(section, values))

    def notify(self, text: str) -> None:
        """Tell the user something that needs no answer."""
        self.notified.emit(text)

    def restore(self, snapshot: Project) -> None:
        """Take the tables and feeds of `snapshot`. Settings stay as they are, since undo skips them."""
        settings = {**snapshot.settings, **self.project.settings}
        self._become(replace(snapshot, settings={n: s for n, s in settings.items() if n in snapshot.tables}))

    def _remembered_focus(self) -> Focus:
        kept = self.settings(FOCUS)
        people_are_columns = self.table.column_noun is Noun.PERSON
        return Focus(str(kept.get("name", "")), bool(kept.get("is_column", people_are_columns))).within(
            self.table
        )

    def _become(self, project: Project) -> None:
        before, focus_before, self.project = self.project, self.focus, project
        if project.table is not before.table or project.current != before.current:
            switched = project.current != before.current
            self.focus = self._remembered_focus() if switched else self.focus.within(self.table)
            moved = self.focus != focus_before
            self.table_changed.emit()
            if moved:
                self.focus_changed.emit()
        if project.feeds is not before.feeds:
            self.feeds_changed.emit()
        self.changed.emit()


def _choices(project: Project) -> dict[tuple[str, str], Any]:
    tables = project.settings.items()
    return {
        (name, key): values for name, sections in tables for key, values in sections.items() if key != FOCUS
    }


class _Step(QUndoCommand):
    """Projects are immutable and share their storage, so an undo step is just the two snapshots."""

    def __init__(self, label: str, document: Document, after: Project) -> None:
        super().__init__(label)
        self._document, self._before, self._after = document, document.project, after

    def redo(self) -> None:
        self._document.restore(self._after)

    def undo(self) -> None:
        self._document.restore(self._before)


class _Naming(QUndoCommand):
    """The names are kept among the settings, which a `_Step` leaves alone."""

    def __init__(self, document: Document, after: Mapping[str, str]) -> None:
        super().__init__("Rename Group")
        self._restore = partial(document.restore_group_names, document.table_name)
        self._before, self._after = document.group_names, after

    def redo(self) -> None:
        self._restore(self._after)

    def undo(self) -> None:
        self._restore(self._before)
