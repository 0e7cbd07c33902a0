"""Find the table in a sheet: under any title, with or without a header, above any footnote."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from cintel_engine.files.reading.columns import Column, is_number, number_in
from cintel_engine.files.reading.options import ReadOptions
from cintel_engine.files.reading.result import ReadError
from cintel_engine.files.reading.sheet import Sheet
from cintel_engine.files.reading.vocabulary import Meaning, meaning

_MOST_TITLE_LINES = 30
Rows = dict[int, list[str]]


@dataclass(frozen=True)
class Outline:
    first_line: int
    header: bool
    header_is_sure: bool
    headings: list[str]
    """Empty text without a header."""
    rows: Rows
    """The first rows of data, stripped and as wide as the headings."""
    first_data_line: int
    last_line: int | None
    """Set where notes follow the table."""
    skipped: list[int]
    """Lines of titles, notes and further header rows."""

    def columns(self, options: ReadOptions) -> list[Column]:
        words = {text.strip().casefold(): number for text, number in options.words.items()}
        cells = zip(*self.rows.values(), strict=True) if self.rows else [()] * len(self.headings)
        return [Column(at, *pair, words) for at, pair in enumerate(zip(self.headings, cells, strict=True))]


def find_outline(sheet: Sheet, options: ReadOptions) -> Outline:
    stripped = {line: [cell.strip() for cell in cells] for line, cells in sheet.head.items()}
    filled = {line: cells for line, cells in stripped.items() if any(cells)}
    if sheet.has_header:
        filled = {1: stripped[1], **filled}
    first = 1 if sheet.has_header else options.first_line or _first_line(filled)
    rows = {line: cells for line, cells in filled.items() if line >= first}
    if not rows:
        raise ReadError(
            f"No table was found from {sheet.unit} {first:,} on." if filled else "The file is empty."
        )
    notes = _footnotes(rows) if sheet.height == len(sheet.head) else []
    first, *others = (line for line in rows if line not in notes)
    top, body = rows[first], [rows[line] for line in others]
    if _lacks_corner(top, body) and options.header is not False:
        top = ["", *top]
    guess = sheet.has_header or _is_header(top, [cells for cells in body if cells != top])
    header = guess is not False if options.header is None else options.header
    width = _width(top, body)
    data = {line: (rows[line] + [""] * width)[:width] for line in (others if header else [first, *others])}
    headings, extra = (top + [""] * width)[:width] if header else [""] * width, []
    if header:
        data = {line: cells for line, cells in data.items() if cells != headings}
        headings, extra = _with_further_headers(headings, data)
    return Outline(
        first,
        header,
        guess is not None or options.header is not None,
        headings,
        {line: cells for line, cells in data.items() if line not in extra},
        max([first, *extra]) + 1 if header else first,
        notes[0] - 1 if notes else None,
        [*(line for line in filled if line < first), *extra, *notes],
    )


def _count(cells: Sequence[str]) -> int:
    return len(cells) - cells.count("")


def _extent(cells: Sequence[str]) -> int:
    return next((len(cells) - at for at, cell in enumerate(reversed(cells)) if cell), 0)


def _first_line(rows: Rows) -> int:
    """Past lines with one cell, and past short ones such as "Exported, May" that stand above a header."""
    top = list(rows.items())[:_MOST_TITLE_LINES]
    if not top or (
        _extent(top[0][1]) == 2 and all(len(cells) <= 2 for cells in rows.values()) and not top[0][1][0]
    ):
        return top[0][0] if top else 1
    lines = [(line, cells) for line, cells in top if _count(cells) > 1 and not cells[0].startswith("# ")]
    if not lines:
        return top[0][0]
    widest = 0
    for at, (line, cells) in enumerate(lines):
        known = sum(meaning(cell) is not None for cell in cells[:50])
        worded = known > 1 or all(number_in(cell) is None for cell in cells[1:] if cell)
        below = lines[at + 1 : at + 6]
        heads_numbers = any(is_number(cell) for _, other in below for cell in other[1:])
        set_apart = (
            line - 1 not in rows and below and all(_extent(other) <= _extent(cells) for _, other in below)
        )
        if at and _count(cells) > widest and worded and (known > 1 or heads_numbers or set_apart):
            # A header that names each group of columns once is as wide as the row under it.
            return lines[0][0] if at == 1 and not cells[0] and lines[0][1][0] and not set_apart else line
        if at and set_apart and _count(cells) > widest + 1:
            return line
        widest = max(widest, _count(cells))
    return lines[0][0]


def _footnotes(rows: Rows) -> list[int]:
    """Closing lines with a single cell, after a gap that the table does not otherwise have."""
    gaps = [later for earlier, later in pairwise(rows) if later > earlier + 1]
    notes: list[int] = []
    for line in reversed(list(rows)[1:]):
        if _count(rows[line]) > 1:
            break
        notes.insert(0, line)
    while notes and notes[0] not in gaps:
        notes.pop(0)
    spaced = len(gaps) > max(len(rows) // 2, len(notes))
    return [] if spaced or not notes or max(map(_count, rows.values())) == 1 else notes


def _lacks_corner(top: list[str], body: list[list[str]]) -> bool:
    """R's write.table gives the row names no heading."""
    if not body or not all(top) or any(len(cells) != len(top) + 1 or not cells[-1] for cells in body):
        return False
    names = [cells[0] for cells in body]
    is_labelled = meaning(top[0]) in (Meaning.PERSON, Meaning.NAME) and not all(map(str.isdecimal, names))
    return len(set(names)) == len(names) and not is_labelled


