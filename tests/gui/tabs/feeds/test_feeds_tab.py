import multiprocessing
from dataclasses import replace

import pytest
from PIL import Image
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from cintel_engine import samples
from cintel_engine.feeds.sources import feeds_in_file
from cintel_engine.project import Project
from tests.engine.feeds.server import HOSTILE, QUICK, rss, serving


@pytest.fixture
def server():
    with serving() as running:
        yield running


@pytest.fixture
def tab(window, settle):
    tab = window.tab("feeds")
    tab.library.limits = QUICK
    window.show_tab("feeds")
    settle()
    return tab


@pytest.fixture
def click(qtbot):
    return lambda button: qtbot.mouseClick(button, Qt.MouseButton.LeftButton, pos=button.rect().center())


@pytest.fixture
def enter(qtbot, tab):
    def paste_and_enter(*addresses):
        QGuiApplication.clipboard().setText("\n".join(addresses))
        qtbot.keyClick(tab.address, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
        qtbot.keyClick(tab.address, Qt.Key.Key_Return)

    return paste_and_enter


def shown(tab):
    model = tab.list.model()
    return [[model.index(row, column).data() for column in range(4)] for row in range(model.rowCount())]


def test_a_hostile_list_runs_from_addresses_to_a_jpeg(
    window, tab, server, enter, click, settle, user, tmp_path
):
    feeds = samples.feeds().feeds[:8]
    good = [
        server.add(f"/{at}", rss(feed.title, *(entry.text for entry in feed.entries)))
        for at, feed in enumerate(feeds)
    ]
    enter(*map(server.address, HOSTILE), *good)
    settle()
    assert not server.requests
    click(tab.words.build)
    settle()
    assert window.pages.current_name == "clustering"
    assert window.document.table.rows == tuple(feed.title for feed in feeds)
    user.answers.append(tmp_path / "groups.jpg")
    QTimer.singleShot(0, lambda: click(QApplication.activeModalWidget().save_button))
    window.export()
    settle()
    with Image.open(tmp_path / "groups.jpg") as image:
        assert image.format == "JPEG"
        assert image.convert("L").getextrema()[0] < 100
    window.show_tab("feeds")
    for row, cause in zip(shown(tab), HOSTILE.values(), strict=False):
        assert cause in row[3]
    assert tab.summary.text() == "17 feeds · 9 failed"


def test_a_rebuild_is_offline_and_a_failed_refresh_keeps_the_text(
    qtbot, window, tab, server, enter, click, settle
):
    enter(
        server.add("/a", rss("News", "the pear plum")),
        server.add("/b", rss("News", "fig")),
        server.address("/gone"),
    )
    click(tab.words.build)
    settle()
    window.show_tab("feeds")
    qtbot.keyClicks(tab.words.own_words, "plum")
    settle()
    assert tab.words.count.text() == "2 of 4 words, in 2 feeds"
    click(tab.words.build)
    settle()
    assert len(server.requests) == 3
    assert list(window.document.project.tables) == ["Critics", "Feed words"]
    assert window.document.table.to_dict() == {"News": {"pear": 1}, "News (2)": {"fig": 1}}
    window.show_tab("feeds")
    server.add("/a", b"", 500)
    click(tab.refresh_button)
    settle()
    assert shown(tab)[0] == [
        "News",
        "1",
        "3",
        "The server reports an error (HTTP 500). The earlier text is kept.",
    ]
    project = window.document.project
    window.document.load(Project.empty())
    assert not tab.words.own_words.text()
    window.document.load(project)
    assert tab.words.own_words.text() == "plum"


@pytest.fixture
def half_read(qtbot, tab, server, enter, click):
    tab.library.limits = replace(QUICK, seconds=3600)
    enter(server.address("/silent"), server.add("/good", rss("Good", "pear")))
    click(tab.words.build)
    qtbot.waitUntil(lambda: shown(tab)[1][0] == "Good", timeout=60_000)


def test_stopping_keeps_what_has_arrived(half_read, window, tab, click, settle):
    assert shown(tab)[0][3] == "Reading…"
    click(tab.refresh_button)
    settle()
    assert [feed.title for feed in window.document.project.feeds] == ["", "Good"]
    assert shown(tab)[0][3] == "Not read yet"
    assert window.pages.current_name == "feeds"


def test_nothing_read_lands_in_the_next_project(half_read, document, settle):
    project = replace(Project.empty(), feeds=document.project.feeds)
    document.load(project)
    settle()
    assert document.project.feeds is project.feeds


def test_closing_in_mid_job_leaves_no_process(half_read, jobs):
    jobs.shut_down()
    assert not multiprocessing.active_children()


def test_import_remove_undo_and_export(qtbot, qtmodeltester, tab, document, user, click, settle, tmp_path):
    assert "Paste their addresses" in tab.placeholder.message
    (tmp_path / "list.txt").write_text("http://127.0.0.1:1/b\nhttp://127.0.0.1:1/a\nhttp://127.0.0.1:1/b")
    (tmp_path / "feed.xml").write_bytes(rss("On disk", "pear plum"))
    for button, name in ((tab.import_button, "list.txt"), (tab.files_button, "feed.xml")):
        user.answers.append([tmp_path / name])
        click(button)
        settle()
    qtmodeltester.check(tab.list.model())
    assert [row[1:3] for row in shown(tab)] == [[None, None], [None, None], ["1", "2"]]
    tab.list.sortByColumn(0, Qt.SortOrder.DescendingOrder)
    tab.list.selectRow(0)
    qtbot.keyClick(tab.list, Qt.Key.Key_Delete)
    user.answers.append(tmp_path / "out.opml")
    click(tab.export_button)
    settle()
    assert [feed.source[-1] for feed in feeds_in_file(tmp_path / "out.opml")] == ["b", "a"]
    document.undo_stack.undo()
    assert shown(tab)[0][0] == "On disk"


def test_text_that_is_no_address_stays_in_the_box(tab, document, enter):
    enter("my favourite blog")
    assert (tab.address.text(), document.project.feeds) == ("my favourite blog", ())
