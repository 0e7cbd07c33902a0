"""Made-up tables in the shapes that programs and people give them."""

import csv
import io
import random
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cintel_engine.errors import CintelError
from cintel_engine.files.reading import text_sheet, triples
from cintel_engine.files.reading.options import Layout, ReadOptions, Role
from cintel_engine.files.reading.read import read_bytes, read_pasted
from cintel_engine.files.reading.result import BadCells, Question, ReadError
from cintel_engine.table import Kind

CLUB = {"Ann": {"Alien": 4, "Brazil": 3.5}, "Ben": {"Alien": 2}}
FORMS = {
    "spaces": "Ann  Alien 4\n Ann Brazil   3.5 \nBen Alien 2\n",
    "spaces and decimal commas": "Ann Alien 4,0\nAnn Brazil 3,5\nBen Alien 2,0\n",
    "colons": "Ann::Alien::4::978300760\nAnn::Brazil::3.5::978300761\nBen::Alien::2::978300762",
    "bars, old Mac line ends": "user|item|rating\rAnn|Alien|4\rAnn|Brazil|3.5\rBen|Alien|2\r",
    "semicolons, no header": "Ann;Alien;4,0\nAnn;Brazil;3,5\nBen;Alien;2,0\n",
    "quoted decimal commas": 'Name,Alien,Brazil\nAnn,4,"3,5"\nBen,2,N/A\n',
    "space before quotes": 'user, item, rating\n"Ann", "Alien", 4\n"Ann" , "Brazil", 3.5\nBen, Alien, 2\n',
    "rating first": "4,Ann,Alien\n3.5,Ann,Brazil\n2,Ben,Alien\n",
    "unknown headings": "kuka,mikä,paljonko\nAnn,Alien,4\nAnn,Brazil,3.5\nBen,Alien,2\n",
    "ids beside names": "userId,user,movieId,title,rating\n"
    "1,Ann,7,Alien,4\n1,Ann,8,Brazil,3.5\n2,Ben,7,Alien,2",
    "a review": 'user,item,rating,review\nAnn,Alien,4,"Good,\nloud"\nAnn,Brazil,3.5,\nBen,Alien,2,Meh\n',
    "pandas pairs": ",user,item,rating\n0,Ann,Alien,4.0\n1,Ann,Brazil,3.5\n5,Ben,Alien,2.0\n",
    "pandas grid": ",name,Alien,Brazil\n0,Ann,4.0,3.5\n1,Ben,2.0,\n",
    "pandas pivot": "item,Alien,Brazil\nuser,,\nAnn,4.0,3.5\nBen,2.0,\n",
    "R write.table": '"Alien" "Brazil"\n"Ann" 4 3.5\n"Ben" 2 NA\n',
    "R pairs": '"user" "item" "rating"\n"1" "Ann" "Alien" 4\n"2" "Ann" "Brazil" 3.5\n"3" "Ben" "Alien" 2\n',
    "a heading on two lines": 'Name,"Rate these\nfilms [Alien]","Rate these\nfilms [Brazil]"\n'
    "Ann,4,3.5\nBen,2,",
    "short lines": "Name,Alien,Brazil\nAnn,4,3.5\nBen,2\n",
    "trailing separators": "Name,Alien,Brazil\nAnn,4,3.5,\nBen,2,,\n",
    "margins": ",,,\n,Club,,\n,Name,Alien,Brazil\n,Ann,4,3.5\n,Ben,2,\n",
    "titles and notes": "Club\nExported,2026-01-02\n\nName,Alien,Brazil\nAnn,4,3.5\nBen,2,\n\nMade by Ann\n",
    "comments": "# Club, May, made up\nuser,item,rating\nAnn,Alien,4\nAnn,Brazil,3.5\nBen,Alien,2\n",
    "joined files": "user,item,rating\nAnn,Alien,4\nAnn,Brazil,3.5\nuser,item,rating\nBen,Alien,2\n",
    "averages": "Name,Alien,Brazil,Total\nAnn,4,3.5,7.5\nBen,2,,2\nAverage,3,3.5,4.75\n",
    "Cluster 3.0": "UNIQID\tNAME\tGWEIGHT\tAlien\tBrazil\nEWEIGHT\t\t\t1\t1\n"
    "Ann\tfirst\t1\t4\t3.5\nBen\tnext\t1\t2\t\n",
    "Microsoft Forms": "ID,Start time,Completion time,Email,Name,Your name,Alien,Brazil\n"
    "1,3/1/26 9:00,3/1/26 9:02,anonymous,,Ann,4,3.5\n2,3/1/26 9:05,3/1/26 9:06,anonymous,,Ben,2,\n",
    "Google Forms": "Timestamp,Email Address,What is your name?,Your age,"
    "How good? [Alien],How good? [Brazil],Why\n"
    "2026/03/01 9:00:00,a@example.org,Ann,31,4,3.5,Fun\n2026/03/01 9:05:00,b@example.org,Ben,45,2,,\n",
    "Qualtrics": "StartDate,Q1,Q2_1,Q2_2\nStart Date,Your name,Rate these - Alien,Rate these - Brazil\n"
    '"{""ImportId"":""s""}","{""ImportId"":""a""}","{""ImportId"":""b""}","{""ImportId"":""c""}"\n'
    "2026-03-01 09:00,Ann,4,3.5\n2026-03-01 09:05,Ben,2,\n",
    "SurveyMonkey": "Respondent,Rate these films,\n,Alien,Brazil\nAnn,4,3.5\nBen,2,\n",
    "sections after gaps": "Name,Alien,Brazil\nSeniors,,\nAnn,4,3.5\n\nJuniors,,\nBen,2,\n",
    "sections set off": "Name,Alien,Brazil\nSENIORS\nAnn,4,3.5\nJuniors:\nBen,2,\n",
    "sections, names last": "Alien,Brazil,Name\n,,Seniors:\n4,3.5,Ann\n,,Juniors:\n2,,Ben\n",
    "copied from a chat": "```csv\nName,Alien,Brazil\nAnn,4,3.5\nBen,2,\n```\n",
    "JSON records": '[{"user": "Ann", "item": "Alien", "rating": 4}, {"user": "Ann", "item": "Brazil", '
    '"rating": 3.5}, {"user": "Ben", "item": "Alien", "rating": 2}]',
    "JSON lines": '{"name": "Ann", "Alien": 4, "Brazil": 3.5}\n{"name": "Ben", "Alien": 2, "Brazil": null}\n',
    "JSON with text": '{"Ann": {"Alien": "4", "Brazil": "3,5"}, "Ben": {"Alien": 2, "Brazil": null}}',
}


