"""What a table's numbers mean: which are likes, which are dislikes, and how strong each is."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from cintel_engine.arrays import Flags, Floats
from cintel_engine.parallel import spans
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.sparse import with_values
from cintel_engine.table import Kind, Table

DISLIKE_WEIGHT = 0.25
"""People mostly rate what they chose to try, so a dislike says less about their taste than a like does."""
FAVOURITE_LEVEL = 0.8
_OPEN_ENDED_RATIO = 10
_SAMPLE = 100_000


def has_ratings(table: Table) -> bool:
    """False where every filled cell is the same, as in a wish list: there is no rating to predict."""
    values = table.by_row.data
    return bool(np.any(values[:_SAMPLE] != values[:1]) or np.any(values != values[:1]))


@dataclass(frozen=True)
class Scale:
    lowest: float
    highest: float
    amounts: bool
    """Plays, purchases or wishes, of which any at all is a liking."""

    @staticmethod
    def of(table: Table) -> Scale:
        values = table.by_row.data
        if not len(values):
            return Scale(0.0, 0.0, amounts=True)
        lowest, highest = float(values.min()), float(values.max())
        typical = float(np.median(values[:: len(values) // _SAMPLE + 1]))
        open_ended = table.kind is Kind.COUNTS or highest > _OPEN_ENDED_RATIO * typical > 0
        return Scale(lowest, highest, amounts=lowest == highest or (open_ended and lowest >= 0))

    def liking(self, values: Floats) -> Floats:
        """Up to 1 for a like, 0 at the middle of the scale, and below 0 for a dislike."""
        if self.lowest == self.highest:
            return np.ones(len(values))
        if self.amounts:
            damped: Floats = np.sqrt(np.log1p(np.clip(values, 0, self.highest)) / np.log1p(self.highest))
            return damped
        level = self._level(values)
        return np.where(level > 0.5, level**2, DISLIKE_WEIGHT * (2 * level - 1))

    def liking_matrix(self, matrix: csr_array, progress: Progress = UNWATCHED) -> csr_array:
        liking = np.empty(matrix.nnz, np.float32)
        for start, stop in spans(matrix.nnz, 1 << 16):
            progress.check()
            liking[start:stop] = self.liking(matrix.data[start:stop])
        return with_values(matrix, liking)

    def is_favourite(self, values: Floats) -> Flags:
        """What a list should have found: at least 4 of 5, or 8 of 10, or any amount."""
        if self.amounts:
            return self.liking(values) > 0
        return self._level(values) >= FAVOURITE_LEVEL - 1e-9

    def _level(self, values: Floats) -> Floats:
        """From 0 to 1. A scale of stars starts at no stars, even if nobody gave so few."""
        bottom = min(self.lowest, 0.0)
        return np.clip((values - bottom) / (self.highest - bottom), 0, 1)
