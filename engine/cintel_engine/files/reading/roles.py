"""Decide whether a table is pairs or a grid, and what each of its columns is for."""

from collections.abc import Sequence
from dataclasses import dataclass

from cintel_engine.files.reading.columns import Column
from cintel_engine.files.reading.options import Layout, Role
from cintel_engine.files.reading.surveys import question_groups
from cintel_engine.files.reading.vocabulary import VALUE_MEANINGS, Meaning, key

Roles = dict[int, Role]
_NAMING = (Meaning.PERSON, Meaning.NAME, Meaning.FEED)
_CLUSTER_COLUMNS = ("GWEIGHT", "GORDER")


@dataclass(frozen=True)
class Service:
    """A site whose export holds one person's ratings."""

    name: str
    mark: str
    headings: dict[str, Role]
    top_rating: float = 5
    zero_is_unrated: bool = False


_SERVICES = (
    Service("Letterboxd", "letterboxduri", {"name": Role.ITEM, "year": Role.YEAR, "rating": Role.VALUE}),
    Service("IMDb", "const", {"title": Role.ITEM, "year": Role.YEAR, "yourrating": Role.VALUE}, 10),
    Service(
        "Goodreads", "exclusiveshelf", {"title": Role.ITEM, "myrating": Role.VALUE}, zero_is_unrated=True
    ),
    Service("Goodreads", "authorlf", {"title": Role.ITEM, "myrating": Role.VALUE}, zero_is_unrated=True),
)


def find_service(columns: Sequence[Column]) -> Service | None:
    keys = {key(column.heading) for column in columns[:50]}
    return next((each for each in _SERVICES if each.mark in keys and next(iter(each.headings)) in keys), None)


def guess_layout(columns: Sequence[Column]) -> tuple[Layout, bool]:
    """The likelier layout, and whether it is beyond doubt."""
    if find_service(columns):
        return Layout.PAIRS, True
    used = _informative(columns)
    if not used or (not used[0].heading and used[1:] and used[1].heading and not _any_text(used[1:])):
        return Layout.GRID, True
    person, item, value = _named(used)
    numeric = [each for each in used if not each.is_text and each not in (person, item, value)]
    numeric = [each for each in numeric if each.meaning not in (Meaning.YEAR, Meaning.ID, Meaning.TIME)]
    if person and item:
        is_id = item.is_text or key(item.heading).endswith("id") or (item.is_whole and person.repeats)
        if (value and (len(numeric) < 3 or person.repeats)) or (is_id and len(numeric) < 2):
            return Layout.PAIRS, True
    if item and value and not person and not numeric:
        return Layout.PAIRS, True
    return _layout_by_shape(used, named_value=value is not None)


def _layout_by_shape(used: list[Column], named_value: bool) -> tuple[Layout, bool]:
    texts = [each for each in used if each.is_text]
    if len(used) < 2 or len(used) - len(texts) > (3 if len(texts) < 2 else 1):
        return Layout.GRID, True
    first, second = texts[:2] if len(texts) > 1 else used[:2]
    rows = len(first.cells)
    distinct = len(set(zip(first.cells, second.cells, strict=True))) >= 0.9 * rows
    if len(texts) > 1:
        if len(texts) > 2 and not named_value:
            return (Layout.PAIRS, False) if first.variety < 0.7 else (Layout.GRID, True)
        return Layout.PAIRS, first.repeats or rows < 8 or not first.heading
    if len(used) > 3 or not all(each.is_text or each.is_whole for each in (first, second)):
        return Layout.GRID, True
    if len(used) == 2:
        is_list = second.is_text or (first.variety < 0.7 and distinct and not named_value)
        return (
            (Layout.PAIRS, not first.heading or first.repeats)
            if is_list and first.repeats
            else (Layout.GRID, True)
        )
    if not first.heading:
        # With ids for names, only repeats tell pairs from a grid with two columns.
        return (
            (Layout.PAIRS, first.repeats and distinct)
            if texts != [first] or first.repeats
            else (Layout.GRID, False)
        )
    if first.variety < 0.6 and distinct or (named_value and first.repeats):
        return Layout.PAIRS, named_value
    return Layout.GRID, True


def pair_roles(columns: Sequence[Column], chosen: Roles) -> Roles:
    """`chosen` holds the user's choices; the rest is filled in around them."""
    roles = dict(chosen)
    free = [each for each in _informative(columns) if each.position not in chosen]

    def assign(role: Role, candidates: Sequence[Column | None]) -> None:
        column = next((each for each in candidates if each in free), None)
        if column and role not in roles.values():
            roles[column.position] = role
            free.remove(column)

    if service := find_service(columns):
        free = [each for each in columns if each.position not in chosen]
        for heading, role in service.headings.items():
            assign(role, [each for each in free if key(each.heading) == heading])
        return roles
    person, item, value = _named(free)
    assign(Role.NAME, [person])
    assign(Role.ITEM, [item])
    assign(Role.VALUE, [value])
    if item and item.is_text:
        assign(Role.YEAR, [each for each in free if each.meaning is Meaning.YEAR])
    free = (
        [each for each in free if each.meaning not in (Meaning.YEAR, Meaning.TIME)]
        if person or item
        else free
    )
    missing = sum(role not in roles.values() for role in (Role.NAME, Role.ITEM))
    if len(free) > missing:
        numeric = [each for each in free if not each.is_text and each.meaning is not Meaning.ID]
        # Ids come first, and are more varied than ratings.
        assign(Role.VALUE, sorted(reversed(numeric), key=lambda each: (bool(each.texts), each.is_whole)))
    free.sort(key=lambda each: not each.is_text if len(free) > missing else False)
    is_personal = item and value and not any(each.repeats for each in [item])
    if len(free) >= missing and not (
        is_personal and (len(free) > 1 or not free or free[0].position > item.position if item else False)
    ):
        assign(Role.NAME, free)
    assign(Role.ITEM, free)
    return roles


