import numpy as np
import pytest
from Bio.Cluster import treecluster
from scipy.cluster import hierarchy as scipy_hierarchy
from scipy.spatial.distance import pdist, squareform

from cintel_engine import memory
from cintel_engine.cluster import chain, hierarchy, means
from cintel_engine.cluster.analysis import build_column_tree, build_tree
from cintel_engine.cluster.distances import Distances
from cintel_engine.cluster.settings import Linkage, linkages_for
from cintel_engine.cluster.tree import Tree
from cintel_engine.errors import TooLargeError
from cintel_engine.files.reading.read import read_table
from cintel_engine.similarity.measures import Measure
from cintel_engine.table import Kind
from tests.engine.cluster.oracles import (
    blobs,
    distance_matrix,
    merged_rows,
    midpoint_merges,
    prepared,
    sample_table,
    table_of,
    tree_of,
)

VALID_PAIRS = [(measure, linkage) for measure in Measure for linkage in linkages_for(measure)]
BY_MEANS = [
    ("pearson", "average"),
    ("cosine", "average"),
    ("pearson", "ward"),
    ("cosine", "ward"),
    ("euclidean", "ward"),
]


def first_merge(tree, table):
    return {table.rows[tree.left[0]], table.rows[tree.right[0]]}


def test_blogdata_by_the_books_method(shared_data):
    table = read_table(shared_data / "blogdata.txt").table
    tree = tree_of(table, "pearson", "midpoint")
    assert first_merge(tree, table) == {"Google Operating System", "Google Blogoscoped"}
    expected = (0.0839010242, 62.0155405006, 0.9960012162)
    assert (tree.height[0], tree.height.sum(), tree.height[-1]) == pytest.approx(expected, abs=1e-10)
    assert (len(tree.height), np.sum(np.diff(tree.height) < 0)) == (98, 24)
    assert [len(set(tree.cut(count))) for count in range(1, 100)] == list(range(1, 100))


def test_blogdata_by_average_linkage(shared_data):
    tree = tree_of(read_table(shared_data / "blogdata.txt").table, "pearson", "average")
    assert (tree.height.sum(), tree.height[-1]) == pytest.approx((67.2909833022, 0.9790851911), abs=1e-10)


def test_zebo_by_tanimoto(shared_data):
    table = read_table(shared_data / "zebo.txt").table
    tree = tree_of(table, "tanimoto", "average")
    assert first_merge(tree, table) == {"clothes", "shoes"}
    assert tree.height[0] == pytest.approx(0.70930233, abs=1e-8)


@pytest.mark.parametrize("form", ["full", "blanks", "counts"])
@pytest.mark.parametrize(("measure", "linkage"), [pair for pair in VALID_PAIRS if pair[1] != "midpoint"])
def test_trees_equal_scipys(measure, linkage, form):
    table = sample_table(form, 24, 40)
    condensed = squareform(distance_matrix(table, measure)[0])
    if linkage is Linkage.WARD and measure is not Measure.EUCLIDEAN:
        condensed = np.sqrt(2 * condensed)
    theirs, ours = (
        Tree.from_linkage(scipy_hierarchy.linkage(condensed, linkage)),
        tree_of(table, measure, linkage),
    )
    np.testing.assert_allclose(ours.height, theirs.height, atol=1e-11)
    if measure is not Measure.TANIMOTO:  # Its ties allow several trees.
        assert merged_rows(ours) == merged_rows(theirs)


@pytest.mark.parametrize("form", ["full", "blanks", "counts", "sparse"])
@pytest.mark.parametrize("measure", Measure)
def test_midpoint_follows_its_definition(measure, form):
    table = sample_table(form, 14, 12)
    tree, (rows, heights) = (
        tree_of(table, measure, "midpoint"),
        zip(*midpoint_merges(table, measure), strict=True),
    )
    np.testing.assert_allclose(tree.height, heights, atol=1e-10)
    assert merged_rows(tree) == list(rows)


def test_midpoint_of_opposite_rows_has_no_correlation():
    table = table_of([[1, 2, 3], [3, 2, 1], [5, 5, 5], [2, 2, 2]])
    expected = [height for _, height in midpoint_merges(table, "pearson")]
    np.testing.assert_allclose(tree_of(table, "pearson", "midpoint").height, expected, atol=1e-12)


def test_euclidean_midpoint_is_scipys_median():
    values = blobs(300, 5, 4)[0]
    expected = scipy_hierarchy.linkage(values, "median")[:, 2]
    np.testing.assert_allclose(tree_of(values, "euclidean", "midpoint").height, expected, atol=1e-10)


def test_pearson_with_blanks_equals_bio_clusters_tree():
    table = sample_table("blanks", 40, 20)
    values = table.dense()
    theirs = treecluster(np.nan_to_num(values), mask=(~np.isnan(values)).astype("intc"), method="a", dist="c")
    np.testing.assert_allclose(
        tree_of(table, "pearson", "average").height, [node.distance for node in theirs[:]]
    )


