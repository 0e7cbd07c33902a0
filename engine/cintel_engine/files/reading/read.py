"""The one way in for every table file."""

import csv
import json
from pathlib import Path

from cintel_engine.errors import FileError
from cintel_engine.files.reading.numbers import parse_number
from cintel_engine.files.reading.options import DEFAULTS, Layout, ReadOptions
from cintel_engine.files.reading.result import Reading
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.table import Kind, Table, unique_names


def read_table(path: Path, options: ReadOptions = DEFAULTS, progress: Progress = UNWATCHED) -> Reading:
    progress.check()
    try:
        text = path.read_text("utf-8-sig")
    except OSError as error:
        raise FileError(f"“{path.name}” cannot be read: {error.strerror}.") from error
    if path.suffix == ".json":
        return Reading(Table.from_dict(json.loads(text), options.kind or Kind.RATINGS))
    head, *rows = csv.reader(text.splitlines(), delimiter="\t" if "\t" in text[:200] else ",")
    if head[2:3] == ["rating"]:
        titles = {}
        if (movies := path.with_name("movies.csv")).exists():
            ids, names, _ = zip(*csv.reader(movies.read_text("utf-8").splitlines()), strict=True)
            titles = dict(zip(ids, unique_names(names), strict=True))
        data: dict[str, dict[str, float]] = {}
        for person, item, value, *_ in rows:
            data.setdefault(person, {})[titles.get(item, item)] = float(value)
        return Reading(Table.from_dict(data), Layout.PAIRS, lossless=len(head) == 3 and not titles)
    values = [[parse_number(cell) for cell in row[1:]] for row in rows]
    counts = all(value >= 0 and value.is_integer() for row in values for value in row)
    kind = options.kind or (Kind.COUNTS if counts else Kind.RATINGS)
    return Reading(Table.from_dense(unique_names(row[0] for row in rows), head[1:], values, kind))
