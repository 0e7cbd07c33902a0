"""Keeps a window's unsaved work on disk, and finds what crashed windows left there."""

from __future__ import annotations

import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer

from cintel_engine.files.recovery import Leftover, Recorder, find_leftover
from cintel_gui.document import Document
from cintel_gui.jobs import Jobs

DELAY_MS = 1000
_JOB = "autosave"


def recovery_root() -> Path:
    return (
        Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))
        / "recovery"
    )


class Claim:
    """One recovery folder, and the lock that says that a living window is using it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.recorder = Recorder(folder)
        self._lock = QLockFile(f"{folder}.lock")
        self._lock.setStaleLockTime(0)  # Never by age: only once its process is gone.

    def take(self) -> bool:
        with suppress(OSError):  # If there is no folder, recording will say why.
            self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if self._lock.isLocked() or self._lock.tryLock(0):
                self.folder.mkdir(mode=0o700, exist_ok=True)
        return self._lock.isLocked()

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        self.recorder.clear()
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()


def abandoned_work() -> Iterator[tuple[Claim, Leftover]]:
    """Newest first. The caller releases, discards or adopts each claim."""
    for folder in sorted(recovery_root().glob("*/"), key=_last_changed, reverse=True):
        claim = Claim(folder)
        if claim.take():
            if leftover := find_leftover(folder):
                yield claim, leftover
            else:
                claim.discard()


def _last_changed(folder: Path) -> float:
    with suppress(OSError):  # Its window may just have closed.
        return folder.stat().st_mtime
    return 0


class Autosave(QObject):
    def __init__(self, parent: QObject, document: Document, jobs: Jobs, name: Callable[[], str]) -> None:
        super().__init__(parent)
        self._document, self._jobs, self._name = document, jobs, name
        self._claim = Claim(recovery_root() / secrets.token_hex(8))
        self._has_record = self._has_warned = self._is_closed = False
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self._record)
        document.changed.connect(self._follow)
        document.loaded.connect(self._forget_project)

    @property
    def is_up_to_date(self) -> bool:
        return not (self._timer.isActive() or self._jobs.is_running(_JOB))

    def adopt(self, claim: Claim) -> None:
        """Go on in a crashed window's folder, so that its work is on disk at every moment."""
        self._jobs.cancel(_JOB)
        self._claim.discard()
        self._claim, self._has_record = claim, True

    def close(self) -> None:
        self._is_closed = True
        self._timer.stop()
        self._jobs.cancel(_JOB)
        self._claim.discard()

    def _follow(self) -> None:
        if self._document.modified:
            # Not restarted by each edit, or steady typing would never be recorded.
            if not self._timer.isActive() and not self._is_closed:
                self._timer.start()
        else:
            self._timer.stop()
            if self._has_record:
                self._clear(keep_parts=True)

    def _forget_project(self) -> None:
        if not self._document.modified and self._claim.folder.exists():
            self._clear(keep_parts=False)

    def _clear(self, keep_parts: bool) -> None:
        self._has_record, recorder = False, self._claim.recorder
        self._jobs.start(
            _JOB,
            "Autosave",
            lambda progress: recorder.clear(keep_parts, progress),
            lambda _: None,
            quiet=True,
        )

    def _record(self) -> None:
        if self._jobs.is_running(_JOB):  # Replacing it could keep a big first record from ever finishing.
            self._timer.start()
            return
        self._claim.take()
        self._has_record = True
        recorder, project, name = self._claim.recorder, self._document.project, self._name()
        self._jobs.start(
            _JOB,
            "Autosave",
            lambda progress: recorder.record(project, name, progress),
            self._recorded,
            failed=self._failed,
            quiet=True,
        )

    def _recorded(self, _: None) -> None:
        self._has_warned = False

    def _failed(self, message: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            self._document.notify(f"Unsaved changes would not survive a crash. {message}")
