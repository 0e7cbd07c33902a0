"""Write `{row: {column: value}}`, a row to a line."""

import json
from collections.abc import Iterator, Sequence
from typing import BinaryIO

import numpy as np
import polars as pl

from cintel_engine.files.sheets import PIECE_CELLS, empty_columns, number_text, text_series
from cintel_engine.parallel import spans
from cintel_engine.progress import Progress
from cintel_engine.sparse import cell_rows
from cintel_engine.table import Kind, Table

MOST_ZEROS = 20_000_000


def writes_zeros(table: Table) -> bool:
    """Zeros tell counts from ratings on reopening, but would swamp the file of a huge sparse table."""
    height, width = table.shape
    return table.kind is Kind.COUNTS and height * width - table.by_row.nnz <= MOST_ZEROS


def write_json(table: Table, file: BinaryIO, progress: Progress) -> None:
    rows, columns = _keys(table.rows), _keys(table.columns)
    file.write(b"{")
    for start, stop in _row_runs(table):
        progress.update(start / len(rows))
        lines = "\n  " + rows[start:stop] + "{" + _members(table, start, stop, columns) + "}"
        file.write(f"{',' if start else ''}{lines.str.join(',').item()}".encode())
    file.write(b"\n}\n")


def _keys(names: Sequence[str]) -> pl.Series:
    return text_series(list(map(json.encoder.encode_basestring, names))) + ": "


def _row_runs(table: Table) -> Iterator[tuple[int, int]]:
    height, width = table.shape
    if writes_zeros(table):
        return iter(spans(height, PIECE_CELLS // max(width, 1)))
    starts = np.unique(table.by_row.indptr[:-1] // PIECE_CELLS, return_index=True)[1].tolist()
    return zip(starts, [*starts[1:], height], strict=False)


def _members(table: Table, start: int, stop: int, columns: pl.Series) -> pl.Series:
    """What stands between the braces of each of these rows."""
    part = table.by_row[start:stop]
    if writes_zeros(table):
        rows, places = np.indices(part.shape).reshape(2, -1)
        values = part.toarray().ravel()
    else:
        rows, places, values = (
            cell_rows(part),
            part.indices,
            part.data,
        )
        if start == 0:  # The first row also names the columns that no row has.
            unused = empty_columns(table)
            filler = np.full(len(unused), 0.0 if table.kind is Kind.COUNTS else np.nan)
            rows, places, values = (
                np.append(rows, unused * 0),
                np.append(places, unused),
                np.append(values, filler),
            )
    members = columns.gather(places) + number_text(pl.Series(values, nan_to_null=True)).fill_null("null")
    by_row = pl.DataFrame({"row": rows, "text": members}).group_by("row").agg(pl.col("text").str.join(", "))
    return pl.repeat("", stop - start, eager=True).scatter(by_row["row"], by_row["text"])
