import math
from fractions import Fraction

import numpy as np
import pytest

from cintel_engine import kernels
from cintel_engine.errors import Cancelled, CintelError, TooLargeError
from cintel_engine.progress import Progress
from cintel_engine.similarity import dense, neighbours
from cintel_engine.similarity.matches import matches, pair
from cintel_engine.similarity.measures import Measure, default_measure
from cintel_engine.similarity.neighbours import default_min_shared_by_row, nearest
from cintel_engine.similarity.scorer import Scorer
from cintel_engine.table import Kind, Table

NAN = math.nan


def oracle(measure, kind, a, b):
    """The definitions as written, in exact arithmetic."""
    both = [(Fraction(x), Fraction(y)) for x, y in zip(a, b, strict=True) if not math.isnan(x + y)]
    if not both:
        return NAN
    if measure is Measure.EUCLIDEAN:
        return float(1 / (1 + sum((x - y) ** 2 for x, y in both)))
    if measure is Measure.MANHATTAN:
        return float(1 / (1 + sum(abs(x - y) for x, y in both)))
    if measure is Measure.TANIMOTO:
        has = (lambda x: x != 0) if kind is Kind.COUNTS else (lambda x: not math.isnan(x))
        first, second = ({at for at, x in enumerate(row) if has(x)} for row in (a, b))
        return len(first & second) / len(first | second) if first | second else NAN
    if measure is Measure.PEARSON:
        mean_x, mean_y = (sum(values) / len(both) for values in zip(*both, strict=True))
        both = [(x - mean_x, y - mean_y) for x, y in both]
        a, b = zip(*both, strict=True)
    lengths = math.prod(sum(Fraction(x) ** 2 for x in row if not math.isnan(x)) for row in (a, b))
    return float(sum(x * y for x, y in both)) / math.sqrt(lengths) if lengths else NAN


def table_of(values, kind=Kind.RATINGS):
    height, width = np.shape(values)
    return Table.from_dense(map(str, range(height)), map(str, range(width)), values, kind)


def random_table(seed, kind, shape=(14, 9), filled=0.55):
    random = np.random.default_rng(seed)
    steps = [[0, 1, 2.5, 5], [3.7, 0.1, 0.3], 1e9 + np.arange(4.0), [-2, 0, 1, 1e7]][seed % 4]
    values = random.choice(np.abs(steps) if kind is Kind.COUNTS else steps, shape)
    values[random.random(shape) > filled] = NAN
    values[0], values[1], values[2] = NAN, values[3], steps[0]
    return table_of(values, kind)


def score(values, measure=Measure.PEARSON, kind=Kind.RATINGS):
    return Scorer(table_of(values, kind), measure).block(np.array([0]))[0][0, 1]


@pytest.fixture(params=["interpreted", "compiled"])
def either_way(request, monkeypatch):
    monkeypatch.setattr(kernels, "TINY_ARRAY", 10**6 if request.param == "interpreted" else -1)


@pytest.mark.parametrize("kind", Kind)
@pytest.mark.parametrize("measure", Measure)
def test_scores_follow_the_definitions(either_way, measure, kind):
    for seed in range(8):
        table = random_table(seed, kind)
        rows = table.dense()
        expected = [
            [NAN if i == j else oracle(measure, kind, a, b) for j, b in enumerate(rows)]
            for i, a in enumerate(rows)
        ]
        scores, shared = Scorer(table, measure).block(np.arange(len(rows)))
        np.testing.assert_allclose(scores, expected, rtol=1e-10, atol=1e-11)
        has = (rows != 0 if kind is Kind.COUNTS else ~np.isnan(rows)).astype(int)
        np.testing.assert_array_equal(shared, has @ has.T)


@pytest.mark.parametrize("kind", Kind)
@pytest.mark.parametrize("measure", Measure)
@pytest.mark.parametrize(("filled", "least"), [(0.5, 0), (0.5, 4), (0.03, 0), (0.03, 1), (0.5, None)])
def test_everyones_lists_are_the_heads_of_the_single_lists(monkeypatch, measure, kind, filled, least):
    monkeypatch.setattr(neighbours, "STEPS_IN_A_PIECE", 2000)
    table = random_table(4, kind, (90, 70), filled)
    found = nearest(table, measure, 7, default_min_shared_by_row(table) if least is None else least)
    for row in range(90):
        single = matches(table, row, measure, least)
        head, kept = np.flatnonzero(~np.isnan(single.score))[:7], found.index[row] >= 0
        assert found.index[row][kept].tolist() == single.index[head].tolist()
        assert found.score[row][kept].tolist() == single.score[head].tolist()
        assert found.shared[row][kept].tolist() == single.shared[head].tolist()


