"""The one table type: ratings, wish lists, word counts and measurements."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from cintel_engine.arrays import Floats, Ints
from cintel_engine.cells import Cells
from cintel_engine.errors import CintelError
from cintel_engine.phrases import counted
from cintel_engine.sparse import cell_rows

LARGEST_VALUE = 1e50
"""Products of sums of squares must stay finite."""


class Kind(StrEnum):
    RATINGS = "ratings"
    """Ratings or measurements: an absent cell is unknown, and 0 is a value."""
    COUNTS = "counts"
    """Counts or 0/1 lists: an absent cell is 0, and zeros are never stored."""


class Noun(StrEnum):
    """What the rows or columns are, for the wording of the window."""

    PERSON = "person"
    ITEM = "item"
    FEED = "feed"
    ENTRY = "entry"
    WORD = "word"
    ROW = "row"
    COLUMN = "column"

    @property
    def plural(self) -> str:
        return {"person": "people", "entry": "entries"}.get(self, f"{self}s")

    def counted(self, count: int) -> str:
        return counted(count, self, self.plural)


@dataclass(frozen=True, eq=False)
class Table:
    """Immutable. Names are unique on each axis.

    `by_row`, `by_column` and `dense` may have to apply pending edits, which takes time in proportion to the
    table, so they belong in a job. The rest is quick enough for the GUI thread.
    """

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    kind: Kind
    cells: Cells
    row_axis: int = 0
    """Which axis of `cells` the rows are; transposing flips it."""
    row_noun: Noun = Noun.PERSON
    column_noun: Noun = Noun.ITEM

    @staticmethod
    def from_matrix(
        rows: Iterable[str], columns: Iterable[str], matrix: csr_array, kind: Kind = Kind.RATINGS
    ) -> Table:
        """Takes over `matrix`, which must hold each cell at most once. A stored 0 is a rating."""
        if kind is Kind.COUNTS:
            matrix.eliminate_zeros()
        return Table(tuple(rows), tuple(columns), kind, Cells.of(matrix))

    @staticmethod
    def from_dense(
        rows: Iterable[str], columns: Iterable[str], values: ArrayLike, kind: Kind = Kind.RATINGS
    ) -> Table:
        """NaN is a blank."""
        grid = np.asarray(values, dtype=np.float64)
        filled = ~np.isnan(grid) if kind is Kind.RATINGS else np.nan_to_num(grid) != 0
        indices = np.broadcast_to(np.arange(grid.shape[1], dtype=np.int32), grid.shape)[filled]
        indptr = np.append(0, np.cumsum(filled.sum(axis=1))).astype(np.int32)
        return Table.from_matrix(rows, columns, csr_array((grid[filled], indices, indptr), grid.shape), kind)

    @staticmethod
    def from_dict(data: Mapping[str, Mapping[str, float]], kind: Kind = Kind.RATINGS) -> Table:
        """From `{row: {column: value}}`, with names in order of first appearance."""
        places: dict[str, int] = {}
        indices = [places.setdefault(name, len(places)) for row in data.values() for name in row]
        values = np.array([value for row in data.values() for value in row.values()], dtype=np.float64)
        indptr = np.cumsum([0, *map(len, data.values())])
        matrix = csr_array((values, np.array(indices, dtype=np.int32), indptr), (len(data), len(places)))
        return Table.from_matrix(data, places, matrix, kind)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    @property
    def by_row(self) -> csr_array:
        """float64 values and sorted int32 indices, shared: never write to it.

        SciPy's arithmetic drops stored zeros, which in ratings are values.
        """
        return self.cells.matrix(self.row_axis)

    @property
    def by_column(self) -> csr_array:
        """`by_row` of the transposed table."""
        return self.cells.matrix(1 - self.row_axis)

    @property
    def origin(self) -> object:
        """The same object for every table that came from one table by edits or transposing."""
        return self.cells.store

    def dense(self) -> Floats:
        """Every cell, NaN for a blank. A full table's is a view of its storage: never write to it."""
        matrix = self.by_row
        grid: Floats
        if matrix.nnz == len(self.rows) * len(self.columns):
            grid = matrix.data.reshape(self.shape)
        elif self.kind is Kind.COUNTS:
            grid = matrix.toarray()
        else:
            grid = np.full(self.shape, np.nan)
            grid[cell_rows(matrix), matrix.indices] = matrix.data
        return grid

    def block(self, rows: ArrayLike, columns: ArrayLike) -> Floats:
        """A small piece of `dense`, without building the rest."""
        down, across = np.asarray(rows, dtype=np.intp), np.asarray(columns, dtype=np.intp)
        block = self.cells.block(across, down).T if self.row_axis else self.cells.block(down, across)
        return np.nan_to_num(block) if self.kind is Kind.COUNTS else block

    def row(self, index: int) -> tuple[Ints, Floats]:
        """The columns that a row has, and its values there."""
        matrix = self.by_row
        span = slice(matrix.indptr[index], matrix.indptr[index + 1])
        return matrix.indices[span], matrix.data[span]

    def row_index(self, name: str) -> int:
        """Where a name that the user typed is; letter case counts only where it tells two rows apart."""
        if name in self.rows:
            return self.rows.index(name)
        folded = name.strip().casefold()
        same = [index for index, row in enumerate(self.rows) if row.casefold() == folded]
        if len(same) == 1:
            return same[0]
        near = [row for row in self.rows if folded in row.casefold()] or get_close_matches(name, self.rows, 1)
        hint = f" Did you mean “{near[0]}”?" if near else ""
        if name in self.columns:
            hint = f" It is among the {self.column_noun.plural}: --columns switches to those, and back."
        raise CintelError(f"There is no {self.row_noun} called “{name}”.{hint}")

    def transposed(self) -> Table:
        return Table(
            self.columns, self.rows, self.kind, self.cells, 1 - self.row_axis, self.column_noun, self.row_noun
        )

    def with_nouns(self, row_noun: Noun, column_noun: Noun) -> Table:
        return replace(self, row_noun=row_noun, column_noun=column_noun)

    def take_rows(self, positions: Sequence[int] | Ints) -> Table:
        """A table of its own with only these rows, in this order."""
        taken = np.asarray(positions, dtype=np.int32)
        table = Table.from_matrix(
            [self.rows[at] for at in taken], self.columns, self.by_row[taken], self.kind
        )
        return table.with_nouns(self.row_noun, self.column_noun)

    def to_dict(self) -> dict[str, dict[str, float]]:
        """`{row: {column: value}}` of the stored cells."""
        lines = map(self.row, range(len(self.rows)))
        return {
            name: {
                self.columns[at]: value for at, value in zip(places.tolist(), values.tolist(), strict=True)
            }
            for name, (places, values) in zip(self.rows, lines, strict=True)
        }


def unique_names(names: Iterable[str]) -> list[str]:
    """Number the repeats, as in "Chris" and "Chris (2)", without taking a name that is already there."""
    result = list(names)
    taken = set(result)
    last_number: dict[str, int] = {}
    for at, name in enumerate(result):
        if name not in last_number:
            last_number[name] = 1
            continue
        while result[at] in taken:
            last_number[name] += 1
            result[at] = f"{name} ({last_number[name]})"
        taken.add(result[at])
    return result
