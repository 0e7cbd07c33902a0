"""Build a table from lines of person, item and value."""

from collections import Counter
from collections.abc import Collection

import numpy as np
import polars as pl

from cintel_engine.arrays import Ints
from cintel_engine.files.reading.cell_reader import CellReader, Lines
from cintel_engine.files.reading.options import ReadOptions, Role
from cintel_engine.files.reading.plan import Plan
from cintel_engine.files.reading.result import Notes
from cintel_engine.files.reading.sheet import Sheet, dated
from cintel_engine.files.reading.triples import Triples
from cintel_engine.files.reading.vocabulary import Meaning, key
from cintel_engine.memory import require_memory
from cintel_engine.phrases import counted, listed
from cintel_engine.progress import Progress
from cintel_engine.table import Kind, Noun, Table

_BYTES_PER_LINE = 48
_TYPED_BY_HAND = 2000
_RUN_SAMPLE = 2000


class Names:
    """Numbers the names of one axis in order of first appearance. A missing name is -1."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._spellings = pl.Categorical(pl.Categories.random())
        self._held: list[pl.Series] = []  # Polars forgets the categories that no series uses.
        self._numbers = np.empty(0, np.int32)
        """By spelling; -2 until it has been seen."""
        self.numbers: dict[str, int] = {}

    def number(self, texts: pl.Series) -> Ints:
        texts = texts.fill_null("")
        # Files are usually sorted by person, and one look-up for each run is much quicker.
        if len(texts) > _RUN_SAMPLE and len(texts[:_RUN_SAMPLE].rle()) < _RUN_SAMPLE // 4:
            lengths, values = texts.rle().struct.unnest()
            return np.repeat(self._look_up(values), lengths.to_numpy())
        return self._look_up(texts)

    def _look_up(self, texts: pl.Series) -> Ints:
        spellings = texts.cast(self._spellings)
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
    people, items, found = Names(sheet), Names(sheet), Triples()
    roles = [role for role in (Role.NAME, Role.ITEM, Role.YEAR) if plan.having(role)]
    for lines in cells.lines([plan.having(role)[0].position for role in roles], progress.part(0, 0.8)):
        frame = _named_values(lines, roles, options.person)
        rows, columns = people.number(frame[Role.NAME]), items.number(frame[Role.ITEM])
        values = frame[Role.VALUE].to_numpy()
        filled, named = ~np.isnan(values), (rows >= 0) & (columns >= 0)
        if plan.having(Role.VALUE) and (nameless := filled & ~named).any():
            cells.fault(
                frame["line"].filter(nameless)[0], "it has a value, but a name is missing.", nameless.sum()
            )
        kept = slice(None) if (filled & named).all() else filled & named
        found.add(rows[kept], columns[kept], values[kept])
    shape = len(people.numbers), len(items.numbers)
    matrix, repeats = found.matrix(shape, progress.part(0.8, 1))
    value = next(iter(plan.having(Role.VALUE)), None)
    if repeats:
        repeated = counted(repeats, "repeated rating" if value else "repeated pair")
        notes.add(f"{repeated}; the later one was kept." if value else f"{repeated} counted once.")
    _note_twins(people.numbers, notes)
    _note_twins(items.numbers, notes)
    kind = options.kind or (Kind.COUNTS if not value or value.meaning is Meaning.COUNT else Kind.RATINGS)
    return Table.from_matrix(people.numbers, items.numbers, matrix, kind).with_nouns(*_nouns(plan))


def _named_values(lines: Lines, roles: list[Role], person: str) -> pl.DataFrame:
    values = lines.values[:, 0] if lines.values.shape[1] else np.ones(len(lines.numbers))
    frame = pl.DataFrame(
        [*lines.names, pl.Series(values), pl.Series(lines.numbers)],
        [*roles, Role.VALUE, "line"],
        orient="col",
    )
    if Role.NAME not in roles:
        # A personal export also lists what its owner has not rated.
        frame = frame.filter(pl.col(Role.VALUE).is_not_nan()).with_columns(pl.lit(person).alias(Role.NAME))
    if Role.YEAR in roles:
        frame = frame.with_columns(dated(frame[Role.ITEM], frame[Role.YEAR]))
    return frame


def _note_twins(names: Collection[str], notes: Notes) -> None:
    """Among a few names, "Ann" and "ANN." are probably one, typed twice. Among thousands they need not be."""
    if len(names) > _TYPED_BY_HAND:
        return
    counts = Counter(map(key, names))
    if twins := sorted((name for name in names if key(name) and counts[key(name)] > 1), key=key):
        notes.add(
            f"Names that differ only in capitals or signs were kept apart: {listed(twins, 4)}.", loses=False
        )


def _nouns(plan: Plan) -> tuple[Noun, Noun]:
    first, second = (
        key("".join(each.heading for each in plan.having(role))) for role in (Role.NAME, Role.ITEM)
    )
    if second in ("word", "term"):
        return Noun.FEED if first in ("blog", "feed") else Noun.ROW, Noun.WORD
    return (Noun.ROW, Noun.COLUMN) if (first, second) == ("row", "column") else (Noun.PERSON, Noun.ITEM)
