"""Find names by what the user types."""

import re
import unicodedata
from functools import lru_cache
from itertools import islice

_ACCENTS = re.compile("[\u0300-\u036f]")
_MOST_RANKED = 3000
"""When only the best few are wanted, ranking more than this would slow the typing."""


def _fold(text: str) -> str:
    text = text.casefold()
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))


@lru_cache(maxsize=6)
def _folded(names: tuple[str, ...]) -> list[str]:
    return [_fold(name) for name in names]


def prepare_search(names: tuple[str, ...]) -> None:
    """Do the slow part ahead, in a job, so that the first key is as quick as the rest."""
    _folded(names)


def find_names(names: tuple[str, ...], text: str, limit: int = 200) -> list[int]:
    """Positions of the names that hold every typed word, whatever the order, case and accents.

    The exact name comes first, then names that start with the text, then the shortest.
    """
    folded, typed = _folded(names), _fold(text.strip())
    words = sorted(typed.split(), key=len)
    if not words:
        return list(range(min(limit, len(names))))
    longest = words.pop()
    candidates = (at for at, name in enumerate(folded) if longest in name)
    matches = (at for at in candidates if all(word in folded[at] for word in words))
    hits = list(islice(matches, max(limit, _MOST_RANKED)))
    hits.sort(key=lambda at: (not folded[at].startswith(typed), len(folded[at])))
    exact = [names.index(text)] if text in names else []
    return [*exact, *(at for at in hits if at not in exact)][:limit]
