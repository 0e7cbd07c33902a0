"""Find the names and the values among the columns of a grid."""

from collections.abc import Iterator, Sequence

from cintel_engine.files.reading.columns import Column
from cintel_engine.files.reading.options import Role
from cintel_engine.files.reading.surveys import question_groups
from cintel_engine.files.reading.vocabulary import Meaning, key

_NAMING = (Meaning.PERSON, Meaning.NAME, Meaning.FEED)
_CORNERS = (*_NAMING, Meaning.ITEM, Meaning.ID, Meaning.YEAR)
_CLUSTER_COLUMNS = ("GWEIGHT", "GORDER")
_FORM_FIELDS = (
    *("status", "progress", "durationinseconds", "finished", "locationlatitude", "locationlongitude"),
    *("recipientlastname", "recipientfirstname", "recipientemail", "externalreference"),
    *("externaldatareference", "totalpoints", "quizfeedback"),
)
_YEARS = range(1400, 2101)
_VARIED = 0.6


def grid_roles(columns: Sequence[Column], chosen: dict[int, Role], tidy: bool) -> dict[int, Role]:
    """`chosen` holds the user's choices, by position; the rest is filled in around them."""
    roles = dict(chosen)
    free = [each for each in columns if each.position not in chosen and not each.is_padding]
    if free and Role.NAME not in chosen.values() and (label := next(_labels(free), None)):
        roles[label.position] = Role.NAME
        free.remove(label)
    name = next((at for at, role in roles.items() if role is Role.NAME), -1)
    if tidy and Role.YEAR not in chosen.values() and name >= 0 and (year := _year_of(columns[name], free)):
        roles[year.position] = Role.YEAR
        free.remove(year)
    numeric = [each for each in free if _holds_values(each)]
    is_plain_grid = len(numeric) == len(free) and all(each.position > name for each in numeric)
    if not is_plain_grid:
        numeric = [each for each in numeric if not _is_bookkeeping(each, name)]
        if any(each.is_time for each in columns):
            numeric = [each for each in numeric if key(each.heading) not in _FORM_FIELDS]
        asked = {at for group in question_groups([each.heading for each in numeric]) for at in group}
        if tidy and 2 * len(asked) > len(numeric):
            numeric = [each for at, each in enumerate(numeric) if at in asked]
    if numeric and not numeric[0].heading and _first_counts_the_rest(numeric):
        numeric = numeric[1:]
    return {**dict.fromkeys((each.position for each in numeric), Role.VALUE), **roles}


def _year_of(label: Column, columns: Sequence[Column]) -> Column | None:
    """Beside titles and people's ratings of them, the year is part of the title and not one more person."""
    years = [each for each in columns if each.meaning is Meaning.YEAR and each.numbers]
    if label.meaning is not Meaning.ITEM or not label.is_text or not years:
        return None
    others = [each for each in columns if each is not years[0] and _holds_values(each)]
    is_rated = 2 * sum(each.fits_a_rating_scale for each in others) > len(others)
    return years[0] if is_rated and all(number in _YEARS for number in years[0].numbers) else None


def _holds_values(column: Column) -> bool:
    return not (column.is_text or column.is_time or column.heading in _CLUSTER_COLUMNS)


def _labels(columns: list[Column]) -> Iterator[Column]:
    """The columns that could name the rows, best first."""
    first, texts = columns[0], [each for each in columns if each.is_text and not each.is_time]
    is_corner = any(each.heading for each in columns) and (not first.heading or first.meaning in _CORNERS)
    if first in texts and (is_corner or first.variety == 1) and "mail" not in key(first.heading):
        yield first
    start = next(
        (each.position for each in columns[1:] if each.numbers and _holds_values(each)), columns[-1].position
    )
    varied = [each for each in texts if each.variety > _VARIED]
    yield from (each for each in varied if each.meaning is Meaning.NAME)
    yield from (each for each in varied if each.meaning in (*_NAMING, Meaning.ITEM))
    has_ids = any(map(_is_respondent_id, columns))
    yield from (each for each in varied if each.position < start and (each.variety > 0.9 or not has_ids))
    yield from (each for each in columns if _is_respondent_id(each))
    if is_corner or first in texts or (first.texts and first.variety == 1):
        yield first
    if len(texts) == 1 and texts[0].variety == 1:
        yield texts[0]
    if (first.is_time and not texts) or (first.is_counter and len(first.cells) > 5):
        yield first


def _is_respondent_id(column: Column) -> bool:
    heading = key(column.heading)
    is_id = heading == "responseid" or (column.meaning is Meaning.PERSON and heading.endswith("id"))
    return is_id and column.variety == 1


def _is_bookkeeping(column: Column, name: int) -> bool:
    """Row numbers, ids, and a form's own fields that nobody filled in."""
    if column.meaning is Meaning.ID or (not column.heading and column.position < name):
        return True
    return column.meaning in (*_NAMING, Meaning.TIME) and (column.is_empty or column.variety > 0.9)


def _first_counts_the_rest(columns: list[Column]) -> bool:
    """Jester starts each line with the number of jokes that the person rated; 99 marks the others."""
    rows = zip(*(each.cells for each in columns), strict=True)
    return len(columns) > 20 and all(
        count == str(sum(cell not in ("", "99", "99.0", "99.00") for cell in cells)) for count, *cells in rows
    )
