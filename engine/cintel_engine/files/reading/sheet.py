"""Cells of text in lines, whatever format they came from."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from cintel_engine.arrays import Ints
from cintel_engine.parallel import spans
from cintel_engine.progress import Progress

HEAD_ROWS = 1000
_HEAD_CELLS = 60_000
_BATCH_CELLS = 500_000
NOT_TEXT = "(not text)"
"""Stands for a list or another cell that is neither text nor a number."""


@dataclass(frozen=True)
class Request:
    after_line: int
    width: int
    names: Sequence[int]
    values: Sequence[int]


@dataclass(frozen=True)
class Batch:
    lines: Ints
    names: list[pl.Series]
    values: pl.Series
    """The value columns, one after another: text, or numbers where the format has them."""
    misfits: Mapping[int, str] = field(default_factory=dict)
    """Lines whose fields do not fit the columns, each with the reason. They are not in the batch."""


class Sheet(ABC):
    head: dict[int, list[str]]
    """The first lines, by number, from which the layout is worked out."""
    height: int
    """Roughly how many lines there are; exactly `len(head)` if that is all of them."""
    unit = "row"
    separator: str | None = None
    decimal: str | None = "."
    has_header: bool | None = None

    @abstractmethod
    def batches(self, request: Request, progress: Progress) -> Iterator[Batch]: ...

    def restored(self, names: pl.Series) -> pl.Series:
        """Names as they were before they were written in this format."""
        return names.str.strip_chars().fill_null("")


def head_rows(width: int) -> int:
    return min(HEAD_ROWS, max(12, _HEAD_CELLS // max(width, 1)))


def fitted(cells: list[str], width: int) -> list[str]:
    return cells if len(cells) == width else cells[:width] + [""] * (width - len(cells))


def dated(titles: pl.Series, years: pl.Series) -> pl.Series:
    """As in "Dune (1984)"."""
    title = pl.lit(titles).str.strip_chars()
    year = " (" + pl.lit(years).str.extract(r"\d{4}", 0) + ")"
    lacks_year = (title != "") & ~title.str.ends_with(year)
    return pl.select(pl.when(lacks_year).then(title + year).otherwise(title)).to_series().alias(titles.name)


def batch_of_columns(columns: Mapping[int, pl.Series], lines: Ints, request: Request) -> Batch:
    values = [columns[at] for at in request.values] or [pl.Series(dtype=pl.String)]
    if len({column.dtype for column in values}) > 1:
        values = [column.cast(pl.String) for column in values]
    names = [columns[at].cast(pl.String) for at in request.names]
    return Batch(lines, names, pl.concat(values, rechunk=len(values) > 1))


def batch_of_rows(texts: pl.Series, width: int, lines: Ints, request: Request) -> Batch:
    """From cells that come row by row, at no cost for each column."""
    starts = np.arange(len(lines)) * width
    values = np.add.outer(np.array(request.values, np.intp), starts).ravel()
    return Batch(lines, [texts.gather(starts + at) for at in request.names], texts.gather(values))


class HeldSheet(Sheet):
    """Cells that are all in memory, row by row."""

    def __init__(self, texts: pl.Series, width: int, has_header: bool | None = None) -> None:
        self._texts, self._width, self.has_header = texts, width, has_header
        self.height = len(texts) // width
        lines = range(1, min(head_rows(width), self.height) + 1)
        first = texts.head(len(lines) * width).fill_null("").to_list()
        self.head = {line: first[(line - 1) * width : line * width] for line in lines}

    def batches(self, request: Request, progress: Progress) -> Iterator[Batch]:
        width, skipped = self._width, request.after_line
        for start, stop in spans(self.height - skipped, _BATCH_CELLS // width):
            progress.update(start / self.height)
            texts = self._texts.slice((skipped + start) * width, (stop - start) * width)
            yield batch_of_rows(texts, width, np.arange(start, stop) + skipped + 1, request)
