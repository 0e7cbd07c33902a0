"""The map, the description of groups, and what all views share."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.spatial.distance import pdist, squareform
from sklearn.manifold import smacof
from sklearn.metrics import silhouette_samples
from threadpoolctl import threadpool_info

from cintel_engine.cluster import distances, hierarchy, silhouette
from cintel_engine.cluster.analysis import build_tree, describe_groups, k_chart, kmeans, scale_to_map
from cintel_engine.cluster.settings import MEASURES_WITH_MEANS, Scaling, linkages_for
from cintel_engine.errors import Cancelled
from cintel_engine.progress import Progress, Status
from cintel_engine.similarity.measures import Measure
from cintel_engine.table import Kind, Table
from tests.engine.cluster.oracles import blobs, distance_matrix, prepared, sample_table, table_of


@pytest.fixture
def sampling(monkeypatch):
    """Treat any table as a large one, of which 300 rows are sampled."""
    monkeypatch.setattr(distances, "MOST_UNSAMPLED", 0)
    monkeypatch.setattr(silhouette, "MOST_UNSAMPLED", 0)
    monkeypatch.setattr(distances, "SAMPLE_CELLS", 0)


def stress(points, wanted):
    return np.sqrt(np.sum((pdist(points) - wanted) ** 2) / np.sum(wanted**2))


@pytest.mark.parametrize("scale", [1, 1e45])
def test_a_flat_table_is_mapped_exactly(scale):
    values = blobs(60, 2, 3)[0] * scale
    drawn = scale_to_map(prepared(values))
    assert stress(drawn.points, pdist(values)) < 1e-4
    assert drawn.points[:, 0].std() > drawn.points[:, 1].std()


@pytest.mark.parametrize("measure", Measure)
def test_stress_is_true_and_no_higher_than_scikit_learns(measure):
    table = sample_table("blanks", 50, 12)
    matrix, drawn = distance_matrix(table, measure)[0], scale_to_map(prepared(table, measure))
    assert drawn.stress == pytest.approx(stress(drawn.points, squareform(matrix)), rel=1e-4)
    assert drawn.stress <= stress(smacof(matrix, n_init=1, random_state=0)[0], squareform(matrix))


def test_a_map_from_landmarks_is_nearly_as_good(sampling):
    values = blobs(900, 6, 5)[0]
    drawn = scale_to_map(prepared(values))
    best = stress(
        smacof(squareform(pdist(values)), init=drawn.points, n_init=1, max_iter=20)[0], pdist(values)
    )
    assert best <= stress(drawn.points, pdist(values)) < 1.05 * best
    assert drawn.stress == pytest.approx(best, rel=0.1)
    assert "300" in drawn.notices[0]


@pytest.mark.parametrize(("rows", "distinct"), [(1, 1), (2, 2), (1500, 1), (600, 3)])
def test_identical_rows_share_a_spot(rows, distinct):
    values = np.eye(3)[np.arange(rows) % distinct]
    drawn = scale_to_map(prepared(values))
    np.testing.assert_allclose(pdist(drawn.points), pdist(values), atol=1e-4)
    assert drawn.stress < 1e-4


@pytest.mark.parametrize("form", ["full", "counts", "sparse"])
@pytest.mark.parametrize("measure", Measure)
def test_silhouettes_and_typical_members_follow_the_distances(monkeypatch, measure, form):
    monkeypatch.setattr(silhouette, "BATCH_CELLS", 50)
    table, groups = sample_table(form), np.append(np.arange(23) % 3, 3)
    matrix = distance_matrix(table, measure)[0].clip(0)
    widths = silhouette_samples(matrix, groups, metric="precomputed")
    for number, group in enumerate(describe_groups(prepared(table, measure), groups)):
        assert sorted(group.members) == np.flatnonzero(groups == number).tolist()
        assert group.silhouette == pytest.approx(widths[group.members].mean(), abs=1e-9)
        assert np.all(np.diff(matrix[np.ix_(group.members, group.members)].sum(axis=1)) > -1e-9)


def test_sampled_silhouettes_are_close_and_marked(sampling):
    values, groups = blobs(900, 10, 4)
    values[:4], groups[:4] = values[:4] + 9, 4
    widths = silhouette_samples(values, groups)
    for group in describe_groups(prepared(values), groups):
        assert group.is_estimate
        assert group.silhouette == pytest.approx(widths[group.members].mean(), abs=0.02)


def test_groups_of_counts_are_named_by_their_own_words():
    cooks, coders = {"the": 9, "salt": 4, "oven": 2}, {"the": 9, "bug": 5}
    table = Table.from_dict({"a": cooks, "b": cooks, "c": coders, "d": coders}, Kind.COUNTS)
    described = describe_groups(prepared(table, "pearson"), np.array([0, 0, 1, 1]))
    assert [group.name for group in described] == ["salt, oven", "bug"]


def test_groups_of_measurements_are_named_by_highs_and_lows():
    values = [[9, 1000], [8, 3000], [1, 1000], [2, 3000]]
    described = describe_groups(prepared(values), np.array([0, 0, 1, 1]))
    assert [group.features for group in described] == [("high c0",), ("low c0",)]


def test_groups_that_nothing_sets_apart_still_have_names():
    analysis = prepared(np.ones((4, 3)))
    assert [group.name for group in describe_groups(analysis, np.array([0, 0, 1, 1]))] == ["r0, r1", "r2, r3"]
    (only,) = describe_groups(analysis, np.zeros(4, int))
    assert only.name == "All people"
    assert np.isnan(only.silhouette)


class CancelsPartWay(Status):
    def __setattr__(self, name, value):
        super().__setattr__(name, value)
        if name == "fraction" and value and value > 0.3:
            self.cancelled.set()


@pytest.mark.parametrize("largest_matrix", [0, 1e9])
@pytest.mark.parametrize(
    "view",
    [
        build_tree,
        k_chart,
        scale_to_map,
        lambda analysis, progress: kmeans(analysis, 4, progress),
        lambda analysis, progress: describe_groups(analysis, np.arange(200) % 4, progress),
    ],
)
def test_every_view_can_be_cancelled_and_gives_the_cores_back(monkeypatch, view, largest_matrix):
    monkeypatch.setattr(hierarchy, "LARGEST_MATRIX", largest_matrix)
    before = [library["num_threads"] for library in threadpool_info()]
    with pytest.raises(Cancelled):
        view(prepared(blobs(200, 5, 4)[0], linkage="ward"), Progress(CancelsPartWay()))
    assert [library["num_threads"] for library in threadpool_info()] == before


@given(
    arrays(
        float,
        array_shapes(min_dims=2, max_dims=2, max_side=6),
        elements=st.sampled_from([0, 1, -2, 3.7, np.nan]),
    ),
    st.sampled_from(Kind),
    st.sampled_from(Measure),
    st.sampled_from(Scaling),
    st.integers(0, 4),
)
def test_every_view_of_any_small_table_is_finite(values, kind, measure, scaling, choice):
    linkages = linkages_for(measure)
    analysis = prepared(table_of(values, kind), measure, linkages[choice % len(linkages)], scaling=scaling)
    tree, drawn = build_tree(analysis), scale_to_map(analysis)
    assert sorted(tree.order) == list(range(len(values)))
    assert np.all(np.isfinite(tree.height) & (tree.height >= 0))
    assert np.isfinite(drawn.points).all()
    assert 0 <= drawn.stress < 1
    groups = kmeans(analysis, choice + 1).groups if measure in MEASURES_WITH_MEANS else tree.cut(choice + 1)
    described = describe_groups(analysis, groups)
    assert all(group.size and group.name for group in described)
    assert len(described) == 1 or all(abs(group.silhouette) <= 1 for group in described)
