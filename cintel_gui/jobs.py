"""Runs engine functions in QThreads and hands their results back to the GUI thread."""

from __future__ import annotations

import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QThread, Signal

from cintel_engine.errors import Cancelled, CintelError
from cintel_engine.progress import Progress

Result = TypeVar("Result")

OUT_OF_MEMORY = "The computer ran out of memory. Close other programs, or try a smaller table."


@dataclass(eq=False)
class Job:
    key: str
    title: str
    done: Callable[[Any], None]
    failed: Callable[[str], None] | None
    cancelled: Callable[[], None] | None
    quiet: bool
    progress: Progress = field(default_factory=Progress)
    started: float = field(default_factory=time.monotonic)


class _Worker(QThread):
    def __init__(self, job: Job, work: Callable[[Progress], object]) -> None:
        super().__init__()
        self.job, self._work = job, work
        self.result: object = None
        self.error: Exception | None = None

    def run(self) -> None:
        try:
            self.result = self._work(self.job.progress)
        except Exception as error:
            # The frames hold the job's arrays, which can be gigabytes.
            traceback.clear_frames(error.__traceback__)
            self.error = error


class Jobs(QObject):
    changed = Signal()
    """A job started or ended."""
    refused = Signal(str, str)
    """The title and message of a job that failed and has no `failed` of its own."""
    crashed = Signal(object)
    """An exception that is a bug."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._wanted: dict[str, Job] = {}
        # A thread is kept until it ends, wanted or not: destroying a running QThread aborts the process.
        self._workers: list[_Worker] = []
        self._is_shut_down = False

    def start(
        self,
        key: str,
        title: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], None],
        failed: Callable[[str], None] | None = None,
        cancelled: Callable[[], None] | None = None,
        quiet: bool = False,
    ) -> None:
        """Run `work`, which must touch only immutable data, and call back on the GUI thread.

        One of `done`, `failed` and `cancelled` is called, unless a newer job with this key replaces this
        one. A quiet job shows no progress.
        """
        if self._is_shut_down:
            return
        if key in self._wanted:
            self._wanted[key].progress.cancel()
        self._wanted[key] = Job(key, title, done, failed, cancelled, quiet)
        worker = _Worker(self._wanted[key], work)
        worker.finished.connect(self._collect)
        self._workers.append(worker)
        worker.start()
        self.changed.emit()

    def cancel(self, key: str) -> None:
        """Takes effect at once for the user; the thread stops at its next check."""
        if job := self._wanted.pop(key, None):
            job.progress.cancel()
            self.changed.emit()
            if job.cancelled:
                job.cancelled()

    def is_running(self, key: str) -> bool:
        return key in self._wanted

    @property
    def shown(self) -> list[Job]:
        """The running jobs that the user should know of, oldest first."""
        return sorted((job for job in self._wanted.values() if not job.quiet), key=lambda job: job.started)

    @property
    def idle(self) -> bool:
        return not self._workers

    def shut_down(self) -> None:
        """Stop everything and wait for the threads. No callback is made from here on."""
        self._is_shut_down = True
        self._wanted.clear()
        for worker in self._workers:
            worker.job.progress.cancel()
        for worker in self._workers:
            worker.wait()

    def _collect(self) -> None:
        worker = self.sender()
        assert isinstance(worker, _Worker)
        worker.wait()
        self._workers.remove(worker)
        job = worker.job
        if self._wanted.get(job.key) is not job:
            return
        if isinstance(worker.error, Cancelled):
            self.cancel(job.key)
            return
        del self._wanted[job.key]
        self.changed.emit()
        if worker.error is None:
            job.done(worker.result)
        else:
            self._report(job, worker.error)

    def _report(self, job: Job, error: Exception) -> None:
        if isinstance(error, CintelError | MemoryError):
            message = OUT_OF_MEMORY if isinstance(error, MemoryError) else str(error)
            if job.failed:
                job.failed(message)
            else:
                self.refused.emit(job.title, message)
            return
        if job.cancelled:
            job.cancelled()
        self.crashed.emit(error)
