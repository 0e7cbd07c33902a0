import numpy as np
import pytest
from scipy.stats import zscore
from sklearn.feature_extraction.text import TfidfTransformer

from cintel_engine.cluster.analysis import build_tree, prepare
from cintel_engine.cluster.settings import ClusterSettings, Linkage, Scaling, default_settings
from cintel_engine.errors import CintelError
from cintel_engine.files.reading.read import read_table
from cintel_engine.similarity.measures import Measure
from cintel_engine.table import Kind, Table
from tests.engine.cluster.oracles import prepared, sample_table, table_of


@pytest.mark.parametrize("form", ["full", "blanks", "counts"])
def test_columns_are_standardised_over_their_filled_cells(form):
    table = sample_table(form)
    analysis = prepared(table, scaling=Scaling.STANDARD)
    np.testing.assert_allclose(analysis.table.dense(), zscore(table.dense(), ddof=1, nan_policy="omit"))
    assert analysis.unscaled.to_dict() == table.to_dict()
    assert "standardised" in analysis.notices[0]


def test_a_constant_column_standardises_to_zero():
    analysis = prepared([[0.1, 1e9 + 1], [0.1, 1e9 + 2], [0.1, 1e9 + 3]], scaling=Scaling.STANDARD)
    assert analysis.table.dense().tolist() == [[0, -1], [0, 0], [0, 1]]


def test_logs_keep_signs_zeros_and_blanks():
    logs = prepared([[np.e - 1, 0], [1 - np.e, np.nan]], scaling=Scaling.LOG).table.dense()
    np.testing.assert_allclose(logs, [[1, 0], [-1, np.nan]])


def test_tf_idf_equals_scikit_learns():
    table = sample_table("counts")
    expected = TfidfTransformer(norm=None).fit_transform(table.dense()).toarray()
    np.testing.assert_allclose(prepared(table, scaling=Scaling.TFIDF).table.dense(), expected)


def test_tanimoto_is_never_scaled():
    table = sample_table("counts")
    analysis = prepared(table, "tanimoto", scaling=Scaling.STANDARD)
    assert analysis.table.to_dict() == table.to_dict()
    assert "not applied" in analysis.notices[0]


def test_rare_items_go_first_and_then_rows_left_with_too_little():
    wishes = {"A": {"tea": 1, "jam": 1}, "B": {"saw": 1}, "C": {"tea": 1}}
    analysis = prepared(Table.from_dict(wishes, Kind.COUNTS), "tanimoto", min_filled=1, min_column_filled=2)
    assert (analysis.table.to_dict(), analysis.kept.tolist()) == ({"A": {"tea": 1}, "C": {"tea": 1}}, [0, 2])
    assert "2 of 3 items" in analysis.notices[0]
    assert "“B”" in analysis.notices[1]


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0)])
def test_an_empty_table_is_refused(shape):
    table = table_of(np.empty(shape))
    with pytest.raises(CintelError, match="nothing to cluster"):
        prepare(table, default_settings(table))


def test_changing_the_measure_drops_what_it_rules_out():
    settings = ClusterSettings(linkage=Linkage.WARD, kmeans=True).with_measure(Measure.MANHATTAN)
    assert (settings.linkage, settings.kmeans) == (Linkage.AVERAGE, False)


def test_the_critics_default_to_pearson_with_nobody_left_out(critics):
    analysis = prepare(critics, default_settings(critics))
    assert (analysis.settings.measure, analysis.notices) == (Measure.PEARSON, ())


def test_columns_at_different_levels_count_as_different_units():
    values = np.random.default_rng(0).normal([170, 70, 40, 120], 11, (60, 4))
    assert default_settings(table_of(values)).scaling is Scaling.STANDARD
    assert default_settings(table_of(values - values.mean(axis=0))).scaling is Scaling.NONE


@pytest.mark.parametrize(
    ("file", "columns", "measure", "scaling", "least_minimum"),
    [
        ("blogdata.txt", False, "pearson", "none", 1),
        ("blogdata.txt", True, "pearson", "none", 1),
        ("cyano.txt", False, "pearson", "none", 1),
        ("USArrests.csv", False, "euclidean", "standard", 1),
        ("zebo.txt", False, "tanimoto", "none", 1),
        ("bob-ross-elements.csv", False, "tanimoto", "none", 2),
        ("ml-latest-small/ratings.csv", False, "cosine", "none", 5),
        ("ml-latest-small/ratings.csv", True, "cosine", "none", 5),
    ],
)
def test_defaults_split_real_tables_into_real_groups(
    shared_data, file, columns, measure, scaling, least_minimum
):
    table = read_table(shared_data / file).table
    settings = default_settings(table, columns)
    assert (settings.measure, settings.scaling) == (measure, scaling)
    assert settings.min_filled >= least_minimum
    tree = build_tree(prepare(table, settings))
    assert np.bincount(tree.cut(tree.suggested_count)).max() <= tree.leaf_count / 2
