import pytest
from hypothesis import given
from hypothesis import strategies as st

from cintel_engine import edits
from cintel_engine.errors import FileError
from cintel_engine.files.recovery import Recorder, find_leftover, recover
from cintel_engine.project import Project
from tests.engine.files.saved_examples import (
    QUICK,
    club_project,
    contents,
    disk_full_at,
    edited,
    projects,
    random_table,
)


def sizes(folder):
    return {path.name: path.stat().st_size for path in folder.iterdir()}


@QUICK
@given(projects(), st.data())
def test_the_last_recorded_project_comes_back(tmp_path_factory, project, data):
    folder = tmp_path_factory.mktemp("recovery")
    recorder = Recorder(folder)
    for _ in range(2):
        project = project.with_table(project.current, data.draw(edited(project.table)))
        recorder.record(project, "Club")
        assert contents(recover(folder)) == contents(project)


def test_an_edit_does_not_write_the_table_again(tmp_path):
    recorder, table = Recorder(tmp_path), random_table(300, 300)
    recorder.record(Project.of("Big", table), "Big")
    before = sizes(tmp_path)
    recorder.record(Project.of("Big", edits.set_cells(table, [1], [2], [3])), "Big")
    after = sizes(tmp_path)
    assert len(after) == len(before)
    assert 0 < sum(after[name] for name in after.keys() - before.keys()) < sum(before.values()) / 100


def test_a_full_disk_keeps_the_earlier_record(tmp_path):
    recorder, project = Recorder(tmp_path), club_project()
    recorder.record(project, "Club")
    with disk_full_at(5_000), pytest.raises(FileError):
        recorder.record(project.with_table("Big", random_table(100, 100)), "Club")
    assert contents(recover(tmp_path)) == contents(project)


def test_clearing_leaves_nothing(tmp_path):
    recorder = Recorder(tmp_path)
    recorder.record(club_project(), "Club")
    assert find_leftover(tmp_path).title == "Club"
    recorder.clear()
    assert find_leftover(tmp_path) is None
    assert not sizes(tmp_path)


def test_a_lost_part_is_reported(tmp_path):
    Recorder(tmp_path).record(club_project(), "Club")
    next(tmp_path.glob("*.zip")).unlink()
    with pytest.raises(FileError, match="damaged"):
        recover(tmp_path)
