"""A workbook's cells, by fastexcel.

It holds the GIL and cannot be stopped, so for a large workbook this module runs as a second process.
"""

import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from typing import IO, Any, Literal, TypeVar

import fastexcel
import polars as pl

from cintel_engine.progress import Progress

Piece = TypeVar("Piece")
_PIECE_CELLS = 200_000


def filled_sheets(data: bytes) -> Iterator[tuple[str, bool]]:
    """The name of each sheet that holds anything, and whether it shows."""
    book = fastexcel.read_excel(data)
    for name in book.sheet_names:
        sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        if sheet.height and sheet.width:
            yield name, sheet.visible == "visible"


def sheet_texts(data: bytes, name: str) -> Iterator[tuple[pl.Series, int]]:
    """Runs of whole rows as text, row by row, each with the sheet's width."""

    def load(dtype: Literal["string", "float"]) -> pl.DataFrame:
        sheet = fastexcel.read_excel(data).load_sheet(name, header_row=None, skip_rows=0, dtypes=dtype)
        return sheet.to_polars()

    # fastexcel rounds a number that it gives as text, and turns the text 007 into a number.
    with ThreadPoolExecutor() as pool:
        as_text, as_numbers = pool.map(load, ("string", "float"))
    height, width = as_text.shape
    if not height or not width:
        return
    texts, numbers = (pl.concat(each.get_columns(), rechunk=True) for each in (as_text, as_numbers))
    step = max(_PIECE_CELLS // width, 1) * width
    for start in range(0, len(texts), step):
        cells = pl.int_range(start, min(start + step, len(texts)), eager=True)
        places = cells % width * height + cells // width
        text, number = texts.gather(places), numbers.gather(places)
        rounded = (text.cast(pl.Float64, strict=False) != number).fill_null(False)
        yield number.cast(pl.String).zip_with(rounded, text), width


def gathered_apart(work: Callable[..., Iterator[Piece]], *arguments: Any, progress: Progress) -> list[Piece]:
    """What one of the functions above yields. Raises `EOFError` if the process ends before it is done."""

    def exchange(requests: IO[bytes], answers: IO[bytes]) -> list[Piece]:
        with requests:
            pickle.dump((work.__name__, arguments), requests)
        return list(iter(lambda: pickle.load(answers), None))

    command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as process,
        ThreadPoolExecutor(1) as pool,
    ):
        assert process.stdin and process.stdout
        pieces = pool.submit(exchange, process.stdin, process.stdout)
        try:
            while not wait([pieces], timeout=0.05).done:
                progress.check()
        finally:
            process.kill()
    return pieces.result()


if __name__ == "__main__":
    work_name, given = pickle.load(sys.stdin.buffer)
    for piece in globals()[work_name](*given):
        pickle.dump(piece, sys.stdout.buffer)
    pickle.dump(None, sys.stdout.buffer)
    sys.stdout.flush()
