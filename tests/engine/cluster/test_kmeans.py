import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from cintel_engine.cluster import lloyd
from cintel_engine.cluster.analysis import k_chart, kmeans
from cintel_engine.errors import CintelError
from cintel_engine.table import Kind
from tests.engine.cluster.oracles import blobs, prepared, same_groups, sample_table, table_of

METRICS = {"pearson": "correlation", "cosine": "cosine", "euclidean": "sqeuclidean"}


@pytest.fixture(params=["double", "single"])
def precision(request, monkeypatch):
    monkeypatch.setattr(lloyd, "SINGLE_PRECISION_FROM", 0 if request.param == "single" else np.inf)


@pytest.mark.parametrize("density", [1, 0.3, 0.05])
@pytest.mark.parametrize("measure", METRICS)
def test_every_row_ends_at_its_nearest_centre(precision, measure, density):
    random = np.random.default_rng(0)
    values = random.random((120, 200)) * (random.random((120, 200)) < density)
    fit = kmeans(prepared(table_of(values, Kind.COUNTS), measure), 5)
    points = values - values.mean(axis=1, keepdims=True) * (measure == "pearson")
    points = points if measure == "euclidean" else points / np.linalg.norm(points, axis=1, keepdims=True)
    apart = cdist(values, [points[fit.groups == group].mean(axis=0) for group in range(5)], METRICS[measure])
    assert apart.argmin(axis=1).tolist() == fit.groups.tolist()
    assert fit.total_distance == pytest.approx(apart.min(axis=1).sum())
    assert np.all(np.diff(np.bincount(fit.groups)) <= 0)
    assert np.all(np.diff(fit.groups[fit.order]) >= 0)


def test_the_total_is_as_low_as_scikit_learns(precision):
    values = blobs(600, 10, 8, spread=1)[0]
    theirs = KMeans(8, n_init=10, random_state=0).fit(values).inertia_
    assert kmeans(prepared(values), 8).total_distance <= 1.01 * theirs


def test_tight_groups_far_apart_are_told_apart(precision):
    values, truth = blobs(200, 4, 4, spread=0.01)
    values[truth >= 2] += 1e5
    assert same_groups(kmeans(prepared(values), 4).groups, truth)


def test_the_seed_decides_the_result(monkeypatch):
    monkeypatch.setattr(lloyd, "BATCH_CELLS", 10_000)
    table = sample_table("full", 200, 20)
    first, again, other = (kmeans(prepared(table, seed=seed), 9).groups.tolist() for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("measure", METRICS)
@pytest.mark.parametrize("distinct", [1, 3])
def test_fewer_distinct_rows_than_groups(measure, distinct):
    values = sample_table("full", distinct, 5).dense()[np.arange(1500) % distinct]
    fit = kmeans(prepared(values, measure), 5)
    assert same_groups(fit.groups, np.arange(1500) % distinct)
    assert f"only {distinct} distinct" in fit.notices[0]
    assert fit.total_distance == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("measure", METRICS)
def test_no_group_is_empty_even_with_one_row_each(measure):
    assert sorted(kmeans(prepared(sample_table("full"), measure), 24).groups) == list(range(24))


def test_an_emptied_group_takes_the_farthest_row():
    space = lloyd._Space(prepared([[0], [1], [9]]).distances.points, single=False)
    start = lloyd._Start(np.full(3, -1), np.zeros((2, 1)), np.zeros(3))
    lloyd._reassign(space, start, np.array([[0.0, 1, 81], [900, 900, 900]]))
    assert start.groups.tolist() == [0, 0, 1]


def test_constant_rows_get_no_group_of_their_own():
    fit = kmeans(prepared([[1, 2, 3], [2, 4, 7], [3, 2, 1], [9, 4, 1], [5, 5, 5]], "pearson"), 2)
    assert same_groups(fit.groups[:4], [0, 0, 1, 1])
    assert kmeans(prepared([[5, 5], [3, 3]], "pearson"), 2).total_distance == 2


def test_a_table_of_zeros_is_one_group():
    assert kmeans(prepared(table_of(np.zeros((5, 3)), Kind.COUNTS)), 2).groups.tolist() == [0] * 5


def test_blanks_are_mentioned():
    assert "blank" in kmeans(prepared(sample_table("blanks"), "pearson"), 3).notices[0]


def test_the_chart_shows_what_kmeans_gives_and_suggests_the_true_count():
    values, truth = blobs(90, 8, 3)
    analysis = prepared(values)
    chart, five = k_chart(analysis), kmeans(analysis, 5)
    assert chart.total_distance[4] == five.total_distance
    assert chart.silhouette[4] == pytest.approx(silhouette_score(values, five.groups))
    assert chart.suggested_count == 3
    assert same_groups(kmeans(analysis).groups, truth)


def test_a_measure_without_means_is_refused():
    with pytest.raises(CintelError, match="Pearson, cosine or Euclidean"):
        k_chart(prepared(sample_table("counts"), "tanimoto"))
