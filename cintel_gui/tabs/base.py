"""What every tab has in common."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QWidget

from cintel_gui.document import Document
from cintel_gui.jobs import Jobs


class Tab(QWidget):
    """A hidden tab does no work: it catches up with the document when it is next shown."""

    show_tab = Signal(str)
    """Ask the window for "ratings", "similarity", "recommendations", "clustering" or "feeds"."""

    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__()
        self.document, self.jobs = document, jobs
        self._settings_of: str | None = None
        self._is_stale = True
        document.loaded.connect(self._start_over)
        document.table_changed.connect(self.request_refresh)

    def restore_settings(self) -> None:
        """Set the controls from `document.settings`. Runs before `refresh` when another table is current."""

    def forget(self) -> None:
        """Drop results and the jobs towards them, or a hidden tab would keep a closed table in memory."""

    def refresh(self) -> None:
        """Show the current table."""

    def export(self) -> None:
        """File > Export: save what the tab shows."""

    def find_text(self) -> None:
        """Edit > Find: put the cursor in the tab's search box."""

    def add_files(self, paths: Sequence[Path]) -> None:
        """Take files that were dropped on the window for this tab."""

    def table_actions(self) -> list[QAction]:
        """What the tab adds to the Table menu."""
        return []

    def request_refresh(self) -> None:
        """Refresh now if visible, and otherwise when next shown."""
        self._is_stale = not self.isVisible()
        if self._is_stale:
            return
        if self._settings_of != self.document.table_name:
            self._settings_of = self.document.table_name
            self.restore_settings()
        self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._is_stale:
            self.request_refresh()

    def _start_over(self) -> None:
        self._settings_of = None
        self.forget()
