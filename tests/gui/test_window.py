import gc
import subprocess
import sys
import textwrap
import weakref

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication

from cintel_engine.project import Project
from cintel_gui import manual, pages, theme
from cintel_gui.document import Focus
from cintel_resources import MANUAL
from tests.engine.recommend.tastes import genre_table
from tests.gui.driving import choose, click, click_cell, enter, press


def run_in_own_process(script, profile):
    prelude = f"""
        from PySide6.QtCore import QSettings, QStandardPaths, QTimer
        from PySide6.QtWidgets import QApplication
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, {str(profile)!r})
        QStandardPaths.writableLocation = lambda _: {str(profile)!r}
        from cintel_gui.app import opened_window
    """
    source = textwrap.dedent(prelude) + textwrap.dedent(script)
    return subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, timeout=120)


def test_the_chosen_person_follows_from_tab_to_tab(window, document, settle):
    click_cell(window.tab("ratings").grid, 6, 0)
    press("Ctrl+2")
    settle()
    assert window.tab("similarity").list_title.text() == "People most like Toby"
    enter("claudia")
    press("Ctrl+1")
    assert window.tab("ratings").grid.currentIndex().row() == 3
    assert document.focus == Focus("Claudia Puig")


def test_tables_are_added_renamed_switched_and_removed(window, document, user):
    user.answers = ["Books", "Critics"]
    window.commands["New Table"].trigger()
    window.commands["Rename Table"].trigger()
    assert list(document.project.tables) == ["Critics", "Critics (2)"]
    choose(window.table_box, "Critics")
    assert window.tab("ratings").grid.model().rowCount() == 7
    window.commands["Remove Table"].trigger()
    assert not window.commands["Remove Table"].isEnabled()
    window.commands["Undo"].trigger()
    assert window.table_box.count() == 2


@pytest.mark.parametrize("sample", ["Film Critics", "Wish Lists (made up)", "Feeds (made up)"])
def test_every_tab_works_on_every_sample(window, document, settle, user, sample):
    before = document.project
    window.commands[sample].trigger()
    settle()
    assert document.project is not before
    for name in pages.NAMES:
        window.show_tab(name)
        settle()
        assert window.tab(name).isVisible()
    assert window.tab("similarity").list.model().rowCount() > 0
    assert user.told == []


@pytest.mark.parametrize("tab", ["ratings", "feeds"])
def test_a_dropped_table_opens_whichever_tab_shows(qtbot, window, document, tmp_path, tab):
    window.show_tab(tab)
    path = tmp_path / "club.csv"
    path.write_text("person,item,rating\nAnn,Alien,4\nBen,Alien,2\n")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    buttons = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *buttons))
    qtbot.waitUntil(lambda: document.table.rows == ("Ann", "Ben"), timeout=60_000)
    assert window.windowTitle().startswith("club.csv")


def test_a_table_from_the_clipboard_is_unsaved_work(window, document, settle):
    QApplication.clipboard().setText("\tAlien\tHeat\nAnn\t4\t\nBen\t2\t5\n")
    window.commands["Open from Clipboard"].trigger()
    settle()
    assert document.table.to_dict() == {"Ann": {"Alien": 4}, "Ben": {"Alien": 2, "Heat": 5}}
    assert window.isWindowModified()


def test_closing_with_unsaved_edits_asks_and_can_save_first(qtbot, window, user, tmp_path):
    click_cell(window.tab("ratings").grid, 6, 0)
    enter("2")
    user.answers = [None]
    window.close()
    assert window.isVisible()
    user.answers = ["Save", tmp_path / "kept.cintel"]
    window.close()
    qtbot.waitUntil(lambda: not window.isVisible(), timeout=60_000)
    assert (tmp_path / "kept.cintel").exists()


def test_the_focus_is_kept_with_the_project_but_is_no_unsaved_work(document):
    document.set_focus(Focus("Just My Luck", is_column=True))
    assert not document.modified
    assert not document.settings_modified
    document.load(document.project)
    assert document.focus == Focus("Just My Luck", is_column=True)


def test_the_appearance_can_be_dark(window):
    window.commands["Dark"].trigger()
    try:
        QApplication.processEvents()
        assert theme.is_dark(window.tab("ratings").grid.palette())
    finally:
        window.commands["System"].trigger()
    assert not theme.is_dark(QApplication.palette())


def test_the_manual_lists_every_page(window):
    window.commands["Manual"].trigger()
    shown = window.findChild(manual.Manual)
    assert set(manual.PAGES) == {page.stem for page in MANUAL.glob("*.md")}
    for number in range(len(manual.PAGES)):
        shown.contents.setCurrentRow(number)
        assert shown.page.toPlainText().startswith(shown.contents.currentItem().text())
    shown.close()


@pytest.mark.skipif(sys.platform != "linux", reason="the menu entry is for Linux desktops")
def test_the_desktop_menu_entry(window, own_profile):
    window.commands["Add to Desktop Menu"].trigger()
    assert f'Exec="{sys.executable}" -P -m cintel_gui %f' in (own_profile / "cintel.desktop").read_text()


def test_closing_in_mid_job_exits_cleanly(own_profile):
    script = """
        def forever(progress):
            while True:
                progress.check()

        with opened_window("clustering") as window:
            window.jobs.start("key", "Working", forever, print)
            QTimer.singleShot(200, window.close)
            QApplication.exec()
    """
    outcome = run_in_own_process(script, own_profile)
    assert (outcome.returncode, outcome.stdout) == (0, "")
    assert "Traceback" not in outcome.stderr


def test_an_unexpected_error_shows_a_dialog_and_keeps_the_table(own_profile):
    script = """
        def read_dialog():
            if box := QApplication.activeModalWidget():
                has_cause = "ZeroDivisionError" in box.detailedText()
                print(box.windowTitle(), has_cause, len(window.document.table.rows))
                box.accept()
                QApplication.exit()

        with opened_window("ratings") as window:
            window.jobs.start("key", "Working", lambda _: 1 / 0, print)
            watcher = QTimer(timeout=read_dialog)
            watcher.start(20)
            QApplication.exec()
    """
    assert run_in_own_process(script, own_profile).stdout.strip() == "Unexpected error True 7"


def test_no_hidden_tab_keeps_a_closed_table_in_memory(window, document, settle):
    document.load(Project.of("Genres", genre_table().take_rows(range(40))))
    for name in pages.NAMES:
        window.show_tab(name)
        settle()
    window.show_tab("recommendations")
    tab = window.tab("recommendations")
    for page, button in ((tab.compare_page, "run_button"), (tab.stored_page, "build_button")):
        tab.pages.setCurrentWidget(page)
        click(getattr(page, button))
        settle()
    assert tab.compare_page.comparison and tab.stored_page.list.listing
    window.show_tab("feeds")
    closed = weakref.ref(document.table.origin)
    window.session.new()
    settle()
    gc.collect()
    assert closed() is None


def test_exporting_from_a_text_box_says_when_it_is_done(window, user, settle, tmp_path):
    window.show_tab("similarity")
    settle()
    assert window.tab("similarity").chooser.name_box.hasFocus()
    user.answers.append(tmp_path / "matches.csv")
    press("Ctrl+E")
    settle()
    assert window.toast.label.text() == "Exported “matches.csv”."
