"""Run as a program, fills Numba's cache by doing the usual jobs on made-up tables, most wanted first."""

import numpy as np

from cintel_engine.cluster import analysis
from cintel_engine.cluster.settings import default_settings
from cintel_engine.recommend.methods import make_recommender
from cintel_engine.recommend.settings import Method, Settings
from cintel_engine.recommend.suggestions import suggest
from cintel_engine.similarity.matches import matches
from cintel_engine.similarity.measures import Measure
from cintel_engine.table import Kind, Table


def warm_up() -> None:
    sparse, counts = _made_up(60, 2100, 0.03, Kind.RATINGS), _made_up(60, 80, 0.5, Kind.COUNTS)
    matches(sparse, 0, Measure.COSINE)
    for method in Method:
        suggest(make_recommender(sparse, Settings(method)), [0])
    for table in (counts, sparse):
        prepared = analysis.prepare(table, default_settings(table))
        analysis.describe_groups(prepared, analysis.build_tree(prepared).cut(3))


def _made_up(height: int, width: int, filled: float, kind: Kind) -> Table:
    random, shape = np.random.default_rng(0), (height, width)
    values = np.where(random.random(shape) < filled, random.integers(1, 6, shape), np.nan)
    return Table.from_dense(map(str, range(height)), map(str, range(width)), values, kind)


if __name__ == "__main__":
    warm_up()
