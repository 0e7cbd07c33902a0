"""Build a table from lines of person, item and value."""

from collections import Counter

import numpy as np
import polars as pl
from scipy.sparse import coo_array, csr_array

from cintel_engine.arrays import Floats, Ints
from cintel_engine.files.reading.cell_reader import CellReader, Lines
from cintel_engine.files.reading.options import ReadOptions, Role
from cintel_engine.files.reading.plan import Plan
from cintel_engine.files.reading.result import Notes
from cintel_engine.files.reading.sheet import Sheet
from cintel_engine.files.reading.vocabulary import Meaning, key
from cintel_engine.memory import require_memory
from cintel_engine.phrases import counted, listed
from cintel_engine.progress import Progress
from cintel_engine.table import Kind, Noun, Table

_BYTES_PER_LINE = 48


class Names:
    """Numbers the names of one axis in order of first appearance. A missing name is -1."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._spellings = pl.Categorical(pl.Categories.random())
        self._held: list[pl.Series] = []  # Polars forgets the categories that no series uses.
        self._numbers = np.empty(0, np.int32)
        """By spelling; -2 until it has been seen."""
        self.numbers: dict[str, int] = {}

    def spelled(self, texts: pl.Expr) -> pl.Expr:
        return texts.fill_null("").cast(self._spellings)

    def number(self, spellings: pl.Series) -> Ints:
        codes = spellings.to_physical().to_numpy()
        missing = int(codes.max(initial=0)) + 1 - len(self._numbers)
        self._numbers = np.append(self._numbers, np.full(max(missing, 0), -2, np.int32))
        numbers = self._numbers.take(codes)
        if (unseen := numbers == -2).any():
            new = spellings.filter(unseen).unique(maintain_order=True)
            self._held.append(new)
            self._numbers[new.to_physical().to_numpy()] = [
                self.numbers.setdefault(name, len(self.numbers)) if name else -1
                for name in self._sheet.restored(new.cast(pl.String)).to_list()
            ]
            numbers = self._numbers.take(codes)
        return numbers


def read_pairs(
    sheet: Sheet, plan: Plan, cells: CellReader, options: ReadOptions, notes: Notes, progress: Progress
) -> Table:
    require_memory("Reading", sheet.height, "lines", lambda lines: _BYTES_PER_LINE * lines)
    roles = [role for role in (Role.NAME, Role.ITEM, Role.YEAR) if plan.having(role)]
    people, items = Names(sheet), Names(sheet)
    parts: tuple[list[Ints], list[Ints], list[Floats]] = (
        [np.empty(0, np.int32)],
        [np.empty(0, np.int32)],
        [np.empty(0)],
    )
    for lines in cells.lines([plan.having(role)[0].position for role in roles], progress.part(0, 0.85)):
        frame = pl.DataFrame(dict(zip(roles, lines.names, strict=True)))
        values = lines.values[:, 0] if lines.values.shape[1] else np.ones(frame.height)
        if Role.NAME not in roles:
            # A personal export also lists what its owner has not rated.
            rated = ~np.isnan(values)
            frame, values, lines = (
                frame.filter(rated),
                values[rated],
                Lines(lines.numbers[rated], [], lines.values),
            )
            frame = frame.with_columns(pl.lit(options.person).alias(Role.NAME))
        frame = frame.select(people.spelled(pl.col(Role.NAME)), items.spelled(_item(Role.YEAR in roles)))
        rows, columns = people.number(frame.to_series(0)), items.number(frame.to_series(1))
        filled, named = ~np.isnan(values), (rows >= 0) & (columns >= 0)
        if lines.values.shape[1] and len(nameless := lines.numbers[filled & ~named]):
            cells.fault(int(nameless[0]), "it has a value, but a name is missing.", len(nameless))
        kept = slice(None) if (filled & named).all() else filled & named
        parts[0].append(rows[kept])
        parts[1].append(columns[kept])
        parts[2].append(values[kept])
    shape = len(people.numbers), len(items.numbers)
    matrix, repeats = _matrix(parts, shape, progress.part(0.85, 1))
    value = next(iter(plan.having(Role.VALUE)), None)
    if repeats:
        repeated = counted(repeats, "repeated rating" if value else "repeated pair")
        notes.add(f"{repeated}; the later one was kept." if value else f"{repeated} counted once.")
    _note_case_twins(list(people.numbers), notes)
    kind = options.kind or (Kind.COUNTS if not value or value.meaning is Meaning.COUNT else Kind.RATINGS)
    return Table.from_matrix(people.numbers, items.numbers, matrix, kind).with_nouns(*_nouns(plan))


def _item(has_year: bool) -> pl.Expr:
    if not has_year:
        return pl.col(Role.ITEM)
    title, year = pl.col(Role.ITEM).str.strip_chars(), pl.col(Role.YEAR).str.extract(r"\d{4}", 0)
    suffix = " (" + year + ")"
    return (
        pl.when(year.is_null() | (title == "") | title.str.ends_with(suffix))
        .then(title)
        .otherwise(title + suffix)
    )


def _matrix(
    parts: tuple[list[Ints], list[Ints], list[Floats]], shape: tuple[int, int], progress: Progress
) -> tuple[csr_array, int]:
    """The cells, and how many were dropped for a later one in the same place. Empties `parts`."""
    joined = []
    for part in parts:
        joined.append(np.concatenate(part))
        part.clear()
        progress.check()
    rows, columns, values = joined
    matrix = coo_array((values, (rows, columns)), shape).tocsr()
    progress.update(0.9)
    if matrix.nnz == len(values):
        return matrix, 0
    # SciPy has added up the repeats.
    places = pl.Series(rows.astype(np.int64) * shape[1] + columns)
    last = places.is_last_distinct().to_numpy()
    return coo_array((values[last], (rows[last], columns[last])), shape).tocsr(), len(values) - matrix.nnz


def _note_case_twins(names: list[str], notes: Notes) -> None:
    counts = Counter(map(str.casefold, names))
    if len(counts) < len(names):
        twins = sorted((name for name in names if counts[name.casefold()] > 1), key=str.casefold)
        notes.add(f"Names that differ only in capitals were kept apart: {listed(twins, 4)}.", loses=False)


def _nouns(plan: Plan) -> tuple[Noun, Noun]:
    first, second = (
        key("".join(each.heading for each in plan.having(role))) for role in (Role.NAME, Role.ITEM)
    )
    if second in ("word", "term"):
        return Noun.FEED if first in ("blog", "feed") else Noun.ROW, Noun.WORD
    return (Noun.ROW, Noun.COLUMN) if (first, second) == ("row", "column") else (Noun.PERSON, Noun.ITEM)
