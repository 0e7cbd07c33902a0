"""Choose the words that tell feeds apart, and make the table of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from cintel_engine.arrays import Flags, Ints
from cintel_engine.errors import CintelError
from cintel_engine.feeds.corpus import Corpus
from cintel_engine.feeds.settings import DEFAULT_WORDS, Rows, Weighting, WordSettings
from cintel_engine.feeds.words import words_of
from cintel_engine.phrases import listed
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.sparse import tf_idf
from cintel_engine.table import Kind, Noun, Table, unique_names

FEW_ROWS = 10
LONGEST_ENTRY_NAME = 80
LANGUAGE_WEIGHT = 15
"""In a language of so many feeds, a feed's language weighs as much as its words."""


@dataclass(frozen=True, eq=False)
class Vocabulary:
    columns: Ints
    """The corpus's words that pass the filters, most frequent first."""
    commonest: tuple[str, ...]
    languages: tuple[str, ...]
    """Those that get a column, most used first."""
    word_count: int
    """Before the filters."""
    row_count: int
    row_noun: Noun


@dataclass(frozen=True, eq=False)
class WordTable:
    table: Table
    notices: tuple[str, ...]


def choose_words(corpus: Corpus, settings: WordSettings = DEFAULT_WORDS) -> Vocabulary:
    counts = _counts(corpus, settings)
    users = _users(counts)
    allowed = (users > 0) & ~_unwanted(corpus, settings)
    if settings.share is None:
        kept = _suited_to_list(counts, users, allowed)
    else:
        least, most = (share * counts.shape[0] for share in settings.share)
        kept = allowed & (least <= 100 * users) & (100 * users <= most)
    columns = np.flatnonzero(kept)
    languages = _languages_to_mark(corpus, settings)
    room = settings.most_words - len(languages)
    if 0 < room < len(columns):
        columns = columns[_most_telling_first(counts[:, columns])[:room]]
    columns = columns[np.lexsort((columns, -counts.sum(axis=0)[columns]))]
    noun = Noun.FEED if settings.rows is Rows.FEEDS else Noun.ENTRY
    commonest = tuple(corpus.words[at] for at in columns[:30])
    return Vocabulary(columns, commonest, languages, int(np.count_nonzero(users)), counts.shape[0], noun)


def build_word_table(
    corpus: Corpus, settings: WordSettings = DEFAULT_WORDS, progress: Progress = UNWATCHED
) -> WordTable:
    if not corpus.words:
        raise CintelError("None of the feeds has any words to count.")
    vocabulary = choose_words(corpus, settings)
    if not len(vocabulary.columns):
        raise CintelError("No word passes the filters. Widen the share, or keep the stop words.")
    progress.check()
    values = _counts(corpus, settings)[:, vocabulary.columns]
    if settings.weighting is Weighting.TFIDF:
        values = csr_array((tf_idf(values), values.indices, values.indptr))
    rows = unique_names(_row_names(corpus, settings.rows))
    names = [corpus.words[at] for at in vocabulary.columns]
    wordless = [rows[at] for at in np.flatnonzero(np.diff(values.indptr) == 0)]
    notices = (f"No word is left for {listed(wordless)}.",) if wordless else ()
    if vocabulary.languages:
        names += [f"({language})" for language in vocabulary.languages]
        values = hstack([values, _language_columns(corpus, vocabulary.languages, values)], format="csr")
    table = Table.from_matrix(rows, names, values, Kind.COUNTS)
    return WordTable(table.with_nouns(vocabulary.row_noun, Noun.WORD), notices)


def _counts(corpus: Corpus, settings: WordSettings) -> csr_array:
    return corpus.by_feed if settings.rows is Rows.FEEDS else corpus.by_entry


def _users(counts: csr_array) -> Ints:
    """How many rows use each word."""
    return np.bincount(counts.indices, minlength=counts.shape[1])


def _unwanted(corpus: Corpus, settings: WordSettings) -> Flags:
    unwanted = corpus.is_stop_word & settings.drop_stop_words
    if own := words_of(settings.own_stop_words):
        unwanted |= np.fromiter(map(own.__contains__, corpus.words), bool, len(corpus.words))
    return unwanted


def _suited_to_list(counts: csr_array, users: Ints, allowed: Flags) -> Flags:
    """Words that at least two rows share, and at most half.

    The floor is a number, not a share, so a language or topic with few feeds keeps its words. In a short list
    one topic may have a single feed or most of them, so there the bounds do not apply.
    """
    row_count = counts.shape[0]
    if row_count < FEW_ROWS:
        return allowed
    kept: Flags = allowed & (users >= 2) & (users <= max(row_count // 2, FEW_ROWS - 1))
    # A row that shares next to nothing, such as the only one in its language, keeps words of its own.
    loners = np.flatnonzero(counts @ kept < 0.1 * (counts @ allowed))
    return kept | (allowed & (_users(counts[loners]) > 0))


def _languages_to_mark(corpus: Corpus, settings: WordSettings) -> tuple[str, ...]:
    """Those of a mixed list of feeds, unless they would fill the cap."""
    languages = tuple(name for name, _ in Counter(corpus.languages).most_common() if name)
    is_wanted = settings.mark_languages and settings.rows is Rows.FEEDS and len(languages) > 1
    return languages if is_wanted and not 0 < settings.most_words <= len(languages) else ()


def _language_columns(corpus: Corpus, languages: Sequence[str], values: csr_array) -> csr_array:
    """What holds the feeds of one language together once their stop words are gone.

    Two feeds on different subjects share hardly another word, so a small language gets a heavy column. A
    large one has shared words enough, and gets a light one that lets its subjects show.
    """
    is_written_in = np.array(corpus.languages)[:, None] == np.array(languages)
    lengths = np.sqrt(values.astype(float).power(2).sum(axis=1))
    return csr_array(np.ceil(lengths[:, None] * is_written_in * LANGUAGE_WEIGHT / is_written_in.sum(axis=0)))


def _most_telling_first(counts: csr_array) -> Ints:
    """The rows take turns to name their best word by TF-IDF, so a large language cannot fill the cap."""
    lengths = np.diff(counts.indptr)
    weights = tf_idf(counts)
    # One key sorts by row, then by falling weight.
    order = np.argsort(np.repeat(np.arange(len(lengths)), lengths) - weights / (weights.max() + 1))
    turns = np.arange(counts.nnz) - np.repeat(counts.indptr[:-1], lengths)
    first_turn = np.full(counts.shape[1], counts.nnz)
    np.minimum.at(first_turn, counts.indices[order], turns)
    return np.lexsort((-_users(counts), first_turn))


def _row_names(corpus: Corpus, rows: Rows) -> list[str]:
    if rows is Rows.FEEDS:
        return [feed.name for feed in corpus.feeds]
    return [
        f"{feed.name}: {(entry.title or entry.text)[:LONGEST_ENTRY_NAME]}".rstrip()
        for feed in corpus.feeds
        for entry in feed.entries
    ]
