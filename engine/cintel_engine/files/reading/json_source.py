"""JSON: `{row: {column: value}}`, `{person: [items]}`, or records."""

import json
import math
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from cintel_engine.arrays import Floats, Ints
from cintel_engine.errors import CintelError, FileError
from cintel_engine.files.reading import limits
from cintel_engine.files.reading.naming import could_be_counts, infer_kind, numbered, plain_nouns
from cintel_engine.files.reading.numbers import parse_number, shortened
from cintel_engine.files.reading.options import ReadOptions
from cintel_engine.files.reading.result import Faults, Notes
from cintel_engine.files.reading.source import Source
from cintel_engine.files.reading.vocabulary import Meaning, meaning
from cintel_engine.memory import require_memory
from cintel_engine.phrases import counted
from cintel_engine.progress import Progress
from cintel_engine.table import LARGEST_VALUE, Kind, Table

Records = list[dict[str, Any]]
_PACKED_FROM = 16
_MOST_HEADINGS = 12
_NOT_SPACE = re.compile(r"\S")


@dataclass(frozen=True)
class Members:
    """An object, with keys numbered and numbers packed so that a large file takes little room."""

    keys: Ints
    values: Floats | tuple[Any, ...]


class Parser:
    def __init__(self, source: Source, encoding: str, progress: Progress) -> None:
        limits.require_size(source.name, source.size, limits.JSON_BYTES)
        require_memory("Reading", source.size, "bytes of JSON", lambda size: 4 * size)
        self._name, self._progress = source.name, progress
        self._numbers: dict[str, int] = {}
        with source.text(encoding) as file:
            self.text = file.read()
        self.value = self._parse()
        self.keys = [key.encode(errors="replace").decode().strip() for key in self._numbers]

    def _parse(self) -> Any:
        """JSON Lines comes back as a list."""
        decoder = json.JSONDecoder(object_pairs_hook=self._members, parse_int=_integer)
        values: list[Any] = []
        at = 0
        try:
            while (start := _NOT_SPACE.search(self.text, at)) or not values:
                value, at = decoder.raw_decode(self.text, start.start() if start else at)
                values.append(value)
        except json.JSONDecodeError as error:
            cause = (
                "it ends too soon" if error.pos >= len(self.text.rstrip()) else error.msg.removesuffix(" at")
            )
            place = f"line {error.lineno}, column {error.colno}"
            raise FileError(f"“{self._name}” is not valid JSON at {place}: {cause}.") from error
        except RecursionError as error:
            raise FileError(f"“{self._name}” is nested too deeply to be a table.") from error
        return values[0] if len(values) == 1 else values

    def _members(self, pairs: list[tuple[str, Any]]) -> Members:
        self._progress.check()
        keys = np.array([self._numbers.setdefault(key, len(self._numbers)) for key, _ in pairs], np.int32)
        values = tuple(value for _, value in pairs)
        packs = len(values) >= _PACKED_FROM and set(map(type, values)) <= {int, float}
        return Members(keys, np.array(values, np.float64) if packs else values)

    def items(self, members: Members) -> list[tuple[str, Any]]:
        return [
            (self.keys[key], value) for key, value in zip(members.keys.tolist(), members.values, strict=True)
        ]

    def records(self, objects: list[Members]) -> Records:
        return [dict(self.items(each)) for each in objects]


def _integer(text: str) -> int | float:
    return int(text) if len(text) < 40 else float(text)


def read_json(
    source: Source, encoding: str, options: ReadOptions, notes: Notes, progress: Progress
) -> Table | Records:
    parser = Parser(source, encoding, progress)
    value = parser.value
    if isinstance(value, Members):
        records = _records_within(parser, value)
        if not records:
            return _table(parser, value, options, notes, progress)
    elif _is_records(value):
        records = parser.records(value)
    else:
        raise _not_a_table()
    notes.lossless = False
    return records


