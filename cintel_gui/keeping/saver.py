"""Save, Save As and Export Table, and the questions that keep them from losing anything."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from cintel_engine.files.atomic import is_same_file
from cintel_engine.files.formats import PROJECT_SUFFIX, TABLE_FORMATS, is_project, is_writable_format
from cintel_engine.phrases import counted, listed
from cintel_engine.project import Project
from cintel_gui.document import Document
from cintel_gui.exporting import Exporter
from cintel_gui.jobs import Jobs
from cintel_gui.keeping import recent
from cintel_gui.keeping.home import Home
from cintel_gui.widgets import dialogs

PROJECT_FILTER = f"Cintel project (*{PROJECT_SUFFIX})"
UNTITLED = "Untitled"
_TABLE_FILTERS = [f"{name} (*{suffix})" for suffix, name in TABLE_FORMATS.items()]
_SAVE = "save"
_SAVE_AS, _OVERWRITE, _EXPORT = "Save As…", "Overwrite", "Export This Table"


class Saver(QObject):
    changed = Signal()
    """The file or the title changed."""

    def __init__(self, window: QWidget, document: Document, jobs: Jobs) -> None:
        super().__init__(window)
        self._window, self._document, self._jobs = window, document, jobs
        self.home: Home | None = None
        self.name = document.table_name
        """What the work is called, without an extension."""
        self._richer_sources: list[Path] = []
        self._then: Callable[[], None] | None = None

    @property
    def title(self) -> str:
        return self.home.path.name if self.home else self.name

    @property
    def is_saving(self) -> bool:
        return self._jobs.is_running(_SAVE)

    @property
    def has_unsaved_work(self) -> bool:
        """Only a project file keeps settings, so only there can they be unsaved."""
        keeps_settings = self.home is not None and is_project(self.home.path)
        return self._document.modified or (keeps_settings and self._document.settings_modified)

    def start_over(self, name: str, home: Home | None) -> None:
        """The document is about to hold another project."""
        self.name, self.home = name, home
        self._richer_sources.clear()

    def protect(self, source: Path) -> None:
        """This file holds more than was read from it, so it is never written over."""
        self._richer_sources.append(source)

    def when_safe_to_discard(self, then: Callable[[], None]) -> None:
        """Call `then` once the work is saved or given up; never, if the user cancels or the save fails."""
        if self.is_saving:
            self._then = lambda: self.when_safe_to_discard(then)
            return
        if not self.has_unsaved_work:
            then()
            return
        what = "changes to" if self._document.modified else "changed settings of"
        answer = dialogs.ask(
            self._window, "Unsaved changes", f"Save the {what} “{self.title}”?", ["Save", "Discard"]
        )
        if answer == "Discard":
            then()
        elif answer == "Save":
            self.save()
            if self.is_saving:
                self.when_safe_to_discard(then)  # Edits may be made while it runs.

    def save(self) -> None:
        home = self.home
        if home is None:
            self.save_as()
        elif reason := self._would_lose(home.path) or _left_out(self._document.project, home.path):
            if dialogs.ask(self._window, "Save", f"{reason} Save your work under a new name.", [_SAVE_AS]):
                self.save_as()
        else:
            self._write(home, overwrite=False)

    def save_as(self) -> None:
        path = self._ask_path("Save As", self._suggested_name(), [PROJECT_FILTER, *_TABLE_FILTERS])
        if path is None:
            return
        if reason := _left_out(self._document.project, path):
            message = f"{reason} A Cintel project keeps everything."
            answer = dialogs.ask(self._window, "Save As", message, [_SAVE_AS, _EXPORT])
            if answer == _SAVE_AS:
                self.save_as()
            elif answer == _EXPORT:
                self._export(path)
            return
        same = self.home if self.home and is_same_file(self.home.path, path) else None
        self._write(same or Home(path, None), overwrite=True)  # The file dialog has asked.

    def export_table(self) -> None:
        if path := self._ask_path("Export Table", f"{self._document.table_name}.csv", _TABLE_FILTERS):
            self._export(path)

    def _suggested_name(self) -> str:
        path = self.home.path if self.home else None
        if path and not self._would_lose(path) and not _left_out(self._document.project, path):
            return path.name
        return f"{self.name}{PROJECT_SUFFIX}"

    def _ask_path(self, title: str, name: str, filters: Sequence[str]) -> Path | None:
        while path := dialogs.ask_save_path(self._window, title, name, filters):
            if not is_writable_format(path):
                # As in "Films 2.0". Asking again lets the dialog check the full name for overwriting.
                name = f"{path.name}{Path(name).suffix}"
                reason = f"Cintel does not write “{path.suffix}” files."
            elif not (reason := self._would_lose(path)):
                return path.absolute()
            dialogs.show_error(self._window, title, f"{reason} Choose another name.")
        return None

    def _would_lose(self, path: Path) -> str:
        """Why the file must stay as it is, if it must."""
        if any(source == path or is_same_file(source, path) for source in self._richer_sources):
            return f"“{path.name}” holds more than Cintel would write back, so it is left as it is."
        if not is_writable_format(path):
            return f"Cintel reads files like “{path.name}”, but does not write them."
        return ""

    def _write(self, home: Home, overwrite: bool) -> None:
        project = self._document.project
        self._jobs.start(
            _SAVE,
            f"Saving {home.path.name}",
            lambda progress: home.write(project, overwrite, progress),
            lambda written: self._written(home, project) if written else self._found_changed(home),
            failed=self._failed,
            cancelled=self._give_up,
        )

    def _written(self, home: Home, project: Project) -> None:
        self.name, self.home = home.path.stem, home
        recent.add(home.path)
        self._document.mark_saved(project)
        self._document.notify(f"Saved “{home.path.name}”. {home.remark}".strip())
        self.changed.emit()
        then, self._then = self._then, None
        if then:
            then()

    def _found_changed(self, home: Home) -> None:
        message = (
            f"“{home.path.name}” was changed by another program or window after it was opened here. "
            "Overwriting it loses those changes."
        )
        answer = dialogs.ask(self._window, "Save", message, [_SAVE_AS, _OVERWRITE])
        if answer == _SAVE_AS:
            self.save_as()
        elif answer == _OVERWRITE:
            self._write(home, overwrite=True)
        if not self.is_saving:
            self._give_up()

    def _failed(self, message: str) -> None:
        self._give_up()
        dialogs.show_error(
            self._window, "Save", f"{message}\n\nYour work is still here, and no file was changed."
        )

    def _give_up(self) -> None:
        self._then = None

    def _export(self, path: Path) -> None:
        alone = Project.of(self._document.table_name, self._document.table)
        exporter = Exporter(self._window, self._document, self._jobs)
        exporter.start(path, lambda progress: Home(path, None).write(alone, True, progress))


def _left_out(project: Project, path: Path) -> str:
    """What a file of this format has no room for, as a sentence; empty if the project fits."""
    counts = {
        "other table": len(project.tables) - 1,
        "feed": len(project.feeds),
        "group name": sum(map(len, project.group_names.values())),
    }
    extras = [counted(count, noun) for noun, count in counts.items() if count]
    if is_project(path) or not extras:
        return ""
    return f"“{path.name}” can hold only one table, and would leave out {listed(extras)}."
