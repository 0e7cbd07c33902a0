import threading

import pytest

from cintel_engine.feeds.model import Feed
from cintel_engine.files import project_file
from cintel_engine.files.project_file import read_project, write_project
from cintel_gui.document import Focus
from cintel_gui.keeping import recent
from tests.engine.files.saved_examples import club_project, contents, disk_full_at

PAIRS = "person,item,rating\nAnn,Alien,4\nAnn,Brazil,3\nBen,Alien,2\nBen,Brazil,5\n"
DATED = "userId,movieId,rating,timestamp\n1,10,4,964982703\n1,20,3,964981247\n2,10,5,964982224\n"


def first_cell(project):
    return project.table.block([0], [0]).item()


@pytest.fixture
def open_text(session, settle, tmp_path):
    def open_text(text):
        path = tmp_path / "club.csv"
        path.write_text(text)
        session.open(path)
        settle()
        return path

    return open_text


@pytest.fixture
def saved(session, user, settle, tmp_path):
    """The critics, saved as a project."""
    user.answers.append(tmp_path / "critics.cintel")
    session.saver.save()
    settle()
    user.told.clear()
    return session.saver.home.path


@pytest.fixture
def held_save(monkeypatch):
    """Saves wait until this is set."""
    release = threading.Event()

    def write_later(*arguments):
        release.wait(60)
        write_project(*arguments)

    monkeypatch.setattr(project_file, "write_project", write_later)
    yield release
    release.set()


def test_a_saved_project_reopens_as_it_was(session, document, rate, saved, settle):
    rate(1.5)
    document.remember("clustering", {"seed": 9})
    document.set_focus(Focus("Superman Returns", is_column=True))
    session.saver.save()
    settle()
    before = contents(document.project)
    session.new()
    assert (document.table.shape, session.saver.home, session.saver.title) == ((0, 0), None, "Untitled")
    session.open(recent.files()[0])
    settle()
    assert contents(document.project) == before
    assert (document.focus.name, session.saver.title, document.modified) == (
        "Superman Returns",
        saved.name,
        False,
    )


def test_a_table_file_is_saved_in_the_layout_it_had(session, document, open_text, rate, settle):
    path = open_text(PAIRS)
    rate(1)
    session.saver.save()
    settle()
    assert path.read_text() == PAIRS.replace("Alien,4", "Alien,1")
    assert not document.modified


def test_a_file_that_holds_more_is_never_written_over(session, open_text, rate, user, settle, tmp_path):
    path = open_text(DATED)
    rate(1)
    user.answers += ["Save As…", path, tmp_path / "club.cintel"]
    session.saver.save()
    settle()
    user.answers += [path, None]
    session.saver.export_table()
    settle()
    assert path.read_text() == DATED
    assert sum("holds more" in text for text in user.told) == 3
    assert first_cell(read_project(session.saver.home.path)) == 1


def test_other_tables_and_feeds_are_not_dropped(
    session, document, critics, open_text, user, settle, tmp_path
):
    path = open_text(PAIRS)
    document.add_table("Critics", critics)
    document.set_feeds("Add Feed", [Feed("made-up.xml")])
    user.answers += ["Save As…", tmp_path / "one.json", "Export This Table"]
    session.saver.save()
    settle()
    assert "1 other table and 1 feed" in user.told[0]
    assert path.read_text() == PAIRS
    assert "Toby" in (tmp_path / "one.json").read_text()
    assert (document.modified, session.saver.home.path) == (True, path)


@pytest.mark.parametrize(("answer", "overwritten"), [(None, False), ("Overwrite", True)])
def test_a_file_changed_elsewhere_is_asked_about(
    session, document, saved, rate, user, settle, answer, overwritten
):
    write_project(club_project(), saved)
    rate(1)
    user.answers.append(answer)
    session.saver.save()
    settle()
    assert "changed by another" in user.told[0]
    assert ("Critics" in read_project(saved).tables) == overwritten == (not document.modified)


