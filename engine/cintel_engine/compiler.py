"""Compiles kernels in a second process, which leaves them in Numba's disk cache.

Compiling is seconds of pure Python. In a thread it would fight the window for the GIL, and could not be
stopped when the window closes.
"""

import importlib
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

from cintel_engine.errors import Cancelled


class NotCached(Exception):
    """Numba was about to compile a kernel for these argument types."""


class Compiler:
    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._asked: set[tuple[str, str, Any]] = set()
        self._is_stopped = False

    def was_asked(self, function: Any, types: Any) -> bool:
        """If so and the cache still lacks it, as on a full disk, the caller must compile it itself."""
        return (function.__module__, function.__name__, types) in self._asked

    def compile(self, function: Any, types: Any) -> None:
        request = (function.__module__, function.__name__, types)
        with self._turn, suppress(OSError):
            try:
                if request not in self._asked and not self._is_stopped:
                    self._send(request)
            finally:
                self._asked.add(request)
        if self._is_stopped:
            raise Cancelled

    def stop(self) -> None:
        self._is_stopped = True
        if self._process:
            self._process.kill()
            with self._turn:
                self._process.communicate()

    def _send(self, request: object) -> None:
        if self._process is None:
            command = [sys.executable, "-P", "-m", __name__]
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
            )
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(pickle.dumps(request))
        self._process.stdout.read(1)


def _serve() -> None:
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
        while True:
            module, name, types = pickle.load(sys.stdin.buffer)
            getattr(importlib.import_module(module), name).dispatcher.compile(types)
            sys.stdout.buffer.write(b".")
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
