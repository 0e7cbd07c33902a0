import pytest

from cintel_engine.files.recovery import Recorder, find_leftover, recover
from cintel_gui.document import Document
from cintel_gui.keeping.autosave import recovery_root
from tests.engine.files.saved_examples import club_project, contents


def recorded():
    return [folder for folder in recovery_root().glob("*/") if find_leftover(folder)]


@pytest.fixture
def crashed():
    folder = recovery_root() / "crashed"
    folder.mkdir(parents=True)
    Recorder(folder).record(club_project(), "Club")
    return folder


@pytest.fixture
def unsaved(session, rate, qtbot, settle):
    rate(1)
    qtbot.waitUntil(lambda: bool(recorded()), timeout=30_000)
    settle()


def test_an_edit_is_recorded_without_showing_progress(session, document, jobs, rate, qtbot):
    shown = []
    jobs.changed.connect(lambda: shown.extend(jobs.shown))
    rate(1)
    qtbot.waitUntil(lambda: bool(recorded()), timeout=30_000)
    assert contents(recover(*recorded())) == contents(document.project)
    assert not shown


def test_a_living_window_is_not_robbed_of_its_work(unsaved, start_session, user):
    start_session(Document()).offer_recovery()
    assert not user.told
    assert recorded()


def test_saving_leaves_nothing_to_recover(unsaved, session, user, settle, tmp_path):
    user.answers.append(tmp_path / "critics.cintel")
    session.saver.save()
    settle()
    assert not recorded()


def test_discarding_leaves_nothing_to_recover(unsaved, session, user, settle):
    user.answers.append("Discard")
    session.new()
    settle()
    assert not list(recovery_root().glob("*/*"))


def test_a_clean_exit_leaves_nothing(unsaved, session):
    session.close()
    assert not list(recovery_root().iterdir())


def test_recovered_work_is_unsaved_and_still_protected(crashed, session, document, user, settle):
    user.answers.append("Recover")
    assert session.offer_recovery()
    settle()
    assert contents(document.project) == contents(club_project())
    assert (document.modified, session.saver.home, session.saver.title) == (True, None, "Club (recovered)")
    assert recorded() == [crashed]


@pytest.mark.parametrize(("answer", "kept"), [(None, True), ("Discard", False)])
def test_work_is_kept_until_it_is_discarded(crashed, session, user, answer, kept):
    user.answers.append(answer)
    session.offer_recovery()
    session.close()
    assert "“Club”" in user.told[0]
    assert crashed.exists() == kept


def test_the_user_is_told_when_work_cannot_be_recorded(session, document, rate, qtbot):
    recovery_root().write_text("A file where the folder should be")
    with qtbot.waitSignal(document.notified, timeout=30_000) as notice:
        rate(1)
    assert "would not survive a crash" in notice.args[0]
