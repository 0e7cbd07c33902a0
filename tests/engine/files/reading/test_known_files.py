"""The made-up files in inputs/, and the public data."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

from cintel_engine.errors import FileError
from cintel_engine.files.reading.read import read_table

INPUTS = Path(__file__).with_name("inputs")
EXPECTED = json.loads((INPUTS / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("name", [name for name, case in EXPECTED.items() if "table" in case])
def test_opens_on_defaults(name):
    reading = read_table(INPUTS / name)
    assert reading.table.to_dict() == EXPECTED[name]["table"]
    if "notice" in EXPECTED[name]:
        assert EXPECTED[name]["notice"] in " ".join(reading.notices).lower()
        assert not reading.clean


@pytest.mark.parametrize("name", [name for name, case in EXPECTED.items() if "error" in case])
def test_error_names_the_cause(name):
    with pytest.raises(FileError) as refusal:
        read_table(INPUTS / name)
    assert all(part in str(refusal.value) for part in EXPECTED[name]["error"])


@pytest.mark.parametrize(
    ("name", "clean", "lossless"),
    [
        ("no-header.csv", True, True),
        ("columns-reordered.csv", True, False),
        ("letterboxd.csv", True, False),
        ("one-accent-cp1252.csv", False, True),
        ("form-grid.csv", False, False),
        ("title-and-empty-rows.csv", False, False),
        ("rated-twice.csv", False, False),
    ],
)
def test_says_whether_to_preview_and_whether_saving_over_would_lose_anything(name, clean, lossless):
    reading = read_table(INPUTS / name)
    assert (reading.clean, reading.lossless) == (clean, lossless)


def test_unrated_books_are_not_items():
    assert read_table(INPUTS / "goodreads.csv").table.columns == ("Emma",)


@pytest.mark.parametrize(
    ("name", "shape", "kind", "noun", "cell"),
    [
        ("critics.json", (7, 6), "ratings", "person", ("Toby", "Superman Returns", 4)),
        ("blogdata.txt", (99, 706), "counts", "feed", ("Wonkette", "kids", 2)),
        ("zebo.txt", (35, 500), "counts", "item", ("clothes", "U4", 1)),
        ("ml-latest-small/ratings.csv", (610, 9724), "ratings", "person", ("1", "Toy Story (1995)", 4)),
        ("movietweetings/ratings.dat", (16554, 10506), "ratings", "person", ("1", "Skyfall (2012)", 7)),
        ("food-world-cup.csv", (1373, 40), "ratings", "person", ("3308895255", "Australia", 5)),
        ("bob-ross-elements.csv", (403, 67), "counts", "row", ("S01E01", "BUSHES", 1)),
        ("USArrests.csv", (50, 4), "ratings", "row", ("Alaska", "Rape", 44.5)),
        ("cyano.txt", (90, 5), "ratings", "row", ("sll0617", "15min", -0.141164092921)),
    ],
)
def test_public_data(shared_data, name, shape, kind, noun, cell):
    table = read_table(shared_data / name).table
    assert (table.shape, table.kind, table.row_noun) == (shape, kind, noun)
    assert table.block([table.rows.index(cell[0])], [table.columns.index(cell[1])]) == cell[2]


def test_every_movielens_rating_is_read(shared_data, read):
    text = (shared_data / "ml-latest-small/ratings.csv").read_text()
    expected = {}
    for person, item, rating, _ in list(csv.reader(text.splitlines()))[1:]:
        expected.setdefault(person, {})[item] = float(rating)
    assert read(text).table.to_dict() == expected


def test_json_does_without_polars(tmp_path):
    (tmp_path / "a.json").write_text('{"Ann": {"Alien": 4}}')
    program = (
        "import sys, pathlib; from cintel_engine.files.reading.read import read_table;"
        "read_table(pathlib.Path(sys.argv[1])); sys.exit('polars' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program, tmp_path / "a.json"]).returncode == 0
