import csv
from functools import partial

import pytest
from PySide6.QtCore import Qt

from cintel_engine.edits import set_cells
from cintel_engine.project import Project
from cintel_engine.recommend.settings import Method
from cintel_gui.document import Focus
from cintel_gui.figures.style import LIGHT
from cintel_gui.tabs.recommendations import prepared, stored_page
from cintel_gui.tabs.recommendations.tab import RecommendationsTab
from tests.engine.recommend.tastes import genre_table, genres_of, with_newcomer


@pytest.fixture
def tab(qtbot, document, jobs, settle):
    document.set_focus(Focus("Toby"))
    tab = RecommendationsTab(document, jobs)
    qtbot.addWidget(tab)
    tab.resize(1200, 600)
    tab.show()
    tab.activateWindow()
    qtbot.waitActive(tab)
    settle()
    return tab


@pytest.fixture
def page(tab):
    return tab.suggestions_page


@pytest.fixture
def click(qtbot, settle):
    def press(widget, **where):
        qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, **where)
        settle()

    return press


@pytest.fixture
def enter(qtbot, settle):
    def type_in(widget, text):
        qtbot.keyClicks(widget, text)
        qtbot.keyClick(widget, Qt.Key.Key_Return)
        settle()

    return type_in


def names(page):
    return list(next(iter(page.list.listing.values())))


def test_it_shows_why_toby_gets_the_night_listener(page, qtbot, settle, qtmodeltester):
    assert names(page) == ["The Night Listener", "Lady in the Water", "Just My Luck"]
    assert "too small" in page.description.text()
    working = page.why.lines.listing
    assert (working["Neighbour"][0], working["Neighbour"][-1]) == ("Lisa Rose", "Total")
    assert working["Product"][-1] / working["Similarity"][-1] == pytest.approx(3.3477895267131013)
    qtbot.keyClick(page.list, Qt.Key.Key_Down)
    settle()
    assert page.why.title.text() == "Why Lady in the Water?" and page.why.conclusion.text().endswith("2.833")
    qtmodeltester.check(page.list.model())


def test_a_classic_method_is_one_click_away_and_remembered(page, document, click, qtbot, settle):
    click(page.method_bar.buttons[Method.ITEMS])
    qtbot.keyClicks(page.method_bar.measure_box, "E")
    settle()
    assert page.list.listing["Predicted"][0] == pytest.approx(3.182634730538922)
    saved = document.project
    click(page.method_bar.buttons[Method.BEST])
    document.load(saved)
    document.set_focus(Focus("Toby"))
    settle()
    assert page.list.listing["Predicted"][0] == pytest.approx(3.182634730538922)


def test_rating_in_the_list_can_be_undone(page, document, qtbot, enter, settle):
    qtbot.keyClicks(page.list, "4")
    enter(page.list.editor, "x")
    assert page.list.editor.isVisible() and not document.modified
    enter(page.list.editor, "4.5")
    assert document.table.to_dict()["Toby"]["The Night Listener"] == 4.5
    assert "The Night Listener" not in names(page)
    document.undo_stack.undo()
    settle()
    assert names(page)[0] == "The Night Listener"


def test_a_half_typed_rating_does_not_follow_to_another_person(page, document, qtbot, settle):
    qtbot.keyClicks(page.list, "4")
    assert page.list.editor.isVisible()
    document.set_focus(Focus("Jack Matthews"))
    settle()
    assert not page.list.editor.isVisible() and not document.modified


def test_an_items_list_is_of_people_and_rates_the_right_cell(page, document, click, enter, settle):
    document.set_focus(Focus("Just My Luck", is_column=True))
    settle()
    assert names(page) == ["Michael Phillips", "Jack Matthews"]
    cell = page.list.model().index(1, page.list.model().columnCount() - 1)
    click(page.list.viewport(), pos=page.list.visualRect(cell).center())
    enter(page.list.editor, "2")
    assert document.table.to_dict()["Jack Matthews"]["Just My Luck"] == 2


def test_an_empty_list_says_why(page, document, enter, settle):
    enter(page.filter_box, "lady")
    assert names(page) == ["Lady in the Water"]
    enter(page.filter_box, "zz")
    assert "Nothing in the list matches" in page.placeholder.message
    document.set_focus(Focus("Lisa Rose"))
    settle()
    assert "every item" in page.placeholder.message
    document.load(Project.empty())
    settle()
    assert "Nothing to recommend yet" in page.placeholder.message


def test_down_leads_from_the_filter_to_the_list(page, qtbot):
    page.activateWindow()
    page.find_text()
    qtbot.waitUntil(page.filter_box.hasFocus)
    qtbot.keyClick(page.filter_box, Qt.Key.Key_Down)
    assert page.list.hasFocus()


