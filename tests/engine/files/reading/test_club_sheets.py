"""Made-up tables as a film club keeps them: in a spreadsheet, a form or a script."""

import json

import pytest

from cintel_engine.files.reading.options import Layout
from cintel_engine.files.reading.result import BadCells, Question
from cintel_engine.table import Kind

BY_FILM = {"Alien": {"Ann": 5, "Ben": 4}, "Up": {"Ann": 3, "Ben": 1}}
BY_PERSON = {"Ann": {"Alien": 5, "Up": 3}, "Ben": {"Alien": 4, "Up": 1}}
COLUMNS = {"user": ["Ann", "Ann", "Ben", "Ben"], "item": ["Alien", "Up"] * 2, "rating": [5, 3, 4, 1]}


@pytest.mark.parametrize(
    "text",
    [
        "Film,Average,Ann,Ben\nAlien,4.5,5,4\nUp,2,3,1\n",
        "Film,Ann,Ben,Total,Rank\nAlien,5,4,9,1\nUp,3,1,4,2\n",
    ],
)
def test_totals_are_not_members(read, text):
    assert read(text).table.to_dict() == BY_FILM


def test_a_year_beside_ratings_joins_the_title(read):
    table = read("Title,Year,Ann,Ben\nDune,1984,2,3\nDune,2021,5,4\nUp,,3,1\n").table
    assert (table.rows, table.columns) == (("Dune (1984)", "Dune (2021)", "Up"), ("Ann", "Ben"))


def test_a_year_beside_measurements_is_one_of_them(read):
    assert "Year" in read("Title,Year,Minutes,Budget\nDune,1984,137,40\nUp,2009,96,175\n").table.columns


def test_a_column_off_the_scale_is_pointed_out(read):
    reading = read("Name,Age,Alien,Up\nAnn,34,5,3\nBen,51,4,1\n")
    assert not reading.clean
    assert "“Age”" in reading.notices[0]


def test_zeros_among_small_numbers_can_be_made_blanks(read):
    text = "Name,Alien,Up\nAnn,5,0\nBen,0,1\n"
    reading = read(text)
    assert not reading.clean
    table = read(text, words=reading.preview.words).table
    assert (table.kind, table.to_dict()) == (Kind.RATINGS, {"Ann": {"Alien": 5}, "Ben": {"Up": 1}})


def test_halves_and_averages_of_nothing(read):
    table = read("Name,Alien,Up\nAnn,4½,½\nBen,3,#DIV/0!\n").table
    assert table.to_dict() == {"Ann": {"Alien": 4.5, "Up": 0.5}, "Ben": {"Alien": 3}}


@pytest.mark.parametrize("gap", [" ", "   "])
def test_a_missing_field_between_spaces_does_not_shift_the_rest(read, gap):
    with pytest.raises(BadCells, match="line 3: it has 3 of 4 fields"):
        read("Name Alien Heat Up\nAnn 5 4 3\nBen 4 1\nCy 1 2 3\n".replace(" ", gap))


@pytest.mark.parametrize(
    "text", ["u,i,r\n1,10,4\n1,20,3\n2,10,5\n3,30,2\n", "Name,Alien,Up\nAnn,4+,3\nBen,3ish,2\nCy,1,2\n"]
)
def test_three_doubtful_columns_are_asked_about(read, text):
    with pytest.raises(Question, match="pairs"):
        read(text)


def test_comments_are_not_answers(read):
    with pytest.raises(Question) as asked:
        read("Name,Rate [Alien],Rate [Up],Comments?\nAnn,Loved it,It was OK,No\nBen,Liked it,Loved it,Hi\n")
    assert asked.value.preview.words == {"It was OK": 3, "Liked it": 4, "Loved it": 5}


def test_a_form_filled_in_once_for_each_film(read):
    lines = [
        f"1/2/2026 10:00,{name},{film},{mark}" for name, film, mark in zip(*COLUMNS.values(), strict=True)
    ]
    reading = read(
        "\n".join(["Timestamp,Your name,Which film did you watch?,How would you rate it?", *lines])
    )
    assert (reading.layout, reading.table.to_dict()) == (Layout.PAIRS, BY_PERSON)


def test_a_form_that_someone_answered_twice(read):
    top = "Timestamp,Email Address,Your name,Rate [Alien],Rate [Up],Anything else?\n"
    lines = [
        f"1/2/2026 10:00,{name}@example.org,{name},Loved it,It was OK,\n" for name in ("Ann", "Ben", "Ann")
    ]
    table = read(top + "".join(lines), words={"Loved it": 5, "It was OK": 3}).table
    assert (table.rows, table.columns) == (("Ann", "Ben", "Ann (2)"), ("Alien", "Up"))
    with pytest.raises(Question, match="answers are words"):
        read(top + "".join(lines))


def test_a_survey_tools_own_fields_are_not_items(read):
    table = read(
        "StartDate,Progress,Duration (in seconds),ResponseId,Alien,Up\n"
        "2026-01-02 10:00,100,45,R_1,5,3\n2026-01-02 11:00,100,61,R_2,4,1\n"
    ).table
    assert (table.rows, table.columns) == (("R_1", "R_2"), ("Alien", "Up"))


@pytest.mark.parametrize(
    "value",
    [
        COLUMNS,
        {heading: dict(enumerate(cells)) for heading, cells in COLUMNS.items()},
        {name: [{"title": t, "rating": r} for t, r in rated.items()] for name, rated in BY_PERSON.items()},
    ],
)
def test_json_from_scripts(read, value):
    assert read(json.dumps(value), "club.json").table.to_dict() == BY_PERSON


def test_ids_in_long_json_columns_stay_whole(read):
    columns = {"userId": range(20), "movieId": [7] * 20, "rating": [3.5] * 20}
    table = read(
        json.dumps({name: dict(enumerate(cells)) for name, cells in columns.items()}), "t.json"
    ).table
    assert table.to_dict() == {str(user): {"7": 3.5} for user in range(20)}
