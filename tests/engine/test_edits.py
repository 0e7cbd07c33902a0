from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cintel_engine import edits, sorting
from cintel_engine.errors import CintelError
from cintel_engine.search import find_names
from cintel_engine.table import Kind, Table, unique_names

NAN = np.nan


def random_edit(random, table, grid, step):
    """One edit, made to the table and to a plain array beside it."""
    blank, (height, width) = (0 if table.kind is Kind.COUNTS else NAN), grid.shape
    rows, columns = np.flatnonzero(random.random(height) < 0.4), np.flatnonzero(random.random(width) < 0.4)
    grid = grid.copy()
    match random.integers(6):
        case 0:
            values = random.choice([0, 1, 2.5, NAN], (len(rows), len(columns)))
            grid[np.ix_(rows, columns)] = np.where(np.isnan(values), blank, values)
            return edits.set_block(table, rows, columns, values), grid
        case 1:
            grid[np.ix_(rows, columns)] = blank
            return edits.clear_block(table, rows, columns), grid
        case 2:
            return edits.add_rows(table, [f"new {step}"]), np.vstack([grid, np.full((1, width), blank)])
        case 3:
            return edits.delete_rows(table, rows[:1]), np.delete(grid, rows[:1], axis=0)
        case 4:
            order = random.permutation(height)
            return edits.arrange_rows(table, order), grid[order]
    return table.transposed(), grid.T


@given(st.integers(0, 10**6), st.sampled_from(Kind))
def test_edits_match_a_plain_array_and_leave_earlier_tables_alone(seed, kind):
    random = np.random.default_rng(seed)
    grid = random.choice([0, 1, 4, 0 if kind is Kind.COUNTS else NAN], (5, 4)).astype(float)
    history = [(Table.from_dense("abcde", "wxyz", grid, kind), grid)]
    for step in range(25):
        history.append(random_edit(random, *history[-1], step))
    for table, grid in history[::-1]:
        np.testing.assert_array_equal(table.dense(), grid)
        np.testing.assert_array_equal(table.transposed().dense(), grid.T)
        np.testing.assert_array_equal(table.block(range(grid.shape[0]), range(grid.shape[1])), grid)
        assert table.by_row.nnz == np.count_nonzero(grid if kind is Kind.COUNTS else ~np.isnan(grid))
        assert table.by_row.indices.dtype == table.by_column.indptr.dtype == np.int32


@pytest.mark.parametrize(("name", "reason"), [(" Toby ", "already used"), ("  ", "cannot be empty")])
def test_a_name_must_be_new_and_not_empty(critics, name, reason):
    with pytest.raises(CintelError, match=reason):
        edits.add_rows(critics, [name])
    with pytest.raises(CintelError, match=reason):
        edits.rename_row(critics, 0, name)


def test_switching_kind():
    counts = edits.as_counts(Table.from_dense("a", "xyz", [[0, NAN, 2]]))
    assert counts.to_dict() == {"a": {"z": 2}}
    assert edits.as_ratings(counts, keep_zeros=True).to_dict() == {"a": {"x": 0, "y": 0, "z": 2}}
    np.testing.assert_array_equal(edits.as_ratings(counts, keep_zeros=False).dense(), [[NAN, NAN, 2]])


def test_sorting():
    table = Table.from_dense(["10", "Zed", "9", "émile"], "xy", [[NAN, 1], [1, 1], [3, NAN], [0, 2]])
    assert sorting.sort_by_name(table).rows == ("9", "10", "émile", "Zed")
    assert sorting.sort_by_count(table).rows == ("Zed", "émile", "10", "9")
    assert sorting.sort_by_column(table, 0, descending=True).rows == ("9", "Zed", "émile", "10")
    assert sorting.sort_by_column(table, 0, descending=False).rows == ("émile", "Zed", "9", "10")


def test_repeated_names_are_numbered_without_collisions():
    assert unique_names(["A", "A", "A (2)", "A"]) == ["A", "A (3)", "A (2)", "A (4)"]


def test_search_gives_as_many_hits_as_are_asked_for():
    names = tuple(f"film {number}" for number in range(5000))
    assert len(find_names(names, "film", len(names))) == 5000


def test_search_ignores_order_case_and_accents():
    names = ("Matrix Reloaded, The (2003)", "Matrix, The (1999)", "Amélie (2001)", "Animatrix", "11", "1")
    assert find_names(names, "the MATRIX") == [1, 0]
    assert find_names(names, "matrix") == [1, 0, 3]
    assert find_names(names, "amelie") == [2]
    assert find_names(names, "1")[:2] == [5, 4]


@pytest.mark.parametrize("value", [NAN, 7])
def test_a_large_edit_is_stored_anew_with_the_same_values(value):
    grid = np.random.default_rng(0).integers(5, size=(1000, 600)).astype(float)
    table = edits.arrange_rows(
        Table.from_dense(map(str, range(1000)), map(str, range(600)), grid), np.arange(1000)[::-1]
    )
    block = np.arange(590), np.arange(5, 1000)
    edit = edits.clear_block if np.isnan(value) else partial(edits.set_block, values=value)
    edited = edit(table.transposed(), *block)
    expected = grid[::-1].T.copy()
    expected[np.ix_(*block)] = value
    np.testing.assert_array_equal(edited.dense(), expected)
    assert edited.origin is not table.origin
    assert edits.set_cells(edited, [0], [0], [2]).origin is edited.origin


@given(
    st.lists(st.text("abé \n", max_size=4), unique=True),
    st.text("abe ", min_size=1, max_size=3),
    st.integers(0, 5),
)
def test_search_finds_just_the_names_that_hold_every_word(names, text, split):
    found = find_names(tuple(names[:split]), text, limit=10_000, more=tuple(names[split:]))
    holders = [
        at for at, name in enumerate(names) if all(word in name.replace("é", "e") for word in text.split())
    ]
    assert sorted(found) == holders


def test_search_finds_the_exact_name_after_any_number_of_near_ones():
    assert find_names(tuple(f"1{number}" for number in range(9000)), "1", more=("x", "1"))[0] == 9001
