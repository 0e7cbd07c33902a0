"""The one way in for every table, from the window and from the command line.

Each format's module is imported when it is needed: Polars is slow to import, and plain JSON does without.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import BadZipFile, ZipFile

from cintel_engine.errors import FileError
from cintel_engine.files.reading.encoding import ENCODINGS, encoding_of
from cintel_engine.files.reading.json_source import read_json
from cintel_engine.files.reading.options import DEFAULTS, Layout, ReadOptions
from cintel_engine.files.reading.result import Notes, ReadError, Reading
from cintel_engine.files.reading.source import Source, choose_sheet, open_zip, table_members
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.table import Table

if TYPE_CHECKING:
    from cintel_engine.files.reading.sheet import Sheet

_WORKBOOK_PARTS = {"xl/workbook.xml", "content.xml"}
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_PARQUET = b"PAR1"
_DOCUMENTS = ("<!doctype", "<html", "<?xml", "<rss", "<opml", "%pdf-")
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def read_table(path: Path, options: ReadOptions = DEFAULTS, progress: Progress = UNWATCHED) -> Reading:
    """Raises a `ReadError` where other options might help, and another `CintelError` where none would."""
    return _read(path.name, lambda: Source.of_file(path), options, progress)


def read_pasted(text: str, options: ReadOptions = DEFAULTS, progress: Progress = UNWATCHED) -> Reading:
    """A whole table, names included, copied from a spreadsheet or a text editor."""
    return read_bytes("Clipboard", text.encode("utf-8-sig", errors="replace"), options, progress)


def read_bytes(
    name: str, data: bytes, options: ReadOptions = DEFAULTS, progress: Progress = UNWATCHED
) -> Reading:
    return _read(name, lambda: Source.of_bytes(name, data), options, progress)


def _read(name: str, source: Callable[[], Source], options: ReadOptions, progress: Progress) -> Reading:
    notes = Notes()
    try:
        table = _read_source(source(), options, notes, progress)
    except ReadError as error:
        error.preview = notes.preview
        raise
    except OSError as error:
        raise FileError(f"“{name}” cannot be read: {error.strerror or 'it is damaged'}.") from error
    except (BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise FileError(f"“{name}” cannot be unpacked: it is damaged or cut short.") from error
    return Reading(
        table.transposed() if options.transpose else table,
        Layout.GRID if notes.preview.layout in (None, Layout.GRID) else Layout.PAIRS,
        tuple(notes.texts),
        notes.lossless and not options.transpose,
        notes.clean,
        notes.preview,
    )


def _read_source(source: Source, options: ReadOptions, notes: Notes, progress: Progress) -> Table:
    """The format is told from the content, since names mislead."""
    start = source.start(4)
    if start in _ZIP:
        with source.open() as file, open_zip(file) as archive:
            if not _WORKBOOK_PARTS & set(archive.namelist()):
                return _read_source(_member(source, archive, options, notes), options, notes, progress)
    if start == _PARQUET:
        from cintel_engine.files.reading.parquet_sheet import ParquetSheet

        return _interpreted(ParquetSheet(source), source, options, notes, progress)
    if start in (*_ZIP, _OLD_EXCEL):
        from cintel_engine.files.reading.workbook_sheet import workbook_sheet

        return _interpreted(
            workbook_sheet(source, options.sheet, notes, progress), source, options, notes, progress
        )
    encoding = _encoding(source, options.encoding, notes, progress)
    try:
        return _read_text(source, encoding, options, notes, progress)
    except UnicodeError as error:
        place = _undecodable(source, encoding)
        raise ReadError(f"{place} is not {encoding} text. Choose another encoding.") from error


def _member(source: Source, archive: ZipFile, options: ReadOptions, notes: Notes) -> Source:
    if notes.preview.sheets:
        raise FileError(f"“{source.name}” is a zip within a zip. Unpack it first.")
    notes.see(sheets=table_members(archive))
    member = choose_sheet(source.name, notes.preview.sheets, options.sheet, "file")
    notes.see(sheet=member)
    notes.add(f"Read “{member}” from the zip.", routine=True)
    return Source.of_member(archive, member)


def _encoding(source: Source, chosen: str | None, notes: Notes, progress: Progress) -> str:
    encoding = chosen or encoding_of(source, progress)
    notes.see(encoding=encoding)
    if not chosen and not encoding.startswith("utf"):
        guess = f"The text is not Unicode; it was read as {ENCODINGS.get(encoding, encoding)}."
        notes.add(f"{guess} If names look wrong, choose another encoding.", loses=False)
    return encoding


def _read_text(
    source: Source, encoding: str, options: ReadOptions, notes: Notes, progress: Progress
) -> Table:
    with source.text(encoding) as file:
        start = "".join(file.read(200).split())
    if start.lower().startswith(_DOCUMENTS):
        raise FileError(f"“{source.name}” is a web page, a feed or a document, not a table.")
    if not source.name.lower().endswith((".json", ".jsonl")) and not start.startswith(('{"', '[{"')):
        from cintel_engine.files.reading.text_sheet import TextSheet

        return _interpreted(TextSheet(source, encoding, options.separator), source, options, notes, progress)
    found = read_json(source, encoding, options, notes, progress)
    if isinstance(found, Table):
        return found
    from cintel_engine.files.reading.record_sheet import record_sheet

    return _interpreted(record_sheet(source.name, found, progress), source, options, notes, progress)


def _interpreted(
    sheet: Sheet, source: Source, options: ReadOptions, notes: Notes, progress: Progress
) -> Table:
    from cintel_engine.files.reading.interpret import interpret

    return interpret(sheet, source, options, notes, progress)


def _undecodable(source: Source, encoding: str) -> str:
    with source.text(encoding) as file:
        file.reconfigure(errors="replace")
        try:
            return next(
                (f"Line {number}" for number, line in enumerate(file, 1) if "\ufffd" in line), "The file"
            )
        except UnicodeError:
            return "The file"
