"""Write one sheet of an Excel workbook."""

import io
import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain, islice
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from cintel_engine.errors import TooLargeError
from cintel_engine.progress import Progress

MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
_TEXT_WAS_CUT = -2


def fits_a_sheet(height: int, width: int) -> bool:
    return height < MOST_ROWS and width <= MOST_COLUMNS


def write_sheet(
    file: BinaryIO, headings: Sequence[str], lines: Iterable[Sequence[Any]], height: int, progress: Progress
) -> None:
    """Text is always written as text. None and NaN leave a cell blank."""
    if not fits_a_sheet(height, len(headings)):
        raise TooLargeError(
            f"An Excel sheet holds {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns, and this needs "
            f"{height + 1:,} and {len(headings):,}. Save it as CSV instead."
        )
    packed = io.BytesIO()
    with TemporaryDirectory() as scratch:
        book = Workbook(packed, {"constant_memory": True, "tmpdir": scratch, "use_zip64": height > 500_000})
        sheet = book.add_worksheet()
        try:
            lines = iter(lines)
            first_lines = list(islice(lines, 200))
            _lay_out(sheet, [headings, *first_lines])
            sheet.set_row(0, None, book.add_format({"bold": True}))
            for row, line in enumerate(chain([headings], first_lines, lines)):
                progress.update(row / (height + 1))
                _write_line(sheet, row, line)
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
        finally:
            with suppress(OSError):
                sheet.row_data_fh.close()
    progress.check()
    file.write(packed.getbuffer())


class _Exact(float):
    """XlsxWriter formats a number to 16 digits, and some need 17."""

    def __format__(self, _: str) -> str:
        return repr(float(self)).removesuffix(".0")


def _write_line(sheet: Any, row: int, line: Sequence[Any]) -> None:
    for column, cell in enumerate(line):
        if isinstance(cell, str):
            if cell and sheet.write_string(row, column, cell) == _TEXT_WAS_CUT:
                raise TooLargeError(f"“{cell[:30]}…” is too long for an Excel cell. Save it as CSV instead.")
        elif cell is not None and math.isfinite(cell):
            sheet.write_number(row, column, _Exact(cell))


def _lay_out(sheet: Any, lines: Sequence[Sequence[Any]]) -> None:
    sheet.freeze_panes(1, 1)
    for column, cells in enumerate(zip(*lines, strict=True)):
        longest = max(len(cell) for cell in cells if isinstance(cell, str))
        sheet.set_column(column, column, min(max(longest + 2, 10), 50))
