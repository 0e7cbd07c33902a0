"""Recognise lists such as baskets: on each line a name, and then that person's items."""

import re

from cintel_engine.files.reading.columns import is_number
from cintel_engine.files.reading.headers import Row
from cintel_engine.files.reading.vocabulary import Meaning, key, meaning, suggested_number

_NAMING = (Meaning.PERSON, Meaning.NAME, Meaning.ID)
_WORDED_SHARE = 0.3


def names_its_column(top: Row) -> bool:
    return not top[0] or meaning(top[0]) in _NAMING


def lists_have_header(rows: list[Row]) -> bool | None:
    """None unless the rows, which end at their last filled cell, are lists."""
    top = rows[0]
    has_header = names_its_column(top)
    body = rows[1:] if has_header else rows
    lengths = set(map(len, body))
    if len(body) < 2 or max(lengths) < 3 or not _hold_items(body):
        return None
    # As in "Name, Items" or "Name, Choice 1, Choice 2".
    if has_header:
        return True if len({re.sub(r"\d", "", key(cell)) for cell in top[1:] if cell}) <= 1 else None
    # Headings would reach as far as any line, and not come again below.
    is_data = len(top) < max(lengths) or any(set(top[1:]) & set(cells[1:]) for cells in rows[1:])
    # In a grid of words, such as colours and towns, each column has words of its own.
    placed = {(at, item) for cells in rows for at, item in enumerate(cells[1:])}
    changes_column = len({item for _, item in placed}) < len(placed)
    return False if is_data and (len(lengths) > 1 or changes_column) else None


def _hold_items(rows: list[Row]) -> bool:
    """Not pairs, which repeat the name; nor ratings in figures or words; nor items alone."""
    names = {cells[0] for cells in rows}
    if len(names) < 0.9 * len(rows) or not all(map(all, rows)):
        return False
    items = [cell for cells in rows[:50] for cell in cells[1:100]]
    rated = sum(is_number(cell) or suggested_number(cell) is not None for cell in items)
    repeating = sum(len(set(cells)) < len(cells) for cells in rows)
    return (
        rated < _WORDED_SHARE * len(items)
        and repeating <= len(rows) / 4
        and len(names & set(items)) <= len(names) / 4
    )
