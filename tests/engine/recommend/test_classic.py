import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from cintel_engine.edits import add_rows, delete_rows, set_cells
from cintel_engine.recommend.lists import top_lists
from cintel_engine.recommend.methods import make_recommender, recommender_for_everyone
from cintel_engine.recommend.settings import Method, Settings
from cintel_engine.recommend.stored import store_lists, store_neighbours
from cintel_engine.recommend.suggestions import suggest
from cintel_engine.similarity.measures import Measure
from cintel_engine.similarity.scorer import Scorer
from cintel_engine.table import Kind, Table
from tests.engine.recommend.tastes import genre_table

PEOPLE = Settings(Method.PEOPLE, Measure.PEARSON)
FIVE_PEOPLE = Settings(Method.PEOPLE, Measure.PEARSON, 5)
ITEMS = Settings(Method.ITEMS, Measure.EUCLIDEAN)
LISTENER, LADY, LUCK, DUPREE = "The Night Listener", "Lady in the Water", "Just My Luck", "You, Me and Dupree"
TOBY = {LISTENER: 3.3477895267131013, LADY: 2.8325499182641614, LUCK: 2.5309807037655645}

classic_settings = st.builds(
    Settings,
    st.sampled_from([Method.PEOPLE, Method.ITEMS]),
    st.sampled_from(Measure),
    st.sampled_from([None, 1, 3]),
    st.sampled_from([0, 3]),
)


def suggested(table, settings, *names, new_to_all=True):
    return suggest(make_recommender(table, settings), [table.row_index(name) for name in names], new_to_all)


def predictions(suggestions):
    top = suggestions.top(1000)
    return dict(zip(top["item"], top["predicted"], strict=True))


def random_table(seed, height=16, width=14):
    random = np.random.default_rng(seed)
    values = np.where(random.random((height, width)) < 0.55, random.integers(-2, 4, (height, width)), np.nan)
    return Table.from_dense([f"p{at}" for at in range(height)], [f"i{at}" for at in range(width)], values)


def slow_predictions(table, settings, row):
    grid = table.dense()
    compared = table if settings.method is Method.PEOPLE else table.transposed()
    scores, shared = Scorer(compared, settings.measure).block(np.arange(len(compared.rows)))

    def neighbours(of):
        others = [
            at for at in range(len(scores)) if scores[of, at] > 0 and shared[of, at] >= settings.min_shared
        ]
        others.sort(key=lambda at: (-scores[of, at], -shared[of, at]))
        return others[: settings.neighbours]

    result = {}
    for item in np.flatnonzero(np.isnan(grid[row])):
        if settings.method is Method.PEOPLE:
            terms = [(scores[row, other], grid[other, item]) for other in neighbours(row)]
        else:
            terms = [
                (scores[own, item], grid[row, own]) for own in range(len(scores)) if item in neighbours(own)
            ]
        if terms := [term for term in terms if not np.isnan(term[1])]:
            result[table.columns[item]] = sum(s * r for s, r in terms) / sum(s for s, _ in terms)
    return result


@pytest.mark.parametrize(
    ("settings", "name", "expected"),
    [
        (PEOPLE, "Toby", TOBY),
        (Settings(), "Toby", TOBY),
        (PEOPLE, "Michael Phillips", {LUCK: 2.8092760065251268, DUPREE: 2.694636703980363}),
        (PEOPLE, "Jack Matthews", {LUCK: 2.1505590044630245}),
        (FIVE_PEOPLE, "Jack Matthews", {LUCK: 2.137932337858588}),
        (PEOPLE, "Claudia Puig", {LADY: 2.683756272799255}),
        (FIVE_PEOPLE, "Claudia Puig", {LADY: 2.6800665882140335}),
        (PEOPLE, "Lisa Rose", {}),
        (PEOPLE, "Gene Seymour", {}),
        (PEOPLE, "Mick LaSalle", {}),
        (ITEMS, "Toby", {LISTENER: 3.182634730538922, LUCK: 2.5983318700614575, LADY: 2.4730878186968837}),
    ],
)
def test_the_critics_give_the_published_values(critics, settings, name, expected):
    found = predictions(suggested(critics, settings, name))
    assert list(found) == list(expected)
    assert found == pytest.approx(expected, abs=1e-12, rel=0)


@examples(max_examples=25)
@given(st.integers(0, 999), classic_settings, st.booleans())
def test_lists_and_their_working_match_the_formula(seed, settings, turned):
    table = random_table(seed).transposed() if turned else random_table(seed)
    suggestions = suggested(table, settings, table.rows[0])
    found = predictions(suggestions)
    assert found == pytest.approx(slow_predictions(table, settings, 0))
    assert np.all(np.diff([*found.values()]) < 1e-9)
    for item, score, support in zip(
        suggestions.items, found.values(), suggestions.listing["support"], strict=True
    ):
        lines = suggestions.explain(item).lines
        assert sum(lines["product"]) / sum(lines["similarity"]) == pytest.approx(score)
        assert len(lines["product"]) == support


