"""Delimited text, read a block at a time: by Polars where it is regular, else field by field."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np
import polars as pl

from cintel_engine.errors import FileError, TooLargeError
from cintel_engine.files.formula_guard import unguard
from cintel_engine.files.reading import limits
from cintel_engine.files.reading.fields import guess_separator, records
from cintel_engine.files.reading.result import ReadError
from cintel_engine.files.reading.sheet import (
    Batch,
    Request,
    Sheet,
    batch_of_columns,
    batch_of_rows,
    fitted,
    head_rows,
)
from cintel_engine.files.reading.source import Source
from cintel_engine.progress import Progress

_BLOCK = 1 << 21
_SLOW_BLOCK = 1 << 20
_HEAD_CHARACTERS = 1 << 18
_WIDEST_FOR_POLARS = 2500
"""It has a cost for each column of each block."""
_STAND_IN = "\x1f"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)


class TextSheet(Sheet):
    unit = "line"
    separator: str
    decimal = None

    def __init__(self, source: Source, encoding: str, separator: str | None = None) -> None:
        limits.require_size(source.name, source.size, limits.TEXT_BYTES)
        if separator is not None and (not separator or set(separator) & set('"\r\n')):
            raise ReadError("A separator cannot be empty, a quote or a line end.")
        self._source, self._encoding = source, encoding
        with source.text(encoding) as file:
            text = self._read(file, _HEAD_CHARACTERS)
            while text.count("\n") < 12 and (more := self._read(file, 1)):
                text += more
            stop = len(text)
            text += self._read(file, limits.CELL_CHARACTERS)
        if "\0" in text:
            raise FileError(f"“{source.name}” is not a table: it holds NUL characters, which text does not.")
        declared = _SEPARATOR_LINE.match(text)
        self.separator = separator or (declared[1] if declared else guess_separator(text[:stop]))
        self._read_head(text, stop)
        if declared:
            self.head[1] = []

    def _read_head(self, text: str, stop: int) -> None:
        self.head, line, used, width = {}, 1, 0, 0
        for cells, lines, used in records(text, self.separator, stop):
            self.head[line], line, width = cells, line + lines, max(width, len(cells))
            limits.require_count(self._source.name, width, "columns", limits.COLUMNS)
            if len(self.head) >= head_rows(width) and used < len(text):
                break
        estimate = len(self.head) * self._source.size // max(used, 1) + 1
        self.height = len(self.head) if used >= len(text) else estimate

    def _read(self, file: io.TextIOWrapper, size: int) -> str:
        """At least `size` characters, in whole lines."""
        text, rest = file.read(size), file.readline(limits.LINE_CHARACTERS)
        if len(rest) == limits.LINE_CHARACTERS:
            raise TooLargeError(
                f"“{self._source.name}” has a line past the limit of {limits.LINE_CHARACTERS:,} characters."
            )
        return text + rest

    def restored(self, names: pl.Series) -> pl.Series:
        return super().restored(unguard(super().restored(names)))

    def batches(self, request: Request, progress: Progress) -> Iterator[Batch]:
        with self._source.text(self._encoding) as file:
            for _ in islice(file, request.after_line):
                pass
            line, text = request.after_line + 1, ""
            while text := text + self._read(file, _BLOCK):
                progress.update(min(line / self.height, 1))
                if (batch := self._regular(text, line, request)) is not None:
                    yield batch
                    line, text = line + len(batch.lines), ""
                    continue
                stop = len(text)
                text += self._read(file, limits.CELL_CHARACTERS)
                rows, flushed, used = {}, 0, 0
                for cells, lines, used in records(text, self.separator, stop):
                    rows[line], line = cells, line + lines
                    if used - flushed > _SLOW_BLOCK or used >= stop:
                        progress.check()
                        yield _batch_of_fields(rows, request, self.separator)
                        rows, flushed = {}, used
                text = text[used:]

    def _regular(self, text: str, line: int, request: Request) -> Batch | None:
        """None unless each line is one well-formed record that fits the table."""
        separator = self.separator
        if request.width > _WIDEST_FOR_POLARS or (separator == " " and _has_padding(text)):
            return None
        if len(separator.encode()) > 1:
            if _STAND_IN in text or separator + '"' in text:
                return None
            text, separator = text.replace(separator, _STAND_IN), _STAND_IN
        quoted = '"' in text and self.separator != "::"
        if quoted and not _is_well_quoted(text, separator):
            return None
        last = [request.width - 1] if separator == " " else []
        positions = sorted({*request.names, *request.values, *last, request.width})
        # One spare column shows a line that is too long. The first line tells Polars the width.
        frame = pl.read_csv(
            (separator * request.width + "\n" + text).encode(),
            has_header=False,
            separator=separator,
            quote_char='"' if quoted else None,
            schema={str(at): pl.String for at in range(request.width + 1)},
            columns=positions,
            truncate_ragged_lines=True,
        ).slice(1)
        columns = dict(zip(positions, frame, strict=True))
        if columns[request.width].count() or any(columns[at].has_nulls() for at in last):
            return None
        return batch_of_columns(columns, np.arange(line, line + frame.height), request)


def _has_padding(text: str) -> bool:
    return text.startswith(" ") or any(padding in text for padding in ("  ", "\n ", "\t"))


def _is_well_quoted(text: str, separator: str) -> bool:
    mark = f"\\x{ord(separator):02x}"
    cell = f'(?:"(?:[^"\\n]|"")*"|[^"\\n{mark}]*)'
    return bool(pl.Series([text]).str.contains(f"\\A{cell}(?:[\\n{mark}]{cell})*\\z").item())


def _batch_of_fields(rows: dict[int, list[str]], request: Request, separator: str) -> Batch:
    width = request.width
    misfits = {line: cause for line, cells in rows.items() if (cause := _misfit(cells, width, separator))}
    lines = [line for line in rows if line not in misfits]
    cells = list(chain.from_iterable(fitted(rows[line], width) for line in lines))
    texts = pl.Series(cells, dtype=pl.String).replace("", None)
    return replace(batch_of_rows(texts, width, np.array(lines, np.int64), request), misfits=misfits)


def _misfit(cells: list[str], width: int, separator: str) -> str:
    if len(cells) > width and "".join(cells[width:]).strip():
        return f"it has more than {width} fields. Does a cell hold a separator?"
    if separator == " " and 1 < len(cells) < width:
        return f"it has {len(cells)} of {width} fields, and spaces do not show which is blank. Write - there."
    return ""
