"""Sheets of Excel and OpenDocument workbooks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pickle import UnpicklingError

import fastexcel
import polars as pl

from cintel_engine.errors import FileError
from cintel_engine.files.reading.result import Notes
from cintel_engine.files.reading.sheet import HeldSheet
from cintel_engine.files.reading.source import Source, choose_sheet
from cintel_engine.files.reading.workbook_cells import Piece, filled_sheets, gathered_apart, sheet_texts
from cintel_engine.files.reading.workbook_size import checked_size
from cintel_engine.progress import Progress

_QUICK_BYTES = 1_500_000
"""Unpacked. A workbook of up to this size is read before a second process would have started."""


def workbook_sheet(source: Source, wanted: str | None, notes: Notes, progress: Progress) -> HeldSheet:
    notes.lossless = False  # Formulas, colours and comments are not read.
    is_large, data = checked_size(source, progress) > _QUICK_BYTES, source.start(source.size)

    def gathered(work: Callable[..., Iterator[Piece]], *more: str) -> list[Piece]:
        return gathered_apart(work, data, *more, progress=progress) if is_large else list(work(data, *more))

    with _reporting_damage(source):
        names = fastexcel.read_excel(data).sheet_names
        if len(names) > 1:
            filled = dict(gathered(filled_sheets))
            names = [name for name, shows in filled.items() if shows] or list(filled)
        pieces = gathered(sheet_texts, _chosen(source, names, wanted, notes))
    if not pieces:
        raise FileError(f"“{source.name}” holds no table.")
    return HeldSheet(pl.concat([texts for texts, _ in pieces]), width=pieces[0][1])


def _chosen(source: Source, names: list[str], wanted: str | None, notes: Notes) -> str:
    if notes.preview.sheet is None:
        notes.see(sheets=names)
        name = choose_sheet(source.name, names, wanted, "sheet")
        notes.see(sheet=name)
    else:  # The choice went to the workbook's place in a zip.
        name = choose_sheet(source.name, names[:1], None, "sheet")
    if len(names) > 1:
        notes.add(f"Only the sheet “{name}” was read.")
    return name


@contextmanager
def _reporting_damage(source: Source) -> Iterator[None]:
    try:
        yield
    except (fastexcel.FastExcelError, EOFError, UnpicklingError, BrokenPipeError) as error:
        cause = "it is damaged, has a password, or does not fit in memory"
        raise FileError(f"“{source.name}” cannot be read as a workbook: {cause}.") from error
