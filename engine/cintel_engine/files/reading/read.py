"""The one way in for every table, from the window and from the command line."""

import zlib
from collections.abc import Callable
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from cintel_engine.errors import FileError
from cintel_engine.files.reading.json_source import read_json
from cintel_engine.files.reading.options import DEFAULTS, Layout, ReadOptions
from cintel_engine.files.reading.result import Notes, ReadError, Reading
from cintel_engine.files.reading.source import ENCODINGS, Source, choose_sheet, open_zip, table_members
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.table import Table

_WORKBOOK_PARTS = {"xl/workbook.xml", "content.xml"}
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
        notes.preview.layout or Layout.GRID,
        tuple(notes.texts),
        notes.lossless and not options.transpose,
        notes.clean,
        notes.preview,
    )


def _read_source(source: Source, options: ReadOptions, notes: Notes, progress: Progress) -> Table:
    """The format is told from the content, since names mislead."""
    start = source.start(4)
    if start not in (b"PK\x03\x04", b"PK\x05\x06", b"PAR1", _OLD_EXCEL):
        return _read_text(source, options, notes, progress)
    from cintel_engine.files.reading import formats

    if start == b"PAR1":
        return formats.read_parquet(source, options, notes, progress)
    if start != _OLD_EXCEL:
        with source.open() as file, open_zip(file) as archive:
            if not _WORKBOOK_PARTS & set(archive.namelist()):
                return _read_source(_member(source, archive, options, notes), options, notes, progress)
    return formats.read_workbook(source, options, notes, progress)


def _member(source: Source, archive: ZipFile, options: ReadOptions, notes: Notes) -> Source:
    if notes.preview.sheets:
        raise FileError(f"“{source.name}” is a zip within a zip. Unpack it first.")
    notes.see(sheets=table_members(archive))
    member = choose_sheet(source.name, notes.preview.sheets, options.sheet, "file")
    notes.see(sheet=member)
    notes.add(f"Read “{member}” from the zip.", routine=True)
    return Source.of_member(archive, member)


def _read_text(source: Source, options: ReadOptions, notes: Notes, progress: Progress) -> Table:
    encoding = options.encoding or source.encoding(progress)
    notes.see(encoding=encoding)
    if not encoding.startswith("utf") and not options.encoding:
        guess = f"The text is not Unicode; it was read as {ENCODINGS.get(encoding, encoding)}."
        other = "Central European (cp1250) or another" if encoding == "cp1252" else "another"
        notes.add(f"{guess} If names look wrong, choose {other} encoding.", loses=False)
    try:
        with source.text(encoding) as file:
            start = file.read(200).lstrip()
        if start.lower().startswith(("<!doctype", "<html", "<?xml", "<rss", "<opml", "%pdf-")):
            raise FileError(f"“{source.name}” is a web page, a feed or a document, not a table.")
        is_json = source.name.lower().endswith((".json", ".jsonl")) or "".join(start.split()).startswith(
            ('{"', '[{"')
        )
        found = read_json(source, encoding, options, notes, progress) if is_json else None
        if isinstance(found, Table):
            return found
        from cintel_engine.files.reading import formats  # Polars is slow to import, and JSON does without.

        if found:
            return formats.read_records(found, source, options, notes, progress)
        return formats.read_text(source, encoding, options, notes, progress)
    except UnicodeError as error:
        raise ReadError(
            f"{_undecodable(source, encoding)} is not {encoding} text. Choose another encoding."
        ) from error


def _undecodable(source: Source, encoding: str) -> str:
    with source.text(encoding) as file:
        file.reconfigure(errors="replace")
        try:
            return next(
                (f"Line {number}" for number, line in enumerate(file, 1) if "\ufffd" in line), "The file"
            )
        except UnicodeError:
            return "The file"
