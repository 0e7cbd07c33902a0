"""The two formulas of Programming Collective Intelligence, chapter 2.

Both are Σ(similarity × rating) / Σ similarity over similarities above 0: `people` over the others who rated
the item, and `items` over the person's own ratings. Where every rating is the same that mean would be too, so
the score is the evidence, Σ similarity.
"""

from abc import ABC, abstractmethod

import numpy as np
from scipy.sparse import csr_array

from cintel_engine.arrays import Floats, Ints
from cintel_engine.errors import CintelError
from cintel_engine.kernels import interpreted_when_tiny, kernel
from cintel_engine.listing import Listing
from cintel_engine.parallel import map_parallel, spans
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.recommend.recommender import Explanation, Scores
from cintel_engine.recommend.scale import has_ratings
from cintel_engine.recommend.settings import Settings
from cintel_engine.recommend.weights import Weights
from cintel_engine.similarity.measures import Measure
from cintel_engine.sparse import Parts, parts
from cintel_engine.table import Table

_STEPS_A_PIECE = 40_000_000
_PIECES_A_ROUND = 8


class Classic(ABC):
    def __init__(self, table: Table, settings: Settings, weights: Weights, note: str = "") -> None:
        """`settings` name their measure. `note` is added to the description."""
        self.table, self.settings, self.weights, self._note = table, settings, weights, note
        self.predicts_ratings = self.ranks_by_rating = has_ratings(table)
        self._rows_a_piece = int(np.clip(_STEPS_A_PIECE // (table.by_row.nnz + 1), 1, 64))

    @abstractmethod
    def _add_up(self, rows: Ints, sums: Floats, progress: Progress) -> None:
        """Fill people × items × (Σ similarity × rating, Σ similarity, number of terms)."""

    @abstractmethod
    def _terms(self, row: int, item: int, progress: Progress) -> tuple[list[str], Floats, Floats]:
        """The name, similarity and rating of each term of one score."""

    @abstractmethod
    def _wording(self, row: int, item: int) -> tuple[str, str]:
        """The heading of the terms, and a sentence on what they are."""

    @abstractmethod
    def _basis(self, row: int) -> str: ...

    def scores(self, rows: Ints, progress: Progress = UNWATCHED) -> Scores:
        sums = np.zeros((len(rows), len(self.table.columns), 3))
        self._add_up(rows, sums, progress)
        products, weights, terms = sums.transpose(2, 0, 1)
        weights[terms == 0] = np.nan
        score = products / weights if self.predicts_ratings else weights
        return Scores(score, terms.astype(np.int32))

    def explain(self, row: int, item: int, progress: Progress = UNWATCHED) -> Explanation:
        names, similarity, ratings = self._terms(row, item, progress)
        order = np.argsort(-similarity, kind="stable")
        names, similarity, ratings = [names[at] for at in order], similarity[order], ratings[order]
        heading, introduction = self._wording(row, item)
        if not names:
            raise CintelError(
                f"This method has no score for {self.table.columns[item]}: no similarity is above 0."
            )
        weight, product = float(similarity.sum()), float(similarity @ ratings)
        if not self.predicts_ratings:
            conclusion = f"The similarities add up to the score, {weight:.3f}."
            lines: Listing = {heading: names, "similarity": similarity}
            return Explanation(introduction, lines, {"similarity": weight}, weight, conclusion)
        return Explanation(
            introduction,
            {heading: names, "similarity": similarity, "rating": ratings, "product": similarity * ratings},
            {"similarity": weight, "product": product},
            product / weight,
            f"Predicted rating: {product:.3f} ÷ {weight:.3f} = {product / weight:.3f}",
        )

    def describe(self, row: int) -> str:
        what = "Weighted mean of the ratings of" if self.predicts_ratings else "Total similarity of"
        measure = self.settings.measure.label if self.settings.measure else ""
        return f"{self._note} {what} {self._basis(row)}, by {measure} similarity.".strip()

    def why_empty(self, row: int) -> str:
        name = self.table.rows[row]
        if not len(self.table.row(row)[0]):
            return f"{name} has no ratings yet, so there is nothing to compare. Add a few in the Ratings tab."
        remedies = ["more ratings"]
        if self.settings.neighbours:
            remedies.append("more neighbours")
        if self.settings.min_shared:
            remedies.append("a lower minimum overlap")
        if self.settings.measure is Measure.PEARSON:
            remedies.append("another measure (Pearson needs shared ratings that vary)")
        return f"Nothing new to {name} is reached by a similarity above 0. Try {' or '.join(remedies)}."


class People(Classic):
    def _add_up(self, rows: Ints, sums: Floats, progress: Progress) -> None:
        def add(span: tuple[int, int]) -> None:
            piece = slice(*span)
            _add_products(parts(self.weights.of(rows[piece])), parts(self.table.by_row), True, sums[piece])

        map_parallel(add, spans(len(rows), self._rows_a_piece), progress)

    def _terms(self, row: int, item: int, progress: Progress) -> tuple[list[str], Floats, Floats]:
        raters, ratings = self.table.transposed().row(item)
        similarity = self.weights.of(np.array([row])).toarray()[0, raters]
        counts = similarity > 0
        return [self.table.rows[at] for at in raters[counts]], similarity[counts], ratings[counts]

    def _wording(self, row: int, item: int) -> tuple[str, str]:
        table = self.table
        return (
            "neighbour",
            f"The {table.row_noun.plural} like {table.rows[row]}. The more alike, the more each counts.",
        )

    def _basis(self, row: int) -> str:
        noun, count = self.table.row_noun, self.settings.neighbours
        who = f"the {noun.counted(count)} most" if count else f"all {noun.plural}"
        return f"{who} like {self.table.rows[row]}"


class Items(Classic):
    def _add_up(self, rows: Ints, sums: Floats, progress: Progress) -> None:
        ratings = self.table.by_row[rows]
        rated = np.unique(ratings.indices)
        for start, stop in spans(len(rated), self._rows_a_piece * _PIECES_A_ROUND):
            step = progress.part(start / len(rated), stop / len(rated))
            self._add_round(ratings, rated[start:stop], sums, step)

    def _add_round(self, ratings: csr_array, items: Ints, sums: Floats, progress: Progress) -> None:
        """Find the weights side by side, then add them in order, so that every run gives the same sums."""
        pieces = [items[start:stop] for start, stop in spans(len(items), self._rows_a_piece)]
        for piece, weights in zip(pieces, map_parallel(self.weights.of, pieces, progress), strict=True):
            progress.check()
            _add_products(parts(ratings[:, piece]), parts(weights), False, sums)

    def _terms(self, row: int, item: int, progress: Progress) -> tuple[list[str], Floats, Floats]:
        rated, ratings = self.table.row(row)
        similarity = np.zeros(len(rated))

        def look_up(span: tuple[int, int]) -> None:
            similarity[slice(*span)] = self.weights.of(rated[slice(*span)])[:, [item]].toarray()[:, 0]

        if self.weights.is_symmetric:
            similarity = self.weights.of(np.array([item])).toarray()[0, rated]
        else:
            map_parallel(look_up, spans(len(rated), self._rows_a_piece), progress)
        counts = similarity > 0
        return [self.table.columns[at] for at in rated[counts]], similarity[counts], ratings[counts]

    def _wording(self, row: int, item: int) -> tuple[str, str]:
        table = self.table
        whose = f"{table.rows[row]}’s own {table.column_noun.plural}"
        return str(table.column_noun), f"{whose}. The more like {table.columns[item]}, the more each counts."

    def _basis(self, row: int) -> str:
        count = self.settings.neighbours
        reach = f", each counting towards its {count:,} nearest" if count else ""
        return f"{self.table.rows[row]}’s own {self.table.column_noun.plural}{reach}"


@interpreted_when_tiny
@kernel
def _add_products(left: Parts, right: Parts, left_weighs: bool, sums: Floats) -> None:
    """A sparse matrix product that also adds up the weights and counts the terms."""
    left_starts, middles, left_values = left
    right_starts, columns, right_values = right
    for row in range(len(sums)):
        line = sums[row]
        for at in range(left_starts[row], left_starts[row + 1]):
            first = left_values[at]
            for other in range(right_starts[middles[at]], right_starts[middles[at] + 1]):
                column, second = np.uint32(columns[other]), right_values[other]
                line[column, 0] += first * second
                line[column, 1] += first if left_weighs else second
                line[column, 2] += 1