@examples(max_examples=25)
@given(st.integers(0, 999), classic_settings)
def test_everyones_lists_are_each_persons_own(seed, settings):
    table = random_table(seed)
    lists = top_lists(recommender_for_everyone(table, settings), np.arange(len(table.rows)), 3)
    for row in (0, 7, 15):
        assert lists.of_row(row).item.tolist() == suggested(table, settings, f"p{row}").items[:3].tolist()


@examples(max_examples=25)
@given(st.integers(0, 999), classic_settings)
def test_similarities_kept_across_edits_are_never_stale(seed, settings):
    random, versions, earlier = np.random.default_rng(seed), [random_table(seed)], None
    for step in range(7):
        table = versions[-1]
        if step == 3:
            table = versions[1]
        elif step == 5:
            table = delete_rows(table, [2])
        else:
            table = set_cells(
                table, [random.integers(3)], [random.integers(14)], [random.choice([np.nan, 0, 3])]
            )
        versions.append(table)
        earlier = make_recommender(table, settings, earlier=earlier)
        assert predictions(suggest(earlier, [0])) == pytest.approx(
            predictions(suggested(table, settings, "p0"))
        )


@pytest.mark.parametrize("method", Method)
def test_a_wish_list_ranks_by_evidence(method):
    wishes = {"me": "ab", "twin": "abx", "near": "axy", "far": "bycd", "other": "z"}
    table = Table.from_dict({name: dict.fromkeys(items, 1) for name, items in wishes.items()}, Kind.COUNTS)
    found = predictions(suggested(table, Settings(method), "me"))
    assert list(found)[:2] == ["x", "y"] and "z" not in found
    assert found["x"] == pytest.approx(2 / 3 + 1 / 4)


def test_equal_predictions_go_to_the_better_supported():
    others = {f"p{at}": {"a": 1 + at / 7, "b": 2, "often": 4.1} for at in range(9)}
    table = Table.from_dict({"me": {"a": 1, "b": 2}, "one": {"a": 1.3, "once": 4.1}, **others})
    assert list(predictions(suggested(table, Settings(Method.PEOPLE, Measure.EUCLIDEAN), "me"))) == [
        "often",
        "once",
    ]


def test_an_empty_list_says_why(critics):
    table = add_rows(critics, ["Ann"])
    assert "every item" in suggested(table, PEOPLE, "Lisa Rose").description
    assert "no ratings yet" in suggested(table, PEOPLE, "Ann").description
    assert "Pearson needs" in suggested(set_cells(table, [7], [0], [4]), PEOPLE, "Ann").description


def test_best_on_a_small_table_says_what_it_is(critics):
    assert "too small" in suggested(critics, Settings(), "Toby").description
    newcomer = suggested(add_rows(critics, ["Ann"]), Settings(), "Ann")
    name, score = next(iter(predictions(newcomer).items()))
    assert "well liked" in newcomer.description and name == "Superman Returns"
    assert newcomer.explain(newcomer.items[0]).score == pytest.approx(score)


def test_a_group_gets_the_mean_of_its_members(critics):
    group = suggested(critics, PEOPLE, "Toby", "Jack Matthews")
    mean = (TOBY[LUCK] + 2.1505590044630245) / 2
    assert predictions(group) == pytest.approx({LUCK: mean})
    assert sum(group.explain(group.items[0]).lines["adds"]) == pytest.approx(mean)
    wider = suggested(critics, PEOPLE, "Toby", "Jack Matthews", new_to_all=False)
    assert predictions(wider)[LADY] == pytest.approx((TOBY[LADY] + 3) / 2)


def test_a_group_with_nothing_new_still_gets_a_list(critics):
    group = suggested(critics, PEOPLE, *critics.rows)
    assert len(group.items) == 6 and "since nothing new" in group.description


@pytest.mark.parametrize("method", [Method.PEOPLE, Method.ITEMS])
def test_stored_results_serve_only_the_table_they_came_from(method):
    table, settings = genre_table(), Settings(method, neighbours=5)
    neighbours, lists = store_neighbours(table, settings), store_lists(table, settings, 4)
    ahead = make_recommender(table, settings, neighbours=neighbours.neighbours_for(table, settings))
    from_stored = suggest(ahead, [3])
    assert "stored" in from_stored.description
    assert from_stored.items[:4].tolist() == lists.content.of_row(3).item.tolist()
    edited = set_cells(table, [0], [0], [1])
    assert lists.is_current(table) and not lists.is_current(edited)
    assert neighbours.neighbours_for(edited, settings) is None
    assert neighbours.neighbours_for(table, Settings(method, neighbours=6)) is None