@pytest.mark.parametrize("kind", Kind)
@pytest.mark.parametrize("measure", [each for each in Measure if each is not Measure.MANHATTAN])
@pytest.mark.parametrize("filled", [0.8, 1])
@pytest.mark.parametrize("offset", [0.0, 0.1, 1e9])
def test_products_give_the_lists_that_walking_gives(monkeypatch, measure, kind, filled, offset):
    random = np.random.default_rng(0)
    values = random.integers(1, 6, (70, 64)) + offset * random.integers(1, 3, 64)
    values[0], values[1] = values[2], 3
    values[random.random(values.shape) > filled] = NAN
    table = table_of(values, kind)
    walked = nearest(table, measure, 7, 40)
    monkeypatch.setattr(dense, "FEWEST_CELLS", 0)
    monkeypatch.setattr(dense, "_PAIRS_A_PIECE", 0)
    assert dense.suits_products(table, measure)
    found = nearest(table, measure, 7, 40)
    np.testing.assert_allclose(found.score, walked.score, rtol=1e-10, atol=1e-11)
    if not offset:  # Otherwise rounding may order equal scores differently.
        assert (found.index.tolist(), found.shared.tolist()) == (
            walked.index.tolist(),
            walked.shared.tolist(),
        )


def ranked(table, name, measure):
    found = matches(table, table.row_index(name), measure)
    return dict(zip(found.names, found.score, strict=True))


def test_the_books_figures(either_way, critics):
    assert ranked(critics, "Lisa Rose", Measure.PEARSON)["Gene Seymour"] == pytest.approx(
        0.39605901719067, abs=1e-12
    )
    expected = [
        (
            critics,
            "Jack Matthews",
            Measure.EUCLIDEAN,
            1e-12,
            {
                "Gene Seymour": 0.8,
                "Lisa Rose": 0.21052631578947367,
                "Michael Phillips": 0.18181818181818182,
                "Claudia Puig": 0.18181818181818182,
                "Mick LaSalle": 0.13793103448275862,
            },
        ),
        (
            critics,
            "Toby",
            Measure.PEARSON,
            5e-7,
            {"Lisa Rose": 0.991241, "Mick LaSalle": 0.924473, "Claudia Puig": 0.893405},
        ),
        (
            critics.transposed(),
            "Superman Returns",
            Measure.PEARSON,
            5e-7,
            {"You, Me and Dupree": 0.657952, "Lady in the Water": 0.487950, "Snake on a Plane": 0.111803},
        ),
    ]
    for table, name, measure, within, best in expected:
        found = dict(list(ranked(table, name, measure).items())[: len(best)])
        assert list(found) == list(best)
        assert found == pytest.approx(best, abs=within)


def test_pearsons_edge_cases(either_way):
    assert math.isnan(score([[3.7, 3.7, 3.7], [1, 2, 4]]))
    assert score([[3, 5, 5], [4, 5, 5]]) == 1
    values = np.array([[2.5, 3.5, 3, 3.5, 2.5, 3], [3, 3.5, 1.5, 5, 3.5, 3]])
    for kind in Kind:
        assert score(values + 1e9, kind=kind) == pytest.approx(score(values), abs=1e-6)


def test_undefined_scores_come_last_with_their_reason():
    table = table_of([[1, 2, NAN], [NAN, NAN, 1], [1, NAN, 1], [3, 3, 1], [2, 1, 1]])
    found = matches(table, 0, Measure.PEARSON, 0)
    assert list(found.names) == ["4", "3", "2", "1"]
    reasons = [found.why_undefined(place) for place in (1, 2, 3)]
    assert reasons == ["No variation to compare", "Only one value in common", "Nothing in common"]


def test_the_default_overlap_leaves_no_critic_or_film_out(critics):
    for table in (critics, critics.transposed()):
        assert {matches(table, row, Measure.PEARSON).left_out for row in range(len(table.rows))} == {0}


def test_the_default_overlap_grows_with_the_row_in_a_sparse_table():
    values = np.full((3, 400), NAN)
    values[0, :10], values[1, :100], values[2] = 1, 1, 1
    assert default_min_shared_by_row(table_of(values)).tolist() == [5, 20, 50]


def test_tanimoto_is_the_default_for_wish_lists_only(critics):
    assert default_measure(table_of([[0, 1], [1, 1]], Kind.COUNTS)) is Measure.TANIMOTO
    assert default_measure(table_of([[0, 2], [1, 1]], Kind.COUNTS)) is Measure.PEARSON
    assert default_measure(critics) is Measure.PEARSON


@pytest.mark.parametrize("kind", Kind)
def test_the_fitted_line_is_least_squares(kind):
    table = random_table(0, kind, (6, 40))
    x, y = table.dense()[4:]
    both = ~np.isnan(x + y)
    assert pair(table, 4, 5).line == pytest.approx(np.polyfit(x[both], y[both], 1))
    assert pair(table, 2, 5).line is None


def test_cancelling_stops_the_search(critics):
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        nearest(critics, Measure.PEARSON, 3, progress=progress)


def test_lists_that_cannot_fit_are_refused_with_what_would(critics, monkeypatch):
    monkeypatch.setattr("cintel_engine.memory.usable_memory", lambda: 4 * 3 * neighbours.BYTES_FOR_A_MATCH)
    with pytest.raises(TooLargeError, match="About 4 people would fit"):
        nearest(critics, Measure.PEARSON, 3)


def test_a_mistyped_name_gets_a_suggestion(critics):
    assert critics.row_index("toby") == 6
    with pytest.raises(CintelError, match="Did you mean “Lisa Rose”"):
        critics.row_index("Lisa Rosa")
