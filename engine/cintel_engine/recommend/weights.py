"""The similarities that the classic formulas weigh by: above 0, and among each row's nearest."""

from __future__ import annotations

from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from cintel_engine.arrays import Floats, Ints
from cintel_engine.recommend.changes import edited_rows
from cintel_engine.recommend.ranking import best_in_lines
from cintel_engine.similarity.measures import Measure
from cintel_engine.similarity.neighbours import Neighbours
from cintel_engine.similarity.scorer import Scorer
from cintel_engine.table import Table

_REMEMBERED_CELLS = 15_000_000
_MOST_EDITED = 32


class Weights(Protocol):
    is_symmetric: bool
    """Whether a weighs as much for b as b for a, which keeping only the nearest undoes."""

    def of(self, rows: Ints) -> csr_array:
        """A line for each of `rows`, holding the weight of each of its neighbours."""


class Similarities:
    """Rows scored against all the others on demand, and remembered across edits.

    An edit changes only the scores of the pairs that include its row. So what was remembered stays, and the
    scores of the edited rows are laid over it.
    """

    def __init__(self, table: Table, measure: Measure, earlier: Similarities | None = None) -> None:
        self.table, self.measure = table, measure
        self._scorer = Scorer(table, measure)
        self._remembered: dict[int, tuple[Floats, Ints]] = {}
        self._edited: Ints = np.empty(0, np.intp)
        if earlier and earlier.measure is measure:
            edited = edited_rows(earlier.table, table)
            if edited is not None and len(edited := np.union1d(earlier._edited, edited)) <= _MOST_EDITED:
                self._remembered, self._edited = earlier._remembered.copy(), edited
        self._of_edited = self._scorer.block(self._edited)

    def block(self, rows: Ints) -> tuple[Floats, Ints]:
        """As `Scorer.block`."""
        height = len(self.table.rows)
        scores, shared = np.empty((len(rows), height)), np.empty((len(rows), height), np.int32)
        for at, row in enumerate(rows.tolist()):
            scores[at], shared[at] = self._line(row)
        is_edited = np.isin(rows, self._edited)
        places = np.searchsorted(self._edited, rows[is_edited])
        new_scores, new_shared = self._of_edited
        scores[:, self._edited], shared[:, self._edited] = new_scores[:, rows].T, new_shared[:, rows].T
        scores[is_edited], shared[is_edited] = new_scores[places], new_shared[places]
        return scores, shared

    def _line(self, row: int) -> tuple[Floats, Ints]:
        line = self._remembered.get(row)
        if line is None:
            scores, shared = self._scorer.block(np.array([row]))
            line = scores[0], shared[0]
            if len(self._remembered) * len(self.table.rows) < _REMEMBERED_CELLS:
                self._remembered[row] = line
        return line


class LiveWeights:
    def __init__(self, similarities: Similarities, neighbours: int | None, min_shared: int) -> None:
        self.similarities, self._neighbours, self._min_shared = similarities, neighbours, min_shared
        self.is_symmetric = neighbours is None

    def of(self, rows: Ints) -> csr_array:
        scores, shared = self.similarities.block(rows)
        counts = (scores > 0) & (shared >= self._min_shared)
        if self._neighbours is None:
            cells = np.flatnonzero(counts)
        else:
            lines, others = best_in_lines(scores + np.where(counts, 0, np.nan), shared, self._neighbours)
            cells = np.sort(lines * scores.shape[1] + others)
        starts = np.arange(len(rows) + 1) * scores.shape[1]
        indptr = np.searchsorted(cells, starts)
        others = cells - np.repeat(starts[:-1], np.diff(indptr))
        return csr_array((scores.ravel()[cells], others, indptr), shape=scores.shape)


class StoredWeights:
    is_symmetric = False

    def __init__(self, neighbours: Neighbours) -> None:
        self._neighbours = neighbours

    def of(self, rows: Ints) -> csr_array:
        index, score = self._neighbours.index[rows], self._neighbours.score[rows]
        counts = score > 0
        indptr = np.append(0, np.cumsum(counts.sum(axis=1)))
        return csr_array((score[counts], index[counts], indptr), (len(rows), len(self._neighbours.index)))
