"""Build a table from a line for each row."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from cintel_engine.arrays import Floats
from cintel_engine.files.reading.cell_reader import CellReader
from cintel_engine.files.reading.columns import Column
from cintel_engine.files.reading.naming import could_be_counts, infer_kind, numbered, plain_nouns
from cintel_engine.files.reading.options import ReadOptions, Role
from cintel_engine.files.reading.plan import Plan, column_name
from cintel_engine.files.reading.result import Notes
from cintel_engine.files.reading.sheet import Sheet, dated
from cintel_engine.files.reading.surveys import without_questions
from cintel_engine.files.reading.totals import without_totals
from cintel_engine.files.reading.vocabulary import SAVED_CORNERS, Meaning
from cintel_engine.memory import require_memory
from cintel_engine.phrases import counted, listed
from cintel_engine.progress import Progress
from cintel_engine.table import Kind, Noun, Table

_BYTES_PER_VALUE = 28
_RATED = (Meaning.PERSON, Meaning.NAME, Meaning.ITEM)
_NOUNS = {
    Meaning.PERSON: (Noun.PERSON, Noun.ITEM),
    Meaning.ITEM: (Noun.ITEM, Noun.PERSON),
    Meaning.FEED: (Noun.FEED, Noun.WORD),
}


class Pieces:
    """The rows read so far. While they could be counts, their zeros are not stored."""

    def __init__(self, width: int) -> None:
        self._width = width
        self._pieces: list[tuple[csr_array, bool]] = []

    def add(self, values: Floats) -> None:
        whole = could_be_counts(values)
        self._pieces.append((_sparse(values, Kind.COUNTS if whole else Kind.RATINGS), whole))

    def kind(self) -> Kind:
        cells = sum(piece.shape[0] for piece, _ in self._pieces) * self._width
        zeros = cells - sum(piece.nnz for piece, _ in self._pieces)
        return infer_kind(all(whole for _, whole in self._pieces), zeros, cells)

    def matrix(self, kind: Kind) -> csr_array:
        pieces = [
            _sparse(piece.toarray(), kind) if whole and kind is Kind.RATINGS else piece
            for piece, whole in self._pieces
        ] or [csr_array((0, self._width))]
        self._pieces.clear()
        indptr = np.append(0, np.concatenate([np.diff(piece.indptr) for piece in pieces]).cumsum())
        stored = (
            np.concatenate([each.data for each in pieces]),
            np.concatenate([each.indices for each in pieces]),
        )
        return csr_array((*stored, indptr.astype(np.int32)), (len(indptr) - 1, self._width))


def read_grid(
    sheet: Sheet, plan: Plan, cells: CellReader, options: ReadOptions, notes: Notes, progress: Progress
) -> Table:
    labels, columns = plan.having(Role.NAME), plan.having(Role.VALUE)
    per_row = sum(len(each.numbers) - each.numbers.count(0) for each in columns) / max(
        len(plan.outline.rows), 1
    )
    require_memory("Reading", sheet.height, "rows", lambda rows: (100 + _BYTES_PER_VALUE * per_row) * rows)
    names: list[str] = []
    pieces = Pieces(len(columns))
    years = plan.having(Role.YEAR) if labels else []
    for lines in cells.lines([each.position for each in (*labels, *years)], progress):
        texts = sheet.restored(lines.names[0]) if labels else pl.repeat("", len(lines.numbers), eager=True)
        texts = dated(texts, lines.names[1]) if years else texts
        filled = (texts != "").to_numpy() | ~np.isnan(lines.values).all(axis=1)
        names += texts.filter(filled).to_list()
        pieces.add(lines.values[filled])
    kind = options.kind or pieces.kind()
    headings = sheet.restored(pl.Series(list(map(column_name, columns)), dtype=pl.String)).to_list()
    trimmed = without_questions(headings) if options.tidy else headings
    if changed := sum(old != new for old, new in zip(headings, trimmed, strict=True)):
        notes.add(f"The question was trimmed from {counted(changed, 'heading')}.")
    table = Table.from_matrix(
        _row_names(names, bool(labels), notes), numbered(trimmed, notes), pieces.matrix(kind), kind
    )
    if options.tidy and labels:
        table = _tidied(table, plan, names[-1:] == [""], options, notes)
    if years:
        notes.add("The year was added to each title.", routine=True)
    if changed:
        return table.with_nouns(Noun.PERSON, Noun.ITEM)
    return table.with_nouns(*_nouns(labels[0].meaning if labels else None, table))


def _tidied(table: Table, plan: Plan, last_is_nameless: bool, options: ReadOptions, notes: Notes) -> Table:
    label = plan.having(Role.NAME)[0]
    keep = label.heading in SAVED_CORNERS
    table = without_totals(table, notes, keep, last_is_nameless)
    table = without_totals(table.transposed(), notes, keep).transposed()
    if not keep and table.kind is Kind.RATINGS:
        _note_off_scale(plan.having(Role.VALUE), notes)
    if label.meaning in _RATED and not options.kind:
        _note_unrated_zeros(table, notes)
    return table


def _note_off_scale(columns: Sequence[Column], notes: Notes) -> None:
    """An age or a running time among ratings would outweigh them all."""
    high = [each for each in columns if each.meaning is not Meaning.TOTAL and min(each.numbers or [0]) > 10]
    rated = sum(each.fits_a_rating_scale for each in columns)
    if high and rated >= max(2 * len(high), 0.6 * len(columns)):
        names = listed([f"“{column_name(each)}”" for each in high])
        notes.add(f"Kept, though far above the other columns' scale: {names}.", loses=False)


def _note_unrated_zeros(table: Table, notes: Notes) -> None:
    if table.kind is Kind.COUNTS and 2 < table.by_row.data.max(initial=0) <= 10:
        notes.add(
            "Read as counts. If these are ratings and 0 means “not rated”, make 0 a blank.", loses=False
        )
        notes.see(words={**notes.preview.words, "0": None})


def _sparse(values: Floats, kind: Kind) -> csr_array:
    return Table.from_dense((), (), values, kind).cells.store.by_row


def _row_names(names: list[str], labelled: bool, notes: Notes) -> Sequence[str]:
    if not labelled:
        notes.add("No column names the rows, so they were numbered.", loses=False)
    elif nameless := names.count(""):
        notes.add(f"{counted(nameless, 'row')} had no name and got a number.", loses=False)
    return numbered([name or f"Row {number}" for number, name in enumerate(names, 1)], notes)


def _nouns(corner: Meaning | None, table: Table) -> tuple[Noun, Noun]:
    plain = plain_nouns(table)
    # Films with their running times and budgets are not rated by "people".
    if corner is Meaning.ITEM and plain[0] is Noun.ROW and table.kind is Kind.RATINGS:
        return Noun.ITEM, Noun.COLUMN
    if corner is Meaning.NAME and table.kind is Kind.COUNTS:
        return Noun.PERSON, Noun.ITEM
    return _NOUNS.get(corner, plain) if corner else plain
