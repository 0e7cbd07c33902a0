"""Find the table in a sheet: under any title, with or without a header, above any footnote."""

import sys
from dataclasses import dataclass, replace
from itertools import dropwhile, pairwise, takewhile

from cintel_engine.files.reading.columns import Column, is_number, number_in
from cintel_engine.files.reading.headers import (
    Row,
    Rows,
    extent,
    filled_count,
    further_headers,
    is_header,
    lacks_corner,
)
from cintel_engine.files.reading.lists import lists_have_header, names_its_column
from cintel_engine.files.reading.options import Layout, ReadOptions
from cintel_engine.files.reading.result import ReadError
from cintel_engine.files.reading.sections import section_labels
from cintel_engine.files.reading.sheet import Sheet, fitted
from cintel_engine.files.reading.vocabulary import SAVED_CORNERS, meaning
from cintel_engine.progress import Progress

_MOST_TITLE_LINES = 30


@dataclass(frozen=True)
class Outline:
    first_line: int
    header: bool
    header_is_sure: bool
    headings: Row
    """Empty text without a header."""
    rows: Rows
    """The first rows of data, stripped and as wide as the headings."""
    data_lines: range
    skipped: list[int]
    """Lines of titles, section labels, notes and further header rows."""
    has_lists: bool = False
    """Each line has a name, and then any number of items."""

    def columns(self, options: ReadOptions, progress: Progress) -> list[Column]:
        words = {text.strip().casefold(): number for text, number in options.words.items()}
        cells = zip(*self.rows.values(), strict=True) if self.rows else [()] * len(self.headings)
        columns = []
        for position, (heading, texts) in enumerate(zip(self.headings, cells, strict=True)):
            progress.check()
            columns.append(Column(position, heading, texts, words))
        return columns


def find_outline(sheet: Sheet, options: ReadOptions) -> Outline:
    if sheet.has_header:  # The format itself says so, whatever was asked.
        options = replace(options, header=True, first_line=1)
    stripped = {line: list(map(str.strip, cells)) for line, cells in sheet.head.items()}
    filled = {
        line: cells for line, cells in stripped.items() if any(cells) or (sheet.has_header and line == 1)
    }
    if not filled:
        raise ReadError("The file is empty.")
    after_gaps = {line for earlier, line in pairwise(stripped) if earlier not in filled and line in filled}
    start = options.first_line or _first_line(filled, after_gaps)
    rows = {line: cells for line, cells in filled.items() if line >= start}
    if not rows:
        raise ReadError(f"No table was found from {sheet.unit} {start:,} on.")
    notes = _footnotes(rows, after_gaps) if sheet.height == len(sheet.head) else []
    first, *others = (line for line in rows if line not in notes)
    top, body = rows[first], [rows[line] for line in others]
    if lists := _as_lists(filled, [first, *others], notes, options):
        return lists
    if options.header is not False and lacks_corner(top, body):
        top = ["", *top]
    guess = is_header(top, [cells for cells in body if cells != top])
    header = guess is not False if options.header is None else options.header
    width, extra = _width(top, body), 0
    headings = fitted(top if header else [], width)
    if header:
        headings, extra = further_headers(headings, [fitted(cells, width) for cells in body[:45]])
    lines = others[extra:] if header else [first, *others]
    data = {line: fitted(rows[line], width) for line in lines if not (header and rows[line] == top)}
    labels = []
    if options.tidy and not sheet.has_header:
        # In a grid that Cintel saved, any row may be empty, but no line is blank.
        labels = section_labels(data, after_gaps, gaps_only=top[0] in SAVED_CORNERS)
    return Outline(
        first,
        header,
        guess is not None or options.header is not None,
        headings,
        {line: cells for line, cells in data.items() if line not in labels},
        range(
            lines[0] if lines else _after(stripped, [first, *others][-1]), notes[0] if notes else sys.maxsize
        ),
        [*(line for line in filled if line < first), *others[:extra], *labels, *notes],
    )


def _as_lists(filled: Rows, lines: list[int], notes: list[int], options: ReadOptions) -> Outline | None:
    rows = [filled[line][: extent(filled[line])] for line in lines]
    if options.layout is Layout.LISTS:
        guess: bool | None = names_its_column(rows[0])
    elif options.layout or (guess := lists_have_header(rows)) is None:
        return None
    header, width = bool(guess if options.header is None else options.header), max(map(len, rows))
    body = {line: fitted(filled[line], width) for line in (lines[1:] if header else lines)}
    return Outline(
        lines[0],
        header,
        True,
        fitted(rows[0] if header else [], width),
        body,
        range(min(body, default=sys.maxsize), notes[0] if notes else sys.maxsize),
        [*(line for line in filled if line < lines[0]), *notes],
        has_lists=True,
    )


def _after(rows: Rows, line: int) -> int:
    """A quoted cell may take several lines, so the next row is not always on the next."""
    return next((later for later in rows if later > line), sys.maxsize)


def _first_line(rows: Rows, after_gaps: set[int]) -> int:
    """Past lines with one cell, and past short ones such as "Exported, May" that stand above a header."""
    top = list(rows)[:_MOST_TITLE_LINES]
    lines = [line for line in top if filled_count(rows[line]) > 1 and not rows[line][0].startswith("# ")]
    is_one_column_grid = not rows[top[0]][0] and all(len(cells) <= 2 for cells in rows.values())
    if not lines or is_one_column_grid:
        return top[0]
    for at, line in enumerate(lines[1:], 1):
        cells, below = rows[line], [rows[later] for later in lines[at + 1 : at + 6]]
        if filled_count(cells) <= max(filled_count(rows[earlier]) for earlier in lines[:at]):
            continue
        if line in after_gaps and below and extent(cells) > max(extent(rows[each]) for each in lines[:at]):
            return line
        if _heads(cells, below):
            # A header that names each group of columns once has the items' names under it.
            is_second_header = (
                at == 1 and not cells[0] and rows[lines[0]][0] and len(rows[lines[0]]) == len(cells)
            )
            return lines[0] if is_second_header else line
    return lines[0]


def _heads(cells: Row, below: list[Row]) -> bool:
    if sum(meaning(cell) is not None for cell in cells[:50]) > 1:
        return True
    is_worded = all(number_in(cell) is None for cell in cells[1:] if cell)
    return is_worded and any(is_number(cell) for row in below for cell in row[1:])


def _footnotes(rows: Rows, after_gaps: set[int]) -> list[int]:
    """Closing lines with a single cell, after a gap that the table does not otherwise have."""
    if rows[max(rows)][0] == "```" and len(rows) > 1:  # The end of a table that was copied from a chat.
        return [max(rows)]
    closing = list(takewhile(lambda line: filled_count(rows[line]) == 1, reversed(list(rows)[1:])))[::-1]
    notes = list(dropwhile(lambda line: line not in after_gaps, closing))
    is_spaced_out = len(after_gaps & rows.keys()) > max(len(rows) // 2, len(notes) + 1)
    return [] if is_spaced_out or len(closing) == len(rows) - 1 else notes


def _width(top: Row, body: list[Row]) -> int:
    """A line that reaches past this is reported, since a stray separator may have shifted its cells."""
    extents = sorted(map(extent, body)) or [0]
    return max(extent(top), min(len(top), extents[-1]), extents[len(extents) // 4], 1)
