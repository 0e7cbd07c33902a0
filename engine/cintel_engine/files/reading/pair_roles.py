"""Tell pairs from a grid, and find the person, item and value among the columns of pairs."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cintel_engine.files.reading.columns import Column
from cintel_engine.files.reading.options import Layout, Role
from cintel_engine.files.reading.services import Service
from cintel_engine.files.reading.vocabulary import VALUE_MEANINGS, Meaning, key

_INCIDENTAL = (Meaning.YEAR, Meaning.ID, Meaning.TIME)
_INDEX_HEADINGS = ("", "id", "index", "unnamed0")
_TITLE = re.compile(r"\(\d{4}\)$|^(the|an) |, (the|a)$| (of|the) ", re.IGNORECASE)
_FEW_ROWS = 8
_REPEATING = 0.6
"""A column with less variety than this is not a list of different names."""


@dataclass(frozen=True)
class Guess:
    layout: Layout
    sure: bool = True


@dataclass(frozen=True)
class _Headed:
    """The columns whose headings say person, item and value."""

    person: Column | None
    item: Column | None
    value: Column | None

    @staticmethod
    def among(columns: Sequence[Column]) -> "_Headed":
        def best(meanings: Sequence[Meaning], prefer_text: bool = True) -> Column | None:
            found = [each for meaning in meanings for each in columns if each.meaning is meaning]
            return min(found, key=lambda each: each.is_text != prefer_text, default=None)

        person, item, name = best([Meaning.PERSON, Meaning.FEED]), best([Meaning.ITEM]), best([Meaning.NAME])
        if person and name and not item:
            # Where someone answered a form twice, the name beside the address is still their own.
            names_a_person = len(set(zip(person.cells, name.cells, strict=True))) / max(
                len(person.distinct), 1
            )
            item = name if person.repeats and names_a_person > 1.1 else None
        value = best(VALUE_MEANINGS, prefer_text=False)
        is_remark = value and value.is_text and key(value.heading) == "note"
        return _Headed(person or name, item, None if is_remark else value)


def guess_layout(columns: Sequence[Column]) -> Guess:
    used = _informative(columns)
    if len(used) < 2 or (used[1].heading and not used[0].heading and not _texts(used[1:])):
        return Guess(Layout.GRID)
    headed = _Headed.among(used)
    if _headings_say_pairs(used, headed):
        return Guess(Layout.PAIRS)
    texts = _texts(used)
    if len(texts) > 1:
        return _guess_with_names(texts, len(used) - len(texts), headed)
    if (
        len(used) == 2
        and used[0].repeats
        and used[0].variety < _REPEATING
        and any(each.is_time for each in columns)
    ):
        return Guess(Layout.PAIRS, sure=False)  # As in station, date, rainfall.
    if len(used) <= 3 and all(each.is_text or each.is_whole for each in used[:2]):
        return _guess_with_ids(used, headed)
    return Guess(Layout.GRID)


def _headings_say_pairs(used: list[Column], headed: _Headed) -> bool:
    person, item, value = headed.person, headed.item, headed.value
    others = [each for each in used if each not in (person, item, value) and each.meaning not in _INCIDENTAL]
    more_numbers = len(others) - len(_texts(others))
    if not item:
        return False
    if not person:
        return bool(value) and not more_numbers
    if value:
        return more_numbers < 3 or person.repeats
    holds_names = item.is_text or key(item.heading).endswith("id") or (item.is_whole and person.repeats)
    return holds_names and more_numbers < 2


def _guess_with_names(texts: list[Column], numeric: int, headed: _Headed) -> Guess:
    """For a table with several text columns."""
    first = texts[0]
    if numeric > 1:
        is_long = numeric < 4 and first.variety < _REPEATING and texts[1].repeats
        is_long = is_long and _are_distinct_pairs(first, texts[1])
        return Guess(Layout.PAIRS, sure=False) if is_long else Guess(Layout.GRID)
    if len(texts) > 2 and not headed.value:
        return Guess(Layout.PAIRS, sure=False) if first.variety < _REPEATING else Guess(Layout.GRID)
    # Numbers among the would-be items suggest a grid with mistyped ratings.
    is_short_list = len(first.cells) < _FEW_ROWS and not texts[1].numbers
    return Guess(Layout.PAIRS, sure=first.repeats or is_short_list or not first.heading)


def _guess_with_ids(used: list[Column], headed: _Headed) -> Guess:
    """For two or three columns where whole numbers may be names. Only repeats can tell."""
    first, second = used[:2]
    distinct = _are_distinct_pairs(first, second)
    if not first.heading and len(used) == 3:
        if first.is_text and not first.repeats:
            return Guess(Layout.GRID, sure=False)
        return Guess(Layout.PAIRS, sure=distinct and (first.repeats or second.repeats))
    if first.repeats and (second.is_text or (headed.value and len(used) == 3)):
        return Guess(Layout.PAIRS)
    if distinct and (first.variety < _REPEATING or (first.is_whole and first.repeats)):
        return Guess(Layout.PAIRS, sure=not first.heading)
    return Guess(Layout.GRID)


def pair_roles(
    columns: Sequence[Column], chosen: dict[int, Role], service: Service | None
) -> dict[int, Role]:
    """`chosen` holds the user's choices, by position; the rest is filled in around them."""
    roles = dict(chosen)

    def free(candidates: Iterable[Column | None]) -> list[Column]:
        return [each for each in candidates if each and each.position not in roles]

    def assign(role: Role, candidates: Iterable[Column | None]) -> None:
        if role not in roles.values():
            roles.update((each.position, role) for each in free(candidates)[:1])

    if service:
        for role, heading in service.headings.items():
            assign(role, (each for each in columns if key(each.heading) == heading))
        return roles
    used = free(_informative(columns))
    headed = _Headed.among(used)
    for role, column in ((Role.NAME, headed.person), (Role.ITEM, headed.item), (Role.VALUE, headed.value)):
        assign(role, [column])
    if headed.item and headed.item.is_text:
        assign(Role.YEAR, (each for each in used if each.meaning is Meaning.YEAR))
    if headed.item:
        used = [each for each in used if each.meaning not in (Meaning.YEAR, Meaning.TIME)]
    dates = (
        [each for each in columns if each.is_time]
        if len(used) == 2 and len(_texts(used)) == 1 and not headed.item
        else []
    )
    names_wanted = len({Role.NAME, Role.ITEM} - set(roles.values()))
    if len(free(used + dates)) > names_wanted:
        assign(Role.VALUE, _likely_values(used))
    rest = free(used)
    if len(rest) > names_wanted:
        rest.sort(key=lambda each: not each.is_text)
    if headed.item and headed.value and not headed.item.repeats:
        # In one person's list, other columns describe the item.
        rest = [each for each in rest if each.position < headed.item.position and each.is_text]
    if names_wanted == 2 and len(rest) > 1 and _holds_titles(rest[0]) and not _holds_titles(rest[1]):
        rest[:2] = rest[1], rest[0]
    assign(Role.NAME, rest)
    assign(Role.ITEM, rest + dates)
    return roles


