"""Add one table's people and ratings to another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from cintel_engine import edits
from cintel_engine.errors import CintelError
from cintel_engine.memory import require_memory
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.table import Kind, Noun, Table, unique_names
from cintel_engine.title_matching import match_titles

_SCALE_TOPS = (5.0, 10.0, 100.0)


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
    require_memory("Adding", added.by_row.nnz, "values", lambda count: 160 * count + 12 * table.by_row.nnz)
    names = _row_names(table, added, settings)
    items = [comparison.matches.get(name, name) for name in added.columns]
    grown, down = edits.find_or_add_rows(table, names)
    turned, across = edits.find_or_add_rows(grown.transposed(), items)
    cells = added.by_row.tocoo()
    values = cells.data
    if comparison.scales and settings.convert_scale:
        values = values * comparison.scales[1] / comparison.scales[0]
    progress.update(0.3)
    grown = replace(turned.transposed(), kind=table.kind if table.by_row.nnz else added.kind)
    result = edits.set_cells(grown, down[cells.row], across[cells.col], values)
    progress.update(0.9)
    replaced = table.by_row.nnz + cells.nnz - result.by_row.nnz
    return Merged(result.transposed() if comparison.turned else result, names, cells.nnz, replaced)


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
