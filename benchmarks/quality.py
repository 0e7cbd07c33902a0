"""How good the default recommendations are, beside peers on the same splits.

Each figure is a mean over three seeded 80/20 splits. Cintel and implicit's ALS choose their settings on a
further split of the training ratings; the test ratings only ever score.
"""

import itertools
import warnings

import numpy as np
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

from benchmarks.inputs import SHARED_DATA
from cintel_engine.files.reading.read import read_table
from cintel_engine.recommend.evaluation import Exam, MostRated
from cintel_engine.recommend.holdout import LIST_LENGTH
from cintel_engine.recommend.methods import make_recommender
from cintel_engine.recommend.scale import Scale
from cintel_engine.recommend.settings import Settings
from cintel_engine.sparse import keep_cells

SEEDS = (1, 2, 3)
MORE_SEEDS = range(101, 121)
"""On ml-latest-small the ratio is closer to its target than three splits can resolve."""
SPARSE = ("ml-latest-small/ratings.csv", "movietweetings/ratings.dat")
SMALL = ("food-world-cup.csv", "zebo.txt")
ALS_GRID = list(itertools.product((True, False), (8, 32), (10, 50), (2, 10)))
"""Whether only favourites count, factors, regularisation and alpha."""


def run(report):
    if not SHARED_DATA.exists():
        report.row("Skipped: the real data sets are absent", "")
        return
    for file in (*SPARSE, *SMALL):
        table = read_table(SHARED_DATA / file).table
        exams = [Exam.of(table.transposed() if file == "zebo.txt" else table, seed) for seed in SEEDS]
        methods = [make_recommender(exam.known, Settings()) for exam in exams]
        report_ranking(report, file, exams, methods)
        if methods[0].predicts_ratings:
            report_error(report, file, exams, methods)
        if file == SPARSE[0]:
            exams = [Exam.of(table, seed) for seed in MORE_SEEDS]
            methods = (make_recommender(exam.known, Settings()) for exam in exams)
            report_ranking(report, file, exams, methods, f", {len(exams)} further splits")


def report_ranking(report, file, exams, methods, remark=""):
    ours = np.mean([exam.grade(method).ndcg for exam, method in zip(exams, methods, strict=True)])
    peers, target = {"most rated": most_rated}, 1
    if file in SPARSE:
        peers, target = peers | {"implicit cosine": cosine_neighbours, "implicit ALS": tuned_als}, 1.15
    figures = {name: np.mean([peer(exam) for exam in exams]) for name, peer in peers.items()}
    ratio = ours / max(figures.values())
    job = f"nDCG@10, {file.split('/')[0]}{remark}"
    report.row(job, f"{ours:.3f} ({ratio:.3f}×)", describe(figures), f"{target}×", ratio >= target)


def report_error(report, file, exams, methods):
    import surprise

    peers = {
        "Surprise SVD": lambda: surprise.SVD(random_state=0),
        "KNNBaseline": lambda: surprise.KNNBaseline(
            sim_options={"name": "pearson_baseline", "user_based": False}, verbose=False
        ),
    }
    ours = np.mean([our_error(exam, method) for exam, method in zip(exams, methods, strict=True)])
    figures = {
        name: np.mean([surprise_error(exam, peer()) for exam in exams]) for name, peer in peers.items()
    }
    job = f"RMSE, {file.split('/')[0]}"
    report.row(job, f"{ours:.3f}", describe(figures), "no higher", ours <= min(figures.values()))


def describe(figures):
    return ", ".join(f"{name} {figure:.3f}" for name, figure in figures.items())


def most_rated(exam):
    return exam.grade(MostRated(exam.known, predicts_ratings=False)).ndcg


def cosine_neighbours(exam):
    from implicit.nearest_neighbours import CosineRecommender

    with warnings.catch_warnings(action="ignore"):
        return implicit_ndcg(exam, CosineRecommender(K=100), csr_matrix(exam.known.by_row))


def tuned_als(exam):
    validation = Exam.of(exam.known)
    return als(exam, *max(ALS_GRID, key=lambda settings: als(validation, *settings)))


def als(exam, favourites_only, factors, regularisation, alpha):
    from implicit.als import AlternatingLeastSquares

    ratings = exam.known.by_row
    counted = Scale.of(exam.known).is_favourite(ratings.data) | (not favourites_only)
    signal = csr_matrix(keep_cells(ratings, counted), dtype=np.float32)
    signal.data[:] = 1
    with threadpool_limits(1, "blas"):
        model = AlternatingLeastSquares(factors, regularisation, alpha, random_state=0)
        return implicit_ndcg(exam, model, signal)


def implicit_ndcg(exam, model, signal):
    """Asks for a longer list and drops what was rated, which may be more than `signal` holds."""
    model.fit(signal, show_progress=False)
    rows, items = [], []
    for person in exam.people:
        rated = exam.known.row(person)[0]
        found, _ = model.recommend(person, signal[person], LIST_LENGTH + len(rated), False)
        new = found[~np.isin(found, rated)][:LIST_LENGTH]
        rows += [person] * len(new)
        items += new.tolist()
    return exam.grade_lists(np.array(rows), np.array(items))[0].mean()


def our_error(exam, method):
    """Over every hidden rating, as the peers' is: new people and new items too."""
    errors = []
    for rows in np.array_split(np.arange(len(exam.known.rows)), 50):
        hidden = exam.hidden[rows].tocoo()
        errors.append(method.scores(rows).predicted(hidden.row, hidden.col) - hidden.data)
    return np.sqrt(np.mean(np.concatenate(errors) ** 2))


def surprise_error(exam, model):
    import surprise

    def triples(matrix):
        cells = matrix.tocoo()
        return list(zip(cells.row.tolist(), cells.col.tolist(), cells.data.tolist(), strict=True))

    known = exam.known.by_row
    data = surprise.Dataset(surprise.Reader(rating_scale=(known.data.min(), known.data.max())))
    model.fit(data.construct_trainset([(*triple, None) for triple in triples(known)]))
    return surprise.accuracy.rmse(model.test(triples(exam.hidden)), verbose=False)
