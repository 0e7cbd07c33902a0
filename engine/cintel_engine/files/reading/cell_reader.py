"""Turn a sheet's batches into names and numbers, keeping account of the cells that are neither."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import polars as pl

from cintel_engine.arrays import Flags, Floats, Ints
from cintel_engine.errors import CintelError
from cintel_engine.files.reading.columns import is_number
from cintel_engine.files.reading.numbers import AmbiguousNumber, parse_number
from cintel_engine.files.reading.options import Role
from cintel_engine.files.reading.plan import Plan, column_name, decimal_question
from cintel_engine.files.reading.result import Faults
from cintel_engine.files.reading.sheet import Batch, Request, Sheet
from cintel_engine.progress import Progress
from cintel_engine.table import LARGEST_VALUE


@dataclass(frozen=True)
class Lines:
    numbers: Ints
    names: list[pl.Series]
    values: Floats
    """A row for each line, NaN for a blank."""


class CellReader:
    def __init__(self, sheet: Sheet, plan: Plan, faults: Faults) -> None:
        self._sheet, self._plan, self._faults = sheet, plan, faults
        self._columns = plan.having(Role.VALUE)
        self._words = dict(plan.columns[0].words)
        if plan.service and plan.service.zero_is_unrated:
            self._words.setdefault("0", None)

    def lines(self, name_columns: Sequence[int], progress: Progress) -> Iterator[Lines]:
        outline = self._plan.outline
        positions = [column.position for column in self._columns]
        request = Request(outline.data_lines.start - 1, len(outline.headings), name_columns, positions)
        for batch in _one_ahead(self._sheet.batches(request, progress)):
            for line, cause in batch.misfits.items():
                if line < outline.data_lines.stop:
                    self.fault(line, cause)
            wanted = batch.lines < outline.data_lines.stop
            if outline.skipped:
                wanted &= ~np.isin(batch.lines, outline.skipped)
            if outline.header:
                wanted &= ~self._repeats_header(batch, request)
            values = self._numbers(batch, wanted, progress).reshape(len(positions), len(batch.lines)).T
            if wanted.all():
                yield Lines(batch.lines, batch.names, values)
            else:
                yield Lines(
                    batch.lines[wanted], [names.filter(wanted) for names in batch.names], values[wanted]
                )

    def fault(self, line: int, cause: str, count: int = 1) -> None:
        self._faults.add(f"{self._sheet.unit} {line}", cause, line, count)

    def _repeats_header(self, batch: Batch, request: Request) -> Flags:
        """Files joined end to end have their header again."""
        repeated = np.zeros(len(batch.lines), dtype=bool)
        headings = self._plan.outline.headings
        cells = [
            *batch.names,
            *([batch.values[: len(batch.lines)].cast(pl.String)] if request.values else []),
        ]
        wanted = [headings[at] for at in (*request.names, *request.values[:1])]
        if len(cells) < 2 or is_number(wanted[-1]) or not wanted[-1] or batch.values.dtype != pl.String:
            return repeated
        same = cells[-1] == wanted[-1]
        if same.any():
            for texts, heading in zip(cells[:-1], wanted, strict=False):
                same &= texts.fill_null("").str.strip_chars(" \ufeff") == heading
            repeated[same.arg_true().to_numpy()] = True
        return repeated

    def _numbers(self, batch: Batch, wanted: Flags, progress: Progress) -> Floats:
        """Polars reads the plain numbers. Each distinct text that is left goes to `parse_number`."""
        texts = plain = batch.values
        if self._plan.decimal == "," and texts.dtype == pl.String:
            plain = texts.str.replace_many([".", ","], ["x", "."])
        numbers = plain.cast(pl.Float64, strict=False)
        values = numbers.to_numpy(writable=True)
        odd = ~(np.abs(values) <= LARGEST_VALUE)
        if odd.any():
            odd &= texts.is_not_null().to_numpy() & np.tile(wanted, len(self._columns))
            places = np.flatnonzero(odd)
            values[places] = self._parsed(texts.gather(places).cast(pl.String), places, batch.lines, progress)
        for text, number in self._words.items():
            if is_number(text):
                values[values == parse_number(text, ".")] = np.nan if number is None else number
        return values

    def _parsed(self, texts: pl.Series, places: Ints, lines: Ints, progress: Progress) -> Floats:
        columns, rows = np.divmod(places, len(lines))
        cells = pl.DataFrame({"text": texts, "cell": lines[rows] * len(self._columns) + columns})
        distinct = cells.group_by("text").agg(pl.col("cell").min(), pl.len()).sort("cell")
        numbers = []
        for text, cell, count in distinct.iter_rows():
            progress.check()
            line, column = divmod(cell, len(self._columns))
            numbers.append(self._number(text, line, column, count))
        found = pl.Series(numbers, dtype=pl.Float64)
        return (
            texts.replace_strict(distinct["text"], found, return_dtype=pl.Float64).to_numpy()
            if numbers
            else found.to_numpy()
        )

    def _number(self, text: str, line: int, column: int, count: int) -> float | None:
        word = text.strip().casefold()
        if word in self._words and not is_number(word):
            return self._words[word]
        place = f"{self._sheet.unit} {line}, column “{column_name(self._columns[column])}”"
        try:
            return parse_number(text, self._plan.decimal)
        except AmbiguousNumber as error:
            raise decimal_question(f"On {place}, {error}") from error
        except CintelError as error:
            self._faults.add(place, str(error), line, count, text.strip())
            return None


def _one_ahead(batches: Iterator[Batch]) -> Iterator[Batch]:
    """Split the next batch on another core while this one is worked on."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, batches, None)
        while batch := coming.result():
            coming = pool.submit(next, batches, None)
            yield batch
