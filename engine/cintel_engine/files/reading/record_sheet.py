"""JSON records as a sheet, with their keys as its header."""

from itertools import chain
from typing import Any

import polars as pl

from cintel_engine.errors import FileError
from cintel_engine.files.reading.sheet import NOT_TEXT, HeldSheet
from cintel_engine.parallel import spans
from cintel_engine.progress import Progress

_PIECE_CELLS = 100_000


def record_sheet(name: str, records: list[dict[str, Any]], progress: Progress) -> HeldSheet:
    headings = list(dict.fromkeys(key for record in records for key in record))
    if not headings:
        raise FileError(f"“{name}” holds no table.")
    pieces = [pl.Series(headings, dtype=pl.String)]
    for start, stop in spans(len(records), _PIECE_CELLS // len(headings)):
        progress.check()
        cells = chain.from_iterable(map(record.get, headings) for record in records[start:stop])
        pieces.append(pl.Series(list(map(_text, cells)), dtype=pl.String))
    return HeldSheet(pl.concat(pieces), len(headings), has_header=True)


def _text(value: object) -> str | None:
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if isinstance(value, int | float):
        return str(+value)
    return None if value is None else NOT_TEXT
