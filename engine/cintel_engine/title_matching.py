"""Find the same title under another spelling: "Matrix, The (1999)" and "The Matrix (1999)"."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

from cintel_engine.progress import UNWATCHED, Progress

_ARTICLES = "the|a|an|le|la|les|l'|el|los|las|il|lo|der|die|das|un|une|una|ein|eine|de|het|o|os"
_TRAILING_ARTICLE = re.compile(rf"^(.+?), ({_ARTICLES})(?=$|:| \()")
_LEADING_ARTICLE = re.compile(r"^(the|a|an) ")
_YEAR = re.compile(r"\s*\(((?:18|19|20)\d\d)(?:[-–]\s*\d*)?\)$")
_ASIDE = re.compile(r"\s\((?:a\.k\.a\. |aka )?([^()]+)\)")
_SERIES = re.compile(r"\s\([^()]+#[\d.-]+\)$")
_NOISE = re.compile(r"[^\w+#]|_")
_ACCENT = re.compile("[\u0300-\u036f]")


@dataclass(frozen=True)
class _Title:
    year: int | None
    key: str
    other_keys: frozenset[str]
    """Without its article, and its titles in other languages. Trusted only together with a year."""
    short_keys: frozenset[str] = frozenset()
    """With some of its parts left out: a series' name, an episode's number or a subtitle."""

    @staticmethod
    def of(name: str) -> "_Title":
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", name)).casefold().replace("’", "'").strip()
        text = _SERIES.sub("", text.replace("&", " and "))
        if not (dated := _YEAR.search(text)):
            return _Title(None, _key(text), frozenset())
        text = text[: dated.start()]
        main = _ASIDE.sub("", text)
        forms = [_in_order(form) for form in (text, main, *_ASIDE.findall(text))]
        keys = {_key(_LEADING_ARTICLE.sub("", form)) for form in forms}
        return _Title(int(dated[1]), _key(main), frozenset(keys), _short_keys(main))

    @property
    def every_key(self) -> set[str]:
        return {self.key, *self.other_keys, *self.short_keys}


def _short_keys(text: str) -> frozenset[str]:
    parts = re.split(r": | [-–] ", _in_order(text), maxsplit=3)
    fewer = (kept for count in range(1, len(parts)) for kept in combinations(parts, count))
    return frozenset(_key(_LEADING_ARTICLE.sub("", " ".join(kept))) for kept in fewer)


def _in_order(text: str) -> str:
    return _TRAILING_ARTICLE.sub(r"\2 \1", text)


def _key(text: str) -> str:
    return _NOISE.sub("", _in_order(text)) or text


def match_titles(
    known: Sequence[str], names: Sequence[str], progress: Progress = UNWATCHED
) -> dict[str, str]:
    """For each name that has exactly one counterpart in `known`, that counterpart. None is used twice."""
    matches = {name: name for name in set(names).intersection(known)}
    if len(matches) == len(names):
        return matches
    titles: dict[str, _Title] = {}
    by_key = defaultdict(list)
    for name in known:
        progress.check()
        title = titles[name] = _Title.of(name)
        for key in title.every_key:
            by_key[key].append(name)
    waiting = {name: _Title.of(name) for name in names if name not in matches}
    taken = set(matches.values())
    for alike in _RULES:
        for name, title in list(waiting.items()):
            progress.check()
            near = {each for key in title.every_key for each in by_key.get(key, ())}
            if found := [each for each in near if alike(title, titles[each])]:
                del waiting[name]
                if len(found) == 1 and found[0] not in taken:
                    matches[name] = found[0]
                    taken.add(found[0])
    return matches


_RULES: tuple[Callable[[_Title, _Title], bool], ...] = (
    lambda one, other: one.key == other.key and one.year == other.year,
    lambda one, other: one.year == other.year and bool(one.other_keys & other.other_keys),
    # Catalogues date a film by its festival or by its release.
    lambda one, other: (
        one.key == other.key and not (one.year and other.year and abs(one.year - other.year) > 1)
    ),
    lambda one, other: (
        one.year == other.year
        and bool(one.other_keys & other.short_keys or other.other_keys & one.short_keys)
    ),
)
"""From the strictest. The first that finds anything decides."""
