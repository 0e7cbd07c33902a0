"""Add one table's people and ratings to another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array, csr_array, vstack

from cintel_engine.arrays import Ints
from cintel_engine.errors import CintelError
from cintel_engine.memory import require_memory
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.table import Kind, Noun, Table, unique_names
from cintel_engine.title_matching import match_titles

_SCALE_TOPS = (5.0, 10.0, 100.0)
_BYTES_PER_CELL = 40


@dataclass(frozen=True)
class Comparison:
    """Two tables, both turned so that people are their rows, and what they have in common."""

    table: Table
    added: Table
    turned: bool
    """Whether `table` had to be transposed."""
    matches: Mapping[str, str]
    """The table's name for each added item that it has."""
    shared_rows: Sequence[str]
    scales: tuple[float, float] | None
    """The top ratings of the added table and of the table, if they differ."""

    @property
    def unmatched(self) -> list[str]:
        return [name for name in self.added.columns if name not in self.matches]


@dataclass(frozen=True)
class MergeSettings:
    name: str | None = None
    """For the added person, if there is only one."""
    same_name_same_person: bool = True
    convert_scale: bool = True
    keep_unmatched: bool = True


@dataclass(frozen=True)
class Merged:
    table: Table
    rows: Sequence[str]
    """The added people, as the table now names them."""
    added: int
    replaced: int
    """How many of the added values took the place of older ones."""


def compare(
    table: Table, added: Table, top_rating: float | None = None, progress: Progress = UNWATCHED
) -> Comparison:
    """`top_rating` is the top of the added table's scale, where that is known."""
    if table.kind is not added.kind and table.by_row.nnz:
        raise CintelError(
            f"This table holds {table.kind} and the file holds {added.kind}, so their numbers do not mean "
            "the same. Change the kind of one of them first."
        )
    turned = table.column_noun is Noun.PERSON
    table = table.transposed() if turned else table
    added = added.transposed() if _lies_across(table, added) else added
    if table.column_noun is Noun.WORD:
        matches = {word: word for word in set(added.columns).intersection(table.columns)}
    else:
        matches = match_titles(table.columns, added.columns, progress)
    theirs, ours = top_rating or _top(added), _top(table)
    scales = (theirs, ours) if theirs and ours and theirs != ours else None
    return Comparison(table, added, turned, matches, sorted(set(added.rows).intersection(table.rows)), scales)


def merge(comparison: Comparison, settings: MergeSettings, progress: Progress = UNWATCHED) -> Merged:
    table, added = comparison.table, comparison.added
    if not settings.keep_unmatched:
        kept = [at for at, name in enumerate(added.columns) if name in comparison.matches]
        added = added.transposed().take_rows(kept).transposed()
    require_memory("Merging", table.by_row.nnz + added.by_row.nnz, "values", lambda n: _BYTES_PER_CELL * n)
    names = _row_names(table, added, settings)
    rows, down = _extended(table.rows, names)
    columns, across = _extended(table.columns, [comparison.matches.get(name, name) for name in added.columns])
    cells = added.by_row.tocoo()
    values = cells.data
    if comparison.scales and settings.convert_scale:
        values = values * comparison.scales[1] / comparison.scales[0]
    progress.update(0.3)
    new = coo_array((values, (down[cells.row], across[cells.col])), (len(rows), len(columns))).tocsr()
    matrix = _overlaid(table.by_row, new)
    progress.update(0.9)
    kind = table.kind if table.by_row.nnz else added.kind
    result = Table.from_matrix(rows, columns, matrix, kind).with_nouns(table.row_noun, table.column_noun)
    replaced = table.by_row.nnz + new.nnz - matrix.nnz
    return Merged(result.transposed() if comparison.turned else result, names, new.nnz, replaced)


def _lies_across(table: Table, added: Table) -> bool:
    rows, columns = set(table.rows), set(table.columns)
    along = len(rows.intersection(added.rows)) + len(columns.intersection(added.columns))
    across = len(rows.intersection(added.columns)) + len(columns.intersection(added.rows))
    # Ids of people and of items overlap by chance, so what the file's headings say comes first.
    if Noun.PERSON in (added.row_noun, added.column_noun) and along:
        return added.column_noun is Noun.PERSON and across > along
    return across > along or (added.column_noun is Noun.PERSON and not along)


def _top(table: Table) -> float | None:
    values = table.by_row.data
    if table.kind is Kind.COUNTS or table.row_noun is not Noun.PERSON or not len(values) or values.min() < 0:
        return None
    highest = values.max()
    return next((top for top in _SCALE_TOPS if 1 < highest <= top), None)


def _row_names(table: Table, added: Table, settings: MergeSettings) -> Sequence[str]:
    names = added.rows
    if settings.name is not None and len(names) == 1:
        names = (settings.name.strip(),)
        if not names[0]:
            raise CintelError("A name cannot be empty.")
    return names if settings.same_name_same_person else unique_names([*table.rows, *names])[len(table.rows) :]


def _extended(known: Sequence[str], names: Sequence[str]) -> tuple[list[str], Ints]:
    """All the names, and where each of `names` is among them."""
    places = {name: at for at, name in enumerate(known)}
    positions = [places.setdefault(name, len(places)) for name in names]
    return list(places), np.array(positions, dtype=np.int32)


def _overlaid(old: csr_array, new: csr_array) -> csr_array:
    """`new` wins where both have a cell. Ratings of 0 survive, which they would not in SciPy's sums."""
    old = csr_array((old.data, old.indices, old.indptr), (old.shape[0], new.shape[1]))
    old = vstack([old, csr_array((new.shape[0] - old.shape[0], new.shape[1]))], format="csr")

    def numbered(matrix: csr_array, first: int) -> csr_array:
        numbers = np.arange(first, first + matrix.nnz, dtype=np.int32)
        return csr_array((numbers, matrix.indices, matrix.indptr), matrix.shape)

    winners = numbered(old, 1).maximum(numbered(new, old.nnz + 1))
    values = np.concatenate([[0.0], old.data, new.data])[winners.data]
    return csr_array((values, winners.indices, winners.indptr), new.shape)
