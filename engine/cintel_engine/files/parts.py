"""The pieces of a project as members of a zip: JSON, feeds and matrices.

Project files and recovery share them. On what no writer here can have made, a reader raises one of `DAMAGE`.
"""

import io
import json
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from cintel_engine.errors import TooLargeError
from cintel_engine.feeds.model import Feed
from cintel_engine.files.atomic import atomic_write
from cintel_engine.files.sheets import stored_pairs
from cintel_engine.memory import require_memory
from cintel_engine.progress import Progress

Expected = TypeVar("Expected")

DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    TypeError,
    ValueError,
    OverflowError,
    RuntimeError,
    pl.exceptions.PolarsError,
    pl.exceptions.PanicException,
)
PART_CELLS = 1_000_000
MOST_CELLS = 500_000_000
_CELL_TYPES = pl.Schema({"row": pl.Int32, "column": pl.Int32, "value": pl.Float64})


def checked(value: object, expected: type[Expected]) -> Expected:
    if not isinstance(value, expected):
        raise TypeError(f"Expected {expected.__name__}, found {type(value).__name__}")
    return value


@contextmanager
def new_archive(path: Path) -> Iterator[ZipFile]:
    with atomic_write(path) as file, ZipFile(file, "w") as archive:
        yield archive


def write_member(archive: ZipFile, name: str, data: bytes, compression: int = ZIP_DEFLATED) -> None:
    # A bare ZipInfo has a fixed date, so the same project always gives the same bytes.
    archive.writestr(ZipInfo(name), data, compression, compresslevel=1)


def read_member(archive: ZipFile, name: str) -> bytes:
    entry = archive.getinfo(name)
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or entry.header_offset < 0:
        raise BadZipFile(name)
    with archive.open(entry) as member:
        # Given no size, `read` unpacks everything before it looks at the size that the archive declared.
        return member.read(entry.file_size + 1)


def write_json(archive: ZipFile, name: str, value: object) -> None:
    write_member(archive, name, json.dumps(value).encode())


def read_json(archive: ZipFile, name: str) -> Any:
    return json.loads(read_member(archive, name))


def read_names(archive: ZipFile, name: str) -> tuple[str, ...]:
    names = tuple(checked(read_json(archive, name), list))
    if not set(map(type, names)) <= {str} or len(set(names)) < len(names):
        raise ValueError("Names must be different texts")
    return names


def write_feeds(archive: ZipFile, feeds: Sequence[Feed], progress: Progress) -> None:
    for number, feed in enumerate(feeds):
        progress.update(number / len(feeds))
        write_json(archive, f"feeds/{number}.json", feed.to_json())


def read_feeds(archive: ZipFile, count: int, progress: Progress) -> tuple[Feed, ...]:
    feeds = []
    for number in range(count):
        progress.update(number / count)
        feeds.append(Feed.from_json(read_json(archive, f"feeds/{number}.json")))
    return tuple(feeds)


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
    scan = pl.scan_parquet(read_member(archive, name))
    # Both come from the footer: a few bytes of Parquet can stand for billions of cells.
    if (
        scan.collect_schema() != _CELL_TYPES
        or scan.select(pl.len()).collect().item() != span.stop - span.start
    ):
        raise ValueError(f"{name} is not what the project says")
    part = scan.collect()
    if any(column.has_nulls() for column in part):
        raise ValueError(f"{name} has blanks")
    rows, columns, values = (column.to_numpy() for column in part)
    inside = all(at.min() >= 0 and at.max() < size for at, size in zip((rows, columns), shape, strict=True))
    if not inside or not np.isfinite(values).all():
        raise ValueError(f"{name} has impossible cells")
    return rows, columns, values
