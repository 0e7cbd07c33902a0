import json

import numpy as np
import pytest
from hypothesis import example, given

from cintel_engine.errors import Cancelled, FileError
from cintel_engine.files import json_table, sheets
from cintel_engine.files.formats import TABLE_FORMATS
from cintel_engine.files.reading.options import Layout
from cintel_engine.files.reading.read import read_table
from cintel_engine.files.writing import write_table
from cintel_engine.progress import Progress
from cintel_engine.table import Kind, Noun, Table
from tests.engine.files.saved_examples import (
    AWKWARD_NAMES,
    QUICK,
    cells_of,
    club_project,
    disk_full_at,
    random_table,
    tables,
    typed_names,
)

every_format = pytest.mark.parametrize("suffix", TABLE_FORMATS)
FORMS = [(".csv", None), (".csv", Layout.PAIRS), (".tsv", None), (".json", None), (".xlsx", None)]
FORMS += [(".xlsx", Layout.PAIRS), (".parquet", None), (".parquet", Layout.GRID)]
FORMS += [(".csv", Layout.GRID)]
every_form = pytest.mark.parametrize(("suffix", "layout"), FORMS)


@every_form
@QUICK
@given(tables(typed_names, smallest=1))
@example(Table.from_dense(AWKWARD_NAMES, AWKWARD_NAMES, np.eye(len(AWKWARD_NAMES)) / 3))
@example(club_project().tables["Films"])
def test_every_name_and_value_comes_back(tmp_path_factory, suffix, layout, table):
    path = tmp_path_factory.getbasetemp() / f"round-trip{suffix}"
    write_table(table, path, layout)
    assert cells_of(read_table(path).table) == cells_of(table)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
@pytest.mark.parametrize("kind", Kind)
@pytest.mark.parametrize("values", [np.eye(9), np.tri(9), np.tri(9) + 1, np.where(np.eye(9), 1, np.nan)])
def test_the_kind_comes_back(tmp_path, suffix, kind, values):
    write_table(Table.from_dense("abcdefghi", "jklmnopqr", values, kind), tmp_path / f"t{suffix}")
    assert read_table(tmp_path / f"t{suffix}").table.kind is kind


@pytest.mark.parametrize("kind", Kind)
def test_json_tells_blanks_from_zeros(tmp_path, kind):
    table = Table.from_dense("abc", "xyz", np.where(np.eye(3), 1, np.nan), kind)
    write_table(table, tmp_path / "t.json")
    assert read_table(tmp_path / "t.json").table.kind is kind


def test_a_row_that_looks_like_totals_is_still_a_row(tmp_path):
    table = Table.from_dense(["Ann", "Ben", "Total"], "xyz", [[1, 2, 3], [2, 2, 2], [3, 4, 5]])
    write_table(table, tmp_path / "t.csv")
    assert cells_of(read_table(tmp_path / "t.csv").table) == cells_of(table)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
@pytest.mark.parametrize(
    ("columns", "last_row"),
    [
        (["date", "Alien"], [1.7e9, 2]),
        (["Rate [Alien]", "Rate [Up]"], [1, 2]),
        (["const", "title"], [1, 2]),
        (["GWEIGHT", "Alien"], [1, 2]),
    ],
)
def test_a_grid_that_would_be_misread_is_saved_as_pairs(tmp_path, suffix, columns, last_row):
    table = Table.from_dense(["Ann", "Ben"], columns, [last_row, last_row])
    assert "a line for each value" in write_table(table, tmp_path / f"t{suffix}", Layout.GRID)
    assert cells_of(read_table(tmp_path / f"t{suffix}").table) == cells_of(table)


@every_format
def test_a_table_that_would_not_reopen_is_not_written(tmp_path, suffix):
    with pytest.raises(FileError, match="no people"):
        write_table(Table.from_dense([], ["Alien"], np.empty((0, 1))), tmp_path / f"t{suffix}")
    assert not list(tmp_path.iterdir())


def test_a_grid_stays_a_grid(tmp_path):
    table = Table.from_dense("ab", "xy", [[1, 2], [3, 4]], Kind.COUNTS)
    assert not write_table(table, tmp_path / "t.csv", Layout.GRID)
    assert (tmp_path / "t.csv").read_text() == ",x,y\na,1,2\nb,3,4\n"


@every_form
def test_pieces_join_up(tmp_path, monkeypatch, suffix, layout):
    monkeypatch.setattr(sheets, "PIECE_CELLS", 7)
    monkeypatch.setattr(json_table, "PIECE_CELLS", 7)
    table = random_table(30, 5, share=0.6)
    write_table(table, tmp_path / f"t{suffix}", layout)
    assert cells_of(read_table(tmp_path / f"t{suffix}").table) == cells_of(table)


def test_json_is_the_books_dictionary(tmp_path, critics):
    write_table(critics, tmp_path / "critics.json")
    assert json.loads((tmp_path / "critics.json").read_bytes()) == critics.to_dict()


def test_a_sparse_word_table_is_still_the_books_grid(tmp_path):
    words = Table.from_dense(["Café"], "abcde", [[0, 0, 12, 0, 0]], Kind.COUNTS).with_nouns(
        Noun.FEED, Noun.WORD
    )
    write_table(words, tmp_path / "words.txt")
    assert (tmp_path / "words.txt").read_bytes() == "Blog\ta\tb\tc\td\te\nCafé\t0\t0\t12\t0\t0\n".encode()


def test_sparse_ratings_are_pairs(tmp_path):
    write_table(Table.from_dict({name: {name.lower(): 0} for name in "ABCDE"}), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text().splitlines()[:2] == ["person,item,rating", "A,a,0"]


@every_format
def test_a_full_disk_leaves_the_old_file(tmp_path, suffix):
    path = tmp_path / f"t{suffix}"
    path.write_bytes(b"old")
    with disk_full_at(3_000), pytest.raises(FileError, match="could not be saved"):
        write_table(random_table(60, 60), path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


@every_format
def test_a_cancel_leaves_no_file(tmp_path, suffix):
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        write_table(random_table(5, 5), tmp_path / f"t{suffix}", progress=progress)
    assert not list(tmp_path.iterdir())
