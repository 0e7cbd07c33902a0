"""Everything that is decided about a sheet before its cells are read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from cintel_engine.files.reading.columns import Column
from cintel_engine.files.reading.grid_roles import grid_roles
from cintel_engine.files.reading.numbers import decimal_mark, reads_two_ways
from cintel_engine.files.reading.options import Layout, ReadOptions, Role
from cintel_engine.files.reading.outline import Outline, find_outline
from cintel_engine.files.reading.pair_roles import Guess, guess_layout, pair_roles
from cintel_engine.files.reading.result import Question, ReadError
from cintel_engine.files.reading.services import Service, find_service
from cintel_engine.files.reading.sheet import Sheet
from cintel_engine.files.reading.surveys import suggested_words, worded_columns
from cintel_engine.phrases import format_value, listed
from cintel_engine.progress import Progress

Roles = dict[int, Role]
_MISSING_CODES = (99, 999, 9999, -99, -999, -9999)
_LARGEST_RATING = 20
_JUDGED_NUMBERS = 5000
_JUDGED_COLUMNS = 1000


@dataclass(frozen=True)
class Plan:
    outline: Outline
    columns: list[Column]
    layout: Layout
    roles: list[Role]
    decimal: str | None
    service: Service | None
    words: dict[str, float | None]
    """Texts that the user has not given a number yet, with a suggestion for each."""
    doubt: ReadError | None
    """What must be settled before the cells are read."""

    def having(self, role: Role) -> list[Column]:
        return [column for column, its in zip(self.columns, self.roles, strict=True) if its is role]


def column_name(column: Column) -> str:
    return column.heading or f"Column {column.position + 1}"


def make_plan(sheet: Sheet, options: ReadOptions, progress: Progress) -> Plan:
    outline = find_outline(sheet, options)
    columns = outline.columns(options, progress)
    chosen = {_position(columns, column): role for column, role in options.roles.items()}
    given = Layout.PAIRS if options.layout is Layout.LISTS else options.layout
    if outline.has_lists and Role.VALUE not in chosen.values():
        chosen = _list_roles(len(columns), chosen)
    service = find_service(columns)
    worded = [] if service else worded_columns([each for each in columns[1:] if each.position not in chosen])
    guess = _layout(columns, chosen, worded, given or (Layout.PAIRS if service else None))
    layout = guess.layout
    if layout is Layout.PAIRS:
        found, worded = pair_roles(columns, chosen, service), []
    else:
        found = grid_roles(columns, chosen, options.tidy)
        if len(worded) > Counter(found.values())[Role.VALUE]:
            answers = {each.position: Role.VALUE for each in worded}
            found = grid_roles(columns, answers | chosen, options.tidy)
    values = [each for each in columns if found.get(each.position) is Role.VALUE]
    texts = list(
        islice((text for each in values for text in each.distinct if not text.isdecimal()), _JUDGED_NUMBERS)
    )
    decimal = options.decimal or sheet.decimal or decimal_mark(texts)
    codes = _missing_codes(values)
    words = {**suggested_words([*values, *worded]), **dict.fromkeys(codes)}
    doubt = (
        _header_doubt(outline, sheet.unit)
        or (None if guess.sure else _layout_doubt())
        or _role_doubt(layout, found, outline)
        or _word_doubt(values, codes)
        or (_point_doubt(texts) if decimal is None and sheet.separator == ";" else None)
    )
    roles = [found.get(each.position, Role.UNUSED) for each in columns]
    return Plan(outline, columns, layout, roles, decimal, service, words, doubt)


def _list_roles(width: int, chosen: Roles) -> Roles:
    usual = {0: Role.NAME} | dict.fromkeys(range(1, width), Role.ITEM)
    return {at: role for at, role in usual.items() if role not in chosen.values()} | chosen


def _layout(columns: list[Column], chosen: Roles, worded: list[Column], given: Layout | None) -> Guess:
    if given or Role.ITEM in chosen.values():
        return Guess(given or Layout.PAIRS)
    guess = guess_layout([each for each in columns if chosen.get(each.position) is not Role.UNUSED])
    is_survey = worded and not (guess.sure and len(worded) < len(columns) - 2)
    return Guess(Layout.GRID) if is_survey else guess


def decimal_question(message: str) -> Question:
    answers = {"1,234 is a thousand and more": ".", "1,234 is one and a fraction": ","}
    return Question(f"{message} Is the decimal mark a point or a comma?", "decimal", answers)


def _position(columns: Sequence[Column], wanted: int | str) -> int:
    """A heading comes before a number typed as text, which counts from 1."""
    if isinstance(wanted, str):
        for column in columns:
            if column.heading.casefold() == wanted.strip().casefold():
                return column.position
    position = wanted if isinstance(wanted, int) else int(wanted) - 1 if wanted.isdecimal() else -1
    if not 0 <= position < len(columns):
        raise ReadError(f"There is no column “{wanted}”, only {listed(list(map(column_name, columns)), 12)}.")
    return position


def _header_doubt(outline: Outline, unit: str) -> Question | None:
    if outline.header_is_sure or len(outline.headings) == 1:
        return None
    shown = listed([f"“{heading}”" for heading in outline.headings], 3)
    question = f"Does {unit} {outline.first_line} ({shown}) hold headings or data?"
    return Question(question, "header", {"Headings": True, "Data": False})


def _layout_doubt() -> Question:
    return Question(
        "Does each line hold one person and one item (pairs), or a name and then its values (a grid)?",
        "layout",
        {"Pairs": Layout.PAIRS, "A grid": Layout.GRID},
    )


def _role_doubt(layout: Layout, roles: Roles, outline: Outline) -> ReadError | None:
    counts = Counter(roles.values())
    single = [Role.NAME, Role.YEAR, *([Role.VALUE] if layout is Layout.PAIRS else [])]
    single += [Role.ITEM] if counts[Role.VALUE] or counts[Role.YEAR] else []
    for role in single:
        if counts[role] > 1:
            return Question(f"Only one column can give the {role}s.", "roles")
    if layout is Layout.PAIRS:
        return None if counts[Role.ITEM] else Question("Which column names the items?", "roles")
    if counts[Role.ITEM]:
        return Question("A grid takes its items from the headings, not from a column.", "roles")
    if counts[Role.VALUE] or (outline.header and outline.headings == [""]):
        return None
    if len(outline.headings) == 1:
        return ReadError("Only one column was found. If there are more, choose the separator between them.")
    return Question(
        "No column of numbers was found. Which columns hold the values? "
        "If each line is a name and then items, the layout is lists.",
        "roles",
    )


def _word_doubt(values: Sequence[Column], codes: Sequence[str]) -> Question | None:
    if worded := [each for each in values if each.is_text]:
        shown = listed([f"“{word}”" for word in suggested_words(worded)], 12)
        return Question(f"The answers are words: {shown}. What number does each stand for?", "words")
    if codes:
        return Question(f"Many cells hold {codes[0]}, far from all other values. Is it a blank?", "words")
    return None


def _missing_codes(values: Sequence[Column]) -> list[str]:
    """A number such as 99 that is common among small ratings usually means "not rated"."""
    counts = Counter(number for each in values[:_JUDGED_COLUMNS] for number in each.numbers)
    large = [number for number in counts if abs(number) > _LARGEST_RATING]
    if len(large) != 1 or large[0] not in _MISSING_CODES or len(counts) < 4:
        return []
    code = format_value(large[0])
    is_common = counts[large[0]] >= max(5, counts.total() / 50)
    return [code] if is_common and code not in values[0].words else []


def _point_doubt(texts: Sequence[str]) -> Question | None:
    """Where semicolons separate the fields, a point usually groups thousands."""
    text = next((text for text in texts if "." in text and reads_two_ways(text)), None)
    return decimal_question(f"“{text}” could be {text} or {text.replace('.', '')}.") if text else None
