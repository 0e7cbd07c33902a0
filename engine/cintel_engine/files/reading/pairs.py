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


class Names:
    """Numbers the names of one axis in order of first appearance. A missing name is -1."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self.numbers: dict[str, int] = {}
        # Most cells are found by their 64-bit hash in this cache, and never become Python strings.
        slots = 1 << min(max(sheet.height.bit_length() - 3, 8), 22)
        self._cached_hashes, self._cached_numbers = np.zeros(slots, np.uint64), np.zeros(slots, np.int32)

    def number(self, texts: pl.Series) -> Ints:
        hashes = texts.hash().to_numpy()
        slots = hashes.view(np.int64) & (len(self._cached_hashes) - 1)
        numbers = self._cached_numbers.take(slots)
        if len(missed := np.flatnonzero(self._cached_hashes.take(slots) != hashes)):
            first = missed[pl.Series(hashes[missed]).arg_unique().to_numpy()]
            found = [
                self.numbers.setdefault(name, len(self.numbers)) if name else -1
                for name in self._sheet.restored(texts.gather(first)).to_list()
            ]
            self._cached_hashes[slots[first]], self._cached_numbers[slots[first]] = hashes[first], found
            numbers[missed] = pl.Series(hashes[missed]).replace_strict(
                pl.Series(hashes[first]), pl.Series(found)
            )
        return numbers


def read_pairs(
    sheet: Sheet, plan: Plan, cells: CellReader, options: ReadOptions, notes: Notes, progress: Progress
) -> Table:
    require_memory("Reading", sheet.height, "lines", lambda lines: _BYTES_PER_LINE * lines)
    people, items, found = Names(sheet), Names(sheet), Triples()
    value = next(iter(plan.having(Role.VALUE)), None)
    naming = [*plan.having(Role.NAME), *plan.having(Role.ITEM), *plan.having(Role.YEAR)]
    for lines in cells.lines([column.position for column in naming], progress.part(0, 0.8)):
        pairs = _pairs(lines, plan, options.person)
        rows, columns, values = people.number(pairs.names[0]), items.number(pairs.names[1]), pairs.values
        filled, named = ~np.isnan(values), (rows >= 0) & (columns >= 0)
        if value and (nameless := pairs.numbers[filled & ~named]).size:
            cells.fault(nameless[0], "it has a value, but a name is missing.", nameless.size)
        kept = slice(None) if (filled & named).all() else filled & named
        found.add(rows[kept], columns[kept], values[kept])
    shape = len(people.numbers), len(items.numbers)
    matrix, repeats = found.matrix(shape, progress.part(0.8, 1))
    if repeats:
        repeated = counted(repeats, "repeated rating" if value else "repeated pair")
        notes.add(f"{repeated}; the later one was kept." if value else f"{repeated} counted once.")
    _note_twins(people.numbers, notes)
    _note_twins(items.numbers, notes)
    kind = options.kind or (Kind.COUNTS if not value or value.meaning is Meaning.COUNT else Kind.RATINGS)
    return Table.from_matrix(people.numbers, items.numbers, matrix, kind).with_nouns(*_nouns(plan))


def _pairs(lines: Lines, plan: Plan, person: str) -> Lines:
    """With a person, an item and a single value on each line."""
    names, count = list(lines.names), len(lines.numbers)
    people = names.pop(0) if plan.having(Role.NAME) else pl.repeat(person, count, eager=True)
    items = [dated(names[0], names[1])] if plan.having(Role.YEAR) else names
    values = lines.values[:, 0] if lines.values.shape[1] else np.ones(count)
    if len(items) == 1 and plan.having(Role.NAME):
        return Lines(lines.numbers, [people, items[0]], values)
    # A personal export also lists what its owner has not rated.
    kept = np.arange(count) if plan.having(Role.NAME) else np.flatnonzero(~np.isnan(values))
    rows, places = np.repeat(kept, len(items)), np.add.outer(kept, np.arange(len(items)) * count).ravel()
    return Lines(lines.numbers[rows], [people.gather(rows), pl.concat(items).gather(places)], values[rows])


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
