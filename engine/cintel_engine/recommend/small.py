"""`best` on a table too small to learn from: the `people` formula, or for a newcomer what is well liked."""

import numpy as np

from cintel_engine.arrays import Ints
from cintel_engine.listing import Listing
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.recommend.classic import People
from cintel_engine.recommend.recommender import Explanation, Scores
from cintel_engine.sparse import cell_rows


class SmallTable(People):
    """With no ratings to compare, everyone else counts equally, as does one more voice at the overall mean.

    That voice keeps a single top mark from outranking a whole table's good ones.
    """

    def scores(self, rows: Ints, progress: Progress = UNWATCHED) -> Scores:
        scores = super().scores(rows, progress)
        newcomers = np.diff(self.table.by_row.indptr)[rows] == 0
        ratings = self.table.by_column
        if newcomers.any() and ratings.nnz:
            raters = np.diff(ratings.indptr)
            totals = np.bincount(cell_rows(ratings), ratings.data, len(raters))
            liked = (totals + ratings.data.mean()) / (raters + 1) if self.predicts_ratings else raters
            scores.score[newcomers], scores.support[newcomers] = np.where(raters, liked, np.nan), raters
        return scores

    def explain(self, row: int, item: int, progress: Progress = UNWATCHED) -> Explanation:
        if not self._is_newcomer(row):
            return super().explain(row, item, progress)
        raters, ratings = self.table.transposed().row(item)
        heading, names = str(self.table.row_noun), [self.table.rows[at] for at in raters]
        introduction = f"Nothing is known of {self.table.rows[row]} yet, so all count equally."
        if not self.predicts_ratings:
            count = len(names)
            lines: Listing = {heading: names, "adds": np.ones(count)}
            return Explanation(introduction, lines, {"adds": count}, count, f"These add up to {count}.")
        ratings = np.append(ratings, self.table.by_column.data.mean())
        total, mean = float(ratings.sum()), float(ratings.mean())
        lines = {heading: [*names, "The mean of all ratings"], "rating": ratings}
        conclusion = f"Predicted rating: {total:.3f} ÷ {len(ratings)} = {mean:.3f}"
        return Explanation(introduction, lines, {"rating": total}, mean, conclusion)

    def describe(self, row: int) -> str:
        if not self._is_newcomer(row):
            reason = "This table is too small to learn from, so Best is the people formula."
            return f"{reason} {super().describe(row)}"
        name, items = self.table.rows[row], self.table.column_noun.plural
        return f"Nothing is known of {name} yet, so these are {items} that are well liked in general."

    def _is_newcomer(self, row: int) -> bool:
        return not len(self.table.row(row)[0])
