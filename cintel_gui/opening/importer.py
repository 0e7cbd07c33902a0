"""Reads tables for the window, asking the user only where there is something to ask.

This module is loaded at launch, so the readers and dialogs are imported when first used.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from cintel_engine.files.reading.options import DEFAULTS
from cintel_engine.files.reading.result import Reading
from cintel_engine.phrases import counted
from cintel_gui.document import Document, Focus
from cintel_gui.jobs import Jobs
from cintel_gui.opening.attempt import Attempt, Reader, attempt
from cintel_gui.widgets import dialogs

if TYPE_CHECKING:
    from cintel_engine.merge import Comparison, Merged

Done = Callable[[Reading], None]
_READING = "import"
_MERGING = "merge"
_ADD = "Add to This Table"


class Importer:
    """`done` is called only with a table that the user has accepted."""

    def __init__(self, window: QWidget, jobs: Jobs) -> None:
        self._window, self._jobs = window, jobs

    def read(self, path: Path, done: Done, preview: bool = False) -> None:
        """`preview` shows the options even for a clean file."""
        from cintel_engine.files.reading.read import read_table

        self._start(path.name, partial(read_table, path), done, preview)

    def read_clipboard(self, done: Done) -> None:
        from cintel_engine.files.reading.read import read_pasted

        if (text := QGuiApplication.clipboard().text()).strip():
            self._start("Clipboard", partial(read_pasted, text), done, preview=False)
        else:
            message = "The clipboard holds no text. Copy a table, with its names and headings, first."
            dialogs.show_error(self._window, "Open from Clipboard", message)

    def download_movielens(self, done: Done) -> None:
        from cintel_engine.files import movielens

        if dialogs.ask(self._window, "Download MovieLens", movielens.TERMS, ["Agree and Download"]):
            work = partial(movielens.download_movielens, movielens.ADDRESS)
            self._jobs.start(_READING, "Downloading MovieLens", work, done)

    def add_to_table(self, document: Document, path: Path) -> None:
        self.read(path, lambda reading: self._compare(document, path, reading))

    def _start(self, name: str, read: Reader, done: Done, preview: bool) -> None:
        def attempted(first: Attempt) -> None:
            if first.reading and first.reading.clean and not preview:
                done(first.reading)
                return
            from cintel_gui.opening.preview_dialog import PreviewDialog

            dialog = PreviewDialog(self._window, self._jobs, name, read, first)
            if dialogs.run(dialog) and dialog.reading:
                done(dialog.reading)

        self._jobs.start(_READING, f"Opening {name}", partial(attempt, read, DEFAULTS), attempted)

    def _compare(self, document: Document, path: Path, reading: Reading) -> None:
        from cintel_engine.merge import compare, merge
        from cintel_gui.opening.merge_dialog import MergeDialog

        table = document.table

        def compared(comparison: Comparison) -> None:
            dialog = MergeDialog(self._window, path.name, comparison)
            if dialogs.run(dialog):
                self._jobs.start(
                    _MERGING, f"Adding {path.name}", partial(merge, comparison, dialog.settings), merged
                )

        def merged(result: Merged) -> None:
            if document.table is table:
                _apply(document, result)
            else:
                dialogs.show_error(self._window, _ADD, "The table changed meanwhile, so nothing was added.")

        work = partial(compare, table, reading.table, reading.preview.top_rating)
        self._jobs.start(_MERGING, f"Adding {path.name}", work, compared)


def _apply(document: Document, result: Merged) -> None:
    document.edit(_ADD, lambda _: result.table)
    if len(result.rows) == 1:
        document.set_focus(Focus(result.rows[0]).within(result.table))
    replaced = f", {result.replaced:,} of them in place of older ones" if result.replaced else ""
    document.notify(f"Added {counted(result.added, 'value')}{replaced}.")
