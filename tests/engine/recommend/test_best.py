import numpy as np
import pytest
from scipy.sparse import random_array

from cintel_engine.edits import add_rows, arrange_rows, on_columns, rename_row, set_cells
from cintel_engine.errors import Cancelled
from cintel_engine.files.reading.read import read_table
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.recommend.best import Best
from cintel_engine.recommend.evaluation import Exam, MostRated
from cintel_engine.recommend.learning import ease, links
from cintel_engine.recommend.learning.model import fit_model
from cintel_engine.recommend.learning.products import gram_matrix
from cintel_engine.recommend.learning.titles import with_words, word_matrix
from cintel_engine.recommend.scale import Scale
from cintel_engine.recommend.suggestions import suggest
from cintel_engine.search import find_names
from cintel_engine.table import Kind, Table
from tests.engine.recommend.tastes import genre_table, genres_of, with_newcomer


@pytest.fixture(scope="module")
def model():
    return fit_model(genre_table())


def newcomers_list(model, ratings):
    table = with_newcomer(model.table, ratings)
    return suggest(Best(table, model), [len(table.rows) - 1])


def sparse_liking(density):
    return random_array((300, 200), density=density, format="csr", dtype=np.float32, rng=0)


@pytest.mark.parametrize("density", [0.03, 0.6])
def test_weights_are_ridge_regressions_on_the_other_items(density):
    liking, head = sparse_liking(density), np.random.default_rng(0).permutation(200)[:150]
    weights = ease.item_weights(gram_matrix(liking, head), 5.0)
    grid = liking.toarray()[:, head].astype(float)
    for item in (0, 77, 149):
        others = np.delete(grid, item, axis=1)
        expected = np.linalg.solve(others.T @ others + 5 * np.eye(149), others.T @ grid[:, item])
        assert weights[:, item] == pytest.approx(np.insert(expected, item, 0), abs=1e-4)


def test_links_are_the_strongest_one_item_regressions():
    liking = sparse_liking(0.05)
    found = links.tail_links(liking, np.array([3, 190]), 5.0, UNWATCHED).toarray()
    gram = (liking.T @ liking).toarray()
    expected = np.where(np.arange(200) == 190, 0, gram[190] / (gram[190, 190] + 5))
    expected[np.argsort(-expected)[links.LINKS_AN_ITEM :]] = 0
    assert found[190] == pytest.approx(expected, abs=1e-6)
    assert np.flatnonzero(found.any(axis=1)).tolist() == [3, 190]


@pytest.mark.parametrize(
    ("table", "like"),
    [
        (genre_table(), 5),
        (genre_table(shift=-3), 2),
        (genre_table(shift=-9), -4),
        (genre_table(kind=Kind.COUNTS), 1),
    ],
)
def test_a_new_person_gets_their_genre_without_a_refit(table, like):
    suggestions = newcomers_list(fit_model(table), {f"love {number}": like for number in range(4)})
    assert genres_of(suggestions.listing["item"][:10]) == {"love"}
    for item, score in zip(suggestions.items[:5], suggestions.listing["score"], strict=False):
        assert sum(suggestions.explain(item).lines["adds"]) == pytest.approx(score, abs=1e-6)


def test_a_dislike_is_not_a_like(model):
    suggestions = newcomers_list(model, {f"love {number}": 1 for number in range(6)})
    assert "love" not in genres_of(suggestions.listing["item"][:10])
    predicted = dict(zip(suggestions.listing["item"], suggestions.listing["predicted"], strict=True))
    assert 1 <= predicted["love 9"] < 3 < predicted["space 9"] <= 5


def test_someone_with_no_ratings_gets_what_is_well_liked(model):
    suggestions = newcomers_list(model, {})
    assert "well liked" in suggestions.description
    assert suggestions.items[0] == np.argmax(model.popularity)


