"""What depends on a word's language. Words come as a mapping to their columns, in column order."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from functools import cache

import numpy as np
import stopwordsiso
from scipy.sparse import csr_array

from cintel_engine.arrays import Flags, Floats, Ints
from cintel_engine.feeds.language_names import LANGUAGE_NAMES

_PARTICLES = "에서는|에서도|으로는|에서|에게|에는|에도|으로|까지|부터|처럼|보다|[은는이가을를의에와과도로만]"
_WITH_PARTICLE = re.compile(rf"(\w{{2,}}?)(?:{_PARTICLES})")
_FIRST_HANGUL, _AFTER_HANGUL = "가", "\ud7a4"
_FRAGMENT = re.compile(r"[\0-\u33ff]|[ぁ-ゖ]{2,3}")
"""A lone letter (an ideograph or a Korean syllable may be a word), or the ending of a Japanese verb."""
_SECOND_LANGUAGE = 0.15
"""The evidence that a feed is partly in a language, as a share of that for its main one."""
_LEAST_EVIDENCE = 4
"""About so many stop words that no other language has."""


def without_particles(words: Mapping[str, int], counts: csr_array) -> csr_array:
    """Count Korean 학교에 and 학교를 as 학교, provided that the bare word is in use too.

    Without that proviso 고양이, a cat, would lose a last syllable that only looks like a particle.
    """
    columns = np.arange(len(words), dtype=np.int32)
    for word in [word for word in words if _FIRST_HANGUL <= word[-1] < _AFTER_HANGUL]:
        if found := _WITH_PARTICLE.fullmatch(word):
            columns[words[word]] = words.get(found[1], words[word])
    merged = csr_array((counts.data, columns[counts.indices], counts.indptr), counts.shape)
    merged.sum_duplicates()
    return merged


def feed_languages(words: Mapping[str, int], by_entry: csr_array, entries_of_feed: csr_array) -> list[str]:
    """The name of each feed's main language, or "" where too few stop words show it.

    Each entry has one vote, so a few long quotations do not decide.
    """
    columns, on_list = _listed(words)
    evidence = _evidence(by_entry[:, columns], on_list)
    votes = entries_of_feed @ (evidence / (1 + evidence.sum(axis=1, keepdims=True)))
    # The English list is the longest, and English is what feeds in other languages quote.
    votes[:, list(LANGUAGE_NAMES).index("en")] /= 2
    winners = votes.argmax(axis=1)
    is_clear = (entries_of_feed @ evidence)[np.arange(len(winners)), winners] >= _LEAST_EVIDENCE
    names = list(LANGUAGE_NAMES.values())
    return [names[winner] if clear else "" for winner, clear in zip(winners, is_clear, strict=True)]


def stop_word_flags(words: Mapping[str, int], by_feed: csr_array) -> Flags:
    """Fragments, and the words mostly used by feeds in a language whose stop list has them.

    A feed's languages are those whose lists cover much of its text. So "die" goes from a list of German
    feeds and stays in a list of English ones.
    """
    flags = np.array([bool(_FRAGMENT.fullmatch(word)) for word in words], dtype=bool)
    columns, on_list = _listed(words)
    counts = by_feed[:, columns]
    evidence = _evidence(counts, on_list)
    is_written_in = evidence >= _SECOND_LANGUAGE * evidence.max(axis=1, keepdims=True)
    flags[columns] |= 2 * ((counts.T @ is_written_in) * on_list).sum(axis=1) >= counts.sum(axis=0)
    return flags


def _listed(words: Mapping[str, int]) -> tuple[Ints, Flags]:
    """The columns of the words on any stop list, and for each the languages that list it."""
    lists = _stop_lists()
    listed = [word for word in lists if word in words]
    on_list = np.zeros((len(listed), len(LANGUAGE_NAMES)), dtype=bool)
    for at, word in enumerate(listed):
        on_list[at, lists[word]] = True
    return np.array([words[word] for word in listed], np.intp), on_list


def _evidence(counts: csr_array, on_list: Flags) -> Floats:
    """For each row and language. A word on many lists says little about which language it is."""
    evidence: Floats = counts.sqrt() @ (on_list / on_list.sum(axis=1, keepdims=True) ** 2)
    return evidence


@cache
def _stop_lists() -> dict[str, list[int]]:
    """The languages, by number, in which each word is a stop word."""
    languages = defaultdict(list)
    for number, language in enumerate(LANGUAGE_NAMES):
        for word in stopwordsiso.stopwords(language):
            languages[unicodedata.normalize("NFKC", word).casefold()].append(number)
    return dict(languages)
