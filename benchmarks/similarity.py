"""Everyone's top 50 on 1M ratings, beside Surprise, similaripy and implicit; and on a dense table."""

import tracemalloc
import warnings
from functools import partial

import numpy as np
from scipy.sparse import csr_matrix

from benchmarks import inputs
from benchmarks.harness import timed
from cintel_engine.similarity.measures import Measure
from cintel_engine.similarity.neighbours import nearest

TOP = 50


def run(report):
    table = inputs.ratings()
    ours = {}
    for measure in Measure:
        nearest(inputs.ratings(100, 50, 1000), measure, TOP)  # Loads the kernels.
        ours[measure] = timed(lambda measure=measure: nearest(table, measure, TOP), repeats=5)

    def compare(measure, peers, target, within):
        seconds, found = ours[measure]
        results = {name: timed(peer) for name, peer in peers.items()}
        for _, scores in results.values():
            np.testing.assert_allclose(_best(scores), found.score, atol=within)
        fastest = min(results, key=lambda name: results[name][0])
        report.ratio(f"{measure.label} top 50 for everyone", seconds, fastest, results[fastest][0], target)

    matrix = csr_matrix(table.by_row, dtype=np.float32)
    compare(Measure.PEARSON, {"Surprise": _surprise(table)}, 40, 1e-9)
    compare(
        Measure.COSINE,
        {"similaripy": lambda: _similaripy("cosine", matrix), "implicit": lambda: _implicit(matrix)},
        2,
        1e-5,
    )
    compare(Measure.TANIMOTO, {"similaripy": lambda: _similaripy("jaccard", matrix, binary=True)}, 2, 1e-5)
    for measure in (Measure.EUCLIDEAN, Measure.MANHATTAN):
        report.time(f"{measure.label} top 50 for everyone", ours[measure][0])
    _dense(report)
    tracemalloc.start()
    nearest(table, Measure.PEARSON, TOP)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    square = 4 * len(table.rows) ** 2
    report.row(
        "Pearson top 50, memory allocated",
        f"{peak / 1e6:.0f} MB",
        "",
        f"under n × n floats ({square / 1e6:.0f} MB)",
        peak < square,
    )


def _dense(report):
    from sklearn.neighbors import NearestNeighbors

    table = inputs.measurements(10_000, 700)
    for measure, metric, as_score in (
        (Measure.COSINE, "cosine", lambda apart: 1 - apart),
        (Measure.EUCLIDEAN, "euclidean", lambda apart: 1 / (1 + apart**2)),
    ):
        seconds, found = timed(partial(nearest, table, measure, TOP))
        peer = NearestNeighbors(n_neighbors=TOP, metric=metric).fit(table.dense())
        peer_seconds, (apart, _) = timed(peer.kneighbors)
        np.testing.assert_allclose(as_score(apart), found.score, rtol=1e-9)
        report.ratio(f"{measure.label} top 50, 10,000 × 700", seconds, "scikit-learn", peer_seconds)
    for job, share in (("", 0), (", a tenth blank", 0.1)):
        work = partial(nearest, inputs.measurements(10_000, 700, blank_share=share), Measure.PEARSON, TOP)
        report.time(f"Pearson top 50, 10,000 × 700{job}", timed(work)[0])


def _best(scores):
    """Each row's top scores, less the row's own."""
    grid = scores if isinstance(scores, np.ndarray) else scores.toarray()
    np.fill_diagonal(grid, -np.inf)
    return -np.sort(-grid, axis=1)[:, :TOP]


def _surprise(table):
    from surprise import KNNBasic, Trainset

    def lists(matrix):
        pairs = list(zip(matrix.indices.tolist(), matrix.data.tolist(), strict=True))
        return {at: pairs[matrix.indptr[at] : matrix.indptr[at + 1]] for at in range(matrix.shape[0])}

    trainset = Trainset(
        lists(table.by_row), lists(table.by_column), *table.shape, table.by_row.nnz, (1, 5), {}, {}
    )

    def work():
        model = KNNBasic(sim_options={"name": "pearson"}, verbose=False).fit(trainset)
        for person in range(trainset.n_users):
            model.get_neighbors(person, TOP)
        return model.sim

    return work


def _similaripy(measure, matrix, **options):
    import similaripy

    return getattr(similaripy, measure)(matrix, k=TOP + 1, verbose=False, **options)


def _implicit(matrix):
    from implicit.nearest_neighbours import CosineRecommender

    with warnings.catch_warnings(action="ignore"):
        model = CosineRecommender(K=TOP + 1)
        model.fit(matrix.T.tocsr(), show_progress=False)
    return model.similarity
