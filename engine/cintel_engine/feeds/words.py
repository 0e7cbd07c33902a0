"""Split text in any language into words, and count them."""

import re
import unicodedata
from array import array
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from icu4py.breakers import WordBreaker

from cintel_engine.feeds.model import Entry

LONGEST_WORD = 50

_ADDRESS = re.compile(r"(?:https?://|www\.)[!-~]+")
_LETTER = re.compile(r"[^\W\d_]")
_CLITIC = re.compile(r"^(?:[cdjlmnst]|qu|[dn]?[ae]ll)'|'s$")
"""As in l'eau, dell'arte and Anna's."""
_UNSEEN = re.compile("[\u00ad\u200e\u200f\u202a-\u202e\u2060-\u2069\ufe0f\ufeff]|(?<=i)\u0307")
"""Soft hyphens, direction marks, and the second dot that folding leaves on a Turkish İ."""


class WordCounts(NamedTuple):
    """A sparse matrix of one feed's entries by its words, in parts that pass quickly between processes."""

    words: tuple[str, ...]
    counts: Sequence[int]
    indices: Sequence[int]
    indptr: Sequence[int]
    total: int


def words_of(text: str) -> Counter[str]:
    """Case-folded words, split by Unicode's rules and ICU's dictionaries. Numbers and links are left out."""
    folded = _ADDRESS.sub(" ", unicodedata.normalize("NFKC", text).casefold())
    # Most of a text in a spaced script is plain words, which need no breaker.
    pieces = Counter(folded.split())
    words = Counter({piece: count for piece, count in pieces.items() if _is_plain(piece)})
    rest = " ".join([f"{piece} " * count for piece, count in pieces.items() if piece not in words])
    for segment, count in Counter(WordBreaker(_UNSEEN.sub("", rest).replace("’", "'"), "und")).items():
        if word := _as_word(segment):
            words[word] += count
    return words


def _is_plain(piece: str) -> bool:
    return piece.isascii() and piece.isalpha() and len(piece) <= LONGEST_WORD


@lru_cache(maxsize=1 << 16)
def _as_word(segment: str) -> str:
    return _CLITIC.sub("", segment) if len(segment) <= LONGEST_WORD and _LETTER.search(segment) else ""


def count_words(entries: Sequence[Entry]) -> WordCounts:
    places: dict[str, int] = {}
    counts, indices, indptr = array("i"), array("i"), array("i", [0])
    for entry in entries:
        words = words_of(f"{entry.title}\n{entry.text}")
        indices.extend([places.setdefault(word, len(places)) for word in words])
        counts.extend(words.values())
        indptr.append(len(indices))
    return WordCounts(tuple(places), counts, indices, indptr, sum(counts))