def test_a_group(page, enter, click):
    enter(page.group_bar.add_box, "jack")
    assert names(page) == ["Just My Luck"] and page.title.text() == "For Toby and Jack Matthews"
    click(page.group_bar.everyone_button)
    assert len(names(page)) == 6 and len(page.why.lines.listing["Adds"]) == 8
    click(page.group_bar.clear_button)
    assert page.title.text() == "For Toby"


def test_a_new_person_needs_no_wait_for_a_refit(page, document, jobs, settle, monkeypatch):
    document.load(Project.of("Genres", genre_table()))
    settle()
    assert genres_of(names(page)[:5]) == {"space"}
    refits = []
    monkeypatch.setattr(prepared.Prepared, "fit", lambda _, table: refits.append(table))
    document.edit("Add", lambda table: with_newcomer(table, {f"crime {at}": 5 for at in range(4)}))
    document.set_focus(Focus("New"))
    settle()
    assert genres_of(names(page)[:5]) == {"crime"} and refits == [document.table]


def test_a_cancelled_fit_can_be_started_again(page, document, jobs, settle, click):
    def cancel_fit():
        jobs.cancel(prepared.FIT_JOB)

    jobs.changed.connect(cancel_fit)
    document.load(Project.of("Genres", genre_table()))
    settle()
    assert "cancelled" in page.placeholder.message
    jobs.changed.disconnect(cancel_fit)
    click(page.method_bar.buttons[Method.BEST])
    assert not page.placeholder.message


def test_stored_neighbours_are_used_and_never_shown_stale(tab, page, document, jobs, click, settle):
    stored = tab.stored_page
    tab.pages.setCurrentWidget(stored)
    click(stored.build_button)
    before = stored.list.listing["Score"].copy()
    document.edit("Rate", partial(set_cells, rows=[0], columns=[0], values=[5]))
    assert "Out of date" in stored.placeholder.message and not stored.export_button.isEnabled()
    settle()
    assert not stored.placeholder.message and list(stored.list.listing["Score"]) != list(before)
    tab.pages.setCurrentWidget(page)
    click(page.method_bar.buttons[Method.PEOPLE])
    page.method_bar.neighbours_box.setValue(5)
    settle()
    assert "stored neighbours" in page.description.text()
    document.undo_stack.undo()
    settle()
    assert "stored" not in page.description.text()
    tab.pages.setCurrentWidget(stored)
    jobs.cancel(stored_page.JOB)
    assert "Nothing is stored" in stored.placeholder.message


def test_stored_lists_export(tab, qtbot, click, user, tmp_path):
    stored = tab.stored_page
    tab.pages.setCurrentWidget(stored)
    qtbot.keyClicks(stored.kind_box, "F")
    click(stored.build_button)
    user.answers.append(tmp_path / "lists.csv")
    click(stored.export_button)
    rows = list(csv.reader((tmp_path / "lists.csv").read_text("utf-8-sig").splitlines()))
    assert len(rows) == 8 and ["Toby", "The Night Listener"] in [row[:2] for row in rows]


def test_a_comparison_shows_until_the_table_changes(tab, document, click):
    compare = tab.compare_page
    tab.pages.setCurrentWidget(compare)
    document.load(Project.of("Genres", genre_table()))
    click(compare.run_button)
    assert compare.advice.text().startswith("Use ") and compare.scores.listing["Method"][1] == "Most rated"
    image = compare.chart.grab().toImage()
    colours = {
        image.pixelColor(x, y).name() for x in range(0, image.width(), 2) for y in range(image.height())
    }
    assert {LIGHT.group(1), LIGHT.group(2)} <= colours
    document.edit("Rate", partial(set_cells, rows=[0], columns=[0], values=[1]))
    assert "out of date" in compare.placeholder.message and not compare.export_button.isVisible()


def test_the_group_is_kept_with_the_project(page, document, enter, settle):
    enter(page.group_bar.add_box, "Jack")
    project = document.project
    document.load(Project.empty())
    document.load(project)
    settle()
    assert page.title.text() == "For Toby and Jack Matthews"


def test_the_reasons_can_be_exported(page, document, user, click, settle, tmp_path):
    document.set_focus(Focus("Toby"))
    settle()
    user.answers.append(tmp_path / "why.csv")
    click(page.why.export_button)
    *_, total = csv.DictReader((tmp_path / "why.csv").read_text("utf-8-sig").splitlines())
    assert float(total["Product"]) / float(total["Similarity"]) == pytest.approx(3.3477895267131013)
    assert "Why The Night Listener.csv" in user.told[0]
