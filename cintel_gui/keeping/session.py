"""What the File menu does: which project the window holds, and where it is kept."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from cintel_engine.files.atomic import stamp_of
from cintel_engine.files.formats import PROJECT_SUFFIX, READABLE_SUFFIXES, is_project
from cintel_engine.files.reading.result import Reading
from cintel_engine.files.recovery import Leftover, recover
from cintel_engine.progress import Progress
from cintel_engine.project import Project
from cintel_engine.table import unique_names
from cintel_gui.document import Document
from cintel_gui.jobs import Jobs
from cintel_gui.keeping import recent
from cintel_gui.keeping.autosave import Autosave, Claim, abandoned_work
from cintel_gui.keeping.home import Home
from cintel_gui.keeping.saver import PROJECT_FILTER, UNTITLED, Saver
from cintel_gui.opening.importer import Importer
from cintel_gui.widgets import dialogs

_TABLE_PATTERNS = " ".join(f"*{suffix}" for suffix in sorted(READABLE_SUFFIXES))
_ANY_FILE = "All files (*)"
_OPEN = "open project"


class Session(QObject):
    def __init__(self, window: QWidget, document: Document, jobs: Jobs) -> None:
        super().__init__(window)
        self._window, self._document, self._jobs = window, document, jobs
        self._importer = Importer(window, jobs)
        self.saver = saver = Saver(window, document, jobs)
        self.autosave = Autosave(self, document, jobs, lambda: saver.name)
        self._latest_opening = object()

    def close(self) -> None:
        """The window is closing, and the user has had their say about unsaved work."""
        self.autosave.close()

    def new(self) -> None:
        self.saver.when_safe_to_discard(lambda: self._show(Project.empty(), UNTITLED))

    def open_sample(self, project: Project) -> None:
        self.saver.when_safe_to_discard(lambda: self._show(project, project.current))

    def open_clipboard(self) -> None:
        self._importer.read_clipboard(partial(self._open_unsaved, "Clipboard"))

    def download_movielens(self) -> None:
        self._importer.download_movielens(partial(self._open_unsaved, "MovieLens"))

    def open(self, path: Path | None = None, preview: bool = False) -> None:
        """`preview` shows the import options even for a clean file."""
        filters = [f"Projects and tables (*{PROJECT_SUFFIX} {_TABLE_PATTERNS})", PROJECT_FILTER, _ANY_FILE]
        if chosen := path or dialogs.ask_open_path(self._window, "Open", filters):
            self.saver.when_safe_to_discard(lambda: self._read(chosen.absolute(), preview))

    def import_table(self, path: Path | None = None) -> None:
        """Add a file's table, or a project's tables, to this project as one undo step."""
        filters = [f"Tables ({_TABLE_PATTERNS})", PROJECT_FILTER, _ANY_FILE]
        if chosen := path or dialogs.ask_open_path(self._window, "Import Table", filters):
            self._start_reading(
                chosen, lambda project, reading: self._add(chosen.absolute(), project, reading)
            )

    def add_to_table(self) -> None:
        """Merge a file into the current table."""
        filters = [f"Tables ({_TABLE_PATTERNS})", _ANY_FILE]
        if chosen := dialogs.ask_open_path(self._window, "Add to This Table", filters):
            self._importer.add_to_table(self._document, chosen)

    def offer_recovery(self) -> bool:
        """Ask about the work that crashed windows left. True if the user is recovering some."""
        for claim, leftover in abandoned_work():
            when = f"{datetime.fromtimestamp(leftover.recorded_at):%d %B at %H:%M}".lstrip("0")
            message = f"Cintel stopped on {when} with unsaved changes to “{leftover.title}”. Recover them?"
            answer = dialogs.ask(self._window, "Recover unsaved work", message, ["Recover", "Discard"])
            if answer == "Recover":
                self._recover(claim, leftover)
                return True
            if answer == "Discard":
                claim.discard()
            else:
                claim.release()
        return False

    def _recover(self, claim: Claim, leftover: Leftover) -> None:
        def show(project: Project) -> None:
            self.autosave.adopt(claim)
            # With no file of its own: the one it came from may have been saved or changed since.
            self._show(project, f"{leftover.title.removesuffix(' (recovered)')} (recovered)", saved=False)

        self._latest_opening = object()
        self._jobs.start(
            "recover",
            f"Recovering {leftover.title}",
            lambda progress: recover(leftover.folder, progress),
            lambda project: self.saver.when_safe_to_discard(lambda: show(project)),
        )

    def _start_reading(
        self, path: Path, done: Callable[[Project, Reading | None], None], preview: bool = False
    ) -> None:
        if is_project(path):
            self._jobs.start(
                _OPEN,
                f"Opening {path.name}",
                lambda progress: _read_project(path, progress),
                lambda project: done(project, None),
            )
        else:
            self._importer.read(
                path, lambda reading: done(Project.of(path.stem, reading.table), reading), preview
            )

    def _read(self, path: Path, preview: bool) -> None:
        stamp = stamp_of(path)  # Before reading, so that a change made meanwhile is noticed too.
        if stamp is None:
            recent.remove(path)
        given_up = self._document.project
        self._latest_opening = opening = object()

        def show(project: Project, reading: Reading | None) -> None:
            recent.add(path)
            dialogs.remember_folder(path)
            self._show(project, path.stem, Home(path, stamp, reading.layout if reading else None))
            self._take_note(path, reading)

        def arrive(project: Project, reading: Reading | None) -> None:
            if opening is not self._latest_opening:
                return
            now = self._document.project
            if now.tables is given_up.tables and now.feeds is given_up.feeds and not self.saver.is_saving:
                show(project, reading)
            else:
                self.saver.when_safe_to_discard(lambda: show(project, reading))

        self._start_reading(path, arrive, preview)

    def _open_unsaved(self, name: str, reading: Reading) -> None:
        """No file holds this table, so closing asks to save it."""

        def show() -> None:
            self._show(Project.of(name, reading.table), name, saved=False)
            self._document.notify(" ".join(reading.notices))

        self.saver.when_safe_to_discard(show)

    def _show(self, project: Project, name: str, home: Home | None = None, saved: bool = True) -> None:
        self._latest_opening = object()
        self.saver.start_over(name, home)
        self._document.load(project, saved)

    def _add(self, path: Path, source: Project, reading: Reading | None) -> None:
        project = self._document.project
        tables = {name: table for name, table in project.tables.items() if table.rows or table.columns}
        names = unique_names([*tables, *source.tables])[len(tables) :]
        tables |= zip(names, source.tables.values(), strict=True)
        self._document.change("Import Table", replace(project, tables=tables, current=names[0]))
        self._take_note(path, reading)

    def _take_note(self, path: Path, reading: Reading | None) -> None:
        if reading and not reading.lossless:
            self.saver.protect(path)
        if reading and reading.notices:
            self._document.notify(" ".join(reading.notices))


def _read_project(path: Path, progress: Progress) -> Project:
    from cintel_engine.files.project_file import read_project  # In the job: it loads Polars.

    return read_project(path, progress)
