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
from cintel_engine.progress import Progress

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "utf-16-le": "Unicode (UTF-16 LE)",
    "utf-16-be": "Unicode (UTF-16 BE)",
    "utf-32": "Unicode (UTF-32)",
    "cp1252": "Western (Windows)",
    "mac-roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp932": "Japanese (Shift JIS)",
    "euc_jis_2004": "Japanese (EUC)",
    "cp949": "Korean",
    "gb18030": "Chinese (Simplified)",
    "big5hkscs": "Chinese (Traditional)",
}
# On a short file, Western accents pass for Central European ones.
_DETECTED = [*(name for name in ENCODINGS if name != "cp1250"), "utf-8-sig"]
_SAMPLE_BYTES = 1 << 18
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

        limits.require_modest_packing(path.name, [info])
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

    def encoding(self, progress: Progress) -> str:
        """Judged on the first stretch that is more than ASCII, which may be far into the file."""
        with self.open() as file:
            sample = file.read(_SAMPLE_BYTES)
            while sample.isascii() and b"\0" not in sample:
                progress.check()
                if not (sample := file.read(_SAMPLE_BYTES)):
                    return "utf-8"
            sample += file.readline(_SAMPLE_BYTES)
        import chardet

        found = chardet.detect(sample, max_bytes=len(sample), include_encodings=_DETECTED, compat_names=False)
        if found["encoding"] is None:
            raise FileError(f"“{self.name}” is not a table: it is not text, a workbook, Parquet or a zip.")
        return found["encoding"].removesuffix("-sig")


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
