import io
import json
from dataclasses import replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import polars as pl
import pytest
from hypothesis import given

from cintel_engine.errors import CintelError, FileError, TooLargeError
from cintel_engine.feeds.model import Entry, Feed
from cintel_engine.files import matrix_parts
from cintel_engine.files.parts import VERSION
from cintel_engine.files.project_file import read_project, write_project
from cintel_engine.project import Project
from tests.engine.files.saved_examples import QUICK, club_project, contents, projects, random_table

VERSIONS = Path(__file__).parent / "project_versions"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("projects") / "club.cintel"


def write_altered(path, name, alter):
    with ZipFile(VERSIONS / "1.cintel") as source, ZipFile(path, "w", ZIP_DEFLATED) as altered:
        for member in source.namelist():
            altered.writestr(member, alter(source.read(member)) if member == name else source.read(member))


def with_keys(**keys):
    return lambda text: json.dumps(json.loads(text) | keys)


def with_cells(rows, columns, values):
    packed = io.BytesIO()
    cells = pl.DataFrame(
        [rows, columns, values], {"row": pl.Int32, "column": pl.Int32, "value": pl.Float64}, orient="col"
    )
    cells.write_parquet(packed)
    return lambda _: packed.getvalue()


@QUICK
@given(projects())
def test_save_then_open_is_the_identity(path, project):
    write_project(project, path)
    assert contents(read_project(path)) == contents(project)


def test_a_table_is_put_together_from_its_parts(path, monkeypatch):
    monkeypatch.setattr(matrix_parts, "PART_CELLS", 7)
    project = Project.of("Many", random_table(20, 9, share=0.3))
    write_project(project, path)
    assert contents(read_project(path)) == contents(project)


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_every_format_version_still_opens(version):
    assert contents(read_project(VERSIONS / f"{version}.cintel")) == contents(club_project())


def test_a_newer_version_is_refused_by_number(path):
    write_altered(path, "project.json", with_keys(version=VERSION + 1, tables="of a new shape"))
    before = path.read_bytes()
    with pytest.raises(FileError, match=f"newer Cintel, in format version {VERSION + 1}"):
        read_project(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("member", "alter"),
    [
        ("project.json", with_keys(current="Absent")),
        ("project.json", with_keys(format="other")),
        ("project.json", with_keys(feeds=2)),
        ("project.json", with_keys(settings={"Words": {"clustering": 7}})),
        ("project.json", lambda _: "[" * 100_000),
        ("feeds/0.json", with_keys(title=7)),
        ("tables/0/rows.json", lambda _: '["Ann", "Ann", "Ben"]'),
        ("tables/0/rows.json", lambda _: "[1, 2, 3]"),
        ("tables/0/cells-0.parquet", lambda _: "PAR1 not Parquet PAR1"),
        ("tables/0/cells-0.parquet", with_cells([0, 0, 1], [0, 1, 3], [1, 2, 3])),
        ("tables/0/cells-0.parquet", with_cells([0, 0, 1], [1, 1, 0], [1, 2, 3])),
        ("tables/0/cells-0.parquet", with_cells([0, 0, 1], [0, 1, 0], [1, 2, np.inf])),
        ("tables/0/cells-0.parquet", with_cells([0, 0], [0, 1], [1, 2])),
    ],
)
def test_impossible_contents_are_refused(path, member, alter):
    write_altered(path, member, alter)
    with pytest.raises(FileError, match="damaged"):
        read_project(path)


def test_a_cut_or_flipped_byte_is_refused_or_harmless(path):
    whole = (VERSIONS / "1.cintel").read_bytes()
    refused = 0
    for at in range(0, len(whole), 17):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            try:
                assert contents(read_project(path)) == contents(club_project())
            except CintelError:
                refused += 1
            assert path.read_bytes() == damaged
    assert refused > len(whole) / 17


def test_a_small_file_that_unpacks_to_a_huge_one_is_refused(path):
    write_altered(path, "project.json", lambda text: text + b" " * 20_000_000)
    with pytest.raises(TooLargeError, match=r"to 20\.0 MB"):
        read_project(path)


def test_the_most_repetitive_real_project_is_not_mistaken_for_one(path):
    project = replace(Project.empty(), feeds=(Feed("made-up.xml", entries=(Entry("", "a" * 20_000_000),)),))
    write_project(project, path)
    assert read_project(path).feeds == project.feeds


def test_a_claim_of_too_many_cells_is_refused_before_allocating(path):
    write_altered(path, "project.json", lambda text: text.replace(b'"cells": 3', b'"cells": 9000000000'))
    with pytest.raises(TooLargeError, match="9,000,000,000"):
        read_project(path)


def test_a_missing_file_is_not_called_damaged(tmp_path):
    with pytest.raises(FileError, match="could not be opened"):
        read_project(tmp_path / "absent.cintel")
