"""A Parquet file as a sheet."""

import polars as pl

from cintel_engine.errors import FileError
from cintel_engine.files.reading import limits
from cintel_engine.files.reading.sheet import FrameSheet
from cintel_engine.files.reading.source import Source

_PANDAS_INDEX = "__index_level_0__"


def parquet_sheet(source: Source) -> FrameSheet:
    limits.require_size(source.name, source.size, limits.TEXT_BYTES)
    frame = pl.scan_parquet(source.start(source.size))
    headings = frame.collect_schema().names()
    if not headings:
        raise FileError(f"“{source.name}” holds no table.")
    height = frame.select(pl.len()).collect().item()
    limits.require_count(source.name, len(headings), "columns", limits.COLUMNS)
    limits.require_count(source.name, height * len(headings), "cells", limits.PARQUET_CELLS)
    if headings[-1] == _PANDAS_INDEX:
        frame, headings = frame.select(_PANDAS_INDEX, pl.exclude(_PANDAS_INDEX)), ["", *headings[:-1]]
    return FrameSheet(frame, height, headings)