def _width(top: list[str], body: list[list[str]]) -> int:
    """A line that reaches past this is reported, since a stray separator may have shifted its cells."""
    extents = sorted(map(_extent, body))
    padded = min(len(top), max(extents, default=0))
    return max(_extent(top), padded, extents[len(extents) // 4] if extents else 0, 1)


def _is_header(top: list[str], body: list[list[str]]) -> bool | None:
    """None if nothing tells."""
    start = next(
        (at for at, cell in enumerate(top) if cell or any(cells[at : at + 1] > [""] for cells in body)), 0
    )
    top, body = top[start : start + 200], [cells[start : start + 200] for cells in body]
    below = [[cells[at] for cells in body if cells[at : at + 1] > [""]] for at in range(len(top))]
    known = sum(
        meaning(cell) is not None and cell not in column for cell, column in zip(top, below, strict=True)
    )
    if not top[0] or known > 1 or (known and meaning(top[0])):
        return True
    numeric = [at for at, column in enumerate(below) if 2 * sum(map(is_number, column)) > len(column)]
    worded = [at for at in numeric if number_in(top[at]) is None]
    recurs = any(cell in column and number_in(cell) is None for cell, column in zip(top, below, strict=True))
    if len(worded) > 1 or (worded and not recurs):
        return True
    if recurs or not body:
        return False
    if not numeric:
        return True if len(top) > 2 and not any(map(is_number, top)) else None
    return _are_numbered_headings([top[at] for at in numeric], [below[at] for at in numeric])


def _are_numbered_headings(top: list[str], below: list[list[str]]) -> bool | None:
    """Years, doses and item ids rise from column to column, and are unlike the values under them."""
    numbers = [number_in(cell) or 0.0 for cell in top]
    if len(top) < 2 or not all(map(is_number, top)) or any(a >= b for a, b in pairwise(numbers)):
        return False
    values = [[number_in(cell) or 0.0 for cell in column if is_number(cell)] for column in below]
    low, high = min(map(min, values)), max(map(max, values))
    if len(top) > 7 or all(1900 <= number <= 2100 and number.is_integer() for number in numbers):
        return True
    return None if numbers[-1] > high + (high - low) and len(below[0]) > 1 else False


def _with_further_headers(headings: list[str], data: Rows) -> tuple[list[str], list[int]]:
    """Units, Cluster 3.0's weights, and the second header of SurveyMonkey and Qualtrics."""
    extra: list[int] = []
    rows = list(data.items())
    for at, (line, cells) in enumerate(rows[:3]):
        later = [other for _, other in rows[at + 1 : at + 40]]
        numeric = [place for place in range(len(cells)) if any(is_number(other[place]) for other in later)]
        texts = [cells[place] for place in numeric if cells[place]]
        is_form = not cells[0] or any(other[0].startswith('{"ImportId') for other in (cells, *later[:1]))
        if cells[0].upper() in ("EWEIGHT", "EORDER", "AID") and cells[0].isupper() and later:
            extra.append(line)
        elif is_form and texts and all(number_in(text) is None for text in texts):
            extra.append(line)
            if cells[0] and not cells[0].startswith("{"):
                headings = [new or old for old, new in zip(headings, cells, strict=True)]
            elif not all(headings[1:]):
                headings = [
                    old if new in ("", "Response", "Open-Ended Response") else new
                    for old, new in zip(headings, cells, strict=True)
                ]
        else:
            break
    return headings, extra
