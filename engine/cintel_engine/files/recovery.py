"""A copy of unsaved work that is cheap to keep up to date.

A folder holds one file for each big immutable part of the project (a stored matrix, a list of names, the
feeds, the edits laid over a matrix) and a small manifest that names them. A part is written once, so an edit
to a huge table writes only the edits. The manifest is replaced last: whenever the process dies, it names
whole parts.
"""

import json
import secrets
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from cintel_engine.cells import Cells, Store
from cintel_engine.errors import FileError
from cintel_engine.files import parts
from cintel_engine.files.atomic import atomic_write
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.project import Project
from cintel_engine.table import Kind, Noun, Table

_MANIFEST = "manifest.json"


class Recorder:
    """Keeps one folder up to date. Safe to call from any thread."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._written: dict[int, tuple[object, str]] = {}
        """Each part and its file, by the part's id. Holding the part keeps that id from being reused."""

    def record(self, project: Project, title: str, progress: Progress = UNWATCHED) -> None:
        with self._lock:
            progress.check()
            used: set[str] = set()

            def keep(part: object, write: Callable[[ZipFile], None]) -> str:
                used.add(name := self._file_for(part, write))
                return name

            entries = [
                parts.table_entry(name, table) | _keep_table(table, keep, progress)
                for name, table in project.tables.items()
            ]
            feeds = keep(
                project.feeds or _NO_FEEDS, lambda out: parts.write_feeds(out, project.feeds, progress)
            )
            manifest = parts.manifest_of(project, entries) | {"title": title, "feeds_file": feeds}
            progress.check()
            with atomic_write(self._folder / _MANIFEST) as file:
                file.write(json.dumps(manifest).encode())
            self._remove_parts(but=used)

    def clear(self, keep_parts: bool = False, progress: Progress = UNWATCHED) -> None:
        """There is nothing to recover. Keep the parts if the same project will be recorded again."""
        with self._lock:
            progress.check()
            with suppress(OSError):
                (self._folder / _MANIFEST).unlink()
            if not keep_parts:
                self._remove_parts(but=set())

    def _file_for(self, part: object, write: Callable[[ZipFile], None]) -> str:
        known = self._written.get(id(part))
        if known and (self._folder / known[1]).exists():
            return known[1]
        name = f"{secrets.token_hex(8)}.zip"
        with parts.new_archive(self._folder / name) as archive:
            write(archive)
        self._written[id(part)] = (part, name)
        return name

    def _remove_parts(self, but: set[str]) -> None:
        self._written = {key: written for key, written in self._written.items() if written[1] in but}
        for file in self._folder.glob("*.zip"):
            if file.name not in but:
                with suppress(OSError):
                    file.unlink()


_NO_FEEDS = object()
"""Stands for an empty list of feeds, which as a tuple is the same object as an empty list of names."""


def _keep_table(
    table: Table, keep: Callable[[object, Callable[[ZipFile], None]], str], progress: Progress
) -> dict[str, Any]:
    from cintel_engine.files.matrix_parts import write_matrix  # Keeps Polars out of the window's start-up.

    cells, stored = table.cells, table.cells.store.by_row
    return {
        "rows": keep(table.rows, lambda out: parts.write_names(out, "names.json", table.rows)),
        "columns": keep(table.columns, lambda out: parts.write_names(out, "names.json", table.columns)),
        "stored": keep(stored, lambda out: write_matrix(out, "stored", stored, progress)),
        "stored_shape": list(map(int, stored.shape)),
        "cells": int(stored.nnz),
        "edits": keep(cells.version, lambda out: _write_edits(out, cells)),
        "id_counts": list(map(int, cells.id_counts)),
        "row_axis": table.row_axis,
    }


_EDIT_ARRAYS = {"row_ids": "<i8", "column_ids": "<i8", "keys": "<i8", "values": "<f8"}


def _write_edits(archive: ZipFile, cells: Cells) -> None:
    arrays = (*cells.ids, cells.changed_keys, cells.changed_values)
    for (name, dtype), array in zip(_EDIT_ARRAYS.items(), arrays, strict=True):
        parts.write_member(archive, name, array.astype(dtype).tobytes())


@dataclass(frozen=True)
class Leftover:
    """Work that a window did not save."""

    folder: Path
    title: str
    recorded_at: float


def find_leftover(folder: Path) -> Leftover | None:
    manifest = folder / _MANIFEST
    if not manifest.is_file():
        return None
    title = "Untitled"
    with suppress(OSError, *parts.DAMAGE):  # Damage is reported if the user asks for this work.
        title = str(json.loads(manifest.read_bytes())["title"])
    return Leftover(folder, title, manifest.stat().st_mtime)


def recover(folder: Path, progress: Progress = UNWATCHED) -> Project:
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        parts.require_known_version(manifest, Path(manifest["title"]))
        tables = {entry["name"]: _recover_table(folder, entry, progress) for entry in manifest["tables"]}
        with ZipFile(folder / manifest["feeds_file"]) as archive:
            feeds = parts.read_feeds(archive, manifest["feeds"], progress)
        return Project(tables, manifest["current"], feeds, manifest["settings"])
    except (OSError, *parts.DAMAGE) as error:
        raise FileError(f"The unsaved work in “{folder}” is damaged, and cannot be recovered.") from error


def _recover_table(folder: Path, entry: Mapping[str, Any], progress: Progress) -> Table:
    from cintel_engine.files.matrix_parts import read_matrix

    def names(axis: str) -> tuple[str, ...]:
        with ZipFile(folder / entry[axis]) as archive:
            return parts.read_names(archive, "names.json")

    with ZipFile(folder / entry["stored"]) as archive:
        stored = read_matrix(archive, "stored", tuple(entry["stored_shape"]), entry["cells"], progress)
    with ZipFile(folder / entry["edits"]) as archive:
        row_ids, column_ids, keys, values = (
            np.frombuffer(parts.read_member(archive, name), dtype) for name, dtype in _EDIT_ARRAYS.items()
        )
    cells = Cells(Store(stored), (row_ids, column_ids), tuple(entry["id_counts"]), keys, values)
    nouns = Noun(entry["row_noun"]), Noun(entry["column_noun"])
    return Table(names("rows"), names("columns"), Kind(entry["kind"]), cells, entry["row_axis"], *nouns)
