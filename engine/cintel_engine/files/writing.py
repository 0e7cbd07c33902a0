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
from cintel_engine.files.formats import TABLE_FORMATS, require_format
from cintel_engine.files.json_table import write_json
from cintel_engine.files.reading.options import Layout
from cintel_engine.files.reading.read import read_bytes
from cintel_engine.memory import require_memory
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.table import Kind, Noun, Table, unique_names

DENSE_SHARE = 0.25
"""From about here, a grid's empty fields take less room than the names that pairs repeat."""
LARGEST_SPARSE_GRID = 200_000_000
SAMPLE_CELLS = 20_000


def write_table(
    table: Table, path: Path, layout: Layout | None = None, progress: Progress = UNWATCHED
) -> str:
    """Without a `layout`, the one that suits the table is used. JSON has its own.

    Returns a sentence for the user if the `layout` could not be kept, and otherwise nothing to say.
    """
    require_format(path, TABLE_FORMATS)
    suffix = path.suffix.lower()
    if not all(table.shape) and (suffix != ".json" or table.columns):
        missing = (table.column_noun if table.rows else table.row_noun).plural
        raise FileError(
            f"A table with no {missing} would not reopen from “{path.name}”. Save it as a project."
        )
    as_grid = _is_written_as_grid(table, suffix, layout)
    with atomic_write(path) as file:
        _write(table, file, suffix, as_grid, progress)
        progress.check()
    if layout is Layout.GRID and not as_grid:
        return "It has a line for each value, since a grid would not reopen with every name and value."
    return ""


def _write(table: Table, file: BinaryIO, suffix: str, as_grid: bool, progress: Progress) -> None:
    if suffix == ".json":
        write_json(table, file, progress)
    elif suffix == ".xlsx":
        _write_workbook(table, file, as_grid, progress)
    elif suffix == ".parquet":
        file.write(_parquet(table, as_grid, progress).getbuffer())
    else:
        write = delimited.write_grid if as_grid else delimited.write_pairs
        write(table, file, delimited.SEPARATORS[suffix], progress)


def _is_written_as_grid(table: Table, suffix: str, layout: Layout | None) -> bool:
    if suffix == ".json":
        return True
    if layout is Layout.PAIRS or not (layout or _suits_a_grid(table, suffix)):
        return False
    sample = _first_and_last_rows(table)
    found = _reopened_as_grid(sample, suffix)
    if found is None or (found.rows, found.columns) != (sample.rows, sample.columns):
        return False
    may_change_kind = layout is Layout.GRID or table.column_noun is Noun.WORD
    has_values = np.array_equal(found.dense(), sample.dense(), equal_nan=True)
    return has_values and (may_change_kind or found.kind is table.kind)


def _suits_a_grid(table: Table, suffix: str) -> bool:
    height, width = table.shape
    if suffix == ".parquet" or (suffix == ".xlsx" and not workbook.fits_a_sheet(height, width + 1)):
        return False
    is_for_the_book = table.column_noun is Noun.WORD or (table.kind is Kind.COUNTS and suffix == ".txt")
    is_dense = table.by_row.nnz >= DENSE_SHARE * height * width
    return is_dense or (is_for_the_book and height * width <= LARGEST_SPARSE_GRID)


def _first_and_last_rows(table: Table) -> Table:
    height, width = table.shape
    count = min(max(SAMPLE_CELLS // width, 2), height)
    return table.take_rows(np.union1d(np.arange(count), np.arange(max(height - 2, 0), height)))


def _reopened_as_grid(table: Table, suffix: str) -> Table | None:
    """A grid can mislead the reader, where pairs cannot: it has no mark of its kind, and its last row may
    pass for totals or a column for dates."""
    file = io.BytesIO()
    _write(table, file, suffix, True, UNWATCHED)
    try:
        return read_bytes(f"sample{suffix}", file.getvalue()).table
    except CintelError:
        return None


def _pair_frames(table: Table, progress: Progress, pieces_at_once: int = 1) -> Iterator[pl.DataFrame]:
    rows, columns = map(sheets.text_series, (table.rows, table.columns))
    return sheets.pair_frames(table, rows, columns, progress, pieces_at_once)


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
        # Larger pieces, since no text passes through Python.
        register_io_source(lambda *_: _pair_frames(table, progress, 8), schema=schema).sink_parquet(packed)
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