def test_liking_only_rare_items_still_counts(monkeypatch):
    monkeypatch.setattr(ease, "SMALLEST_HEAD", 30)
    monkeypatch.setattr(ease, "LARGEST_HEAD", 30)
    model = fit_model(genre_table())
    rare = [name for at, name in enumerate(model.table.columns) if at not in model.head and "crime" in name]
    suggestions = newcomers_list(model, dict.fromkeys(rare[:4], 5))
    assert genres_of(suggestions.listing["item"][:8]) == {"crime"}
    assert suggestions.explain(suggestions.items[0]).score == pytest.approx(
        suggestions.listing["score"][0], abs=1e-6
    )


def test_the_model_follows_items_by_name(model):
    before = suggest(Best(model.table, model), [0])
    moved = on_columns(lambda table: add_rows(arrange_rows(table, np.arange(60)[::-1]), ["unseen"]))(
        model.table
    )
    after = suggest(Best(moved, model), [0])
    assert list(after.listing["item"]) == list(before.listing["item"])
    assert after.listing["predicted"] == pytest.approx(before.listing["predicted"], abs=1e-4)
    assert after.explain(after.items[0]).score == pytest.approx(before.listing["score"][0], abs=1e-6)


def test_a_refit_is_due_after_many_changes_or_a_new_item(model):
    table = model.table
    assert not Best(set_cells(table, [0], [0], [2]), model).needs_refit
    assert Best(set_cells(table, range(9), [0] * 9, [2] * 9), model).needs_refit
    assert Best(on_columns(lambda turned: rename_row(turned, 0, "other"))(table), model).needs_refit


def test_only_rare_shared_words_tie_items_together():
    names = ["Alien film", "ALIEN 3 film", *(f"film {number}" for number in range(10, 40))]
    tied = with_words(np.zeros((32, 32)), word_matrix(names), 1.0)
    assert np.argwhere(tied).tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]


def test_play_counts_are_all_likes():
    plays = Table.from_dense(["a"], "vwxyz", [[1, 2, 3, 8, 900]])
    assert np.all(Scale.of(plays).liking(plays.by_row.data) > 0)


@pytest.mark.parametrize("values", [np.ones((400, 1)), np.zeros((30, 30)), np.eye(30) * 1e50, np.eye(30) - 7])
def test_odd_tables_give_finite_scores(values):
    height, width = values.shape
    table = Table.from_dense(map(str, range(height)), map(str, range(width)), values)
    scores = Best(table, fit_model(table)).scores(np.arange(3))
    assert np.isfinite(scores.score).all() and np.isfinite(scores.predicted(*np.indices((3, width)))).all()


def test_fitting_can_be_cancelled():
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        fit_model(genre_table(), progress)


def test_on_movielens_it_beats_the_baseline_and_knows_science_fiction(shared_data):
    exam = Exam.of(read_table(shared_data / "ml-latest-small" / "ratings.csv").table)
    model = fit_model(exam.known)
    best, baseline = exam.grade(Best(exam.known, model)), exam.grade(MostRated(exam.known, True))
    assert best.ndcg > 1.7 * baseline.ndcg and best.rmse < 0.87
    films = [
        "matrix 1999",
        "blade runner 1982",
        "alien 1979",
        "terminator 1984",
        "2001 odyssey",
        "star wars iv",
    ]
    titles = exam.known.columns
    top = newcomers_list(model, {titles[find_names(titles, film)[0]]: 5 for film in films}).listing["item"][
        :10
    ]
    assert {"Aliens (1986)", "Terminator 2: Judgment Day (1991)"} <= set(top)


def test_a_busy_member_has_no_more_say_in_a_group_than_a_newcomer(model):
    table = with_newcomer(model.table, {model.table.columns[-1]: 5})
    group = suggest(Best(table, model), [0, len(table.rows) - 1])
    strongest = np.max(group.members.score, axis=1, where=group.members.has_score, initial=0)
    assert strongest.tolist() == pytest.approx([1, 1])
