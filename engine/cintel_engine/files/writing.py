"""Save one table in the format that a file name asks for. docs/saving.md describes each."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np
import polars as pl
from polars.io.plugins import register_io_source

from cintel_engine.errors import CintelError, FileError
from cintel_engine.files import delimited, sheets, workbook
from cintel_engine.files.atomic import atomic_write
from cintel_engine.files.formats import TABLE_FORMATS
from cintel_engine.files.json_table import write_json
from cintel_engine.files.reading.options import Layout
from cintel_engine.files.reading.read import read_bytes
from cintel_engine.memory import require_memory
from cintel_engine.phrases import listed
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.table import Kind, Noun, Table, unique_names

DENSE_SHARE = 0.25
"""From about here, a grid's empty fields take less room than the names that pairs repeat."""
LARGEST_SPARSE_GRID = 200_000_000
SAMPLE_CELLS = 20_000


def write_table(
    table: Table, path: Path, layout: Layout | None = None, progress: Progress = UNWATCHED
) -> None:
    """Without a `layout`, the one that suits the table is used. JSON has its own."""
    suffix = path.suffix.lower()
    if suffix not in TABLE_FORMATS:
        formats = listed(list(TABLE_FORMATS), most=9)
        raise FileError(f"A table cannot be saved as “{path.name}”. The formats are {formats}.")
    as_grid = _is_written_as_grid(table, suffix, layout)
    with atomic_write(path) as file:
        if suffix == ".json":
            write_json(table, file, progress)
        elif suffix == ".xlsx":
            _write_workbook(table, file, as_grid, progress)
        elif suffix == ".parquet":
            file.write(_parquet(table, as_grid, progress).getbuffer())
        else:
            write = delimited.write_grid if as_grid else delimited.write_pairs
            write(table, file, delimited.SEPARATORS[suffix], progress)
        progress.check()


def _is_written_as_grid(table: Table, suffix: str, layout: Layout | None) -> bool:
    height, width = table.shape
    if not height or not width:
        return True  # A pair needs both names.
    if layout:
        return layout is Layout.GRID
    if suffix == ".parquet" or (suffix == ".xlsx" and not workbook.fits_a_sheet(height, width + 1)):
        return False
    is_words = table.column_noun is Noun.WORD
    is_for_the_book = is_words or (table.kind is Kind.COUNTS and suffix == ".txt")
    is_dense = table.by_row.nnz >= DENSE_SHARE * height * width
    if not is_dense and not (is_for_the_book and height * width <= LARGEST_SPARSE_GRID):
        return False
    sample = _first_and_last_rows(table)
    found = _reopened_as_grid(sample)
    if found is None or (found.rows, found.columns) != (sample.rows, sample.columns):
        return False
    return is_words or found.kind is table.kind


def _first_and_last_rows(table: Table) -> Table:
    height, width = table.shape
    count = min(max(SAMPLE_CELLS // width, 2), height)
    return table.take_rows(np.union1d(np.arange(count), np.arange(max(height - 2, 0), height)))


def _reopened_as_grid(table: Table) -> Table | None:
    """A grid can mislead the reader, where pairs cannot: it has no mark of its kind, and its last row may
    pass for totals or a column for dates."""
    text = io.BytesIO()
    delimited.write_grid(table, text, ",", UNWATCHED)
    try:
        return read_bytes("sample.csv", text.getvalue()).table
    except CintelError:
        return None


def _pair_frames(table: Table, progress: Progress) -> Iterator[pl.DataFrame]:
    return sheets.pair_frames(
        table, sheets.text_series(table.rows), sheets.text_series(table.columns), progress
    )


def _write_workbook(table: Table, file: BinaryIO, as_grid: bool, progress: Progress) -> None:
    if as_grid:
        blocks = sheets.grid_blocks(table, sheets.text_series(table.rows), progress)
        workbook.write_sheet(file, [sheets.grid_corner(table), *table.columns], blocks, len(table.rows))
    else:
        pieces = map(pl.DataFrame.get_columns, _pair_frames(table, progress))
        height = table.by_row.nnz + len(sheets.empty_lines(table).rows)
        workbook.write_sheet(file, sheets.pair_headings(table), pieces, height)


def _parquet(table: Table, as_grid: bool, progress: Progress) -> io.BytesIO:
    packed = io.BytesIO()
    if as_grid:
        _grid_frame(table).write_parquet(packed)
        return packed
    schema = dict(zip(sheets.pair_headings(table), (pl.String, pl.String, pl.Float64), strict=True))
    try:
        register_io_source(lambda *_: _pair_frames(table, progress), schema=schema).sink_parquet(packed)
    except pl.exceptions.PolarsError:
        progress.check()  # Polars wraps what a source raises, a cancel included.
        raise
    return packed


def _grid_frame(table: Table) -> pl.DataFrame:
    height, width = table.shape
    require_memory("Saving a grid of", height, table.row_noun.plural, lambda rows: 24 * rows * width)
    corner = unique_names([*table.columns, sheets.grid_corner(table) or table.row_noun.value])[-1]
    values = zip(table.columns, np.ascontiguousarray(table.dense().T), strict=True)
    names = sheets.text_series(table.rows).alias(corner)
    return pl.DataFrame([names, *(pl.Series(name, column, nan_to_null=True) for name, column in values)])
