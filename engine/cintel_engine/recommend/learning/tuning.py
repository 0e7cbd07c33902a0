"""Choosing the blend of `best` by how well it finds ratings hidden from the table itself."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.sparse import csr_array, vstack

from cintel_engine.arrays import Floats, Ints
from cintel_engine.parallel import map_parallel
from cintel_engine.progress import Progress
from cintel_engine.recommend.holdout import LIST_LENGTH, find_hits, leads, ndcg, split
from cintel_engine.recommend.learning.ease import interest, item_weights, popularity_of
from cintel_engine.recommend.learning.factors import fit_factors
from cintel_engine.recommend.learning.products import gram_matrix, product
from cintel_engine.recommend.learning.titles import with_words
from cintel_engine.recommend.ranking import best_in_lines
from cintel_engine.recommend.scale import Scale
from cintel_engine.sparse import cell_rows, keep_cells

TRIAL_ITEMS = 800
SURVEY_DENSITY = 0.15
"""In a table this full a blank says little about taste, so the predicted rating may help to rank."""
_RATINGS_A_TRIAL = 150_000
_CELLS_A_TRIAL = 4_000_000
_MOST_TRIALS = 8
_RIDGE_STEP = 2

Choices = Callable[[float], Iterable[float]]
"""The values to try for a part of the blend, given its present one."""


@dataclass(frozen=True)
class Blend:
    ridge: float
    words: float = 0.0
    """The weight of the words that items' names share, as a share of the ridge."""
    rarity: float = 0.0
    """The ridge shrinks the weights of rarer items most; this power of their rarity makes up for it."""
    popularity: float = 0.0
    """The weight of how well liked an item is in general."""
    rating: float = 0.0
    """The weight of the predicted rating, in standard deviations from the mean."""

    def boost(self, raters: Ints) -> Floats:
        boost: Floats = (raters.max() / np.maximum(raters, 1)) ** self.rarity
        return boost.astype(np.float32)


class _Trial:
    """The table's most rated items, with a part of some people's ratings hidden."""

    def __init__(
        self,
        ratings: csr_array,
        liking: csr_array,
        scale: Scale,
        items: Ints,
        survey: bool,
        seed: int,
        progress: Progress,
    ) -> None:
        random, lengths = np.random.default_rng(seed), np.diff(ratings.indptr)
        people = random.permutation(np.flatnonzero(lengths >= 2))[: _CELLS_A_TRIAL // len(items)]
        people = people[: np.searchsorted(np.cumsum(lengths[people]), _RATINGS_A_TRIAL) + 1]
        others = np.setdiff1d(np.arange(len(lengths)), people, assume_unique=True)
        known, hidden = split(ratings[people][:, items], random)
        own = scale.liking_matrix(known)
        favourites = keep_cells(hidden, scale.is_favourite(hidden.data))
        judged = np.flatnonzero(np.diff(favourites.indptr) * np.diff((own > 0).indptr))
        everyone = vstack([own, liking[others]], format="csr")
        learned_from = interest(everyone, lengths[np.append(people, others)])
        self.gram = gram_matrix(learned_from, np.arange(len(items)), progress)
        self._liking, self._favourites = own[judged], favourites[judged]
        self._raters = np.bincount(known.indices, minlength=len(items))
        self._popularity = popularity_of(everyone)
        self._predicted: Floats | None = None
        if survey and len(judged):
            self._predicted = fit_factors(known, known.T.tocsr()).standard_ratings(known[judged])

    def evidence(self, weights: Floats) -> Floats:
        evidence = product(self._liking, weights)
        evidence[cell_rows(self._liking), self._liking.indices] = np.nan
        return evidence

    def gains(self, evidence: Floats, blend: Blend) -> Floats:
        scores = evidence * blend.boost(self._raters)
        scores += blend.popularity * self._popularity
        if self._predicted is not None:
            scores += blend.rating * self._predicted
        lists = best_in_lines(scores, np.broadcast_to(self._raters, scores.shape), LIST_LENGTH)
        return ndcg(find_hits(*lists, self._favourites), np.diff(self._favourites.indptr))


def tune(
    ratings: csr_array, liking: csr_array, scale: Scale, head: Ints, words: csr_array, progress: Progress
) -> Blend:
    """`words` are over the `head`."""
    items = head[:TRIAL_ITEMS]
    liking, words = liking[:, items], words[:, : len(items)]
    survey = not scale.amounts and ratings.nnz >= SURVEY_DENSITY * ratings.shape[0] * ratings.shape[1]
    seeds = range(int(np.clip(round(_RATINGS_A_TRIAL / ratings.nnz), 1, _MOST_TRIALS)))
    trials = [_Trial(ratings, liking, scale, items, survey, seed, progress) for seed in seeds]

    @cache
    def evidence(trial: _Trial, ridge: float, word_share: float) -> Floats:
        return trial.evidence(
            item_weights(with_words(trial.gram, words, word_share * ridge), ridge, progress)
        )

    @cache
    def gains(blend: Blend) -> Floats:
        progress.check()
        return np.concatenate(
            [trial.gains(evidence(trial, blend.ridge, blend.words), blend) for trial in trials]
        )

    # The floor keeps the inverse accurate in single precision.
    least_ridge = 1e-4 * max(float(np.abs(trial.gram[0]).sum()) for trial in trials)
    ridge = max(float(np.sqrt(ratings.nnz)) / 4, least_ridge)
    start = Blend(ridge, words=0.05 if words.nnz else 0.0, rarity=0.1)
    choices: dict[str, Choices] = {
        "ridge": lambda now: (max(now / _RIDGE_STEP, least_ridge), now * _RIDGE_STEP),
        "popularity": lambda _: (0.0, 0.1, 0.3, 1.0, 3.0),
        "rarity": lambda _: (0.0, 0.1, 0.2, 0.3),
        "rating": lambda _: (0.0, 0.03, 0.1, 0.3, 1.0) if survey else (),
        "words": lambda _: (0.0, 0.05, 0.15) if words.nnz else (),
    }
    return _search(start, choices, gains)


def _search(blend: Blend, choices: dict[str, Choices], gains: Callable[[Blend], Floats]) -> Blend:
    """Change one part at a time, and only for a gain that stands out from the noise of the trials."""
    for part, values in 2 * list(choices.items()):
        while True:
            now = getattr(blend, part)
            rivals = [replace(blend, **{part: value}) for value in dict.fromkeys([now, *values(now)])]
            rival = rivals[np.argmax([each.sum() for each in map_parallel(gains, rivals)])]
            if not leads(gains(rival), gains(blend), standard_errors=1):
                break
            blend = rival
    return blend
