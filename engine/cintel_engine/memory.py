"""Refuse a job that cannot fit in memory before it starts."""

from bisect import bisect_right
from collections.abc import Callable

import psutil

from cintel_engine.errors import TooLargeError
from cintel_engine.phrases import format_bytes

USABLE_SHARE = 0.8


def usable_memory() -> int:
    return int(psutil.virtual_memory().available * USABLE_SHARE)


def require_memory(job: str, count: int, unit: str, bytes_for: Callable[[int], float]) -> None:
    """Raise unless `bytes_for(count)` fits. Reads as "<job> <count> <unit> needs …"."""
    usable = usable_memory()
    if bytes_for(count) > usable:
        fits = max(bisect_right(range(count), usable, key=lambda fewer: int(bytes_for(fewer))) - 1, 0)
        raise TooLargeError(
            f"{job} {count:,} {unit} needs {format_bytes(bytes_for(count))} of memory, and "
            f"{format_bytes(usable)} is free. About {fits:,} {unit} would fit."
        )
