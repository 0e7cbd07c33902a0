import numpy as np
import pytest

from cintel_engine.clipboard import copy_block, parse_block, paste_block
from cintel_engine.errors import CintelError
from cintel_engine.table import Kind, Table


def pasted(table, text, top=0, left=0):
    height, width = table.shape
    return paste_block(table, parse_block(text, table), np.arange(top, height), np.arange(left, width))


@pytest.fixture
def table():
    return Table.from_dense(["Ann", "Ben"], ["Alien", "Brazil"], [[1, np.nan], [0, 2.5]])


def test_a_block_lands_at_the_cursor_and_grows_the_table(table):
    assert pasted(table, "3,5\t4\r\n\t5\r\n", 1, 1).to_dict() == {
        "Ann": {"Alien": 1},
        "Ben": {"Alien": 0, "Brazil": 3.5, "Item 3": 4},
        "Person 3": {"Item 3": 5},
    }


def test_named_values_go_under_their_names(table):
    assert pasted(table, "Name\tBrazil\tCasablanca\nCy\t1\t2\nAnn\t3\t\n").to_dict() == {
        "Ann": {"Alien": 1, "Brazil": 3},
        "Ben": {"Alien": 0, "Brazil": 2.5},
        "Cy": {"Brazil": 1, "Casablanca": 2},
    }


@pytest.mark.parametrize("text", ["1\tfour\n2\t3\n", "four\t1\n", "four\n1\n2\n", "1\t2\nfour\t3\n"])
def test_a_word_among_numbers_is_refused(table, text):
    with pytest.raises(CintelError, match="“four” is not a number"):
        pasted(table, text)


def test_a_count_cannot_be_negative():
    with pytest.raises(CintelError, match="negative"):
        parse_block("1\t-2", Table.from_dict({}, Kind.COUNTS))


@pytest.mark.parametrize(
    ("rows", "columns"),
    [
        (["=1+1", 'a "b"\tc'], ["-x", "y\nz"]),
        (["1", "2"], ["Alien", "1917"]),
        (["Ann", "Ben"], ["1917", "300"]),
    ],
)
def test_a_block_with_names_comes_back_whole(rows, columns):
    table = Table.from_dense(rows, columns, [[0.1, np.nan], [-2, 1e-9]])
    text = copy_block(table, np.arange(2), np.arange(2), with_names=True)
    assert not any(line.startswith("=") for line in text.splitlines())
    assert pasted(Table.from_dict({}), text).to_dict() == table.to_dict()


def test_blanks_are_copied_as_empty_cells(table):
    assert copy_block(table, np.arange(2), np.array([1]), with_names=False) == "\n2.5\n"
