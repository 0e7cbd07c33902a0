import json

import pytest

from tests.engine.recommend.tastes import genre_table, genres_of


@pytest.fixture
def save(tmp_path):
    def write(table):
        path = tmp_path / "ratings.json"
        path.write_text(json.dumps(table.to_dict()))
        return path

    return write


def test_one_list_at_full_precision(cintel, save, critics):
    outcome = cintel("recommend", save(critics), "toby", "--top", 2)
    first, _ = outcome.rows
    assert list(first) == ["name", "item", "predicted", "support"]
    assert (first["name"], first["item"], first["support"]) == ("Toby", "The Night Listener", "5")
    assert float(first["predicted"]) == pytest.approx(3.3477895267131013, abs=1e-12)
    assert "too small" in outcome.err


def test_everyones_lists_with_five_neighbours(cintel, save, critics):
    rows = cintel("recommend", save(critics), "--method", "people", "--neighbours", 5).rows
    predicted = {row["name"]: float(row["predicted"]) for row in rows}
    assert len(predicted) == 4 and predicted["Jack Matthews"] == pytest.approx(2.137932337858588, abs=1e-12)


def test_who_would_like_an_item(cintel, save, critics):
    rows = cintel("recommend", save(critics), "Just My Luck", "--columns").rows
    assert [row["item"] for row in rows] == ["Michael Phillips", "Jack Matthews"]


def test_the_working_and_a_group(cintel, save, critics):
    why = cintel("recommend", save(critics), "Toby", "--why", "The Night Listener")
    assert why.rows[0]["neighbour"] == "Lisa Rose" and "= 3.348" in why.err
    (only,) = cintel("recommend", save(critics), "Toby", "--with", "Jack Matthews").rows
    assert (only["name"], only["item"]) == ("Toby + Jack Matthews", "Just My Luck")


def test_best_is_the_default_and_names_the_options_it_ignores(cintel, save):
    outcome = cintel("recommend", save(genre_table()), "person 1", "--top", 5, "--neighbours", 3)
    assert genres_of(row["item"] for row in outcome.rows) == {"love"}
    assert "only with --method" in outcome.err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["Tobi"], "Did you mean “Toby”"),
        (["--why", "x"], "need a NAME"),
        (["Toby", "--why", "Superman Returns"], "already rated"),
    ],
)
def test_bad_requests_are_explained(cintel, save, critics, words, message):
    outcome = cintel("recommend", save(critics), *words)
    assert (outcome.status, outcome.out) == (1, "") and message in outcome.err


def test_evaluate_prints_a_row_a_method(cintel, save):
    path = save(genre_table())
    outcome = cintel("evaluate", path)
    scores = {row["method"]: float(row["ndcg"]) for row in outcome.rows}
    assert len(scores) == 10 and scores["best"] > scores["most-rated"] and "Use " in outcome.err
    assert {row["stored"] for row in cintel("evaluate", path, "--storage").rows} == {
        "nothing",
        "neighbours",
        "lists",
    }
