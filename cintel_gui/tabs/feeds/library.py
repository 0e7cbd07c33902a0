"""The tab's jobs: reading feeds, counting their words and building the table.

The feed libraries are imported inside the jobs, so that neither the launch nor the window waits for them.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from cintel_engine.feeds.limits import DEFAULT_LIMITS
from cintel_engine.feeds.model import Entry, Feed, with_updated
from cintel_engine.feeds.settings import WordSettings
from cintel_engine.progress import Progress
from cintel_gui.document import Document
from cintel_gui.jobs import Jobs

if TYPE_CHECKING:
    from cintel_engine.feeds.corpus import Corpus
    from cintel_engine.feeds.refresh import Outcome
    from cintel_engine.feeds.word_table import Vocabulary, WordTable
    from cintel_engine.feeds.words import WordCounts

_READ, _COUNT, _CHOOSE, _BUILD = "feeds.read", "feeds.count", "feeds.choose", "feeds.build"


class Library(QObject):
    changed = Signal()
    """A feed arrived, reading began or ended, or words were counted."""

    def __init__(self, document: Document, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._jobs = document, jobs
        self.limits = DEFAULT_LIMITS
        self.awaited: set[str] = set()
        self.arrived: dict[str, Feed] = {}
        """By source: read already, and put in the project as one undo step when the rest are."""
        self._inbox: deque[Outcome] = deque()
        self._counted: dict[tuple[Entry, ...], WordCounts] = {}
        self._corpus: tuple[tuple[Feed, ...], Corpus] | None = None
        self._after_reading: Callable[[], None] | None = None
        self._timer = QTimer(self, interval=200)
        self._timer.timeout.connect(self._collect)
        document.loaded.connect(self._forget)

    @property
    def is_reading(self) -> bool:
        return self._jobs.is_running(_READ)

    def word_count(self, feed: Feed) -> int | None:
        counts = self._counted.get(feed.entries)
        return counts.total if counts else None

    def read(self, feeds: Sequence[Feed], then: Callable[[], None] | None = None) -> None:
        """Read these feeds, along with any that are still awaited."""
        self._collect()
        self.awaited |= {feed.source for feed in feeds}
        wanted = [feed for feed in self._document.project.feeds if feed.source in self.awaited]
        self._after_reading = then or self._after_reading
        inbox = self._inbox = deque()
        limits = self.limits

        def work(progress: Progress) -> None:
            from cintel_engine.feeds.refresh import refresh

            refresh(wanted, limits, progress, inbox.append)

        self._jobs.start(_READ, "Reading feeds", work, self._finish_reading, cancelled=self._keep_arrived)
        self._timer.start()
        self.changed.emit()

    def stop_reading(self) -> None:
        self._jobs.cancel(_READ)

    def _collect(self) -> None:
        outcomes = [self._inbox.popleft() for _ in range(len(self._inbox))]
        for feed, counts in outcomes:
            self.awaited.discard(feed.source)
            self.arrived[feed.source] = feed
            if counts:
                self._counted[feed.entries] = counts
        if outcomes:
            self.changed.emit()

    def _finish_reading(self, _: None) -> None:
        then = self._after_reading
        self._keep_arrived()
        if then:
            then()

    def _keep_arrived(self) -> None:
        self._collect()
        feeds = with_updated(self._document.project.feeds, self.arrived.values())
        self._timer.stop()
        self._inbox, self.awaited, self.arrived, self._after_reading = deque(), set(), {}, None
        if feeds != self._document.project.feeds:
            self._document.set_feeds("Read Feeds", feeds)
        self.changed.emit()

    def choose_words(
        self, settings: WordSettings, done: Callable[[Vocabulary], None], failed: Callable[[str], None]
    ) -> None:
        def choose(corpus: Corpus) -> None:
            def work(_: Progress) -> Vocabulary:
                from cintel_engine.feeds.word_table import choose_words

                return choose_words(corpus, settings)

            self._jobs.start(_CHOOSE, "Choosing words", work, done, failed, quiet=True)

        self._with_corpus(_COUNT, choose, failed)

    def stop_choosing(self) -> None:
        self._jobs.cancel(_COUNT)
        self._jobs.cancel(_CHOOSE)

    def build(self, settings: WordSettings, done: Callable[[WordTable], None]) -> None:
        def build(corpus: Corpus) -> None:
            def work(progress: Progress) -> WordTable:
                from cintel_engine.feeds.word_table import build_word_table

                return build_word_table(corpus, settings, progress)

            self._jobs.start(_BUILD, "Building the word table", work, done)

        # The two counts would do the same work twice.
        self._jobs.cancel(_COUNT)
        self._with_corpus(_BUILD, build)

    def _with_corpus(
        self, key: str, then: Callable[[Corpus], None], failed: Callable[[str], None] | None = None
    ) -> None:
        feeds, known = self._document.project.feeds, dict(self._counted)
        if self._corpus and self._corpus[0] is feeds:
            self._jobs.cancel(key)
            then(self._corpus[1])
            return

        def work(progress: Progress) -> Corpus:
            from cintel_engine.feeds.corpus import build_corpus

            return build_corpus(feeds, known, progress)

        def done(corpus: Corpus) -> None:
            self._corpus = feeds, corpus
            self._counted = (self._counted if self.is_reading else {}) | dict(corpus.counted)
            self.changed.emit()
            then(corpus)

        self._jobs.start(key, "Counting words", work, done, failed)

    def _forget(self) -> None:
        """Nothing read for one project may land in the next."""
        self._inbox, self.arrived, self._counted, self._corpus = deque(), {}, {}, None
        for key in (_READ, _COUNT, _CHOOSE, _BUILD):
            self._jobs.cancel(key)
