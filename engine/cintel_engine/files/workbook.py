"""Write an Excel workbook of one sheet.

XlsxWriter makes the workbook and its heading row, and Polars fills in the rest. XlsxWriter's own cell-by-cell
path is many times slower, holds the GIL throughout, and rounds numbers to 16 digits.
"""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import BinaryIO, TypeAlias
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import polars as pl
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name, xl_range

from cintel_engine.errors import TooLargeError
from cintel_engine.files.sheets import number_text, text_series

Piece: TypeAlias = Sequence[pl.Series]
"""Some rows, as columns from the left. A later series may hold several columns, row by row."""

MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
MOST_CELLS = 30_000_000
LONGEST_TEXT = 32_767
_MOST_BYTES = 2_000_000_000
"""Any more needs the 64-bit kind of zip, which not every spreadsheet opens."""
_SHEET = "xl/worksheets/sheet1.xml"
_UNPRINTABLE = [*range(9), *range(11, 32), 0xFFFE, 0xFFFF]
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | {chr(code): f"_x{code:04X}_" for code in _UNPRINTABLE}


def fits_a_sheet(height: int, width: int) -> bool:
    return height < MOST_ROWS and width <= MOST_COLUMNS and height * width <= MOST_CELLS


def write_sheet(file: BinaryIO, headings: Sequence[str], pieces: Iterable[Piece], height: int) -> None:
    """Text is always written as text, never as a formula. A null leaves its cell blank."""
    if not fits_a_sheet(height, len(headings)):
        raise TooLargeError(
            f"An Excel sheet can have {MOST_ROWS:,} rows, {MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells, "
            f"and this needs {height + 1:,} rows of {len(headings):,}. Save it as CSV instead."
        )
    pieces = iter(pieces)
    first = next(pieces, [])
    with (
        _headed_workbook(headings, first) as headed,
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as book,
    ):
        for name in headed.namelist():
            if name != _SHEET:
                book.writestr(name, headed.read(name))
        extent = f'<dimension ref="{xl_range(0, 0, height, max(len(headings) - 1, 0))}"/>'
        top, end, bottom = re.sub("<dimension [^>]*>", extent, headed.read(_SHEET).decode()).partition(
            "</sheetData>"
        )
        with book.open(_SHEET, "w") as sheet:
            size = 0
            for text in chain(
                [top.encode()], _rows(chain([first], pieces), len(headings)), [(end + bottom).encode()]
            ):
                if (size := size + len(text)) > _MOST_BYTES:
                    raise TooLargeError("This is too much text for an Excel sheet. Save it as CSV instead.")
                sheet.write(text)


def _headed_workbook(headings: Sequence[str], sample: Piece) -> ZipFile:
    _require_short(text_series(headings))
    packed = io.BytesIO()
    with Workbook(packed, {"in_memory": True}) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        sheet.freeze_panes(1, 1)
        sheet.write_blank(0, 0, None, bold)  # So that there is a row even without headings.
        for column, heading in enumerate(headings):
            if heading:
                sheet.write_string(0, column, heading, bold)
            texts = sample[column] if column < len(sample) and sample[column].dtype == pl.String else None
            longest = max(map(len, [heading, *([] if texts is None else texts.drop_nulls().head(500))]))
            sheet.set_column(column, column, min(max(longest + 2, 10), 50))
    return ZipFile(packed)


def _rows(pieces: Iterable[Piece], width: int) -> Iterator[bytes]:
    letters = text_series([xl_col_to_name(column) for column in range(width)])
    last_row = 1
    for piece in pieces:
        if not piece or not (height := len(piece[0])):
            continue
        numbers = pl.Series(np.arange(height) + last_row + 1).cast(pl.String)
        lines, column = '<row r="' + numbers + '">', 0
        for values in filter(len, piece):
            down, across = np.divmod(np.arange(len(values)), span := len(values) // height)
            cells = '<c r="' + letters.gather(across + column) + numbers.gather(down) + _cell_endings(values)
            lines += cells.fill_null("").reshape((height, span)).arr.join("")
            column += span
        last_row += height
        yield (lines + "</row>").str.join("").cast(pl.Binary).item()


def _cell_endings(values: pl.Series) -> pl.Series:
    if values.dtype.is_numeric():
        return '"><v>' + number_text(values.set(~values.is_finite(), None)) + "</v></c>"
    texts = values.cast(pl.String)
    _require_short(texts)
    # Text that looks like an escape needs one itself.
    escaped = texts.str.replace_all("_(x[0-9A-Fa-f]{4})", "_x005F_${1}").str.replace_many(_ESCAPES)
    return '" t="inlineStr"><is><t xml:space="preserve">' + escaped + "</t></is></c>"


def _require_short(texts: pl.Series) -> None:
    for text in texts.filter(texts.str.len_bytes() > LONGEST_TEXT):
        if len(text.encode("utf-16-le")) > 2 * LONGEST_TEXT:
            raise TooLargeError(f"“{text[:30]}…” is too long for an Excel cell. Save it as CSV instead.")
