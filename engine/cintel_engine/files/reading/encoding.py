"""Which encoding a text is in."""

import re

from cintel_engine.errors import FileError
from cintel_engine.files.reading.source import Source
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
_SAMPLE_BYTES = 1 << 18
_BETWEEN_WORDS = re.compile(rb"[\s!-/:-?]+")
_WESTERN_WORDS = b" the que "
"""They tip a close call to the commoner encoding: alone, a few Spanish names pass for Hungarian."""


def encoding_of(source: Source, progress: Progress) -> str:
    if not (sample := _sample(source, progress)):
        return "utf-8"
    import chardet

    known = [*ENCODINGS, "utf-8-sig"]
    found = chardet.detect(sample, max_bytes=len(sample), include_encodings=known, compat_names=False)
    if found["encoding"] is None:
        raise FileError(f"“{source.name}” is not a table: it is not text, a workbook, Parquet or a zip.")
    return found["encoding"].removesuffix("-sig")


def _sample(source: Source, progress: Progress) -> bytes:
    """From the first stretch that is more than ASCII, which may be far into the file."""
    with source.open() as file:
        while stretch := file.read(_SAMPLE_BYTES) + file.readline(_SAMPLE_BYTES):
            progress.check()
            if b"\0" in stretch:  # UTF-16 and UTF-32 cannot be split at a byte.
                return stretch
            if not stretch.isascii():
                return _as_prose(stretch, is_cut=bool(file.read(1)))
    return b""


def _as_prose(stretch: bytes, is_cut: bool) -> bytes:
    """chardet knows prose and weighs only its start: so each word once, no numbers, and accents first."""
    words = dict.fromkeys(_BETWEEN_WORDS.split(stretch)[: -1 if is_cut else None])
    ordered = sorted((word for word in words if not word.isdigit()), key=bytes.isascii)
    return b" ".join(ordered) + _WESTERN_WORDS