@pytest.mark.parametrize("form", FORMS)
def test_the_same_table_in_every_form(read, form):
    assert read(FORMS[form]).table.to_dict() == CLUB


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Country,2019,2020\nChad,1.5,2\nPeru,3,4\n",
            {"Chad": {"2019": 1.5, "2020": 2}, "Peru": {"2019": 3, "2020": 4}},
        ),
        (
            'Town,a,b\nX,"1,234,567","2,500"\nY,1 200,$3\n',
            {"X": {"a": 1234567, "b": 2500}, "Y": {"a": 1200, "b": 3}},
        ),
        (
            "Ort;a;b\nX;1.234,5;2.500\nY;1,125;−3\n",
            {"X": {"a": 1234.5, "b": 2500}, "Y": {"a": 1.125, "b": -3}},
        ),
        (
            'user\titem\trating\nAnn\t"Weird Al" Live\t4\nAnn\t"Up\t3\nBen\t12" Mix\t2\n',
            {"Ann": {'"Weird Al" Live': 4, '"Up': 3}, "Ben": {'12" Mix': 2}},
        ),
        (
            "196\t242\t3\t881250949\n186\t302\t3\t891717742\n196\t302\t1\t878887116\n",
            {"196": {"242": 3, "302": 1}, "186": {"302": 3}},
        ),
        (
            '"User-ID";"ISBN";"Book-Rating"\n"27";"034545104X";"0"\n"28";"0155061224";"5"\n',
            {"27": {"034545104X": 0}, "28": {"0155061224": 5}},
        ),
        ("Title,Year,Rating\nDune,1984,3\nDune,2021,4\n", {"Me": {"Dune (1984)": 3, "Dune (2021)": 4}}),
        ("Film,Rating\nAlien,3\nBrazil,4\n", {"Me": {"Alien": 3, "Brazil": 4}}),
        ("a,b\n1.5,2\n3,4\n", {"Row 1": {"a": 1.5, "b": 2}, "Row 2": {"a": 3, "b": 4}}),
        (
            "Date,a,b\n2026-01-01,1,2\n2026-01-02,3,4\n",
            {"2026-01-01": {"a": 1, "b": 2}, "2026-01-02": {"a": 3, "b": 4}},
        ),
        (
            ",Star Wars: Episode I,Star Wars: Episode II\nAnn,1,2\n",
            {"Ann": {"Star Wars: Episode I": 1, "Star Wars: Episode II": 2}},
        ),
        ("Name,a\nAnn,1\nBen,2\nTotal,5\n", {"Ann": {"a": 1}, "Ben": {"a": 2}, "Total": {"a": 5}}),
        ('{"Ann": ["bike", "boat"], "Ben": []}', {"Ann": {"bike": 1, "boat": 1}, "Ben": {}}),
    ],
)
def test_reads(read, text, expected):
    assert read(text).table.to_dict() == expected


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("person,item\nAnn,bike\n", "counts"),
        ("user,artist,plays\nAnn,Abba,30\n", "counts"),
        (",a,b\nx,0,3\ny,1,0\n", "counts"),
        (",a,b\nx,0,3\ny,,0\n", "ratings"),
        (",a,b\nx,0,3.5\ny,1,0\n", "ratings"),
        ('{"x": {"a": 0, "b": 3}, "y": {"a": 1, "b": 0}}', "counts"),
    ],
)
def test_kind(read, text, kind):
    assert read(text).table.kind == kind


