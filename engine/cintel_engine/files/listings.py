"""Export a list of results."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import polars as pl

from cintel_engine.files.atomic import atomic_write
from cintel_engine.files.delimited import SEPARATORS, fields, write_heading, write_lines
from cintel_engine.files.formats import require_format
from cintel_engine.files.sheets import PIECE_CELLS, number_text
from cintel_engine.files.workbook import write_sheet
from cintel_engine.listing import Listing
from cintel_engine.parallel import spans
from cintel_engine.progress import UNWATCHED, Progress


def write_listing(listing: Listing, path: Path, progress: Progress = UNWATCHED) -> None:
    """As CSV, TSV or xlsx, by the extension. Numbers keep their full precision, and NaN is left blank."""
    suffix = path.suffix.lower()
    require_format(path, [*SEPARATORS, ".xlsx"])
    frame = pl.DataFrame(dict(listing), strict=False).fill_nan(None)
    with atomic_write(path) as file:
        if suffix == ".xlsx":
            write_sheet(file, frame.columns, _pieces(frame, progress), frame.height)
        else:
            _write_text(frame, file, SEPARATORS[suffix], progress)


def _write_text(frame: pl.DataFrame, file: BinaryIO, separator: str, progress: Progress) -> None:
    texts = [pl.Series(frame.columns, dtype=pl.String), *frame.select(pl.col(pl.String))]
    accents = any(column.str.contains(r"[^\x00-\x7f]").any() for column in texts)
    write_heading(file, frame.columns, separator, mark_utf8=accents)
    for piece in _pieces(frame, progress):
        finished = [
            fields(each, separator) if each.dtype == pl.String else number_text(each) for each in piece
        ]
        write_lines(file, pl.DataFrame(finished), separator)


def _pieces(frame: pl.DataFrame, progress: Progress) -> Iterator[list[pl.Series]]:
    for start, stop in spans(frame.height, PIECE_CELLS):
        progress.update(start / frame.height)
        yield frame[start:stop].get_columns()
