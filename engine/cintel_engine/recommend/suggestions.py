"""The list for one person or a group, with the words that go with it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cintel_engine.arrays import Flags, Floats, Ints
from cintel_engine.errors import TooLargeError
from cintel_engine.listing import Listing
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.recommend.lists import top_lists, without_rounding_noise
from cintel_engine.recommend.ranking import best_in_lines
from cintel_engine.recommend.recommender import Explanation, Recommender
from cintel_engine.search import find_names
from cintel_engine.sparse import cell_rows
from cintel_engine.summary import value_word

LARGEST_GROUP_CELLS = 10_000_000


@dataclass(frozen=True)
class _Members:
    """Members × items."""

    score: Floats
    rating: Floats
    """Their own, else the predicted one, else their mean."""
    has_rated: Flags
    has_score: Flags


@dataclass(frozen=True)
class Suggestions:
    """Everything that can be suggested, best first."""

    recommender: Recommender
    rows: tuple[int, ...]
    items: Ints
    listing: Listing
    description: str
    """What the list is, or why it is empty."""
    members: _Members | None = None

    @property
    def names(self) -> list[str]:
        return [self.recommender.table.rows[row] for row in self.rows]

    def matching(self, text: str) -> Suggestions:
        """Only the items whose names hold every word of `text`, in the same order."""
        if not text.strip() or not len(self.items):
            return self
        names = tuple(next(iter(self.listing.values())))
        kept = np.sort(np.array(find_names(names, text, len(names)), np.intp))
        listing = {heading: np.asarray(values)[kept] for heading, values in self.listing.items()}
        description = self.description if len(kept) else f"Nothing in the list matches “{text}”."
        return replace(self, items=self.items[kept], listing=listing, description=description)

    def top(self, count: int) -> Listing:
        """In the layout of `Lists.listing`."""
        table, items = self.recommender.table, self.items[:count]
        return {
            "name": [" + ".join(self.names)] * len(items),
            "item": [table.columns[item] for item in items],
            "predicted": self.listing["predicted" if self.recommender.predicts_ratings else "score"][:count],
            "support": self.listing["support"][:count],
        }

    def explain(self, item: int, progress: Progress = UNWATCHED) -> Explanation:
        if self.members is None:
            return self.recommender.explain(self.rows[0], item, progress)
        members, table = self.members, self.recommender.table
        unknown = "their usual rating" if self.recommender.predicts_ratings else "no prediction"
        unrated = np.where(members.has_score[:, item], "predicted", unknown)
        parts = members.score[:, item] / len(self.rows)
        order = np.argsort(-parts, kind="stable")
        lines = {
            str(table.row_noun): np.array(self.names, dtype=object)[order].tolist(),
            "basis": np.where(members.has_rated[:, item], "has rated it", unrated)[order].tolist(),
            "rating": members.rating[order, item],
            "adds": parts[order],
        }
        if not self.recommender.predicts_ratings:
            del lines["rating"]
        score = float(parts.sum())
        share = "rating, given or predicted," if self.recommender.ranks_by_rating else "score, 1 at best,"
        introduction = f"Each member adds their {share} divided by {len(self.rows)}."
        return Explanation(introduction, lines, {"adds": score}, score, f"The group’s score is {score:.3f}.")


def suggest(
    recommender: Recommender, rows: Sequence[int], new_to_all: bool = True, progress: Progress = UNWATCHED
) -> Suggestions:
    """For a group, `new_to_all` leaves out whatever any member has rated, unless nothing would be left."""
    if len(rows) > 1:
        return _for_group(recommender, np.array(rows), new_to_all, progress)
    (row,), table = rows, recommender.table
    lists = top_lists(recommender, np.array(rows), None, progress)
    if len(lists.item):
        description = recommender.describe(row)
    elif len(table.row(row)[0]) == len(table.columns):
        description = f"{table.rows[row]} already has a {value_word(table)} for every {table.column_noun}."
    else:
        description = recommender.why_empty(row)
    listing = _listing(recommender, lists.item, lists.score, {"predicted": lists.predicted}, lists.support)
    return Suggestions(recommender, (row,), lists.item, listing, description)


def _for_group(recommender: Recommender, rows: Ints, new_to_all: bool, progress: Progress) -> Suggestions:
    """Items by the mean of the members' scores."""
    table = recommender.table
    most = LARGEST_GROUP_CELLS // max(len(table.columns), 1)
    if len(rows) > most:
        raise TooLargeError(f"In a table this wide, a group can have up to {table.row_noun.counted(most)}.")
    members, support = _score_members(recommender, rows, progress), np.diff(table.by_column.indptr)
    score = members.score.mean(axis=0, dtype=np.float64)
    is_rated, is_scored = members.has_rated.any(axis=0), members.has_score.any(axis=0)
    only_new = new_to_all and np.any(is_scored & ~is_rated)
    is_open = is_scored & ~is_rated if only_new else is_scored | is_rated
    candidates = np.where(is_open, without_rounding_noise(score), np.nan)
    _, items = best_in_lines(candidates[None], support[None], None)
    ratings = {"predicted": members.rating.mean(axis=0)[items], "lowest": members.rating.min(axis=0)[items]}
    listing = _listing(recommender, items, score[items], ratings, support[items])
    description = f"By the mean of the {len(rows):,} members’ scores"
    if only_new:
        description += ", among what none of them has rated."
    else:
        listing = {**listing, "new to": len(rows) - members.has_rated.sum(axis=0)[items]}
        reason = ", since nothing new to them all can be suggested" if new_to_all else ""
        description += f". What members have rated is included{reason}."
    if not len(items):
        description = recommender.why_empty(int(rows[0]))
    return Suggestions(recommender, tuple(rows.tolist()), items, listing, description, members)


def _score_members(recommender: Recommender, rows: Ints, progress: Progress) -> _Members:
    scores, own = recommender.scores(rows, progress), recommender.table.by_row[rows]
    cells = (cell_rows(own), own.indices)
    has_rated = np.zeros(scores.score.shape, bool)
    has_rated[cells] = True
    has_score = ~np.isnan(scores.score) & ~has_rated
    # Without a prediction a member is neither for nor against, which leaving them out would not achieve.
    counts, overall = np.diff(own.indptr), own.data.mean() if own.nnz else 0.0
    usual = np.where(counts, own.sum(axis=1) / np.maximum(counts, 1), overall)
    predicted = scores.predicted(np.arange(len(rows))[:, None], np.arange(own.shape[1]))
    rating = np.where(has_score, predicted, usual[:, None])
    rating[cells] = own.data
    if recommender.ranks_by_rating:
        return _Members(rating, rating, has_rated, has_score)
    # Scores grow with the number of ratings, so unscaled the busiest member would decide alone.
    score = np.nan_to_num(scores.score)
    best = np.max(score, axis=1, where=has_score, initial=0, keepdims=True)
    return _Members(np.clip(score / np.where(best > 0, best, 1), -1, 1), rating, has_rated, has_score)


def _listing(
    recommender: Recommender, items: Ints, score: Floats, ratings: dict[str, Floats], support: Ints
) -> Listing:
    table = recommender.table
    return {
        str(table.column_noun): np.array(table.columns, dtype=object)[items],
        **({} if recommender.ranks_by_rating else {"score": score}),
        **(ratings if recommender.predicts_ratings else {}),
        "support": support,
    }
