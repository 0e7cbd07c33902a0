"""The .cintel file: a zip of JSON and Parquet. docs/saving.md specifies it."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from cintel_engine.errors import FileError, TooLargeError
from cintel_engine.files import parts
from cintel_engine.files.matrix_parts import read_matrix, write_matrix
from cintel_engine.files.parts import checked
from cintel_engine.memory import require_memory
from cintel_engine.phrases import format_bytes
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.project import Project
from cintel_engine.table import Kind, Noun, Table

MOST_UNPACKED_BYTES = 4_000_000_000
MOST_GROWTH = 300
"""How many times its own size a project may unpack to. The level of packing used here cannot reach it."""
_HARMLESS_BYTES = 10_000_000
_MANIFEST = "project.json"


def write_project(project: Project, path: Path, progress: Progress = UNWATCHED) -> None:
    *table_steps, feeds_step = _steps(progress, len(project.tables) + 1)
    with parts.new_archive(path) as archive:
        entries = []
        for number, (name, table) in enumerate(project.tables.items()):
            parts.write_names(archive, f"tables/{number}/rows.json", table.rows)
            parts.write_names(archive, f"tables/{number}/columns.json", table.columns)
            write_matrix(archive, f"tables/{number}", table.by_row, table_steps[number])
            entries.append(parts.table_entry(name, table) | {"cells": table.by_row.nnz})
        parts.write_feeds(archive, project.feeds, feeds_step)
        parts.write_json(archive, _MANIFEST, parts.manifest_of(project, entries))
        _require_sane_size(archive, path)  # Never write what would be refused on opening.
        progress.check()


def read_project(path: Path, progress: Progress = UNWATCHED) -> Project:
    try:
        with ZipFile(path) as archive:
            _require_sane_size(archive, path)
            text_bytes = sum(
                entry.file_size for entry in archive.infolist() if entry.filename.endswith(".json")
            )
            require_memory(
                "Opening a project with", text_bytes // 10**6, "MB of text", lambda size: 8e6 * size
            )
            return _read(archive, path, progress)
    except OSError as error:
        raise FileError(f"“{path}” could not be opened: {error.strerror or error}.") from error
    except parts.DAMAGE as error:
        raise FileError(
            f"“{path.name}” is damaged, or is not a Cintel project. It was left as it is."
        ) from error


def _read(archive: ZipFile, path: Path, progress: Progress) -> Project:
    manifest = parts.read_json(archive, _MANIFEST)
    parts.require_known_version(manifest, path)
    entries = checked(manifest["tables"], list)
    *table_steps, feeds_step = _steps(progress, len(entries) + 1)
    tables = {
        checked(entry["name"], str): _read_table(archive, f"tables/{number}", entry, table_steps[number])
        for number, entry in enumerate(entries)
    }
    if len(tables) < len(entries) or manifest["current"] not in tables:
        raise ValueError("The tables' names do not add up")
    feeds = parts.read_feeds(archive, manifest["feeds"], feeds_step)
    for sections in checked(manifest["settings"], dict).values():
        for values in checked(sections, dict).values():
            checked(values, dict)
    return Project(tables, manifest["current"], feeds, manifest["settings"])


def _read_table(archive: ZipFile, folder: str, entry: Mapping[str, Any], progress: Progress) -> Table:
    rows, columns = (parts.read_names(archive, f"{folder}/{axis}.json") for axis in ("rows", "columns"))
    matrix = read_matrix(archive, folder, (len(rows), len(columns)), entry["cells"], progress)
    table = Table.from_matrix(rows, columns, matrix, Kind(entry["kind"]))
    return table.with_nouns(Noun(entry["row_noun"]), Noun(entry["column_noun"]))


def _require_sane_size(archive: ZipFile, path: Path) -> None:
    entries = archive.infolist()
    unpacked = sum(entry.file_size for entry in entries)
    packed = sum(entry.compress_size for entry in entries)
    if unpacked > min(MOST_UNPACKED_BYTES, max(_HARMLESS_BYTES, MOST_GROWTH * packed)):
        raise TooLargeError(
            f"“{path.name}” unpacks from {format_bytes(packed)} to {format_bytes(unpacked)}. A project may "
            f"unpack to {format_bytes(MOST_UNPACKED_BYTES)}, and to {MOST_GROWTH} times its size."
        )


def _steps(progress: Progress, count: int) -> Iterator[Progress]:
    return (progress.part(number / count, (number + 1) / count) for number in range(count))