def test_zeros_come_back_when_counts_are_read_as_ratings(read):
    assert read(",a,b\nx,0,3\n", kind=Kind.RATINGS).table.to_dict() == {"x": {"a": 0, "b": 3}}


@pytest.mark.parametrize(
    ("text", "option", "answer", "expected"),
    [
        (',a\nx,"1,234"\n', "decimal", ",", {"x": {"a": 1.234}}),
        (";a;b\nx;1.234;5\n", "decimal", ",", {"x": {"a": 1234, "b": 5}}),
        ("Ann,bike\nBen,boat\n", "header", False, {"Ann": {"bike": 1}, "Ben": {"boat": 1}}),
        ("1,10,4\n2,11,5\n", "layout", Layout.PAIRS, {"1": {"10": 4}, "2": {"11": 5}}),
        (
            "Name,a,b\nAnn,Good,Poor\nBen,good,\n",
            "words",
            {"GOOD": 4, "Poor": None},
            {"Ann": {"a": 4}, "Ben": {"a": 4}},
        ),
        ("user,item,rating\nAnn,a,★★½\n", "words", {"★★½": 2.5}, {"Ann": {"a": 2.5}}),
    ],
)
def test_asks_about_a_real_ambiguity(read, text, option, answer, expected):
    with pytest.raises(Question) as asked:
        read(text)
    assert asked.value.option == option
    assert read(text, **{option: answer}).table.to_dict() == expected


def test_suggests_numbers_for_worded_answers(read):
    with pytest.raises(Question) as asked:
        read("Name,a,b\nAnn,Agree,5 - Love it\nBen,Strongly disagree,Not seen\nCy,Agree,Agree\n")
    assert asked.value.preview.words == {
        "Strongly disagree": 1,
        "Agree": 4,
        "5 - Love it": 5,
        "Not seen": None,
    }


def test_jester(read):
    draw = random.Random(0)
    rows = [[draw.choice([99, round(draw.uniform(-10, 10), 2)]) for _ in range(30)] for _ in range(20)]
    text = "\n".join(",".join(map(str, [30 - row.count(99), *row])) for row in rows)
    with pytest.raises(Question, match="99"):
        read(text)
    table = read(text, words={"99": None}).table
    assert table.by_row.data.tolist() == [value for row in rows for value in row if value != 99]


