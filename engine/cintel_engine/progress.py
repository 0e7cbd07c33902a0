"""How a long computation says where it is, and learns that it should stop."""

from __future__ import annotations

import threading
from dataclasses import dataclass, field

from cintel_engine.errors import Cancelled


@dataclass
class Status:
    """What a job last reported. Whoever shows it polls it, so reporting costs next to nothing."""

    message: str = ""
    fraction: float | None = None
    cancelled: threading.Event = field(default_factory=threading.Event)


@dataclass(frozen=True)
class Progress:
    """A stretch of one job. Long work calls `update` or `check` at least every 0.2 s."""

    status: Status = field(default_factory=Status)
    start: float = 0.0
    end: float = 1.0

    def update(self, fraction: float | None = None, message: str | None = None) -> None:
        """Report the share of this stretch that is done, or what is happening. Raises `Cancelled`."""
        self.check()
        if fraction is not None:
            self.status.fraction = self._overall(fraction)
        if message is not None:
            self.status.message = message

    def check(self) -> None:
        if self.status.cancelled.is_set():
            raise Cancelled

    def cancel(self) -> None:
        self.status.cancelled.set()

    def part(self, start: float, end: float) -> Progress:
        """The progress of a step that fills this share of the stretch."""
        return Progress(self.status, self._overall(start), self._overall(end))

    def _overall(self, fraction: float) -> float:
        return self.start + fraction * (self.end - self.start)


UNWATCHED = Progress()
"""The default for callers that neither watch nor cancel."""
