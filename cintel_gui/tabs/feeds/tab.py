"""Keep the feed list, and turn it into a word table."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QPushButton, QVBoxLayout

from cintel_engine.errors import CintelError
from cintel_engine.feeds.in_project import SECTION, saved_word_settings, with_word_table
from cintel_engine.feeds.model import Feed, Origin, with_added
from cintel_engine.feeds.opml import feeds_as_opml, local_remark
from cintel_engine.feeds.settings import WordSettings
from cintel_engine.feeds.sources import feeds_in_file, feeds_in_text
from cintel_engine.phrases import counted
from cintel_engine.progress import Progress
from cintel_gui import theme
from cintel_gui.document import Document
from cintel_gui.exporting import Exporter
from cintel_gui.jobs import Jobs
from cintel_gui.tabs.base import Tab
from cintel_gui.tabs.feeds.feed_list import FeedList, Row
from cintel_gui.tabs.feeds.library import Library
from cintel_gui.tabs.feeds.word_panel import WordPanel
from cintel_gui.widgets import dialogs
from cintel_gui.widgets.placeholder import Placeholder
from cintel_gui.widgets.text import muted_label

if TYPE_CHECKING:
    from cintel_engine.feeds.word_table import WordTable

_LISTS = ("Feed lists (*.opml *.xml *.txt)", "All files (*)")
_FEED_FILES = ("Feeds (*.xml *.rss *.atom *.rdf *.json)", "All files (*)")


class FeedsTab(Tab):
    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(document, jobs)
        self.library = Library(document, jobs, self)
        self.address = QLineEdit(placeholderText="Type or paste the addresses of feeds or sites")
        self.address.setAccessibleName("Addresses")
        self.address.setMaxLength(10_000_000)
        self.add_button = _button("&Add", self._add_typed)
        self.import_button = _button("&Import List…", partial(self._ask_files, "Import Feed List", _LISTS))
        self.files_button = _button("Add Fi&les…", partial(self._ask_files, "Add Feed Files", _FEED_FILES))
        self.refresh_button = _button("Refresh All", self._refresh_or_stop)
        self.remove_button = _button("Remove", self._remove_selected)
        self.export_button = _button("E&xport OPML…", self.export)
        self.list = FeedList()
        self.placeholder = Placeholder(self.list)
        self.summary = muted_label()
        self.words = WordPanel()
        self._previewed: object = None
        self._lay_out()
        self.setFocusProxy(self.address)
        self.address.returnPressed.connect(self._add_typed)
        self.address.textChanged.connect(self._enable_buttons)
        self.list.selectionModel().selectionChanged.connect(self._enable_buttons)
        self.list.feed_model.modelReset.connect(self._enable_buttons)
        self.list.remove_requested.connect(self._remove_selected)
        self.words.changed.connect(self._preview_words)
        self.words.build.clicked.connect(self._read_and_build)
        self.library.changed.connect(self.request_refresh)
        document.feeds_changed.connect(self.request_refresh)
        document.loaded.connect(self._start_afresh)
        self._start_afresh()

    def _lay_out(self) -> None:
        adding, managing, left = QHBoxLayout(), QHBoxLayout(), QVBoxLayout()
        for widget in (self.address, self.add_button, self.import_button, self.files_button):
            adding.addWidget(widget)
        managing.addWidget(self.summary, 1)
        for button in (self.refresh_button, self.remove_button, self.export_button):
            managing.addWidget(button)
        left.setSpacing(theme.SPACING)
        left.addLayout(adding)
        left.addLayout(managing)
        left.addWidget(self.placeholder, 1)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(theme.MARGIN, theme.MARGIN, theme.MARGIN, theme.MARGIN)
        layout.setSpacing(theme.MARGIN + theme.SPACING)
        layout.addLayout(left, 1)
        layout.addWidget(self.words)

    @property
    def _feeds(self) -> tuple[Feed, ...]:
        return self.document.project.feeds

    def _start_afresh(self) -> None:
        self._previewed = None
        self.words.show_settings(saved_word_settings(self.document.project))

    def refresh(self) -> None:
        library = self.library
        feeds = [library.arrived.get(feed.source, feed) for feed in self._feeds]
        rows = [Row(feed, library.word_count(feed), feed.source in library.awaited) for feed in feeds]
        self.list.feed_model.show_rows(rows)
        self.summary.setText(_summary(feeds))
        if feeds:
            self.placeholder.show_content()
        else:
            self.placeholder.show_message(
                "Which blogs write about the same things?",
                "Paste their addresses above, import your feed reader's OPML file, or try File > Samples.\n"
                "Nothing is downloaded until you choose Build Table or Refresh.",
            )
        self._enable_buttons()
        self._preview_words()

    def _enable_buttons(self) -> None:
        typed, selected = bool(self.address.text().strip()), self.list.selectionModel().hasSelection()
        self.add_button.setEnabled(typed)
        self.words.build.setEnabled(typed or bool(self._feeds))
        self.remove_button.setEnabled(selected)
        self.export_button.setEnabled(bool(self._feeds))
        self.refresh_button.setEnabled(self.library.is_reading or bool(self._to_refresh()))
        action = "&Refresh Selected" if selected else "&Refresh All"
        self.refresh_button.setText("&Stop" if self.library.is_reading else action)

    def _preview_words(self) -> None:
        wanted = self._feeds, self.words.settings
        if wanted == self._previewed:
            return
        self._previewed = wanted
        if any(feed.entries for feed in self._feeds):
            self.library.choose_words(
                self.words.settings, self.words.show_vocabulary, self.words.show_message
            )
        else:
            self.library.stop_choosing()
            self.words.show_message("Build Table reads the feeds, counts their words and shows the groups.")

    def add_files(self, paths: Sequence[Path]) -> None:
        """Add feed files, and the feeds that OPML files and text lists name."""
        paths = list(paths)

        def work(progress: Progress) -> list[Feed]:
            feeds = []
            for at, path in enumerate(paths):
                progress.update(at / len(paths))
                feeds += feeds_in_file(path)
            return feeds

        self.jobs.start(f"feeds.add {paths}", "Adding feeds", work, self._add)

    def _ask_files(self, title: str, filters: Sequence[str]) -> None:
        if paths := dialogs.ask_open_paths(self, title, filters):
            self.add_files(paths)

    def paste(self) -> None:
        """Edit > Paste, outside a text box."""
        self._add_text(QGuiApplication.clipboard().text())

    def _add_typed(self) -> None:
        if self._add_text(self.address.text()):
            self.address.clear()

    def _add_text(self, text: str) -> bool:
        try:
            feeds = feeds_in_text(text)
        except CintelError as error:
            dialogs.show_error(self, "Add Feeds", str(error))
            return False
        if feeds and all(feed.error for feed in feeds):
            self.document.notify(feeds[0].error)
            return False
        self._add(feeds)
        return True

    def _add(self, found: list[Feed]) -> None:
        feeds = with_added(self._feeds, found)
        added = feeds[len(self._feeds) :]
        if added:
            self.document.set_feeds("Add Feeds", feeds)
            self.list.scrollToBottom()
        if repeated := len(found) - len(added):
            self.document.notify(f"Skipped {counted(repeated, 'feed')} that the list has already.")
        if files := [feed for feed in added if feed.origin is Origin.FILE]:
            self.library.read(files)

    def _remove_selected(self) -> None:
        if gone := {feed.source for feed in self.list.selected_feeds()}:
            first = self.list.selected_lines(Qt.Orientation.Vertical)[0]
            self.document.set_feeds("Remove Feeds", [feed for feed in self._feeds if feed.source not in gone])
            self.list.selectRow(min(first, len(self._feeds) - 1))

    def _to_refresh(self) -> list[Feed]:
        return [
            feed for feed in self.list.selected_feeds() or self._feeds if feed.origin is not Origin.SAMPLE
        ]

    def _refresh_or_stop(self) -> None:
        if self.library.is_reading:
            self.library.stop_reading()
        else:
            self.library.read(self._to_refresh())

    def _read_and_build(self) -> None:
        """Only feeds that were never tried are read, so a rebuild is offline."""
        self._add_typed()
        has_text = any(feed.entries for feed in self._feeds)
        unread = [feed for feed in self._feeds if feed.untried or not has_text]
        if unread or self.library.is_reading:
            self.library.read(unread, then=self._build)
        elif has_text:
            self._build()

    def _build(self) -> None:
        if any(feed.entries for feed in self._feeds):
            settings = self.words.settings
            self._previewed = None  # Building takes over from a count that is under way.
            self.library.build(settings, partial(self._show_table, settings))
        else:
            self.document.notify("No feed gave any entries. The Status column says why.")

    def _show_table(self, settings: WordSettings, built: WordTable) -> None:
        project = with_word_table(self.document.project, built.table, settings)
        self.document.change("Build Table", project)
        # Undo steps leave settings alone, so those of a rebuild are set apart.
        self.document.remember(SECTION, project.settings[project.current][SECTION])
        self.show_tab.emit("clustering")
        notices = list(built.notices)
        if missing := sum(not feed.entries for feed in self._feeds):
            notices.append(f"Left out {counted(missing, 'feed')} without entries: the Feeds tab says why.")
        if notices:
            self.document.notify(" ".join(notices))

    def find_text(self) -> None:
        self.address.setFocus()

    def export(self) -> None:
        if feeds := self._feeds:
            Exporter(self, self.document, self.jobs).file(
                "Feeds.opml", "OPML (*.opml)", lambda: feeds_as_opml(feeds), local_remark(feeds)
            )
        else:
            self.document.notify("There are no feeds to export yet.")


def _button(text: str, action: Callable[[], None]) -> QPushButton:
    button = QPushButton(text)
    button.clicked.connect(lambda: action())
    return button


def _summary(feeds: Sequence[Feed]) -> str:
    unread, failed = sum(feed.untried for feed in feeds), sum(bool(feed.error) for feed in feeds)
    parts = (
        (len(feeds), counted(len(feeds), "feed")),
        (unread, f"{unread:,} not read yet"),
        (failed, f"{failed:,} failed"),
    )
    return " · ".join(text for count, text in parts if count)
