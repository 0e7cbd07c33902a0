"""The files opened or saved lately, newest first. Every window shares the list."""

from pathlib import Path

from PySide6.QtCore import QSettings

MOST_FILES = 10
_KEY = "recent_files"


def files() -> list[Path]:
    names = QSettings().value(_KEY, [], list)
    return [Path(name) for name in names] if isinstance(names, list) else []


def add(path: Path) -> None:
    _store([path, *(other for other in files() if other != path)])


def remove(path: Path) -> None:
    _store([other for other in files() if other != path])


def _store(paths: list[Path]) -> None:
    QSettings().setValue(_KEY, list(map(str, paths[:MOST_FILES])))
