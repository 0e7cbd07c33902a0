"""Every row's nearest rows, without an n × n array."""

from contextlib import nullcontext
from dataclasses import dataclass
from queue import SimpleQueue

import numpy as np

from cintel_engine.arrays import Floats, Ints
from cintel_engine.blas import serial_blas
from cintel_engine.listing import Listing
from cintel_engine.memory import require_memory
from cintel_engine.parallel import CORES, even_runs, map_parallel, spans
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.similarity import walk
from cintel_engine.similarity.dense import DenseSums, suits_products
from cintel_engine.similarity.measures import Measure, is_wish_list
from cintel_engine.similarity.scorer import Scorer
from cintel_engine.table import Kind, Table

STEPS_IN_A_PIECE = 30_000_000
"""A few hundredths of a second, so that Cancel acts at once and the cores finish together."""
BYTES_FOR_A_MATCH = 16 * (2 * CORES + 1)
TEACHING_TABLE = 100
"""A table of up to this many cells is read pair by pair, so no match is hidden."""


@dataclass(frozen=True)
class Neighbours:
    """A line for each row, best first. A short line is padded with index -1 and score NaN."""

    index: Ints
    score: Floats
    shared: Ints

    def listing(self, table: Table) -> Listing:
        names, found = np.array(table.rows, dtype=object), self.index >= 0
        return {
            "name": np.repeat(names, found.sum(axis=1)),
            "match": names[self.index[found]],
            "score": self.score[found],
            "shared": self.shared[found],
        }


def best_first(scores: Floats, shared: Ints) -> Ints:
    """Positions by falling score. Ties go to more shared cells, then to table order; NaN comes last."""
    return np.lexsort((-shared, -scores))


def default_min_shared(table: Table) -> int:
    """The least overlap on which a score in this table means anything."""
    height, width = table.shape
    if table.kind is Kind.COUNTS:
        return int(is_wish_list(table))
    return 1 if height * width <= TEACHING_TABLE else min(max(width // 4, 3), 5, width)


def default_min_shared_by_row(table: Table) -> Ints:
    """A fifth of what each row rated, up to 50: among many small overlaps, some agree by chance."""
    least = default_min_shared(table)
    if table.kind is Kind.COUNTS or least == 1:
        return np.full(len(table.rows), least)
    filled: Ints = np.diff(table.by_row.indptr)
    return np.clip(filled // 5, least, 50)


def nearest(
    table: Table, measure: Measure, count: int, min_shared: int | Ints = 0, progress: Progress = UNWATCHED
) -> Neighbours:
    """Each row's `count` best matches with a defined score, in the order of `best_first`."""
    height = len(table.rows)
    count = max(min(count, height - 1), 1)
    job = f"Keeping {count:,} matches each for"
    require_memory(job, height, table.row_noun.plural, lambda rows: rows * count * BYTES_FOR_A_MATCH)
    scorer = Scorer(table, measure)
    least = np.broadcast_to(min_shared, height).astype(np.int64)
    steps = walk.count_steps(scorer.walk)
    dense = DenseSums(table, measure) if suits_products(table, measure) else None
    # A pair is scored once, for both its rows, so each core needs candidates of its own.
    worst = np.full(height, -np.inf)
    lanes = [
        (np.full((height, 2 * count), complex(-np.inf)), np.zeros(height, np.int32)) for _ in range(CORES)
    ]
    idle: SimpleQueue[tuple[walk.Candidates, Ints]] = SimpleQueue()
    for lane in lanes:
        idle.put(lane)

    def score(rows: Ints) -> None:
        lane = idle.get()
        try:
            ready = dense.of(rows) if dense else np.empty((0, 0, 0))
            walk.keep_best(scorer.walk, rows, ready, steps, least, worst, *lane)
        finally:
            idle.put(lane)

    index, best = np.empty((height, count), np.int32), np.empty((height, count))
    shared = np.empty_like(index)

    def rank(span: tuple[int, int]) -> None:
        lines = slice(*span)
        candidates = np.hstack([matches[lines] for matches, _ in lanes])
        top = np.sort(np.partition(candidates, -count)[:, -count:])[:, ::-1]
        found = top.real > -np.inf
        shared[lines], from_end = np.divmod(top.imag.astype(np.int64), height)
        index[lines], best[lines] = (
            np.where(found, height - 1 - from_end, -1),
            np.where(found, top.real, np.nan),
        )

    with serial_blas() if dense else nullcontext():
        map_parallel(score, dense.pieces if dense else _pieces(steps), progress.part(0, 0.95))
    map_parallel(rank, spans(height, 50_000 // count), progress.part(0.95, 1))
    return Neighbours(index, best, shared)


def _pieces(steps: Ints) -> list[Ints]:
    """Runs of rows that take about equally long."""
    rows = np.arange(len(steps))
    work = np.cumsum((steps / max(len(rows), 1) + 4) * (len(rows) - rows))
    return even_runs(work, STEPS_IN_A_PIECE) if len(rows) else []
