"""The formats that Cintel reads and writes, by extension."""

from collections.abc import Collection
from pathlib import Path

from cintel_engine.errors import FileError
from cintel_engine.phrases import listed

PROJECT_SUFFIX = ".cintel"
READABLE_SUFFIXES = {
    *(".csv", ".tsv", ".txt", ".tab", ".dat", ".data", ".json", ".jsonl", ".ndjson"),
    *(".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".zip"),
}
TABLE_FORMATS = {
    ".csv": "CSV",
    ".xlsx": "Excel workbook",
    ".json": "JSON",
    ".tsv": "TSV",
    ".txt": "Tab-separated text",
    ".parquet": "Parquet",
}


def is_project(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_SUFFIX


def is_writable_format(path: Path) -> bool:
    return is_project(path) or path.suffix.lower() in TABLE_FORMATS


def require_format(path: Path, suffixes: Collection[str]) -> None:
    if path.suffix.lower() not in suffixes:
        raise FileError(
            f"This cannot be saved as “{path.name}”. The formats are {listed([*suffixes], most=9)}."
        )
