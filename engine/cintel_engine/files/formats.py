"""The formats that Cintel reads and writes, by extension."""

from pathlib import Path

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
