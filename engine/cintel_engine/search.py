"""Find names by what the user types."""

import re
import unicodedata
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice

_ACCENTS = re.compile("[\u0300-\u036f]")
_MOST_RANKED = 2000
"""When only the best few are wanted, ranking more than this would slow the typing."""


def _fold(text: str) -> str:
    text = text.casefold()
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))


class _Index:
    """Folded names as the lines of one text, which is searched far sooner than each name by itself."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self._starts, lines = array("q", [1]), []
        for name in names:
            lines.append(line := f"{_fold(name)}\n")
            self._starts.append(self._starts[-1] + len(line))
        self._text = "".join(["\n", *lines])

    def rarest(self, words: list[str]) -> str:
        return min(words, key=self._text.count) if len(words) > 1 else words[0]

    def holding(self, piece: str) -> Iterator[tuple[int, str]]:
        """The position and folded form of each name that holds `piece`."""
        start = 0
        while (found := self._text.find(piece, start)) >= 0:
            at = bisect_right(self._starts, found + piece.startswith("\n")) - 1
            start = self._starts[at + 1] - 1
            yield at, self._text[self._starts[at] : start]


_index = lru_cache(maxsize=8)(_Index)


def prepare_search(names: tuple[str, ...]) -> None:
    """Do the slow part ahead, in a job, so that the first key is as quick as the rest."""
    _index(names)


def find_names(names: tuple[str, ...], text: str, limit: int = 200, more: tuple[str, ...] = ()) -> list[int]:
    """Positions in `names + more` of the names that hold every typed word, in any order, case and accents.

    The exact name comes first, then names that start with the text, then the shortest.
    """
    typed = _fold(text.strip())
    words = typed.split()
    if not words:
        return list(range(min(limit, len(names) + len(more))))
    ranks = {}
    for first, group in ((0, names), (len(names), more)):
        index = _index(group)
        hits = (hit for hit in index.holding(index.rarest(words)) if all(map(hit[1].__contains__, words)))
        for at, folded in chain(index.holding(f"\n{typed}\n"), islice(hits, max(limit, _MOST_RANKED))):
            ranks[first + at] = group[at] != text, not folded.startswith(typed), len(folded)
    return sorted(ranks, key=ranks.__getitem__)[:limit]
