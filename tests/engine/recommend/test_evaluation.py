import numpy as np
import pytest
from sklearn.metrics import ndcg_score

from cintel_engine.errors import CintelError
from cintel_engine.recommend import compare
from cintel_engine.recommend.evaluation import Exam
from cintel_engine.recommend.methods import make_recommender
from cintel_engine.recommend.settings import Settings
from cintel_engine.table import Kind, Table
from tests.engine.recommend.tastes import genre_table


def test_the_split_is_seeded_and_loses_no_cell():
    table = genre_table(shift=-3)
    exam = Exam.of(table, seed=4)
    grid, hidden = exam.known.dense(), exam.hidden.tocoo()
    assert np.isnan(grid[hidden.row, hidden.col]).all()
    grid[hidden.row, hidden.col] = hidden.data
    np.testing.assert_array_equal(grid, table.dense())
    assert exam.known.to_dict() == Exam.of(table, seed=4).known.to_dict() != Exam.of(table).known.to_dict()


def test_the_figures_follow_their_definitions():
    table = genre_table()
    exam = Exam.of(table)
    method = make_recommender(exam.known, Settings())
    quality, scores = exam.grade(method), method.scores(exam.people)
    truth, is_known = table.dense()[exam.people], ~np.isnan(exam.known.dense()[exam.people])
    wanted, ranking = (truth >= 4) & ~is_known, np.where(is_known, -9, scores.score)
    hits = np.take_along_axis(wanted, np.argsort(-ranking)[:, :10], axis=1).sum(axis=1)
    assert quality.ndcg == pytest.approx(ndcg_score(wanted, ranking, k=10))
    assert quality.precision == pytest.approx(hits.mean() / 10)
    assert quality.recall == pytest.approx(np.mean(hits / wanted.sum(axis=1)))
    errors = scores.predicted(*np.indices(truth.shape)) - truth
    assert quality.rmse == pytest.approx(np.sqrt(np.nanmean(errors[~is_known] ** 2)))


@pytest.mark.parametrize("kind", Kind)
def test_a_comparison_covers_every_method_and_store(kind):
    comparison = compare.compare_methods(genre_table(kind=kind))
    listing = comparison.listing()
    assert listing["method"][:6] == ["best", "most-rated", "people-5", "people-20", "people-50", "people"]
    assert listing["ndcg"][0] > 2 * listing["ndcg"][1]
    assert np.isnan(listing["rmse"]).all() == (kind is Kind.COUNTS)
    assert comparison.verdict.startswith("Use ")
    assert [cost.size > 0 for cost in comparison.costs] == [False, True, True] * 2


def test_a_large_table_is_sampled_and_says_so(monkeypatch):
    monkeypatch.setattr(compare, "MOST_RATINGS", 1000)
    assert "in a sample" in compare.compare_methods(genre_table()).procedure


def test_a_tiny_table_gets_no_false_verdict(critics):
    assert "mostly chance" in compare.compare_methods(critics).verdict
    with pytest.raises(CintelError, match="too few ratings"):
        compare.compare_methods(Table.from_dict({"a": {"x": 1}}))
