"""The main window: it joins the document, the session, the tabs and the menus."""

import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QMainWindow

from cintel_engine.files.formats import PROJECT_SUFFIX, READABLE_SUFFIXES
from cintel_engine.progress import Progress
from cintel_engine.project import Project
from cintel_engine.search import prepare_search
from cintel_gui.actions import Actions
from cintel_gui.document import Document
from cintel_gui.jobs import Jobs
from cintel_gui.keeping.session import Session
from cintel_gui.pages import Pages
from cintel_gui.status import JobBar, Toast
from cintel_gui.tables import TableBox
from cintel_gui.tabs.base import Tab
from cintel_gui.widgets import dialogs

FEED_SUFFIXES = {".opml", ".xml", ".rss", ".atom", ".rdf"}
NEVER_FEEDS = {PROJECT_SUFFIX, *READABLE_SUFFIXES} - {".txt", ".json"}
MANY_NAMES = 500


class MainWindow(QMainWindow):
    def __init__(self, document: Document, jobs: Jobs, first_tab: str = "ratings") -> None:
        super().__init__()
        self.document, self.jobs = document, jobs
        self.session = Session(self, document, jobs)
        self.pages = Pages(document, jobs)
        self.setCentralWidget(self.pages)
        self.table_box, self.job_bar, self.toast = TableBox(document), JobBar(jobs), Toast(self.pages)
        self.commands = Actions(self)
        self._may_close = False
        self.setAcceptDrops(True)
        self.resize(1280, 720)
        if isinstance(geometry := QSettings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        document.changed.connect(self._show_state)
        document.loaded.connect(self.toast.hide)
        document.table_changed.connect(self._prepare_search)
        document.notified.connect(self.toast.show_text)
        self.session.saver.changed.connect(self._show_state)
        self.pages.built.connect(self._adopt_commands)
        self._show_state()
        self.show_tab(first_tab)

    @property
    def current_tab(self) -> Tab:
        return self.tab(self.pages.current_name)

    def tab(self, name: str) -> Tab:
        return self.pages.tab(name)

    def show_tab(self, name: str) -> None:
        self.pages.show_tab(name)

    def export(self) -> None:
        if self.pages.current_name == "ratings":
            self.session.saver.export_table()
        else:
            self.current_tab.export()

    def open_sample(self, make: Callable[[], Project], tab: str) -> None:
        def show(project: Project) -> None:
            self.session.open_sample(project)
            self.show_tab(tab)

        self.jobs.start("sample", "Opening the sample", lambda _: make(), show)

    def finish_typing(self) -> None:
        """Commit a cell that is still being edited, as clicking elsewhere would."""
        editor = QApplication.focusWidget()
        for view in self.findChildren(QAbstractItemView):
            if editor and view.viewport().isAncestorOf(editor):
                view.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.acceptProposedAction()
        # Later, so that a question does not hold up the program that the files came from.
        QTimer.singleShot(0, self, lambda: self.open_files(paths))

    def open_files(self, paths: list[Path]) -> None:
        """Feeds and feed lists go to the Feeds tab, which also takes any file that may be one."""
        suffixes = {path.suffix.lower() for path in paths}
        if suffixes & FEED_SUFFIXES or (self.pages.current_name == "feeds" and not suffixes & NEVER_FEEDS):
            self.show_tab("feeds")
            self.current_tab.add_files(paths)
        elif len(paths) == 1:
            self.session.open(paths[0])
        else:
            dialogs.show_notice(
                self, "Open", "Drop one table at a time. File > Add to This Table pools several."
            )

    def closeEvent(self, event: QCloseEvent) -> None:
        self.finish_typing()
        if not self._may_close:
            self.session.saver.when_safe_to_discard(self._allow_closing)
        if not self._may_close:
            event.ignore()
            return
        QSettings().setValue("geometry", self.saveGeometry())
        self.session.close()

    def _allow_closing(self) -> None:
        """Called at once, or when a save that the user asked for has finished."""
        self._may_close = True
        QTimer.singleShot(0, self, self.close)

    def _prepare_search(self) -> None:
        rows, columns = self.document.table.rows, self.document.table.columns
        if len(rows) + len(columns) < MANY_NAMES:
            return

        def prepare(progress: Progress) -> None:
            time.sleep(0.1)  # Indexing is pure Python, and would slow the repaint that follows a change.
            for names in (rows, columns):
                progress.check()
                prepare_search(names)

        self.jobs.start("search", "Indexing names", prepare, lambda _: None, quiet=True)

    def _adopt_commands(self, name: str) -> None:
        menu = self.commands.table_menu
        menu.insertActions(menu.actions()[0], self.tab(name).table_actions())

    def _show_state(self) -> None:
        # Qt takes [*] as the place of the modified mark, and a doubled one as text.
        self.setWindowTitle(f"{self.session.saver.title.replace('[*]', '[*][*]')}[*] – Cintel")
        self.setWindowModified(self.session.saver.has_unsaved_work)
        self.commands["Remove Table"].setEnabled(len(self.document.project.tables) > 1)
