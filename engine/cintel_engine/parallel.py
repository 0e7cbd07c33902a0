"""Spread work that releases the GIL (kernels, NumPy, SciPy) over the processor's cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from cintel_engine.arrays import Floats, Ints
from cintel_engine.progress import UNWATCHED, Progress

Piece = TypeVar("Piece")
Result = TypeVar("Result")

CORES = min(os.cpu_count() or 1, 16)


def spans(count: int, size: int) -> list[tuple[int, int]]:
    """`range(count)` as (start, stop) pairs of at most `size`."""
    size = max(size, 1)
    return [(start, min(start + size, count)) for start in range(0, count, size)]


def even_runs(work_so_far: Floats | Ints, work_a_run: float) -> list[Ints]:
    """Positions in runs that take about equally long, from the running total of their work."""
    return np.split(np.arange(len(work_so_far)), np.flatnonzero(np.diff(work_so_far // work_a_run)) + 1)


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
