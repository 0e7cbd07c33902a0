"""Rows of totals and averages at the foot of a spreadsheet, which would pass for one more person."""

import numpy as np

from cintel_engine.files.reading.result import Notes
from cintel_engine.files.reading.vocabulary import Meaning, meaning
from cintel_engine.phrases import listed
from cintel_engine.table import Kind, Table

_ROUNDING = 0.051
_AGREEING_SHARE = 0.6
"""Not all: where a total row meets an average column, the cell may be either."""


def without_totals(table: Table, notes: Notes, keep: bool, last_is_nameless: bool = False) -> Table:
    """Leave out last rows that are called a total and are one; or with `keep`, only point them out."""
    height = len(table.rows)
    first = height - last_is_nameless
    while first > max(2, height - 3) and meaning(table.rows[first - 1]) is Meaning.TOTAL:
        first -= 1
    totals = [at for at in range(first, height) if first > 1 and _sums_up(table, at, first)]
    if not totals:
        return table
    names = listed([f"“{table.rows[at]}”" for at in totals])
    if keep:
        notes.add(
            f"Kept, though it only sums up the others: {names}. Delete it before analysis.", loses=False
        )
        return table
    notes.add(f"Left out, since it only sums up the others: {names}.")
    return table.take_rows(np.delete(np.arange(height), totals))


def _sums_up(table: Table, row: int, count: int) -> bool:
    """Whether it is the sum or the mean of the first `count` rows."""
    rest, (places, given) = table.by_row[:count], table.row(row)
    sums = rest.sum(axis=0)[places]
    filled = (
        count if table.kind is Kind.COUNTS else np.bincount(rest.indices, minlength=rest.shape[1])[places]
    )
    return len(given) > 0 and any(
        np.isclose(given, expected, rtol=1e-3, atol=_ROUNDING).mean() >= _AGREEING_SHARE
        for expected in (sums, sums / np.maximum(filled, 1))
    )