def _records_within(parser: Parser, top: Members) -> Records:
    """Those of `{"ratings": [records]}`, `{person: [records]}` or `{heading: column}`; otherwise none."""
    members = parser.items(top)
    lists = [(name, each) for name, each in members if _is_records(each)]
    if len(lists) == 1:
        return parser.records(lists[0][1])
    if len({frozenset(each[0].keys.tolist()) for _, each in lists}) == 1:
        return [{"person": name, **record} for name, each in lists for record in parser.records(each)]
    if len(members) > _MOST_HEADINGS or not {Meaning.PERSON, Meaning.ITEM} <= {
        meaning(n) for n, _ in members
    }:
        return []
    records: dict[str, dict[str, Any]] = defaultdict(dict)
    for heading, column in members:
        if not isinstance(column, Members | list):
            return []
        # pandas keys a column's cells by row number.
        for number, cell in parser.items(column) if isinstance(column, Members) else enumerate(column):
            records[str(number)][heading] = (
                int(cell) if isinstance(cell, float) and cell.is_integer() else cell
            )
    return list(records.values()) if all(map(str.isdecimal, records)) else []


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, Members) for each in value)


def _not_a_table() -> FileError:
    return FileError(
        'This JSON is not a table. It should look like {"Ann": {"Alien": 4}}, or be a list of records.'
    )


def _table(parser: Parser, top: Members, options: ReadOptions, notes: Notes, progress: Progress) -> Table:
    rows = parser.items(top)
    if rows and all(isinstance(row, list) and all(isinstance(item, str) for item in row) for _, row in rows):
        names = numbered([name for name, _ in rows], notes)
        wishes = (dict.fromkeys(filter(None, map(str.strip, row)), 1.0) for _, row in rows)
        return Table.from_dict(dict(zip(names, wishes, strict=True)), options.kind or Kind.COUNTS)
    if not all(isinstance(row, Members) for _, row in rows):
        raise _not_a_table()
    faults, places, lines = Faults(), dict[str, int](), []
    by_key = np.full(len(parser.keys), -1, np.int32)
    repeats = 0
    for at, (name, row) in enumerate(rows):
        progress.update(at / len(rows))
        for key in row.keys[by_key[row.keys] < 0].tolist():
            by_key[key] = places.setdefault(parser.keys[key] or "(no name)", len(places))
        columns, last = np.unique(by_key[row.keys][::-1], return_index=True)
        values = _values(parser, name, row, options, faults)[::-1][last]
        repeats += len(row.keys) - len(columns)
        lines.append((columns[~np.isnan(values)], values[~np.isnan(values)]))
    faults.report(options.skip_bad_cells, notes)
    if repeats:
        notes.add(f"{counted(repeats, 'repeated rating')}; the later one was kept.")
    values = np.concatenate([np.empty(0), *(values for _, values in lines)])
    indices = np.concatenate([np.empty(0, np.int32), *(columns for columns, _ in lines)])
    matrix = csr_array(
        (values, indices, np.cumsum([0, *(len(each) for each, _ in lines)])), (len(rows), len(places))
    )
    is_whole = len(values) == len(rows) * len(places) and could_be_counts(values)
    kind = options.kind or infer_kind(is_whole, int((values == 0).sum()), len(values))
    table = Table.from_matrix(
        numbered([name or "(no name)" for name, _ in rows], notes), places, matrix, kind
    )
    return table.with_nouns(*plain_nouns(table))


def _values(parser: Parser, name: str, row: Members, options: ReadOptions, faults: Faults) -> Floats:
    if isinstance(row.values, np.ndarray) and (np.abs(row.values) <= LARGEST_VALUE).all():
        return row.values
    values = np.full(len(row.keys), np.nan)
    for at, (column, value) in enumerate(parser.items(row)):
        try:
            values[at] = _number(value, options)
        except CintelError as error:
            line = _line_of(parser.text, name, column) if faults.has_room else 0
            faults.add(f"line {line}, “{shortened(name)}”, “{shortened(column)}”", str(error), line)
    return values


def _number(value: Any, options: ReadOptions) -> float:
    if isinstance(value, list | Members):
        raise CintelError("a list or an object is not a number.")
    if value is None or isinstance(value, bool):
        return math.nan if value is None else float(value)
    if not isinstance(value, str):
        return parse_number(str(value), ".")
    number = options.words[value] if value in options.words else parse_number(value, options.decimal)
    return math.nan if number is None else number


def _line_of(text: str, row: str, column: str) -> int:
    at = 0
    for key in (row, column):
        at = max(at, *(text.find(json.dumps(key, ensure_ascii=plain), at) for plain in (True, False)))
    return text.count("\n", 0, at) + 1
