"""Ranked lists of what people have not rated."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from cintel_engine.arrays import Floats, Ints
from cintel_engine.listing import Listing
from cintel_engine.memory import require_memory
from cintel_engine.parallel import map_parallel, spans
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.recommend.classic import Classic
from cintel_engine.recommend.ranking import best_in_lines
from cintel_engine.recommend.recommender import Recommender, Scores
from cintel_engine.sparse import cell_rows
from cintel_engine.table import Table

_BYTES_A_SUGGESTION = 100
_TIE_BITS = 40


@dataclass(frozen=True)
class Lists:
    """An entry for each suggestion, person by person and best first."""

    row: Ints
    item: Ints
    score: Floats
    predicted: Floats
    support: Ints

    @staticmethod
    def joined(parts: list[Lists]) -> Lists:
        return Lists(*(np.concatenate(arrays) for arrays in zip(*map(Lists.arrays, parts), strict=True)))

    def arrays(self) -> tuple[Ints, Ints, Floats, Floats, Ints]:
        return self.row, self.item, self.score, self.predicted, self.support

    def of_row(self, row: int) -> Lists:
        """For lists made in the table's order."""
        span = slice(*np.searchsorted(self.row, np.array([row, row + 1], self.row.dtype)))
        return Lists(
            self.row[span], self.item[span], self.score[span], self.predicted[span], self.support[span]
        )

    def listing(self, table: Table) -> Listing:
        return {
            "name": np.array(table.rows, dtype=object)[self.row],
            "item": np.array(table.columns, dtype=object)[self.item],
            "predicted": self.predicted,
            "support": self.support,
        }


def top_lists(
    recommender: Recommender, rows: Ints, count: int | None, progress: Progress = UNWATCHED
) -> Lists:
    """The best `count` for each of `rows`; None lists all that the method can score."""
    table = recommender.table
    length = min(count or len(table.columns), len(table.columns))
    job, unit = f"Listing {table.column_noun.counted(length)} each for", table.row_noun.plural
    require_memory(job, len(rows), unit, lambda people: people * length * _BYTES_A_SUGGESTION)

    def rank(block: Ints, step: Progress = UNWATCHED) -> Lists:
        return ranked(table, block, recommender.scores(block, step), count)

    if not isinstance(recommender, Classic):
        return Lists.joined(map_parallel(rank, row_blocks(table, rows, 400_000), progress))
    # These share out their own work, and gain from large blocks.
    blocks = row_blocks(table, rows, 3_000_000 if count else 500_000)
    steps = (progress.part(at / len(blocks), (at + 1) / len(blocks)) for at in range(len(blocks)))
    return Lists.joined(list(map(rank, blocks, steps)))


def row_blocks(table: Table, rows: Ints, cells: int) -> list[Ints]:
    """`rows` in at least one block of about so many cells."""
    size = cells // max(len(table.columns), 1)
    return [rows[start:stop] for start, stop in spans(len(rows), size)] or [rows]


def ranked(table: Table, rows: Ints, scores: Scores, count: int | None) -> Lists:
    """Equal scores go to the better supported, then to table order."""
    rated, candidates = table.by_row[rows], without_rounding_noise(scores.score)
    candidates[cell_rows(rated), rated.indices] = np.nan
    cells = lines, items = best_in_lines(candidates, scores.support, count)
    score, predicted = scores.score[cells].astype(np.float64), scores.predicted(*cells)
    return Lists(
        rows[lines].astype(np.int32), items.astype(np.int32), score, predicted, scores.support[cells]
    )


def without_rounding_noise(scores: Floats) -> Floats:
    """A copy in which means of the same ratings, such as 5 and 5.000000000000001, are equal."""
    if scores.dtype == np.float32:
        return scores.copy()
    # Veltkamp's split keeps the leading bits, whatever the size of the number.
    scaled: Floats = scores * (2.0 ** (53 - _TIE_BITS) + 1)
    return scaled - (scaled - scores)