def grid_roles(columns: Sequence[Column], chosen: Roles, tidy: bool) -> Roles:
    roles = dict(chosen)
    free = [each for each in columns if each.position not in chosen and (each.heading or not each.is_empty)]
    if Role.NAME not in chosen.values() and (label := _label(free)):
        roles[label.position] = Role.NAME
        free.remove(label)
    numeric = [
        each for each in free if not (each.is_text or each.is_time or each.heading in _CLUSTER_COLUMNS)
    ]
    name = next((at for at, role in roles.items() if role is Role.NAME), -1)
    if len(numeric) < len(free) or (numeric and numeric[0].position < name):
        numeric = [each for each in numeric if not _is_bookkeeping(each, name)]
        asked = {at for group in question_groups([each.heading for each in numeric]) for at in group}
        if tidy and len(asked) > max(len(numeric) / 2, 2) - 1 and len(asked) > 1:
            numeric = [each for at, each in enumerate(numeric) if at in asked]
    if numeric and not numeric[0].heading and _counts_the_rest(numeric):
        numeric = numeric[1:]
    return {**dict.fromkeys((each.position for each in numeric), Role.VALUE), **roles}


def _label(columns: list[Column]) -> Column | None:
    """The column that best names the rows."""
    if not columns:
        return None
    first, texts = columns[0], [each for each in columns if each.is_text and not each.is_time]
    has_header = any(each.heading for each in columns)
    is_corner = has_header and (
        not first.heading or first.meaning in (*_NAMING, Meaning.ITEM, Meaning.ID, Meaning.YEAR)
    )
    if (
        first.is_text
        and not first.is_time
        and (is_corner or first.variety == 1)
        and first.meaning is not Meaning.ID
    ):
        if first.meaning is not Meaning.PERSON or "mail" not in key(first.heading):
            return first
    leading = next(
        (each.position for each in columns[1:] if each.numbers and not each.is_text and not each.is_time),
        len(columns),
    )
    varied = [each for each in texts if each.variety > 0.6]
    candidates = [
        *(
            [first]
            if first in varied and first.meaning is Meaning.ID and key(first.heading) in ("uniqid", "yorf")
            else []
        ),
        *(each for each in varied if each.meaning is Meaning.NAME),
        *(each for each in varied if each.meaning in (*_NAMING, Meaning.ITEM)),
        *(each for each in varied if each.position < leading),
        *(each for each in columns[:leading] if each.meaning is Meaning.PERSON and each.variety > 0.9),
        *([first] if is_corner or first in texts or (first.texts and first.variety == 1) else []),
        *(each for each in texts if each.variety == 1 and len(texts) == 1),
        *([first] if first.is_time and not texts else []),
        *([first] if first.is_counter and len(first.cells) > 5 else []),
    ]
    return candidates[0] if candidates else None


def _is_bookkeeping(column: Column, name: int) -> bool:
    """Row numbers, ids, and questions that nobody answered, in a file that is more than a plain grid."""
    if column.meaning is Meaning.ID or (not column.heading and column.position < name):
        return True
    return column.meaning in (*_NAMING, Meaning.TIME) and (column.is_empty or column.variety > 0.9)


def _counts_the_rest(columns: list[Column]) -> bool:
    """Jester starts each line with the number of jokes that the person rated."""
    rows = zip(*(each.cells for each in columns), strict=True)
    return len(columns) > 20 and all(
        count == str(sum(cell not in ("", "99", "99.0", "99.00") for cell in cells)) for count, *cells in rows
    )


def _informative(columns: Sequence[Column]) -> list[Column]:
    """Without empty columns, times, and leading row numbers."""
    used = [each for each in columns if (each.heading or not each.is_empty) and not _is_stamp(each)]
    if len(used) > 2 and used[0].is_whole and not used[0].repeats:
        has_header = bool(used[1].heading)
        unnamed = has_header and (not used[0].heading or key(used[0].heading) in ("id", "index", "unnamed0"))
        person, item, _ = _named(used[1:])
        if (unnamed and (_any_text(used[1:]) or (person and item))) or (
            used[0].is_counter and not has_header and len(used) > 3 and _any_text(used[1:3])
        ):
            return used[1:]
    return used


def _is_stamp(column: Column) -> bool:
    # Without a heading, a long number in the first two columns is an id.
    return column.is_time and (bool(column.heading) or column.is_text or column.position > 1)


def _any_text(columns: Sequence[Column]) -> bool:
    return any(each.is_text for each in columns)


def _named(columns: Sequence[Column]) -> tuple[Column | None, Column | None, Column | None]:
    """The columns whose headings say person, item and value. Names are preferred to ids."""

    def best(meanings: Sequence[Meaning], prefer_text: bool, but: Column | None = None) -> Column | None:
        found = [each for each in columns if each.meaning in meanings and each is not but]
        return min(
            found,
            key=lambda each: (each.is_text != prefer_text, meanings.index(each.meaning or meanings[0])),
            default=None,
        )

    person = best([Meaning.PERSON, Meaning.FEED], True) or best([Meaning.NAME], True)
    item = best([Meaning.ITEM], True) or (
        best([Meaning.NAME], True, person)
        if person and person.meaning is Meaning.PERSON and person.repeats
        else None
    )
    value = best(VALUE_MEANINGS, False)
    # In English a "note" is a remark.
    return person, item, None if value and value.is_text and key(value.heading) == "note" else value
