"""Measure a workbook before it is read: the reader lays out every cell between a sheet's corners."""

import re
from xml.parsers import expat
from zipfile import ZipFile

from cintel_engine.errors import FileError
from cintel_engine.files.reading import limits
from cintel_engine.files.reading.source import Source
from cintel_engine.memory import require_memory
from cintel_engine.progress import Progress

_BLOCK = 1 << 19
_FILLED_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{1,7})(\d{1,12})["'][^>]*(?<!/)>""")
_BYTES_PER_CELL = 120


def checked_size(source: Source, progress: Progress) -> int:
    """Its bytes when unpacked. Raises if it is past a limit."""
    limits.require_size(source.name, source.size, limits.WORKBOOK_BYTES)
    if source.start(2) != b"PK":
        return source.size
    with source.open() as file, ZipFile(file) as archive:
        size = sum(member.file_size for member in archive.infolist())
        limits.require_modest_packing(source.name, source.size, size)
        limits.require_size(source.name, size, limits.WORKBOOK_BYTES)
        if "content.xml" in archive.namelist():
            cells = _OpenDocumentExtent().measure(archive, progress)
        else:
            parts = [part for part in archive.namelist() if "sheet" in part.lower() and part.endswith(".xml")]
            cells = sum(_excel_extent(archive, part, progress) for part in parts)
    limits.require_count(source.name, cells, "cells", limits.WORKBOOK_CELLS)
    require_memory("Reading", cells, "cells", lambda count: _BYTES_PER_CELL * count)
    return size


def _excel_extent(archive: ZipFile, part: str, progress: Progress) -> int:
    height, columns, overlap = 0, {b""}, b""
    with archive.open(part) as file:
        while block := file.read(_BLOCK):
            progress.check()
            if found := _FILLED_CELL.findall(overlap + block):
                letters, numbers = zip(*found, strict=True)
                columns.update(letters)
                height = max(height, *map(int, set(numbers)))
            overlap = block[-200:]
    last = max((letters.upper() for letters in columns), key=lambda letters: (len(letters), letters))
    return height * sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(last)))


class _OpenDocumentExtent:
    """Counts with the repeats, by which one element stands for many rows or cells."""

    def __init__(self) -> None:
        self.earlier_sheets = self.row = self.column = self.height = self.width = 0

    def measure(self, archive: ZipFile, progress: Progress) -> int:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._enter
        with archive.open("content.xml") as file:
            try:
                while block := file.read(_BLOCK):
                    progress.check()
                    parser.Parse(block)
            except (expat.ExpatError, ValueError) as error:
                raise FileError("The OpenDocument file is damaged.") from error
        return self.earlier_sheets + self.height * self.width

    def _enter(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.earlier_sheets += self.height * self.width
            self.row = self.height = self.width = 0
        elif tag == "table:table-row":
            self.row, self.column = self.row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag.endswith("table-cell"):
            self.column += int(attributes.get("table:number-columns-repeated", 1))
            if any("value" in key or "formula" in key for key in attributes):
                self.height, self.width = self.row, max(self.width, self.column)
