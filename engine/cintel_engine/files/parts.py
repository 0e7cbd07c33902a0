"""The pieces of a project as members of a zip: its manifest, names and feeds.

Project files and recovery share them. On what no writer here can have made, a reader raises one of `DAMAGE`.
"""

import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from cintel_engine.errors import FileError
from cintel_engine.feeds.model import Feed
from cintel_engine.files.atomic import atomic_write
from cintel_engine.parallel import spans
from cintel_engine.progress import Progress
from cintel_engine.project import Project
from cintel_engine.table import Table

Expected = TypeVar("Expected")

DAMAGE = (BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, OverflowError, RuntimeError)
FORMAT = "cintel-project"
VERSION = 1


def checked(value: object, expected: type[Expected]) -> Expected:
    if not isinstance(value, expected):
        raise TypeError(f"Expected {expected.__name__}, found {type(value).__name__}")
    return value


@contextmanager
def new_archive(path: Path) -> Iterator[ZipFile]:
    with atomic_write(path) as file, ZipFile(file, "w") as archive:
        yield archive


def write_member(archive: ZipFile, name: str, data: bytes, compression: int = ZIP_DEFLATED) -> None:
    # A bare ZipInfo has a fixed date, so the same project always gives the same bytes.
    archive.writestr(ZipInfo(name), data, compression, compresslevel=1)


def read_member(archive: ZipFile, name: str) -> bytes:
    entry = archive.getinfo(name)
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or entry.header_offset < 0:
        raise BadZipFile(name)
    with archive.open(entry) as member:
        # Given no size, `read` unpacks everything before it looks at the size that the archive declared.
        return member.read(entry.file_size + 1)


def write_json(archive: ZipFile, name: str, value: object) -> None:
    write_member(archive, name, json.dumps(value).encode())


def read_json(archive: ZipFile, name: str) -> Any:
    return json.loads(read_member(archive, name))


def write_names(archive: ZipFile, name: str, names: Sequence[str]) -> None:
    """A JSON array, encoded in steps because that holds the GIL."""
    pieces = (json.dumps(names[start:stop])[1:-1].encode() for start, stop in spans(len(names), 5000))
    write_member(archive, name, b"[%s]" % b", ".join(pieces))


def read_names(archive: ZipFile, name: str) -> tuple[str, ...]:
    names = tuple(checked(read_json(archive, name), list))
    if not set(map(type, names)) <= {str} or len(set(names)) < len(names):
        raise ValueError("Names must be different texts")
    return names


def write_feeds(archive: ZipFile, feeds: Sequence[Feed], progress: Progress) -> None:
    for number, feed in enumerate(feeds):
        progress.update(number / len(feeds))
        write_json(archive, f"feeds/{number}.json", feed.to_json())


def read_feeds(archive: ZipFile, count: int, progress: Progress) -> tuple[Feed, ...]:
    feeds = []
    for number in range(count):
        progress.update(number / count)
        feeds.append(Feed.from_json(read_json(archive, f"feeds/{number}.json")))
    return tuple(feeds)


def manifest_of(project: Project, table_entries: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "tables": table_entries,
        "current": project.current,
        "feeds": len(project.feeds),
        "settings": dict(project.settings),
    }


def table_entry(name: str, table: Table) -> dict[str, Any]:
    return {"name": name, "kind": table.kind, "row_noun": table.row_noun, "column_noun": table.column_noun}


def require_known_version(manifest: Mapping[str, Any], path: Path) -> None:
    if manifest["format"] != FORMAT or checked(manifest["version"], int) < 1:
        raise ValueError("Not a project")
    if manifest["version"] > VERSION:
        raise FileError(
            f"“{path.name}” was saved by a newer Cintel, in format version {manifest['version']}. This one "
            f"reads up to version {VERSION}: update it to open the file, which was left as it is."
        )
