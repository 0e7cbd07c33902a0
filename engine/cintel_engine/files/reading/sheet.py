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
_BATCH_CELLS = 2_000_000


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
    decimal: str | None = "."
    has_header: bool | None = None

    @abstractmethod
    def batches(self, request: Request, progress: Progress) -> Iterator[Batch]: ...

    def restored(self, names: pl.Series) -> pl.Series:
        """Names as they were before they were written in this format."""
        return names.str.strip_chars().fill_null("")


def head_rows(width: int) -> int:
    return min(HEAD_ROWS, max(12, _HEAD_CELLS // max(width, 1)))


def dated(titles: pl.Series, years: pl.Series) -> pl.Series:
    """As in "Dune (1984)"."""
    title = pl.lit(titles).str.strip_chars()
    year = " (" + pl.lit(years).str.extract(r"\d{4}", 0) + ")"
    lacks_year = (title != "") & ~title.str.ends_with(year)
    return pl.select(pl.when(lacks_year).then(title + year).otherwise(title)).to_series().alias(titles.name)


def batch_of(frame: pl.DataFrame, lines: Ints, request: Request) -> Batch:
    """`frame` has its columns named by position."""
    values = [frame.get_column(str(at)) for at in request.values]
    if len({column.dtype for column in values}) > 1:
        values = [column.cast(pl.String) for column in values]
    names = [frame.get_column(str(at)).cast(pl.String) for at in request.names]
    return Batch(
        lines, names, pl.concat(values, rechunk=len(values) > 1) if values else pl.Series(dtype=pl.String)
    )


class FrameSheet(Sheet):
    """A sheet that Polars already holds or can scan."""

    def __init__(self, frame: pl.LazyFrame, height: int, headings: list[str] | None = None) -> None:
        schema = frame.collect_schema()
        self._frame = frame.select(
            _plain(pl.nth(at), dtype).alias(str(at)) for at, dtype in enumerate(schema.dtypes())
        )
        self._width = len(schema)
        self._first_line = 1 if headings is None else 2
        self.has_header = None if headings is None else True
        self.height = height + self._first_line - 1
        first = self._frame.head(head_rows(self._width)).cast(pl.String).fill_null("").collect().rows()
        self.head = dict(enumerate(map(list, first if headings is None else [tuple(headings), *first]), 1))

    def batches(self, request: Request, progress: Progress) -> Iterator[Batch]:
        wanted = self._frame.select(map(str, sorted({*request.names, *request.values})))
        first = max(request.after_line + 1, self._first_line)
        for start, stop in spans(self.height + 1 - first, _BATCH_CELLS // self._width):
            progress.update(start / self.height)
            frame = wanted.slice(first - self._first_line + start, stop - start).collect()
            yield batch_of(frame, np.arange(first + start, first + stop), request)


def _plain(column: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    """As a number or as text."""
    if dtype.is_nested() or dtype in (pl.Binary, pl.Object, pl.Duration):
        return pl.when(column.is_not_null()).then(pl.lit("(not text)"))
    if dtype == pl.Boolean:
        return column.cast(pl.Int8)
    # Through text, a 32-bit 3.7 stays 3.7.
    return column if dtype == pl.Float64 or dtype.is_integer() else column.cast(pl.String)
