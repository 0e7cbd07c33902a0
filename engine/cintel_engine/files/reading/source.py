"""Bytes to read: a file, a member of a zip, or pasted text."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile

from cintel_engine.errors import FileError
from cintel_engine.files.formats import READABLE_SUFFIXES
from cintel_engine.files.reading import limits
from cintel_engine.files.reading.result import Question, ReadError
from cintel_engine.phrases import listed

_RATINGS_FILE = re.compile(r"u\.data|(.*[-_ ])?ratings?\.\w+", re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    name: str
    size: int
    open: Callable[[], IO[bytes]]
    beside: Callable[[str], Source | None] = lambda _: None
    """The file of this name in the same folder."""

    @staticmethod
    def of_file(path: Path) -> Source:
        def beside(name: str) -> Source | None:
            return Source.of_file(path.with_name(name)) if path.with_name(name).is_file() else None

        size = path.stat().st_size
        if not path.is_file():
            raise FileError(f"“{path.name}” is {'a folder, ' if path.is_dir() else ''}not a file.")
        return Source(path.name, size, lambda: path.open("rb"), beside)

    @staticmethod
    def of_bytes(name: str, data: bytes) -> Source:
        return Source(name, len(data), lambda: io.BytesIO(data))

    @staticmethod
    def of_member(archive: ZipFile, member: str) -> Source:
        path, info = PurePosixPath(member), archive.getinfo(member)

        def beside(name: str) -> Source | None:
            other = str(path.with_name(name))
            return Source.of_member(archive, other) if other in archive.namelist() else None

        limits.require_modest_packing(path.name, info.compress_size, info.file_size)
        return Source(path.name, info.file_size, lambda: archive.open(info), beside)

    def start(self, size: int) -> bytes:
        with self.open() as file:
            return file.read(size)

    def text(self, encoding: str) -> io.TextIOWrapper:
        """With every kind of line end as a newline."""
        try:
            is_utf8 = codecs.lookup(encoding).name == "utf-8"
            "".encode(encoding)
        except (LookupError, UnicodeError) as error:
            raise ReadError(f"There is no text encoding called “{encoding}”.") from error
        return io.TextIOWrapper(self.open(), "utf-8-sig" if is_utf8 else encoding)


def open_zip(file: IO[bytes]) -> ZipFile:
    try:
        archive = ZipFile(file)
    except UnicodeError as error:
        raise BadZipFile from error
    if any(member.header_offset < 0 for member in archive.infolist()):
        raise BadZipFile
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise FileError("The zip is protected by a password. Unpack it first.")
    return archive


def table_members(archive: ZipFile) -> list[str]:
    paths = map(PurePosixPath, archive.namelist())
    return [
        str(path)
        for path in paths
        if path.suffix.lower() in READABLE_SUFFIXES - {".zip"}
        and not path.name.upper().startswith((".", "README", "LICENSE"))
        and str(path) in archive.NameToInfo
    ]


def choose_sheet(name: str, sheets: Sequence[str], wanted: str | None, unit: str) -> str:
    """The one asked for, the only one, or the one of ratings."""
    if not sheets:
        raise FileError(f"“{name}” holds no table.")
    if wanted is not None:
        for sheet in sheets:
            if wanted.casefold() in (sheet.casefold(), PurePosixPath(sheet).name.casefold()):
                return wanted if wanted in sheets else sheet
        raise ReadError(f"“{name}” has no {unit} called “{wanted}”, only {listed(sheets, 12)}.")
    ratings = [sheet for sheet in sheets if _RATINGS_FILE.fullmatch(PurePosixPath(sheet).name)]
    for likely in (sheets, ratings):
        if len(likely) == 1:
            return likely[0]
    question = f"“{name}” has several {unit}s: {listed(sheets, 12)}. Which one holds the table?"
    raise Question(question, "sheet", {sheet: sheet for sheet in sheets[:4]} if len(sheets) <= 4 else {})
