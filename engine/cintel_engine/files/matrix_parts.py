"""A table's cells as Parquet members of a zip."""

import io
from typing import Any
from zipfile import ZIP_STORED, ZipFile

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from cintel_engine.errors import TooLargeError
from cintel_engine.files.parts import read_member, write_member
from cintel_engine.files.sheets import stored_pairs
from cintel_engine.memory import require_memory
from cintel_engine.progress import Progress

PART_CELLS = 1_000_000
MOST_CELLS = 500_000_000
_CELL_TYPES = pl.Schema({"row": pl.Int32, "column": pl.Int32, "value": pl.Float64})


def write_matrix(archive: ZipFile, folder: str, matrix: csr_array, progress: Progress) -> None:
    """In parts, which bounds both the memory and the wait for a cancel."""
    for number, pairs in enumerate(stored_pairs(matrix, progress, PART_CELLS)):
        packed = io.BytesIO()
        part = pl.DataFrame({"row": pairs.rows, "column": pairs.columns, "value": pairs.values}, _CELL_TYPES)
        part.write_parquet(packed, compression_level=1, statistics=False)
        write_member(archive, f"{folder}/cells-{number}.parquet", packed.getvalue(), ZIP_STORED)


def read_matrix(
    archive: ZipFile, folder: str, shape: tuple[int, int], count: int, progress: Progress
) -> csr_array:
    if count > MOST_CELLS:
        raise TooLargeError(f"A table in this project has {count:,} values. The limit is {MOST_CELLS:,}.")
    require_memory("Opening", count, "values", lambda values: 12 * values)
    indices, values = np.empty(count, np.int32), np.empty(count)
    indptr = np.zeros(shape[0] + 1, np.int32)
    last_place = -1
    for number, start in enumerate(range(0, count, PART_CELLS)):
        progress.update(start / count)
        span = slice(start, min(start + PART_CELLS, count))
        rows, indices[span], values[span] = _read_part(
            archive, f"{folder}/cells-{number}.parquet", span, shape
        )
        places = rows.astype(np.int64) * shape[1] + indices[span]
        if places[0] <= last_place or not (places[1:] > places[:-1]).all():
            raise ValueError("Cells must be in order, each once")
        last_place = places[-1]
        indptr += np.searchsorted(rows, np.arange(shape[0] + 1, dtype=np.int32))
    return csr_array((values, indices, indptr), shape=shape)


def _read_part(archive: ZipFile, name: str, span: slice, shape: tuple[int, int]) -> tuple[Any, Any, Any]:
    try:
        scan = pl.scan_parquet(read_member(archive, name))
        # From the footer alone: a few bytes of Parquet can stand for billions of cells.
        count = scan.select(pl.len()).collect().item()
        if scan.collect_schema() != _CELL_TYPES or count != span.stop - span.start:
            raise ValueError(f"{name} is not what the project says")
        part = scan.collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise ValueError(f"{name} is not Parquet") from error
    if any(column.has_nulls() for column in part):
        raise ValueError(f"{name} has blanks")
    rows, columns, values = (column.to_numpy() for column in part)
    inside = all(at.min() >= 0 and at.max() < size for at, size in zip((rows, columns), shape, strict=True))
    if not inside or not np.isfinite(values).all():
        raise ValueError(f"{name} has impossible cells")
    return rows, columns, values
