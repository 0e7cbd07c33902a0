"""The columns that set a group of rows apart from the rest."""

import numpy as np
from scipy.sparse import csr_array

from cintel_engine.arrays import Floats, Ints
from cintel_engine.cluster.points import points_of
from cintel_engine.cluster.settings import SPARSE_BELOW
from cintel_engine.feeds.language_names import LANGUAGE_NAMES
from cintel_engine.similarity.measures import Measure
from cintel_engine.sparse import column_sums
from cintel_engine.table import Kind, Table

MOST_FEATURES = 8
WEAKEST_SHARE = 0.25
"""A column is listed only if its score is at least this share of the group's best."""
_LANGUAGE_COLUMNS = {f"({language})": language for language in LANGUAGE_NAMES.values()}
"""Those that a word table of mixed feeds ends with."""


class Contrast:
    """In counts and sparse ratings a group is known by what it has; otherwise, by its highs and lows."""

    def __init__(self, table: Table, measure: Measure) -> None:
        self._names, self._height = table.columns, len(table.rows)
        sparse = table.by_row.nnz < SPARSE_BELOW * self._height * len(table.columns)
        self._by_presence = table.kind is Kind.COUNTS or sparse or measure is Measure.TANIMOTO
        if self._by_presence:  # Rows of equal length, so that one long feed does not speak for its group.
            view = Measure.TANIMOTO if measure is Measure.TANIMOTO else Measure.COSINE
        else:
            view = Measure.EUCLIDEAN
        self._matrix: csr_array = points_of(table, view).matrix
        self._sums, self._filled = column_sums(self._matrix, self._matrix.data), column_sums(self._matrix)
        counts = self._height if self._by_presence else np.maximum(self._filled, 1)
        variance = column_sums(self._matrix, self._matrix.data**2) / counts - (self._sums / counts) ** 2
        self._spread = np.where(variance > 0, np.sqrt(np.abs(variance)), np.inf)

    def features(self, members: Ints) -> tuple[str, ...]:
        """Strongest first. A group of every row has none."""
        if len(members) == self._height:
            return ()
        scores = self._scores(self._matrix[members])
        strength = np.maximum(scores, 0) if self._by_presence else np.abs(scores)
        strong = np.flatnonzero(strength > max(WEAKEST_SHARE * strength.max(), 1e-9))
        best = strong[np.argsort(-strength[strong], kind="stable")[:MOST_FEATURES]].tolist()
        if self._by_presence:
            return tuple(_LANGUAGE_COLUMNS.get(self._names[at], self._names[at]) for at in best)
        return tuple(f"{'high' if scores[at] > 0 else 'low'} {self._names[at]}" for at in best)

    def _scores(self, rows: csr_array) -> Floats:
        """The group's mean less the others', against the column's spread, weighted by how many have it."""
        size, sums, filled = rows.shape[0], column_sums(rows, rows.data), column_sums(rows)
        scores: Floats
        if self._by_presence:
            gap = sums / size - (self._sums - sums) / (self._height - size)
            # The full spread would favour columns that hardly any row has.
            scores = gap / np.sqrt(self._spread) * np.sqrt(filled / size)
        else:
            others = self._filled - filled
            gap = sums / np.maximum(filled, 1) - (self._sums - sums) / np.maximum(others, 1)
            scores = gap / self._spread * (filled / size) * (others > 0)
        return scores
