"""The `best` method: a fitted model applied to each person's ratings as they are now.

score = Σ liking(rated item) × weight(rated item → item) + popularity term + predicted-rating term
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from cintel_engine.arrays import Floats, Ints
from cintel_engine.phrases import counted
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.recommend.learning.model import Model
from cintel_engine.recommend.learning.products import evidence
from cintel_engine.recommend.recommender import Explanation, Scores
from cintel_engine.sparse import cell_rows
from cintel_engine.summary import value_word
from cintel_engine.table import Table

REFIT_AFTER = 0.001
"""The share of the ratings that may change before the model is worth fitting again."""
REASONS_SHOWN = 10
_LEAST_POPULARITY = 0.002
_POPULARITY_WITHOUT_LIKES = 0.1


class Best:
    ranks_by_rating = False

    def __init__(self, table: Table, model: Model) -> None:
        self.table, self.model = table, model
        self.predicts_ratings = model.factors is not None
        self._raters = np.diff(table.by_column.indptr).astype(np.int32)
        self._same_items = table.columns == model.table.columns
        self._places = self._model_places()

    def _model_places(self) -> Ints:
        """Each column's number in the model, or -1 for one that the model has not met."""
        if self._same_items:
            return np.arange(len(self.table.columns))
        known = {name: at for at, name in enumerate(self.model.table.columns)}
        return np.array([known.get(name, -1) for name in self.table.columns], np.intp)

    @property
    def needs_refit(self) -> bool:
        model, now = self.model, self.table
        changes = max(
            len(now.cells.set_differently(model.table.cells)[0]), abs(model.rating_count - now.by_row.nnz)
        )
        return changes > REFIT_AFTER * now.by_row.nnz or bool(self._raters[self._places < 0].any())

    def scores(self, rows: Ints, progress: Progress = UNWATCHED) -> Scores:
        model, ratings = self.model, self._ratings(rows)
        liking = model.scale.liking_matrix(ratings)
        score = evidence(liking, model.head, model.head_weights, model.links)
        for term in self._general_terms(ratings, liking).values():
            score += term
        # For a group: a member who disliked an item must not count in its favour.
        own = (cell_rows(liking), liking.indices)
        score[own] = np.minimum(score[own], liking.data)
        if not self._same_items:
            score = np.where(self._places < 0, np.nan, score[:, self._places])
        score[:, self._raters == 0] = np.nan
        support = np.broadcast_to(self._raters, score.shape)
        return Scores(score, support, self._predictor(ratings))

    def explain(self, row: int, item: int, progress: Progress = UNWATCHED) -> Explanation:
        model, ratings, place = self.model, self._ratings(np.array([row])), self._places[item]
        liking = model.scale.liking_matrix(ratings)
        parts = (liking.data * self._weights_to(place)[liking.indices]).astype(np.float64)
        order = np.argsort(-np.abs(parts), kind="stable")[: np.count_nonzero(parts)]
        shown, rest = order[:REASONS_SHOWN], order[REASONS_SHOWN:]
        shown = shown[np.argsort(-parts[shown], kind="stable")]
        general = self._general_terms(ratings, liking)
        others = {counted(len(rest), "smaller reason"): parts[rest].sum()} if len(rest) else {}
        others |= {reason: term[0, place] for reason, term in general.items()}
        adds = np.append(parts[shown], list(others.values()))
        lines: dict[str, list[str] | Floats] = {
            "because of": [*(model.table.columns[at] for at in ratings.indices[shown]), *others],
            "rating": np.append(ratings.data[shown], [np.nan] * len(others)),
            "adds": adds,
        }
        if not self.predicts_ratings:
            del lines["rating"]
        score = float(adds.sum())
        introduction = f"What counted for and against it, learned from all the {self.table.row_noun.plural}."
        conclusion = f"These add up to the score, {score:.3f}."
        return Explanation(introduction, lines, {"adds": score}, score, conclusion)

    def describe(self, row: int) -> str:
        table, name = self.table, self.table.rows[row]
        ratings = self._ratings(np.array([row]))
        general = f"so these are {table.column_noun.plural} that are well liked in general"
        if not ratings.nnz:
            return f"Nothing is known of {name} yet, {general}."
        if not np.any(self.model.scale.liking(ratings.data) > 0):
            return f"{name} has no high ratings yet, {general}, less those like the low ones."
        count = ratings.nnz
        own = counted(count, value_word(table)) if self.predicts_ratings else table.column_noun.counted(count)
        return f"From {own}, and what goes with them across {table.row_noun.counted(len(table.rows))}."

    def why_empty(self, row: int) -> str:
        return f"The {self.table.column_noun.plural} that are new to {self.table.rows[row]} have no ratings."

    def _ratings(self, rows: Ints) -> csr_array:
        """With the model's numbering of the items."""
        ratings = self.table.by_row[rows]
        if self._same_items:
            return ratings
        known = np.flatnonzero(self._places >= 0)
        ratings = ratings[:, known]
        indices = self._places[known][ratings.indices].astype(np.int32)
        return csr_array((ratings.data, indices, ratings.indptr), (len(rows), len(self.model.popularity)))

    def _weights_to(self, place: int) -> Floats:
        model = self.model
        weights: Floats = model.links[:, [place]].toarray()[:, 0]
        weights[model.head] += model.head_weights[:, model.head == place].sum(axis=1)
        return weights

    def _predictor(self, ratings: csr_array) -> Callable[[Ints, Ints], Floats] | None:
        factors, scale = self.model.factors, self.model.scale
        if factors is None:
            return None
        tastes = factors.tastes(ratings)
        return lambda lines, items: np.clip(
            factors.ratings(tastes[lines], self._places[items]), scale.lowest, scale.highest
        )

    def _general_terms(self, ratings: csr_array, liking: csr_array) -> dict[str, Floats]:
        """The parts of the score that come from no one rating, by the words that explain them."""
        model, blend = self.model, self.model.blend
        has_likes = np.bincount(cell_rows(liking)[liking.data > 0], minlength=liking.shape[0]) > 0
        weight = np.maximum(
            blend.popularity, np.where(has_likes, _LEAST_POPULARITY, _POPULARITY_WITHOUT_LIKES)
        )
        terms = {"How well liked it is in general": np.outer(weight.astype(np.float32), model.popularity)}
        if blend.rating and model.factors:
            standard = model.factors.standard_ratings(ratings)
            terms["Its predicted rating"] = blend.rating * has_likes[:, None] * standard
        return terms