def _holds_titles(column: Column) -> bool:
    """As "Alien (1979)" and "The Matrix" show themselves to be."""
    return 4 * sum(bool(_TITLE.search(text)) for text in column.texts) > len(column.texts)


def _likely_values(columns: list[Column]) -> list[Column]:
    """Ids are whole numbers, and tend to come first."""
    numeric = [each for each in columns if not each.is_text and each.meaning is not Meaning.ID]
    return sorted(numeric, key=lambda each: (bool(each.texts), each.is_empty, each.is_whole, -each.position))


def _informative(columns: Sequence[Column]) -> list[Column]:
    """Without empty columns, times and leading row numbers."""
    used = [each for each in columns if not each.is_padding and not _is_stamp(each)]
    return used[1:] if len(used) > 2 and _is_index(used[0], used[1:]) else used


def _is_stamp(column: Column) -> bool:
    # Without a heading, a long number in the first two columns is an id.
    return column.is_time and (bool(column.heading) or column.is_text or column.position > 1)


def _is_index(first: Column, rest: list[Column]) -> bool:
    if not first.is_whole or first.repeats:
        return False
    if not rest[0].heading:
        return first.is_counter and len(rest) > 2 and bool(_texts(rest[:2]))
    headed = _Headed.among(rest)
    return key(first.heading) in _INDEX_HEADINGS and bool(_texts(rest) or (headed.person and headed.item))


def _are_distinct_pairs(first: Column, second: Column) -> bool:
    return len(set(zip(first.cells, second.cells, strict=True))) >= 0.9 * len(first.cells)


def _texts(columns: Sequence[Column]) -> list[Column]:
    return [each for each in columns if each.is_text]
