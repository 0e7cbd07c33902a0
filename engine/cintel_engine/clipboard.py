"""Blocks of cells as spreadsheets copy and paste them: lines of tab-separated text."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from cintel_engine import edits
from cintel_engine.arrays import Floats, Ints
from cintel_engine.errors import CintelError, TooLargeError
from cintel_engine.files.formula_guard import guard_name, unguard_name
from cintel_engine.files.reading.numbers import decimal_mark, parse_number
from cintel_engine.parallel import spans
from cintel_engine.phrases import format_value
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.table import Kind, Table, unique_names

MOST_CELLS = 25_000_000
PIECE_CELLS = 5_000


def clipboard_text(lines: Iterable[Iterable[str | float]]) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(_field, line) for line in lines)
    # A line of one blank is written as "", which a spreadsheet would show.
    return re.sub(r'(?m)^""$', "", text.getvalue())


def _field(value: str | float) -> str:
    if isinstance(value, str):
        return guard_name(value)
    return "" if math.isnan(value) else format_value(value)


def require_block_size(cells: int) -> None:
    if cells > MOST_CELLS:
        raise TooLargeError(
            f"That is {cells:,} cells, and the clipboard takes {MOST_CELLS:,}. Use a file instead."
        )


def copy_block(
    table: Table, rows: Ints, columns: Ints, with_names: bool, progress: Progress = UNWATCHED
) -> str:
    require_block_size(len(rows) * len(columns))
    parts = [clipboard_text([["", *(table.columns[at] for at in columns)]])] if with_names else []
    for start, stop in spans(len(rows), PIECE_CELLS // max(len(columns), 1)):
        progress.update(start / len(rows))
        lines = table.block(rows[start:stop], columns).tolist()
        if with_names:
            lines = [[table.rows[row], *line] for row, line in zip(rows[start:stop], lines, strict=True)]
        parts.append(clipboard_text(lines))
    return "".join(parts)


def parse_entry(text: str, kind: Kind, decimal: str | None = None) -> float:
    """What a typed or pasted cell means, NaN for a blank. Raises with the reason."""
    value = parse_number(text, decimal)
    if kind is Kind.COUNTS and value < 0:
        raise CintelError("A count cannot be negative.")
    return value


@dataclass(frozen=True)
class Block:
    """Pasted values, with the names that came above and beside them, if any did."""

    values: Floats
    rows: Sequence[str] | None
    columns: Sequence[str] | None


def parse_block(text: str, table: Table, progress: Progress = UNWATCHED) -> Block:
    try:
        lines = [line or [""] for line in csv.reader(io.StringIO(text, newline=""), delimiter="\t")]
    except csv.Error as error:
        raise CintelError("The clipboard does not hold cells from a spreadsheet.") from error
    if not lines:
        raise CintelError("There is no text on the clipboard to paste.")
    width = max(map(len, lines))
    require_block_size(len(lines) * width)
    lines = [line + [""] * (width - len(line)) for line in lines]
    top, left = _named_edges(lines, table)
    side = [line[0] for line in lines[top:]]
    decimal = decimal_mark({cell for line in lines[top : top + 1000] for cell in line[left:]})
    parse = cache(lambda cell: parse_entry(cell, table.kind, decimal))
    values = np.empty((len(lines) - top, width - left))
    for row, line in enumerate(lines[top:]):
        progress.update(row / len(values))
        try:
            values[row] = [parse(cell) for cell in line[left:]]
        except CintelError as error:
            raise CintelError(f"Nothing was pasted. In line {row + top + 1} of the block: {error}") from error
    return Block(values, _names(side) if left else None, _names(lines[0][left:]) if top else None)


def _named_edges(lines: list[list[str]], table: Table) -> tuple[int, int]:
    """Whether the first line, and the first column, hold names.

    One unknown word among numbers is taken for a typing error, and not for a new name.
    """
    corner, head, side = lines[0][0].strip(), lines[0][1:], [line[0] for line in lines[1:]]
    if head and side and all(map(str.strip, head + side)):
        words_above, words_beside = _words(head), _words(side)
        if (words_above and words_beside) or (not corner and (words_above or words_beside)):
            return 1, 1
    if side and _are_names([corner, *head], table.columns):
        return 1, 0
    return 0, int(bool(head) and _are_names([corner, *side], table.rows))


def _are_names(cells: list[str], known: Sequence[str]) -> bool:
    words = _words(cells)
    return all(map(str.strip, cells)) and bool(words) and (len(set(words)) > 1 or words[0] in known)


def _words(cells: list[str]) -> list[str]:
    """The cells that are not numbers, if those are at least half: “1917” can be a title among others."""
    words = [cell.strip() for cell in cells[:100] if not _is_number(cell)]
    return words if 2 * len(words) >= len(cells[:100]) else []


def _is_number(text: str) -> bool:
    try:
        parse_number(text)
    except CintelError:
        return False
    return True


def _names(cells: Sequence[str]) -> list[str]:
    return unique_names(unguard_name(cell.strip()) for cell in cells)


def paste_block(table: Table, block: Block, rows: Ints, columns: Ints) -> Table:
    """Put values under their names if they have any, else at these positions. The table grows to fit."""
    table, down = _place(table, block.rows, rows, block.values.shape[0])
    turned, across = _place(table.transposed(), block.columns, columns, block.values.shape[1])
    return edits.set_block(turned.transposed(), down, across, block.values)


def _place(table: Table, names: Sequence[str] | None, positions: Ints, count: int) -> tuple[Table, Ints]:
    if names is not None:
        return edits.find_or_add_rows(table, names)
    new = np.arange(count - len(positions)) + len(table.rows)
    if len(new):
        numbered = [f"{table.row_noun.capitalize()} {at + 1}" for at in new]
        table = edits.add_rows(table, unique_names([*table.rows, *numbered])[len(table.rows) :])
    return table, np.append(positions[:count], new)
