import pytest
from hypothesis import given
from hypothesis import strategies as st

from cintel_engine.errors import CintelError
from cintel_engine.merge import MergeSettings, compare, merge
from cintel_engine.table import Kind, Table
from cintel_engine.title_matching import match_titles

CATALOGUE = [
    "Matrix, The (1999)",
    "Amelie (Fabuleux destin d'Amélie Poulain, Le) (2001)",
    "Seven (a.k.a. Se7en) (1995)",
    "Lord of the Rings: The Two Towers, The (2002)",
    "Dune (1984)",
    "Dune (2021)",
    "Wallace & Gromit (1995)",
    "Batman",
    "Emma",
    "C",
    "Star Wars: Episode V - The Empire Strikes Back (1980)",
    "Star Wars: Episode VII - The Force Awakens (2015)",
    "Nymphomaniac: Volume I (2013)",
    "Nymphomaniac: Volume II (2013)",
]


@pytest.mark.parametrize(
    ("name", "at"),
    [
        ("The Matrix (1999)", 0),
        ("the matrix", 0),
        ("Matrix (1999)", 0),
        ("The Matrix (2000)", 0),
        ("Amélie (2001)", 1),
        ("Le Fabuleux Destin d’Amélie Poulain (2001)", 1),
        ("Se7en (1995)", 2),
        ("The Lord of the Rings: The Two Towers (2002)", 3),
        ("Wallace and Gromit (1995)", 6),
        ("Emma (Classics, #4)", 8),
        ("The Matrix (2021)", None),
        ("Dune", None),
        ("The Batman", None),
        ("C++", None),
        ("The Empire Strikes Back (1980)", 10),
        ("Star Wars: The Force Awakens (2015)", 11),
        ("Star Wars: Rebels (2015)", None),
        ("Star Wars (1977)", None),
        ("Nymphomaniac (2013)", None),
    ],
)
def test_titles_match_across_spellings_but_never_by_a_guess(name, at):
    assert match_titles(CATALOGUE, [name]) == ({} if at is None else {name: CATALOGUE[at]})


def test_two_titles_never_become_one():
    assert match_titles(["Up (2009)"], ["UP (2009)", "Up (2009)"]) == {"Up (2009)": "Up (2009)"}


def merged(old, new, top=None, **settings):
    return merge(compare(Table.from_dict(old), Table.from_dict(new), top), MergeSettings(**settings))


def test_another_scale_is_converted():
    old, new = {"1": {"Fly, The (1986)": 4.5}}, {"Me": {"The Fly (1986)": 5, "New": 1}}
    assert merged(old, new, 10).table.to_dict()["Me"] == {"Fly, The (1986)": 2.5, "New": 0.5}
    as_given = merged(old, new, 10, convert_scale=False, keep_unmatched=False).table
    assert as_given.to_dict() == {**old, "Me": {"Fly, The (1986)": 5}}


def test_members_with_one_name_can_stay_apart():
    result = merged({"Me": {"a": 2}}, {"Me": {"a": 3}}, same_name_same_person=False)
    assert result.table.to_dict() == {"Me": {"a": 2}, "Me (2)": {"a": 3}}


def test_a_transposed_table_stays_transposed():
    table = Table.from_dict({"Ann": {"a": 2}}).transposed()
    result = merge(compare(table, Table.from_dict({"Ben": {"a": 3}})), MergeSettings())
    assert result.table.to_dict() == {"a": {"Ann": 2, "Ben": 3}}


def test_a_wish_list_is_not_taken_for_ratings():
    with pytest.raises(CintelError, match="counts"):
        compare(Table.from_dict({"Ann": {"a": 4}}), Table.from_dict({"Ben": {"a": 1}}, Kind.COUNTS))


TABLES = st.dictionaries(
    st.sampled_from("PQRS"), st.dictionaries(st.sampled_from("wxyz"), st.integers(-2, 2))
)


@given(TABLES, TABLES)
def test_merging_is_updating_each_row(old, new):
    result = merged(old, new)
    assert result.table.to_dict() == {name: old.get(name, {}) | new.get(name, {}) for name in old | new}
    assert result.replaced == sum(len(old.get(name, {}).keys() & row.keys()) for name, row in new.items())
