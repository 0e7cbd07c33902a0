import numpy as np
import pytest
from Bio.Cluster import distancematrix

from cintel_engine.cluster import distances as module
from cintel_engine.cluster import tiles
from cintel_engine.cluster.analysis import build_tree
from cintel_engine.cluster.distances import Distances
from cintel_engine.progress import UNWATCHED
from cintel_engine.similarity.measures import Measure
from cintel_engine.table import Kind
from tests.engine.cluster.oracles import distance_matrix, prepared, sample_table, table_of

NAN = np.nan


@pytest.fixture(params=["dense", "walk"])
def square(request, monkeypatch):
    """A table's distance matrix by each way of measuring, in tiles that do not divide it evenly."""

    def choose(table, measure, points):
        walks = request.param == "walk"
        tiler = tiles.WalkTiler(table, measure, 1) if walks else tiles.quickest_tiler(table, measure, points)
        tiler.shape = (5, 7)
        return tiler

    monkeypatch.setattr(module, "quickest_tiler", choose)
    return lambda table, measure: Distances(table, Measure(measure)).square(UNWATCHED).lines


@pytest.mark.parametrize("form", ["full", "blanks", "counts", "sparse"])
@pytest.mark.parametrize("measure", Measure)
def test_distances_follow_their_definitions(square, measure, form):
    table = sample_table(form)
    np.testing.assert_allclose(square(table, measure), distance_matrix(table, measure)[0], atol=1e-11)


@pytest.mark.parametrize("measure", Measure)
def test_lines_are_rows_of_the_matrix(measure):
    table, rows = sample_table("blanks", 150, 70), np.array([149, 3, 80])
    distances = Distances(table, measure)
    np.testing.assert_allclose(
        distances.lines(rows, UNWATCHED).lines, distances.square(UNWATCHED).lines[rows]
    )


def test_pearson_with_blanks_equals_bio_cluster(square):
    table = sample_table("blanks")
    values = table.dense()
    theirs = distancematrix(np.nan_to_num(values), mask=(~np.isnan(values)).astype("intc"), dist="c")
    np.testing.assert_allclose(
        square(table, "pearson")[np.tril_indices(24, -1)], np.concatenate(theirs), atol=1e-11
    )


@pytest.mark.parametrize("form", ["full", "blanks", "counts"])
@pytest.mark.parametrize("measure", Measure)
def test_identical_rows_are_at_exactly_zero(square, measure, form):
    table = sample_table(form, 8, 37)
    twice = table_of(np.tile(table.dense(), (2, 1)), table.kind)
    assert np.diagonal(square(twice, measure), 8).tolist() == [0] * 8


@pytest.mark.parametrize("form", ["full", "blanks"])
@pytest.mark.parametrize("measure", ["pearson", "euclidean", "manhattan"])
def test_a_large_offset_changes_nothing(square, measure, form):
    values = np.round(sample_table(form).dense() * 64) / 64
    np.testing.assert_allclose(
        square(table_of(values + 1e9), measure), square(table_of(values), measure), atol=1e-10
    )


def test_close_rows_keep_their_distance_beside_far_ones(square):
    matrix = square(table_of([[0, 0], [0, 1e-3], [1e12, 5], [1e12, 5.5], [1e12, 7]]), "euclidean")
    assert (matrix[0, 1], matrix[2, 3]) == pytest.approx((1e-3, 0.5), rel=1e-9)


@pytest.mark.parametrize("blank", [4, NAN])
def test_a_constant_row_is_unrelated_and_named(square, blank):
    table = table_of([[3.7, 3.7, 3.7, 3.7], [1, 2, 4, blank], [2, 2, 5, 1]])
    assert square(table, "pearson")[0].tolist() == [0, 1, 1]
    (notice,) = prepared(table, "pearson").notices
    assert "“r0”" in notice
    assert "no variation" in notice


def test_a_row_constant_only_where_it_overlaps_is_unrelated(square):
    assert square(table_of([[3.7, 3.7, 3.7, 9], [1, 2, 4, NAN]]), "pearson")[0, 1] == 1


def test_rows_with_nothing_in_common_are_farthest_and_named(square):
    table = table_of([[1, NAN], [NAN, 1], [4, 2]])
    assert square(table, "manhattan")[0].tolist() == [0, 6, 6]
    (notice,) = build_tree(prepared(table, "manhattan")).notices
    assert "1 pair " in notice
    assert "“r0” and “r1”" in notice


@pytest.mark.parametrize("measure", Measure)
def test_empty_rows_are_never_close_to_everything(square, measure):
    table = table_of([[NAN] * 3, [NAN] * 3, [1, 2, 3], [1, 2, 3]])
    assert square(table, measure)[0].tolist() == [0, 1, 1, 1]
    assert "“r0” and “r1”" in prepared(table, measure).notices[0]


def test_a_wide_sparse_table_is_never_made_dense():
    random = np.random.default_rng(0)
    counts = table_of(random.poisson(0.01, (30, 20_000)), Kind.COUNTS)
    analysis = prepared(counts, "pearson", "midpoint")
    first = build_tree(analysis).height[0]
    assert first == pytest.approx(1 - np.sort(np.corrcoef(counts.dense()), axis=None)[-31])
    assert "dense" not in vars(analysis.distances.points)
