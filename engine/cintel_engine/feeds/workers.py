"""Processes for parsing and counting: pure Python that in a thread would hold the GIL and stall the window.

Unlike the standard pools, these can be stopped in mid-task, and one that hangs or dies fails one feed only.
"""

import multiprocessing
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from types import ModuleType
from typing import Any, Generic, Self, TypeVar

from cintel_engine.feeds.model import FeedError
from cintel_engine.feeds.worker import serve
from cintel_engine.parallel import CORES

Result = TypeVar("Result")

MOST_PROCESSES = min(CORES, 8)
TASKS_PER_PROCESS = 4
"""Fewer would not repay the start of another process."""
_STARTING = threading.Lock()


class _Process:
    def __init__(self, function: Callable[..., object]) -> None:
        context = multiprocessing.get_context("spawn")
        self._connection, far_end = context.Pipe()
        self._process = context.Process(target=serve, args=(far_end, function), daemon=True)
        # A spawned process runs the main script again. This one needs nothing of it, so it is hidden.
        with _STARTING, far_end:
            main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
            try:
                self._process.start()
            finally:
                sys.modules["__main__"] = main

    def call(self, task: object, seconds: float) -> Any:
        self._connection.send(task)
        if not self._connection.poll(seconds):
            raise TimeoutError
        return self._connection.recv()

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.join()
        self._connection.close()


class Workers(Generic[Result]):
    """A context manager. The processes start at once, so that they are ready when the first feed arrives."""

    def __init__(
        self, function: Callable[..., Result], task_count: int, seconds_per_task: float = 60
    ) -> None:
        count = max(min(task_count // TASKS_PER_PROCESS, MOST_PROCESSES), 1)
        self._function, self._seconds = function, seconds_per_task
        self._threads = ThreadPoolExecutor(count)
        self._lock = threading.Lock()
        self._closing = False
        self._processes: list[_Process] = []
        self._idle: SimpleQueue[_Process] = SimpleQueue()
        for _ in range(count):
            self._add_process()

    def submit(self, *arguments: object) -> Future[Result]:
        return self._threads.submit(self._call, arguments)

    def _call(self, task: object) -> Any:
        process = self._idle.get()
        try:
            answer = process.call(task, self._seconds)
        except (EOFError, OSError) as error:
            process.kill()
            self._add_process()
            if isinstance(error, TimeoutError):
                raise FeedError(f"This feed is still not read after {self._seconds:g} seconds.") from None
            raise FeedError("The parser stopped unexpectedly on this feed.") from None
        self._idle.put(process)
        if isinstance(answer, FeedError):
            raise answer
        return answer

    def _add_process(self) -> None:
        with self._lock:
            if not self._closing:
                self._processes.append(_Process(self._function))
            # While closing, a dead process does for a task that has already been taken up: it fails at once.
            self._idle.put(self._processes[-1])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        with self._lock:
            self._closing = True
        for process in self._processes:
            process.kill()
        self._threads.shutdown()
        for process in self._processes:
            process.close()
