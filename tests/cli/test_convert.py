import json

import pytest

from cintel_engine.files.project_file import read_project, write_project
from tests.engine.files.saved_examples import club_project, contents

RATINGS = {"=1+1": {"Alien": 4, "Léon": 0}, "007": {"Alien": 2.5}}


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "club.json"
    path.write_text(json.dumps(RATINGS))
    return path


def test_a_table_survives_a_trip_through_every_format(cintel, source):
    for suffix in (".csv", ".xlsx", ".cintel", ".tsv", ".parquet", ".txt", ".json"):
        assert cintel("convert", source, source := source.with_name(f"next{suffix}")).status == 0
    assert json.loads(source.read_bytes()) == RATINGS


def test_the_table_can_be_turned_and_its_layout_chosen(cintel, source):
    cintel("convert", source, out := source.with_suffix(".csv"), "--columns", "--out-layout", "pairs")
    assert out.read_text("utf-8-sig").splitlines()[1:] == ["Alien,'=1+1,4", "Alien,007,2.5", "Léon,'=1+1,0"]


def test_a_project_converts_to_a_project_whole(cintel, tmp_path):
    write_project(club_project(), tmp_path / "a.cintel")
    cintel("convert", tmp_path / "a.cintel", tmp_path / "b.cintel")
    assert contents(read_project(tmp_path / "b.cintel")) == contents(club_project())


@pytest.mark.parametrize(
    ("out", "cause"), [("club.json", "being read"), ("club.doc", ".cintel"), ("absent/club.csv", "folder")]
)
def test_a_bad_destination_gets_one_message(cintel, source, out, cause):
    outcome = cintel("convert", source, source.parent / out)
    assert (outcome.status, len(outcome.err.splitlines())) == (1, 1)
    assert cause in outcome.err
    assert [path.read_text() for path in source.parent.iterdir()] == [json.dumps(RATINGS)]
