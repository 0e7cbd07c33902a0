"""Choosing the blend of `best` by how well it finds ratings hidden from the table itself."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from cintel_engine.arrays import Flags, Floats, Ints
from cintel_engine.blas import serial_blas
from cintel_engine.parallel import map_parallel
from cintel_engine.progress import Progress
from cintel_engine.recommend.holdout import LIST_LENGTH, keep_cells, leads, ndcg, split
from cintel_engine.recommend.learning.ease import item_weights
from cintel_engine.recommend.learning.factors import fit_factors
from cintel_engine.recommend.learning.titles import with_words
from cintel_engine.recommend.scale import Scale
from cintel_engine.sparse import cell_rows

TRIAL_ITEMS = 800
SURVEY_DENSITY = 0.15
"""In a table this full a blank says little about taste, so the predicted rating may help to rank."""
_RATINGS_A_TRIAL = 150_000
_CELLS_A_TRIAL = 4_000_000
_ENOUGH_RATINGS = 150_000
_MOST_TRIALS = 8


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


@dataclass(frozen=True)
class _Trial:
    """Some people with a part of their ratings hidden, over the most rated items."""

    gram: Floats
    liking: Floats
    barred: Floats
    """Minus infinity at what each has rated, and 0 elsewhere."""
    raters: Ints
    wanted: Flags
    popularity: Floats
    predicted: Floats | float

    def gains(self, evidence: Floats, blend: Blend) -> Floats:
        scores = evidence * blend.boost(self.raters)
        scores += blend.popularity * self.popularity + blend.rating * self.predicted
        length = min(LIST_LENGTH, scores.shape[1])
        top = np.argpartition(scores, -length, axis=1)[:, -length:]
        top = np.take_along_axis(top, np.argsort(-np.take_along_axis(scores, top, 1), axis=1), 1)
        return ndcg(np.take_along_axis(self.wanted, top, 1), np.count_nonzero(self.wanted, axis=1))


def tune(
    ratings: csr_array,
    scale: Scale,
    head: Ints,
    gram: Floats,
    words: csr_array,
    popularity: Floats,
    progress: Progress,
) -> Blend:
    """`gram` and `words` are over the `head`."""
    items = head[:TRIAL_ITEMS]
    gram, words = gram[: len(items), : len(items)], words[:, : len(items)]
    survey = not scale.amounts and ratings.nnz >= SURVEY_DENSITY * ratings.shape[0] * ratings.shape[1]
    random = np.random.default_rng(0)
    trials = []
    for _ in range(int(np.clip(round(_ENOUGH_RATINGS / ratings.nnz), 1, _MOST_TRIALS))):
        progress.check()
        trials.append(_trial(ratings, scale, items, gram, popularity[items], survey, random))

    @cache
    def evidence(ridge: float, word_share: float) -> list[Floats]:
        grams = (with_words(trial.gram, words, word_share * ridge) for trial in trials)
        pairs = zip(trials, grams, strict=True)
        return [trial.liking @ item_weights(each, ridge, progress) + trial.barred for trial, each in pairs]

    @cache
    def gains(blend: Blend) -> Floats:
        progress.check()
        pairs = zip(trials, evidence(blend.ridge, blend.words), strict=True)
        return np.concatenate([trial.gains(scores, blend) for trial, scores in pairs])

    # The floor keeps the inverse accurate in single precision.
    least_ridge = 1e-4 * float(np.abs(gram[0]).sum())
    guess = max(float(np.sqrt(ratings.nnz)) / 4, least_ridge)
    choices = {
        "ridge": [max(guess * factor, least_ridge) for factor in (1 / 6, 1 / 2.5, 1, 2, 5, 25)],
        "popularity": [0.0, 0.1, 0.3, 1.0, 3.0],
        "rarity": [0.0, 0.1, 0.2, 0.3],
        "words": [0.0, 0.05, 0.15] if words.nnz else [0.0],
        "rating": [0.0, 0.03, 0.1, 0.3, 1.0] if survey else [0.0],
    }
    return _search(Blend(guess, words=0.05 if words.nnz else 0.0, rarity=0.1), choices, gains)


def _search(blend: Blend, choices: dict[str, list[float]], gains: Callable[[Blend], Floats]) -> Blend:
    """Change one part at a time, and only for a gain that stands out from the noise of the trials."""
    for part, values in 2 * list(choices.items()):
        rivals = [replace(blend, **{part: value}) for value in values]
        with serial_blas():
            rival = rivals[np.argmax([each.sum() for each in map_parallel(gains, rivals)])]
        if leads(gains(rival), gains(blend), standard_errors=1):
            blend = rival
    return blend


def _trial(
    ratings: csr_array,
    scale: Scale,
    items: Ints,
    gram: Floats,
    popularity: Floats,
    survey: bool,
    random: np.random.Generator,
) -> _Trial:
    lengths = np.diff(ratings.indptr)
    people = random.permutation(np.flatnonzero(lengths >= 2))[: _CELLS_A_TRIAL // len(items)]
    people = people[: np.searchsorted(np.cumsum(lengths[people]), _RATINGS_A_TRIAL) + 1]
    parts = split(ratings[people][:, items], random)
    known, hidden = (scale.liking_matrix(part).toarray() for part in (parts.known, parts.hidden))
    # Take what is hidden out of everything that was summed over the whole table.
    whole = known + hidden
    gram = gram - whole.T @ whole + known.T @ known
    popularity = popularity - hidden.sum(axis=0) / ratings.shape[0]
    barred, wanted = np.zeros_like(known), np.zeros(known.shape, bool)
    barred[cell_rows(parts.known), parts.known.indices] = -np.inf
    favourites = keep_cells(parts.hidden, scale.is_favourite(parts.hidden.data))
    wanted[cell_rows(favourites), favourites.indices] = True
    judged = np.flatnonzero(wanted.any(axis=1) & (known > 0).any(axis=1))
    raters = np.bincount(parts.known.indices, minlength=len(items))
    predicted: Floats | float = 0.0
    if survey and len(judged):
        factors = fit_factors(parts.known, parts.known.T.tocsr())
        predicted = factors.predict(parts.known[judged])
        predicted = (predicted - factors.mean) / factors.spread
    return _Trial(gram, known[judged], barred[judged], raters, wanted[judged], popularity, predicted)