@pytest.mark.parametrize(
    ("answer", "goes_on", "cell"), [(None, False, 2.5), ("Discard", True, 2.5), ("Save", True, 1)]
)
def test_the_prompt_before_discarding(session, saved, rate, user, settle, answer, goes_on, cell):
    rate(1)
    user.answers.append(answer)
    calls = []
    session.saver.when_safe_to_discard(lambda: calls.append(first_cell(read_project(saved))))
    settle()
    assert calls == [cell] * goes_on


def test_a_project_with_changed_settings_is_asked_about(session, document, saved, user):
    document.remember("clustering", {"seed": 9})
    user.answers.append(None)
    session.new()
    assert "settings" in user.told[0]
    assert session.saver.home.path == saved


def test_a_full_disk_keeps_the_file_the_work_and_the_window(session, document, saved, rate, user, settle):
    before = saved.read_bytes()
    rate(1)
    user.answers.append("Save")
    with disk_full_at(1_000):
        session.new()
        settle()
    assert "could not be saved" in user.told[1]
    assert saved.read_bytes() == before
    session.saver.save()
    settle()
    assert first_cell(document.project) == first_cell(read_project(saved)) == 1


def test_an_edit_during_a_save_stays_unsaved(session, document, saved, held_save, rate, user, settle):
    rate(1)
    session.saver.save()
    rate(2)
    session.new()
    assert not user.told
    user.answers.append(None)
    held_save.set()
    settle()
    assert "Save the changes" in user.told[0]
    assert (first_cell(read_project(saved)), first_cell(document.project), document.modified) == (1, 2, True)


def test_a_cancelled_save_changes_nothing(session, document, jobs, saved, held_save, rate, user, settle):
    rate(1)
    user.answers.append("Save")
    session.new()
    jobs.cancel("save")
    held_save.set()
    settle()
    assert (first_cell(read_project(saved)), document.modified, session.saver.home.path) == (2.5, True, saved)


def test_an_edit_made_while_a_file_opens_is_asked_about(session, document, rate, user, settle, tmp_path):
    write_project(club_project(), tmp_path / "club.cintel")
    session.open(tmp_path / "club.cintel")
    rate(1)
    user.answers.append(None)
    settle()
    assert first_cell(document.project) == 1


def test_a_slow_opening_does_not_replace_a_later_choice(session, document, saved, settle):
    session.open(saved)
    session.open_sample(club_project())
    settle()
    assert (document.table_name, session.saver.home) == ("Words", None)


def test_a_damaged_project_leaves_the_open_one_alone(session, saved, user, settle, tmp_path):
    (tmp_path / "bad.cintel").write_bytes(saved.read_bytes()[:-30])
    session.open(tmp_path / "bad.cintel")
    settle()
    assert "damaged" in user.told[0]
    assert recent.files() == [session.saver.home.path] == [saved]


def test_importing_adds_tables_under_names_of_their_own(session, document, settle, tmp_path):
    (tmp_path / "club.csv").write_text(PAIRS)
    session.new()
    for _ in range(2):
        session.import_table(tmp_path / "club.csv")
        settle()
    assert (list(document.project.tables), document.table_name) == (["club", "club (2)"], "club (2)")
    document.undo_stack.undo()
    assert list(document.project.tables) == ["club"]


def test_a_name_with_a_dot_is_offered_again_with_an_extension(session, user, tmp_path):
    user.answers += [tmp_path / "Films 2.0", None]
    session.saver.save_as()
    assert "Films 2.0.cintel" in user.told[-1]


def test_recent_files_are_few_unique_and_forget_what_is_gone(session, settle, tmp_path):
    paths = [tmp_path / f"{number}, b.cintel" for number in range(12)]
    for path in [*paths, paths[5]]:
        recent.add(path)
    session.open(paths[11])
    settle()
    assert recent.files() == [paths[number] for number in (5, 10, 9, 8, 7, 6, 4, 3, 2)]


def test_closing_the_window_waits_for_the_save(window, rate, user, qtbot, tmp_path):
    rate(1)
    user.answers += ["Save", tmp_path / "critics.cintel"]
    assert not window.close()
    qtbot.waitUntil(window.isHidden, timeout=30_000)
    assert first_cell(read_project(tmp_path / "critics.cintel")) == 1
