"""Write CSV and tab-separated text, in UTF-8."""

import io
from typing import BinaryIO

import polars as pl

from cintel_engine.files.formula_guard import guard
from cintel_engine.files.sheets import (
    grid_blocks,
    grid_corner,
    number_text,
    pair_frames,
    pair_headings,
    text_series,
)
from cintel_engine.progress import Progress
from cintel_engine.table import Table

SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}


def write_pairs(table: Table, file: BinaryIO, separator: str, progress: Progress) -> None:
    rows, columns = (fields(text_series(names), separator) for names in (table.rows, table.columns))
    write_heading(file, pair_headings(table), separator, mark_utf8=_has_accents(table))
    for frame in pair_frames(table, rows, columns, progress):
        write_lines(file, frame.with_columns(number_text(frame.to_series(2))), separator)


def write_grid(table: Table, file: BinaryIO, separator: str, progress: Progress) -> None:
    rows = fields(text_series(table.rows), separator)
    corner = grid_corner(table)
    # Programs that read the book's blogdata.txt would take a mark for part of "Blog".
    is_blogdata = bool(corner) and separator == "\t"
    write_heading(file, [corner, *table.columns], separator, _has_accents(table) and not is_blogdata)
    for lines, values in grid_blocks(table, rows, progress):
        if width := len(table.columns):
            lines += separator + number_text(values).fill_null("").reshape((len(lines), width)).arr.join(
                separator
            )
        write_lines(file, lines.to_frame(), separator)


def fields(texts: pl.Series, separator: str) -> pl.Series:
    """Guarded, and quoted where needed: also for a semicolon, on which many spreadsheets split CSV."""
    guarded = guard(texts)
    quoted = '"' + guarded.str.replace_all('"', '""', literal=True) + '"'
    breaks = ",;" if separator == "," else ""
    return quoted.zip_with(guarded.str.contains(f'[{breaks}"\t\r\n]|^ | $'), guarded).alias(texts.name)


def write_heading(file: BinaryIO, headings: list[str], separator: str, mark_utf8: bool) -> None:
    """Without the mark, Excel reads Müller as MÃ¼ller."""
    line = separator.join(fields(text_series(headings), separator))
    file.write(f"{line}\n".encode("utf-8-sig" if mark_utf8 else "utf-8"))


def write_lines(file: BinaryIO, frame: pl.DataFrame, separator: str) -> None:
    """`frame` holds finished fields."""
    text = io.BytesIO()  # Polars would report a full disk as an error of its own.
    frame.write_csv(text, include_header=False, separator=separator, quote_style="never")
    file.write(text.getbuffer())


def _has_accents(table: Table) -> bool:
    return not all(map(str.isascii, table.rows + table.columns))
