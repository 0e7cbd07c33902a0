"""Every word of every entry, counted once, so that trying other filters is quick and needs no network."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import wait
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array, vstack

from cintel_engine.arrays import Flags
from cintel_engine.feeds.languages import feed_languages, stop_word_flags, without_particles
from cintel_engine.feeds.model import Entry, Feed
from cintel_engine.feeds.words import WordCounts, count_words
from cintel_engine.feeds.workers import Workers
from cintel_engine.progress import UNWATCHED, Progress

Counted: TypeAlias = Mapping[tuple[Entry, ...], WordCounts]
"""By the entries that were counted, so that a count can never be taken for newer text."""

SHORT_TEXT = 100_000
"""So many characters are counted sooner than a process starts."""


@dataclass(frozen=True, eq=False)
class Corpus:
    feeds: tuple[Feed, ...]
    """Those that have entries."""
    counted: Counted
    words: Sequence[str]
    by_entry: csr_array
    by_feed: csr_array
    is_stop_word: Flags
    languages: Sequence[str]
    """Of each feed; "" if it is not clear."""


def build_corpus(
    feeds: Iterable[Feed], known: Counted | None = None, progress: Progress = UNWATCHED
) -> Corpus:
    """Counts only the feeds that are not among the `known`."""
    filled = tuple(feed for feed in feeds if feed.entries)
    counted = _count_all([feed.entries for feed in filled], known or {}, progress)
    words, by_entry = _stacked([counted[feed.entries] for feed in filled], progress)
    by_entry = without_particles(words, by_entry)
    firsts = np.cumsum([0, *(len(feed.entries) for feed in filled)], dtype=np.int32)
    entries = np.arange(firsts[-1], dtype=np.int32)
    entries_of_feed = csr_array((np.ones_like(entries), entries, firsts), (len(filled), len(entries)))
    by_feed = entries_of_feed @ by_entry
    progress.check()
    is_stop_word = stop_word_flags(words, by_feed)
    progress.check()
    languages = feed_languages(words, by_entry, entries_of_feed)
    return Corpus(filled, counted, list(words), by_entry, by_feed, is_stop_word, languages)


def _count_all(texts: Sequence[tuple[Entry, ...]], known: Counted, progress: Progress) -> Counted:
    counted = {entries: known[entries] for entries in texts if entries in known}
    missing = [entries for entries in texts if entries not in counted]
    if sum(len(entry.title) + len(entry.text) for entries in missing for entry in entries) <= SHORT_TEXT:
        return counted | {entries: count_words(entries) for entries in missing}
    with Workers(count_words, len(missing)) as workers:
        futures = {entries: workers.submit(entries) for entries in missing}
        while waiting := wait(futures.values(), timeout=0.1).not_done:
            progress.update(1 - len(waiting) / len(futures))
        return counted | {entries: future.result() for entries, future in futures.items()}


def _stacked(feeds: Sequence[WordCounts], progress: Progress) -> tuple[dict[str, int], csr_array]:
    """The column of each word, and all the entries over those columns."""
    places: dict[str, int] = {}
    columns = []
    for feed in feeds:
        progress.check()
        columns.append(np.array([places.setdefault(word, len(places)) for word in feed.words], np.int32))
    blocks = [csr_array((0, len(places)), dtype=np.int32)]
    for feed, own in zip(feeds, columns, strict=True):
        parts = np.asarray(feed.counts), own[np.asarray(feed.indices)], np.asarray(feed.indptr)
        blocks.append(csr_array(parts, (len(feed.indptr) - 1, len(places))))
    return places, vstack(blocks, format="csr")
