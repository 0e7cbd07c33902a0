"""Spread work that releases the GIL (kernels, NumPy, SciPy) over the processor's cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from cintel_engine.progress import UNWATCHED, Progress

Piece = TypeVar("Piece")
Result = TypeVar("Result")

CORES = min(os.cpu_count() or 1, 16)


def spans(count: int, size: int) -> list[tuple[int, int]]:
    """`range(count)` as (start, stop) pairs of at most `size`."""
    size = max(size, 1)
    return [(start, min(start + size, count)) for start in range(0, count, size)]


def map_parallel(
    work: Callable[[Piece], Result], pieces: Sequence[Piece], progress: Progress = UNWATCHED
) -> list[Result]:
    """`work` on each piece, results in order. Cancelling acts between pieces, so keep them short."""
    progress.check()
    if len(pieces) <= 1:
        return [work(piece) for piece in pieces]
    # A pool for each call: a quick job must not queue behind a long one.
    pool = ThreadPoolExecutor(CORES)
    try:
        results = []
        for result in pool.map(work, pieces):
            results.append(result)
            progress.update(len(results) / len(pieces))
        return results
    finally:
        pool.shutdown(cancel_futures=True)
