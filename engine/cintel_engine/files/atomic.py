"""Replace a file all at once: a crash, a full disk or a cancel leaves the old one whole."""

import glob
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeAlias

import psutil

from cintel_engine.errors import FileError

_DRAFT_SUFFIX = ".cintel-part"


Stamp: TypeAlias = tuple[int, int, int] | None


def stamp_of(path: Path) -> Stamp:
    """Differs once the file is changed or replaced. None if it cannot be seen."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def is_same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A draft that takes the place of `path` if the block ends without an error.

    An existing file keeps its permissions, and a symbolic link stays a link to the new contents.
    """
    try:
        target = Path(os.path.realpath(path))
        _require_replaceable(target)
        _remove_abandoned_drafts(target)
        stamp = stamp_of(target)
        draft = target.with_name(
            f"{_draft_prefix(target)}{os.getpid()}.{secrets.token_hex(4)}{_DRAFT_SUFFIX}"
        )
        try:
            with draft.open("xb") as file:
                _copy_permissions(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            if stamp_of(target) != stamp:
                raise OSError("another program changed it in the meantime")
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
        _sync_folder(target.parent)
    except OSError as error:
        raise FileError(f"“{path}” could not be saved: {error.strerror or error}.") from error


def _require_replaceable(target: Path) -> None:
    if not target.parent.is_dir():
        raise OSError("its folder does not exist")
    if os.path.lexists(target) and not target.is_file():
        raise OSError("it is not an ordinary file")
    # Renaming needs only the folder's permission, so it would get round the file's own.
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError("it is read-only")


def _draft_prefix(target: Path) -> str:
    return f".{target.name[:40]}."  # Cut short, as the name may be at the system's limit already.


def _remove_abandoned_drafts(target: Path) -> None:
    """Clear away what a killed process left of an earlier save."""
    for draft in target.parent.glob(f"{glob.escape(_draft_prefix(target))}*{_DRAFT_SUFFIX}"):
        with suppress(OSError, ValueError, OverflowError):
            if not psutil.pid_exists(int(draft.name.split(".")[-3])):
                draft.unlink()


def _copy_permissions(target: Path, draft: Path) -> None:
    """As far as the system lets us: there may be no old file, or no permissions on this kind of disk."""
    if hasattr(os, "chown"):
        with suppress(OSError):
            old = target.stat()
            os.chown(draft, -1, old.st_gid)
            os.chown(draft, old.st_uid, -1)
    with suppress(OSError):
        shutil.copymode(target, draft)


def _sync_folder(folder: Path) -> None:
    """Make the renaming outlast a power cut. Windows cannot open a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
