"""A Parquet file as a sheet, unpacked a batch at a time."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import polars as pl

from cintel_engine.errors import FileError
from cintel_engine.files.reading import limits
from cintel_engine.files.reading.parquet_footer import unpacked_size
from cintel_engine.files.reading.sheet import NOT_TEXT, Batch, Request, Sheet, batch_of_columns, head_rows
from cintel_engine.files.reading.source import Source
from cintel_engine.parallel import spans
from cintel_engine.progress import Progress

_PANDAS_INDEX = "__index_level_0__"
_BATCH_CELLS = 2_000_000
_BYTES_PER_NUMBER = 16
_SHOWN_CHARACTERS = 1000


class ParquetSheet(Sheet):
    has_header = True

    def __init__(self, source: Source) -> None:
        limits.require_size(source.name, source.size, limits.TEXT_BYTES)
        self._name, data = source.name, source.start(source.size)
        with self._reporting_damage():
            frame = pl.scan_parquet(data)
            schema, height = frame.collect_schema(), frame.select(pl.len()).collect().item()
            headings = schema.names()
            if not headings:
                raise FileError(f"“{source.name}” holds no table.")
            _require_modest(source.name, data, height, len(headings))
            if headings[-1] == _PANDAS_INDEX:
                frame, headings = frame.select(_PANDAS_INDEX, pl.exclude(_PANDAS_INDEX)), ["", *headings[:-1]]
            self._frame = frame.with_columns(map(_plain, set(schema.dtypes())))
            first = self._frame.head(head_rows(len(headings))).collect()
        texts = pl.concat([column.cast(pl.String) for column in first], rechunk=True)
        cells = texts.str.head(_SHOWN_CHARACTERS).fill_null("").to_list()
        self.head = dict(enumerate([headings, *(cells[at :: first.height] for at in range(first.height))], 1))
        self.height = height + 1

    def batches(self, request: Request, progress: Progress) -> Iterator[Batch]:
        positions = sorted({*request.names, *request.values})
        wanted, first, text_bytes = self._frame.select(pl.nth(positions)), request.after_line + 1, 0
        for start, stop in spans(self.height + 1 - first, _BATCH_CELLS // request.width):
            progress.update(start / self.height)
            with self._reporting_damage():
                columns = wanted.slice(first - 2 + start, stop - start).collect().get_columns()
            # A text that is stored once may stand in every row.
            text_bytes += sum(_length(column) for column in columns if column.dtype == pl.String)
            limits.require_size(self._name, text_bytes, limits.TEXT_BYTES)
            by_position = dict(zip(positions, columns, strict=True))
            yield batch_of_columns(by_position, np.arange(first + start, first + stop), request)

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, LookupError, TypeError) as error:
            cause = "it is damaged or cut short"
            raise FileError(f"“{self._name}” cannot be read as Parquet: {cause}.") from error


def _require_modest(name: str, data: bytes, height: int, width: int) -> None:
    limits.require_count(name, width, "columns", limits.COLUMNS)
    limits.require_count(name, height * width, "cells", limits.PARQUET_CELLS)
    # A grid of mostly zeros may rightly pack to next to nothing.
    if (size := unpacked_size(data)) > _BYTES_PER_NUMBER * height * width:
        limits.require_modest_packing(name, len(data), size)


def _plain(dtype: pl.DataType) -> pl.Expr:
    """The columns of this type as numbers or as text."""
    columns = pl.col(dtype)
    if dtype.is_nested() or dtype in (pl.Binary, pl.Object, pl.Duration):
        return pl.when(columns.is_not_null()).then(pl.lit(NOT_TEXT)).name.keep()
    if dtype == pl.Boolean:
        return columns.cast(pl.Int8)
    # Through text, a 32-bit 3.7 stays 3.7.
    return columns if dtype == pl.Float64 or dtype.is_integer() else columns.cast(pl.String)


def _length(texts: pl.Series) -> int:
    return int(texts.str.len_bytes().cast(pl.Int64).sum())
