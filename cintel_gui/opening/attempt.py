"""One try at reading, as a job hands it to the window."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from cintel_engine.files.reading.options import ReadOptions
from cintel_engine.files.reading.result import Preview, ReadError, Reading
from cintel_engine.progress import Progress
from cintel_engine.table import Kind

Reader: TypeAlias = Callable[[ReadOptions, Progress], Reading]


@dataclass(frozen=True)
class Attempt:
    preview: Preview
    reading: Reading | None = None
    problem: Exception | None = None
    summary: str = ""


def attempt(read: Reader, options: ReadOptions, progress: Progress) -> Attempt:
    """A problem that other options might solve is a result, not a failure."""
    try:
        reading = read(options, progress)
    except ReadError as error:
        return Attempt(error.preview, problem=error.with_traceback(None))
    table = reading.table
    height, width = table.shape
    values = "counts above zero" if table.kind is Kind.COUNTS else "values"
    size = f"{table.row_noun.counted(height)} × {table.column_noun.counted(width)}"
    return Attempt(reading.preview, reading, summary=f"{size}, {table.by_row.nnz:,} {values}")
