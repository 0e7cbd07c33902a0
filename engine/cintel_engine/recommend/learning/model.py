"""Everything that `best` learns from a table. It is all about items, so it serves new people too."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from cintel_engine.arrays import Floats, Ints
from cintel_engine.memory import require_memory
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.recommend.learning import ease
from cintel_engine.recommend.learning.factors import Factors, fit_factors
from cintel_engine.recommend.learning.links import link_strength, tail_links
from cintel_engine.recommend.learning.products import gram_matrix
from cintel_engine.recommend.learning.titles import with_words, word_matrix
from cintel_engine.recommend.learning.tuning import Blend, tune
from cintel_engine.recommend.scale import Scale
from cintel_engine.table import Table

FEWEST_RATINGS = 300
FEWEST_PEOPLE = 20


@dataclass(frozen=True, eq=False)
class Model:
    table: Table
    """As it was when fitted. Items are numbered by its columns."""
    rating_count: int
    scale: Scale
    blend: Blend
    head: Ints
    head_weights: Floats
    links: csr_array
    popularity: Floats
    """Each item's liking, averaged over everyone."""
    factors: Factors | None
    """None where there is no rating to predict."""


def can_learn_from(table: Table) -> bool:
    return len(table.rows) >= FEWEST_PEOPLE and table.by_row.nnz >= FEWEST_RATINGS


def fit_model(table: Table, progress: Progress = UNWATCHED) -> Model:
    ratings, scale = table.by_row, Scale.of(table)
    fixed = 1500 * sum(table.shape) + 20 * min(len(table.columns), ease.LARGEST_HEAD) ** 2
    require_memory("Learning from", ratings.nnz, "ratings", lambda count: fixed + 28 * count)
    progress.update(0, f"Learning which {table.column_noun.plural} go together")
    liking = scale.liking_matrix(ratings, progress)
    popularity, raters = ease.popularity_of(liking), np.diff(table.by_column.indptr)
    head = ease.choose_head(raters)
    words = word_matrix([table.columns[item] for item in head])
    blend = tune(ratings, liking, scale, head, words, progress.part(0.25, 0.25))
    interest = ease.interest(liking, np.diff(liking.indptr))
    del liking
    gram = gram_matrix(interest, head, progress.part(0.25, 0.45))
    weights = ease.item_weights(with_words(gram, words, blend.words * blend.ridge), blend.ridge, progress)
    tail = np.setdiff1d(np.flatnonzero(raters), head)
    links = tail_links(interest, tail, blend.ridge, progress.part(0.55, 0.7))
    links *= link_strength(gram, weights, blend.ridge)
    boost = blend.boost(np.maximum(raters, raters[head[-1]]))
    weights *= boost[head]
    links.data *= boost[links.indices]
    del interest, gram
    factors = None
    if scale.lowest < scale.highest:
        progress.update(message="Learning to predict ratings")
        factors = fit_factors(ratings, table.by_column, progress.part(0.7, 1))
    return Model(table, ratings.nnz, scale, blend, head, weights, links, popularity, factors)