@pytest.mark.parametrize(
    ("bad_line", "named"),
    [
        ("Cy,Alien,inf", "inf"),
        ("Cy,Alien,1e99", "too large"),
        ("Cy,Alien,3,5", "fields"),
        (",Alien,3", "name is missing"),
    ],
)
def test_a_bad_cell_is_reported_on_its_line_and_can_be_skipped(read, bad_line, named):
    text = f'user,item,rating\nAnn,"Two\nlines",4\n\nAnn,Alien,3\n{bad_line}\nBen,Alien,2\nDi,Alien,2\n'
    with pytest.raises(BadCells, match=f"line 6.*{named}"):
        read(text)
    reading = read(text, skip_bad_cells=True)
    assert sorted(reading.table.by_row.data) == [2, 2, 3, 4]
    assert not reading.lossless


def test_blocks_join_up_whichever_way_each_is_split(read, monkeypatch):
    monkeypatch.setattr(text_sheet, "_BLOCK", 300)
    monkeypatch.setattr("cintel_engine.files.reading.limits.CELL_CHARACTERS", 100)
    lines = [(f"p{at % 37}", f"two\nlines {at}" if at % 200 == 0 else f"i{at}", at % 9) for at in range(1500)]
    text = io.StringIO()
    csv.writer(text).writerows([("user", "item", "rating"), *lines])
    table = read(text.getvalue()).table
    assert {(p, i, v) for p, row in table.to_dict().items() for i, v in row.items()} == set(lines)
    with pytest.raises(BadCells, match="line 1510,"):
        read(text.getvalue() + "p1,late,four\n")


def test_an_accent_far_into_the_file_decides_the_encoding(read):
    text = "user,item,rating\n" + "".join(f"Ann,film {at},4\n" for at in range(30_000)) + "Hélène,Amélie,5\n"
    assert read(text.encode("cp1252")).table.rows == ("Ann", "Hélène")
    with pytest.raises(ReadError, match="Line 30002"):
        read(text.encode("cp1252"), encoding="utf-8")


def test_columns_can_be_chosen(read):
    text = "a,b,c,d\nAnn,Alien,4,7\nAnn,Brazil,3,8\n"
    reading = read(text, roles={"B": Role.NAME, "1": Role.ITEM, 3: Role.VALUE}, transpose=True)
    assert reading.table.to_dict() == {"Ann": {"Alien": 7, "Brazil": 8}}


@pytest.mark.parametrize(
    ("text", "told"),
    [(",a\nAnn,1\nBen,2\nTotal,3\n", "“Total”"), ("user,item\nAnn,a\nANN.,b\nBen,a\n", "Ann and ANN.")],
)
def test_what_looks_wrong_but_may_be_meant_is_kept_and_pointed_out(read, text, told):
    reading = read(text)
    assert len(reading.table.rows) == 3 and told in reading.notices[0] and not reading.clean


@given(
    st.lists(
        st.tuples(st.sampled_from("PQRS"), st.sampled_from("wxyz"), st.sampled_from(["", 0, 1, 2])),
        min_size=1,
    )
)
def test_the_later_of_repeated_ratings_is_kept(lines):
    expected = {person: {} for person, _, _ in lines}
    rated = [line for line in lines if line[2] != ""]
    for person, item, value in rated:
        expected[person][item] = value
    text = "\n".join(",".join(map(str, line)) for line in [("user", "item", "rating"), *lines])
    with patch.object(triples, "_PIECE_CELLS", 3):
        reading = read_bytes("ratings.csv", text.encode())
    assert reading.table.to_dict() == expected
    assert reading.lossless == (reading.table.by_row.nnz == len(rated))


def test_a_file_sorted_by_person(read):
    table = {f"p{person}": {f"i{item}": (person + item) % 5 for item in range(50)} for person in range(60)}
    lines = (f"{person},{item},{value}" for person, row in table.items() for item, value in row.items())
    assert read("\n".join(lines)).table.to_dict() == table


