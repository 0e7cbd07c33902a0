"""Scoring a method on ratings that were hidden from it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from cintel_engine.arrays import Floats, Ints
from cintel_engine.errors import CintelError
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.recommend.holdout import LIST_LENGTH, find_hits, ndcg, split
from cintel_engine.recommend.lists import Lists, ranked, row_blocks
from cintel_engine.recommend.recommender import Recommender, Scores
from cintel_engine.recommend.scale import Scale
from cintel_engine.sparse import cell_rows, keep_cells
from cintel_engine.table import Table

FEWEST_KNOWN = 5
"""People with fewer ratings left are not judged, unless that would leave nobody."""


@dataclass(frozen=True)
class Quality:
    gains: Floats
    """The nDCG of each person judged."""
    precision: float
    recall: float
    rmse: float
    """Over the hidden ratings that the method could predict."""
    coverage: float
    """The share of the hidden ratings that it could score."""

    @property
    def ndcg(self) -> float:
        return float(self.gains.mean())


@dataclass(frozen=True)
class Exam:
    """A table with a fifth of its ratings hidden."""

    known: Table
    hidden: csr_array
    favourites: csr_array
    people: Ints
    """Those whose lists are judged: they have enough ratings left, and a hidden favourite."""

    @staticmethod
    def of(table: Table, seed: int = 0, most_people: int | None = None) -> Exam:
        random = np.random.default_rng(seed)
        known, hidden = split(table.by_row, random)
        favourites = keep_cells(hidden, Scale.of(table).is_favourite(hidden.data))
        left = np.diff(known.indptr) * (np.diff(favourites.indptr) > 0)
        if not left.any():
            raise CintelError(
                "There are too few ratings to compare methods: with a fifth of them hidden, "
                "there is no high rating to find."
            )
        people = np.flatnonzero(left >= (FEWEST_KNOWN if left.max() >= FEWEST_KNOWN else 1))
        rest = Table.from_matrix(table.rows, table.columns, known, table.kind)
        rest = rest.with_nouns(table.row_noun, table.column_noun)
        return Exam(rest, hidden, favourites, np.sort(random.permutation(people)[:most_people]))

    def grade(self, method: Recommender | MostRated, progress: Progress = UNWATCHED) -> Quality:
        blocks = row_blocks(self.known, self.people, 3_000_000)
        lists, errors = [], []
        for at, rows in enumerate(blocks):
            step = progress.part(at / len(blocks), (at + 1) / len(blocks))
            step.update(0)
            scores, hidden = method.scores(rows, step), self.hidden[rows]
            lists.append(ranked(self.known, rows, scores, LIST_LENGTH))
            cells = (cell_rows(hidden), hidden.indices)
            errors.append(
                np.where(np.isnan(scores.score[cells]), np.nan, scores.predicted(*cells)) - hidden.data
            )
        joined, error = Lists.joined(lists), np.concatenate(errors)
        scored = error[~np.isnan(error)]
        rmse = float(np.sqrt(np.mean(scored**2))) if method.predicts_ratings and len(scored) else np.nan
        return Quality(*self.grade_lists(joined.row, joined.item), rmse, len(scored) / len(error))

    def grade_lists(self, rows: Ints, items: Ints) -> tuple[Floats, float, float]:
        """Each person's nDCG, and the mean precision and recall, of entries laid out as in `Lists`."""
        hits = find_hits(np.searchsorted(self.people, rows), items, self.favourites[self.people])
        wanted = np.diff(self.favourites.indptr)[self.people]
        return ndcg(hits, wanted), float(hits.mean()), float(np.mean(hits.sum(axis=1) / wanted))


class MostRated:
    """The baseline: the same order for everyone, with each item's mean as its predicted rating."""

    def __init__(self, table: Table, predicts_ratings: bool) -> None:
        self.predicts_ratings = predicts_ratings
        self._raters = np.diff(table.by_column.indptr)
        self._counts = np.where(self._raters, self._raters, np.nan)
        self._means = table.by_column.sum(axis=1) / self._counts

    def scores(self, rows: Ints, progress: Progress = UNWATCHED) -> Scores:
        shape = (len(rows), len(self._raters))
        score, support = (np.broadcast_to(line, shape) for line in (self._counts, self._raters))
        return Scores(score, support, lambda _, items: self._means[items])
