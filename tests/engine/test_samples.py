from cintel_engine import samples
from cintel_engine.files.project_file import read_project, write_project
from cintel_engine.similarity.measures import is_wish_list
from cintel_resources import SAMPLES
from tests.engine.feeds.groups import default_groups


def test_the_feeds_fall_into_their_four_topics():
    project = samples.feeds()
    topics = {frozenset(feed.name for feed in project.feeds[first::4]) for first in range(4)}
    assert default_groups(project.table, 4) == topics


def test_the_wish_list_falls_into_four_hobbies():
    table = samples.wish_list().table
    assert is_wish_list(table)
    assert frozenset({"Ada", "Elif", "Ines", "Mei", "Quentin", "Umar"}) in default_groups(table, 4)


def test_a_saved_sample_says_it_is_made_up_and_holds_no_path(tmp_path):
    write_project(samples.feeds(), tmp_path / "sample.cintel")
    project = read_project(tmp_path / "sample.cintel")
    assert project.feeds == samples.feeds().feeds
    assert str(SAMPLES) not in repr(project.feeds)
    assert "made up" in project.current
    assert "made up" in samples.wish_list().current
