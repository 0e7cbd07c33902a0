"""A table laid out as pairs or as a grid, in pieces small enough to cancel between."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from cintel_engine.arrays import Floats, Ints
from cintel_engine.parallel import spans
from cintel_engine.progress import Progress
from cintel_engine.table import Kind, Noun, Table

PIECE_CELLS = 25_000
"""Handing a piece's text to Python holds the GIL, and long names make it hundreds of bytes a cell."""


@dataclass(frozen=True)
class Pairs:
    """Cells by position. NaN is a blank."""

    rows: Ints
    columns: Ints
    values: Floats


def pair_headings(table: Table) -> list[str]:
    """The last one tells a reader the kind of table."""
    if (table.row_noun, table.column_noun) == (Noun.PERSON, Noun.ITEM):
        return ["person", "item", "count" if table.kind is Kind.COUNTS else "rating"]
    return ["row", "column", "count" if table.kind is Kind.COUNTS else "value"]


def grid_corner(table: Table) -> str:
    return "Blog" if table.column_noun is Noun.WORD else ""


def stored_pairs(matrix: csr_array, progress: Progress, size: int) -> Iterator[Pairs]:
    """The stored cells, row by row."""
    for start, stop in spans(matrix.nnz, size):
        progress.update(start / matrix.nnz)
        first, end = np.searchsorted(matrix.indptr, np.array([start, stop - 1], np.int32), side="right")
        lengths = np.diff(matrix.indptr[first - 1 : end + 1].clip(start, stop))
        rows = np.repeat(np.arange(first - 1, end, dtype=np.int32), lengths)
        yield Pairs(rows, matrix.indices[start:stop], matrix.data[start:stop])


def empty_lines(table: Table) -> Pairs:
    """A cell in each row and column that has none stored, so that its name is written too."""
    rows = np.flatnonzero(np.diff(table.by_row.indptr) == 0)
    columns = empty_columns(table)
    columns = columns[columns > 0] if 0 in rows else columns
    return Pairs(
        np.concatenate([rows, np.zeros_like(columns)]),
        np.concatenate([np.zeros_like(rows), columns]),
        np.full(len(rows) + len(columns), 0.0 if table.kind is Kind.COUNTS else np.nan),
    )


def empty_columns(table: Table) -> Ints:
    empty = np.ones(len(table.columns), dtype=bool)
    indices = table.by_row.indices
    for start, stop in spans(len(indices), PIECE_CELLS):
        empty[indices[start:stop]] = False
    return np.flatnonzero(empty)


def pair_frames(
    table: Table, rows: pl.Series, columns: pl.Series, progress: Progress, pieces_at_once: int = 1
) -> Iterator[pl.DataFrame]:
    """Lines of row, column and value, with each name as `rows` and `columns` spell it."""

    def frame(pairs: Pairs) -> pl.DataFrame:
        values = pl.Series(pairs.values, nan_to_null=True)
        parts = (rows.gather(pairs.rows), columns.gather(pairs.columns), values)
        return pl.DataFrame(dict(zip(pair_headings(table), parts, strict=True)))

    yield from map(frame, stored_pairs(table.by_row, progress, pieces_at_once * PIECE_CELLS))
    yield frame(empty_lines(table))


def grid_blocks(table: Table, rows: pl.Series, progress: Progress) -> Iterator[tuple[pl.Series, pl.Series]]:
    """Runs of whole rows: their names as `rows` spells them, and every cell, row by row."""
    height, width = table.shape
    for start, stop in spans(height, PIECE_CELLS // max(width, 1)):
        progress.update(start / height)
        block = table.take_rows(range(start, stop)).dense()
        yield rows[start:stop], pl.Series(block.ravel(), nan_to_null=True)


def text_series(names: Sequence[str]) -> pl.Series:
    return pl.Series(names, dtype=pl.String)


def number_text(values: pl.Series) -> pl.Series:
    """The shortest text that reads back exactly: 4, not 4.0."""
    return values.cast(pl.String).str.strip_suffix(".0")
