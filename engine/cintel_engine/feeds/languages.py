"""What depends on a word's language. Words come as a mapping to their columns, in column order."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from functools import cache

import numpy as np
import stopwordsiso
from scipy.sparse import csr_array

from cintel_engine.arrays import Flags

_PARTICLES = "에서는|에서도|으로는|에서|에게|에는|에도|으로|까지|부터|처럼|보다|[은는이가을를의에와과도로만]"
_WITH_PARTICLE = re.compile(rf"(\w{{2,}}?)(?:{_PARTICLES})")
_FIRST_HANGUL, _AFTER_HANGUL = "가", "\ud7a4"
_FIRST_IDEOGRAPH = "\u3400"
_SECOND_LANGUAGE = 0.15
"""The evidence that a feed is partly in a language, as a share of that for its main one."""
_SMALL_LANGUAGE = 0.1
"""As a share of the feeds."""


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


def stop_word_flags(words: Mapping[str, int], by_feed: csr_array) -> Flags:
    """Lone letters, and the words mostly used by feeds in a language whose stop list has them.

    A feed's languages are those whose lists cover much of its text. So "die" goes from a list of German
    feeds and stays in a list of English ones. A small language keeps its stop words: they are what its
    few feeds have in common, and without them those feeds scatter among the others.
    """
    flags = np.array([len(word) == 1 and word < _FIRST_IDEOGRAPH for word in words], dtype=bool)
    lists = _stop_lists()
    listed = [word for word in lists if word in words]
    if listed:
        columns = np.array([words[word] for word in listed])
        on_list = np.zeros((len(listed), len(stopwordsiso.langs())), dtype=bool)
        for at, word in enumerate(listed):
            on_list[at, lists[word]] = True
        counts = by_feed[:, columns]
        # A word on many lists says little about which language it is.
        evidence = counts.sqrt() @ (on_list / on_list.sum(axis=1, keepdims=True) ** 2)
        is_written_in = evidence >= _SECOND_LANGUAGE * evidence.max(axis=1, keepdims=True)
        is_small = is_written_in.mean(axis=0) < _SMALL_LANGUAGE
        uses = counts.T @ (is_written_in & ~is_small)
        flags[columns] |= 2 * (uses * on_list).sum(axis=1) >= counts.sum(axis=0)
    return flags


@cache
def _stop_lists() -> dict[str, list[int]]:
    """The languages, by number, in which each word is a stop word."""
    languages = defaultdict(list)
    for number, language in enumerate(sorted(stopwordsiso.langs())):
        for word in stopwordsiso.stopwords(language):
            languages[unicodedata.normalize("NFKC", word).casefold()].append(number)
    return dict(languages)
