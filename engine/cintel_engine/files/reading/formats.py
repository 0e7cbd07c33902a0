"""Every format but plain JSON: each becomes a sheet, which is then interpreted."""

import polars as pl

from cintel_engine.errors import FileError
from cintel_engine.files.reading.interpret import interpret
from cintel_engine.files.reading.json_source import Records
from cintel_engine.files.reading.options import ReadOptions
from cintel_engine.files.reading.parquet_sheet import parquet_sheet
from cintel_engine.files.reading.result import Notes
from cintel_engine.files.reading.sheet import FrameSheet
from cintel_engine.files.reading.source import Source, choose_sheet
from cintel_engine.files.reading.text_sheet import TextSheet
from cintel_engine.progress import Progress
from cintel_engine.table import Table


def read_text(source: Source, encoding: str, options: ReadOptions, notes: Notes, progress: Progress) -> Table:
    sheet = TextSheet(source, encoding, options.separator)
    notes.see(separator=sheet.separator)
    return interpret(sheet, source, options, notes, progress)


def read_workbook(source: Source, options: ReadOptions, notes: Notes, progress: Progress) -> Table:
    from cintel_engine.files.reading.workbook_sheet import Workbook

    notes.lossless = False  # Formulas, colours and comments are not read.
    book = Workbook(source, progress)
    in_zip = notes.preview.sheet is not None
    notes.see(sheets=notes.preview.sheets or book.names)
    name = (
        book.names[0]
        if in_zip and book.names
        else choose_sheet(source.name, book.names, options.sheet, "sheet")
    )
    notes.see(sheet=notes.preview.sheet or name)
    if len(book.names) > 1:
        notes.add(f"Only the sheet “{name}” was read.")
    return interpret(book.sheet(name), source, options, notes, progress)


def read_parquet(source: Source, options: ReadOptions, notes: Notes, progress: Progress) -> Table:
    try:
        return interpret(parquet_sheet(source), source, options, notes, progress)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise FileError(f"“{source.name}” cannot be read as Parquet: it is damaged or cut short.") from error


def read_records(
    records: Records, source: Source, options: ReadOptions, notes: Notes, progress: Progress
) -> Table:
    headings = list(dict.fromkeys(key for record in records for key in record))
    if not headings:
        raise FileError(f"“{source.name}” holds no table.")
    columns = {}
    for at, heading in enumerate(headings):
        progress.check()
        columns[str(at)] = pl.Series([_text(record.get(heading)) for record in records], dtype=pl.String)
    return interpret(
        FrameSheet(pl.LazyFrame(columns), len(records), headings), source, options, notes, progress
    )


def _text(value: object) -> str | None:
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if isinstance(value, int | float):
        return str(+value)
    return None if value is None else "(not text)"
