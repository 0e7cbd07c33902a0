"""Applies edits: small ones at once, large ones in a job."""

from collections.abc import Callable

import numpy as np

from cintel_engine.errors import CintelError
from cintel_engine.phrases import listed
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.table import Table
from cintel_gui.document import Document
from cintel_gui.jobs import Jobs

QUICK_CELLS = 2_000
"""Work on this many cells takes a few milliseconds."""


class Editor:
    def __init__(self, document: Document, jobs: Jobs) -> None:
        self.document, self.jobs = document, jobs

    def apply(self, label: str, edit: Callable[[Table, Progress], Table], is_quick: bool = False) -> None:
        """Make `edit` one undo step, unless the table changes while it is worked out."""
        before = self.document.table

        def push(after: Table) -> None:
            if self.document.table is before:
                self.document.edit(label, lambda _: after)
                self._mention_growth(before, after)
            else:
                self.refuse_as_outdated(label)

        if not is_quick:
            self.jobs.start(
                f"edit {label}", label, lambda progress: edit(before, progress), push, self.document.notify
            )
            return
        try:
            push(edit(before, UNWATCHED))
        except CintelError as error:
            self.document.notify(str(error))

    def refuse_as_outdated(self, label: str) -> None:
        self.document.notify(f"{label} was not applied, because the table changed meanwhile.")

    def _mention_growth(self, before: Table, after: Table) -> None:
        nouns = (after.row_noun, after.column_noun)
        added = zip(nouns, np.subtract(after.shape, before.shape).tolist(), strict=True)
        if phrases := [noun.counted(count) for noun, count in added if count > 0]:
            self.document.notify(f"Added {listed(phrases)}.")
