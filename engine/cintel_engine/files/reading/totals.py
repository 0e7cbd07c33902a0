"""Rows of totals and averages at the edge of a spreadsheet, which would pass for one more person."""

import numpy as np

from cintel_engine.arrays import Floats, Ints
from cintel_engine.files.reading.result import Notes
from cintel_engine.files.reading.vocabulary import Meaning, key, meaning
from cintel_engine.phrases import listed
from cintel_engine.table import Kind, Table

_EDGE = 3
_RANKS = ("rank", "ranking", "place", "rang", "platz")
_ROUNDING = 0.051
_AGREEING_SHARE = 0.6
"""Not all: where a total row meets an average column, the cell may be either."""


def without_totals(table: Table, notes: Notes, keep: bool, last_is_nameless: bool = False) -> Table:
    """Leave out first or last rows that are called a total and are one; with `keep`, only point them out."""
    everyone = np.arange(len(table.rows))
    edges = np.union1d(everyone[:_EDGE], everyone[-_EDGE:]).tolist()
    called = [at for at in edges if meaning(table.rows[at]) is Meaning.TOTAL]
    called += edges[-1:] if last_is_nameless else []
    ranks = [at for at in edges if key(table.rows[at]) in _RANKS]
    if not called or len(others := np.delete(everyone, called + ranks)) < 2:
        return table
    rest = table.take_rows(others)
    if not (totals := [at for at in called if _sums_up(*table.row(at), rest)]):
        return table
    totals += ranks
    names = listed([f"“{table.rows[at]}”" for at in totals])
    if keep:
        notes.add(
            f"Kept, though it only sums up the others: {names}. Delete it before analysis.", loses=False
        )
        return table
    notes.add(f"Left out, since it only sums up the others: {names}.")
    return table.take_rows(np.delete(everyone, totals))


def _sums_up(places: Ints, given: Floats, rest: Table) -> bool:
    """Whether these values are the sums or the means of the columns of `rest` at these places."""
    matrix, (height, width) = rest.by_row, rest.shape
    sums = matrix.sum(axis=0)[places]
    filled = height if rest.kind is Kind.COUNTS else np.bincount(matrix.indices, minlength=width)[places]
    return len(given) > 0 and any(
        np.isclose(given, expected, rtol=1e-3, atol=_ROUNDING).mean() >= _AGREEING_SHARE
        for expected in (sums, sums / np.maximum(filled, 1))
    )
