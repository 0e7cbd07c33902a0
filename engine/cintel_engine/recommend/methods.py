"""From settings to a method that is ready to answer."""

from dataclasses import replace

from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.recommend.best import Best
from cintel_engine.recommend.classic import Classic, Items, People
from cintel_engine.recommend.learning.model import Model, can_learn_from, fit_model
from cintel_engine.recommend.recommender import Recommender
from cintel_engine.recommend.settings import Method, Settings
from cintel_engine.recommend.small import SmallTable
from cintel_engine.recommend.weights import LiveWeights, Similarities, StoredWeights
from cintel_engine.similarity.measures import default_measure
from cintel_engine.similarity.neighbours import Neighbours, nearest
from cintel_engine.table import Table


def needs_model(table: Table, settings: Settings) -> bool:
    return settings.method is Method.BEST and can_learn_from(table)


def compared_table(table: Table, settings: Settings) -> Table:
    """The table whose rows the method compares with each other."""
    return table.transposed() if settings.method is Method.ITEMS else table


def make_recommender(
    table: Table,
    settings: Settings,
    progress: Progress = UNWATCHED,
    *,
    model: Model | None = None,
    neighbours: Neighbours | None = None,
    earlier: Recommender | None = None,
) -> Recommender:
    """Work done before is used where given.

    `model` may come from any version of the table and `earlier` from any table at all, while `neighbours`
    must be those of this very table and settings.
    """
    if needs_model(table, settings):
        return Best(table, model or fit_model(table, progress))
    measure = settings.measure or default_measure(table)
    formula = {Method.BEST: SmallTable, Method.PEOPLE: People, Method.ITEMS: Items}[settings.method]
    settings = replace(settings, measure=measure)
    if neighbours:
        return formula(table, settings, StoredWeights(neighbours), "From the stored neighbours.")
    similarities = Similarities(compared_table(table, settings), measure, _similarities_of(earlier))
    return formula(table, settings, LiveWeights(similarities, settings.neighbours, settings.min_shared))


def recommender_for_everyone(table: Table, settings: Settings, progress: Progress = UNWATCHED) -> Recommender:
    """Finds all the nearest neighbours at once, which pays when most of them will be needed."""
    if needs_model(table, settings) or settings.neighbours is None:
        return make_recommender(table, settings, progress)
    return make_recommender(table, settings, neighbours=find_neighbours(table, settings, progress))


def find_neighbours(table: Table, settings: Settings, progress: Progress = UNWATCHED) -> Neighbours:
    compared = compared_table(table, settings)
    measure, count = settings.measure or default_measure(table), settings.neighbours or len(compared.rows)
    return nearest(compared, measure, count, settings.min_shared, progress)


def _similarities_of(recommender: Recommender | None) -> Similarities | None:
    if isinstance(recommender, Classic) and isinstance(recommender.weights, LiveWeights):
        return recommender.weights.similarities
    return None
