"""What a grid of values is, and what to call its rows and columns."""

from collections.abc import Sequence

import numpy as np

from cintel_engine.arrays import Floats
from cintel_engine.files.reading.result import Notes
from cintel_engine.phrases import listed
from cintel_engine.table import Kind, Noun, Table, unique_names

MANY_ZEROS = 0.25


def could_be_counts(values: Floats) -> bool:
    """No blank, fraction or negative number."""
    return bool((values >= 0).all() and (values == np.floor(values)).all())


def infer_kind(all_whole: bool, zeros: int, cells: int) -> Kind:
    return Kind.COUNTS if all_whole and zeros and zeros >= MANY_ZEROS * cells else Kind.RATINGS


def plain_nouns(table: Table) -> tuple[Noun, Noun]:
    """People and items if the values look like a rating scale, else just rows and columns."""
    matrix = table.by_row
    values = matrix.data[:100_000]
    is_small = bool((np.abs(values) <= 10).all())
    is_stepped = bool((values * 2 == np.rint(values * 2)).all())
    is_sparse = matrix.nnz < 0.8 * len(table.rows) * len(table.columns)
    is_rated = table.kind is Kind.RATINGS and (is_small + is_stepped + is_sparse >= 2)
    return (Noun.PERSON, Noun.ITEM) if is_rated else (Noun.ROW, Noun.COLUMN)


def numbered(names: Sequence[str], notes: Notes) -> Sequence[str]:
    """`names` made unique, with a note if they were not."""
    if len(set(names)) == len(names):
        return names
    unique = unique_names(names)
    changed = [new for old, new in zip(names, unique, strict=True) if old != new]
    start = "A repeated name was" if len(changed) == 1 else f"{len(changed):,} repeated names were"
    notes.add(f"{start} numbered: {listed(changed, 3)}.", loses=False)
    return unique