def test_pasted_text():
    assert read_pasted("\tAlien\tBrazil\r\nAnn\t4\t3,5\r\nBen\t2\t\r\n").table.to_dict() == CLUB


@given(
    st.lists(
        st.sampled_from([*',,,;\t\n\n\n" {}[]:', "1", "2.5", "Ann", "user", "item", "rating", "é", "NA"]),
        max_size=40,
    ),
    st.sampled_from([None, *Layout]),
    st.sampled_from([None, True, False]),
)
def test_any_text_gives_a_table_or_a_plain_refusal(pieces, layout, header):
    options = ReadOptions(layout=layout, header=header, skip_bad_cells=True)
    try:
        table = read_bytes("any.csv", "".join(pieces).encode(), options).table
    except CintelError as error:
        assert str(error).endswith((".", "?"))
    else:
        assert table.by_row.shape == (len(set(table.rows)), len(set(table.columns)))


@pytest.mark.parametrize("top", ["Name,Alien\nCy,\n", "Name,Alien\nJD,\n", ",Alien\nNASA,\n"])
def test_someone_with_no_ratings_is_no_section_label(read, top):
    assert len(read(top + "Ann,4\nBen,2\n").table.rows) == 3


@pytest.mark.parametrize("header", ["", "Name,Wishes\n", "Name,Wish 1,Wish 2,Wish 3\n"])
def test_each_line_may_be_a_name_and_a_list(read, header):
    reading = read(header + "Ann,bike,boat\nBen,kite,bike,drum\nCy,boat\n")
    wishes = {name: set(items) for name, items in reading.table.to_dict().items()}
    assert wishes == {"Ann": {"bike", "boat"}, "Ben": {"kite", "bike", "drum"}, "Cy": {"boat"}}
    assert reading.table.kind is Kind.COUNTS and not reading.clean and not reading.lossless


@pytest.mark.parametrize("line", ["{0},{1},{2}", "{1},{0},{2}"])
def test_titles_are_the_items_in_either_order(read, line):
    ratings = [("Ann", "The Fly", 4), ("Ann", "Up (2009)", 3), ("Ben", "The Fly", 2)]
    reading = read("\n".join(line.format(*rating) for rating in ratings))
    assert reading.table.rows == ("Ann", "Ben")
    assert f"column {int(line[1]) + 1} was taken as the people" in reading.notices[0]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ["Łukasz Wiśniewski", "Małgorzata Dąbrowska", "Paweł Żółkiewski", "Michał Woźniak"]),
        ("cp1250", ["Jiří Dvořák", "Tomáš Černý", "Zdeněk Růžička", "Kateřina Šťastná"]),
        ("cp1252", ["Hélène", "José Muñoz", "Søren", "Jürgen"]),
    ],
)
def test_central_european_names_are_told_from_western(read, encoding, names):
    text = "Name,Alien,Up\n" + "".join(f"{name},4,3\n" for name in names)
    assert list(read(text.encode(encoding)).table.rows) == names


def test_many_more_names_than_the_cache_holds_stay_apart(read):
    ratings = {f"P{at}": {f"F{at * 7 % 1999}": at % 5 + 1} for at in range(3000)}
    lines = [f"{name},{film},{mark}" for name, rated in ratings.items() for film, mark in rated.items()]
    with patch.object(text_sheet, "_BLOCK", 2000):
        assert read("\n".join(["user,item,rating", *lines, *lines])).table.to_dict() == ratings


def test_lists_of_one_length(read):
    wishes = {"Ann": {"bike": 1, "boat": 1}, "Ben": {"kite": 1, "bike": 1}}
    assert read("Ann,bike,boat\nBen,kite,bike\n").table.to_dict() == wishes
    with pytest.raises(Question):
        read("Ann,red,Oslo\nBen,red,Rome\n")
    reading = read("Ann,red,Oslo\nBen,red,Rome\n", layout=Layout.LISTS)
    assert (reading.table.columns, reading.preview.layout) == (("red", "Oslo", "Rome"), Layout.LISTS)