def test_the_chain_resumes_across_tiles_and_checks(monkeypatch):
    monkeypatch.setattr(chain, "CELLS_BETWEEN_CHECKS", 1)
    values = blobs(1200, 6, 5)[0]
    expected = scipy_hierarchy.linkage(pdist(values, "correlation"), "average")[:, 2]
    np.testing.assert_allclose(tree_of(values, "pearson", "average").height, expected, atol=1e-11)


@pytest.mark.parametrize(("measure", "linkage"), BY_MEANS)
@pytest.mark.parametrize("shape", ["groups", "tight", "repeats", "flat rows", "huge"])
def test_the_tree_is_the_same_without_the_matrix(monkeypatch, measure, linkage, shape):
    values = blobs(400, 9, 6, spread=1e-4 if shape == "tight" else 0.5)[0] * (1e45 if shape == "huge" else 1)
    if shape == "repeats":
        values[100:300] = values[np.arange(200) % 3]
    if shape == "flat rows":
        values = np.abs(values) + np.arange(9) * 9  # All alike, so that the ties at distance 1 come last.
        values[:3] = 0
    with_matrix = tree_of(values, measure, linkage)
    monkeypatch.setattr(hierarchy, "LARGEST_MATRIX", 0)
    monkeypatch.setattr(hierarchy, "merge_by_chain", None)
    monkeypatch.setattr(means, "TILE_CELLS", 10_000)
    np.testing.assert_allclose(tree_of(values, measure, linkage).height, with_matrix.height, rtol=1e-8)


@pytest.mark.parametrize("measure", ["pearson", "cosine"])
@pytest.mark.parametrize(("close_rows", "stays_rough"), [(0, True), (40, True), (400, False)])
def test_a_rough_matrix_gives_the_exact_tree(monkeypatch, measure, close_rows, stays_rough):
    values = blobs(400, 9, 6, spread=0.5)[0]
    values[:close_rows] = values[0] + 1e-4 * values[:close_rows]  # Too close for single precision.
    values[-1] = values[-2]
    exact = tree_of(values, measure, "average")
    monkeypatch.setattr(hierarchy, "ROUGH_FROM_CELLS", 0)
    if stays_rough:
        monkeypatch.setattr(Distances, "square", None)
    tree = tree_of(values, measure, "average")
    np.testing.assert_allclose(tree.height, exact.height, rtol=0, atol=1e-14)
    assert (tree.height[0], merged_rows(tree)) == (0, merged_rows(exact))


@pytest.mark.parametrize(("measure", "linkage"), VALID_PAIRS)
def test_one_and_two_rows(measure, linkage):
    one = tree_of([[1, 2, 4]], measure, linkage)
    assert (one.order.tolist(), one.cut(3).tolist(), one.suggested_count) == ([0], [0], 1)
    two = tree_of(table_of([[1, 2, 4], [3, 0, 1]], Kind.COUNTS), measure, linkage)
    assert (two.size.tolist(), two.cut(2).tolist()) == ([2], [0, 1])
    assert two.height[0] > 0


@pytest.mark.parametrize(("measure", "linkage"), list(zip(Measure, Linkage, strict=True)))
def test_1500_identical_rows(measure, linkage):
    tree = tree_of(np.tile([0.1, 0.7, 2.3, 9.9], (1500, 1)), measure, linkage)
    assert not tree.height.any()
    assert (len(set(tree.cut(7))), tree.suggested_count) == (7, 1)


def test_rows_along_a_line_come_out_in_line():
    places = np.random.default_rng(0).random(300)
    order = tree_of(places[:, None], "euclidean", "average").order
    assert order.tolist() in (np.argsort(places).tolist(), np.argsort(-places).tolist())


@pytest.mark.parametrize("form", ["full", "counts"])
def test_neighbours_are_more_alike_than_in_scipys_order(form):
    table = sample_table(form, 200, 10)
    condensed = pdist(table.dense(), "correlation")
    plain, matrix = (
        scipy_hierarchy.leaves_list(scipy_hierarchy.linkage(condensed, "average")),
        squareform(condensed),
    )
    ours = tree_of(table, "pearson", "average").order
    assert matrix[ours[1:], ours[:-1]].sum() < 0.9 * matrix[plain[1:], plain[:-1]].sum()


def test_the_column_tree_is_the_tree_of_the_transposed_table():
    table = sample_table("blanks")
    columns = build_column_tree(prepared(table, "cosine"))
    assert merged_rows(columns) == merged_rows(build_tree(prepared(table, "cosine", columns=True)))


def test_a_tree_too_large_for_memory_is_refused_with_what_would_fit(monkeypatch):
    monkeypatch.setattr(memory, "usable_memory", lambda: 8 * 100 * 100)
    with pytest.raises(TooLargeError, match="About 100 people would fit"):
        tree_of(blobs(150, 3, 2)[0], "manhattan", "complete")
