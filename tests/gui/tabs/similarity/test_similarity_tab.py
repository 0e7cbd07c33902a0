import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from cintel_engine import edits
from cintel_engine.project import Project
from cintel_engine.table import Table
from cintel_gui.document import Focus
from tests.gui.driving import choose, click, click_cell, enter, press


@pytest.fixture
def tab(window, settle):
    press("Ctrl+2")
    settle()
    return window.tab("similarity")


def line(tab, row):
    return [tab.list.model().index(row, column).data() for column in range(3)]


def test_typing_a_name_lists_the_matches_and_plots_the_best(qtmodeltester, tab, settle):
    enter("tob")
    settle()
    assert line(tab, 0) == ["Lisa Rose", "0.991", "3"]
    assert tab.list.model().rowCount() == 6
    assert tab.plot.figure.pair.names == ("Toby", "Lisa Rose")
    click_cell(tab.list, 1, 0)
    settle()
    assert tab.plot.figure.pair.y.tolist() == [4, 3, 2]
    qtmodeltester.check(tab.list.model())


def test_items_and_another_measure(tab, settle):
    choose(tab.chooser.axis_box, "Item")
    tab.chooser.setFocus()
    enter("superman")
    settle()
    assert line(tab, 0)[:2] == ["You, Me and Dupree", "0.658"]
    choose(tab.measure_box, "Tanimoto")
    settle()
    assert line(tab, 0) == ["Snake on a Plane", "1.000", "7"]


def test_raising_the_minimum_overlap_empties_the_list_and_says_why(tab, settle):
    tab.overlap_box.setFocus()
    press("Ctrl+A")
    enter("7")
    settle()
    assert "No other person shares 7 items with Lisa Rose" in tab.list_area.message
    assert not tab.automatic_box.isChecked()
    tab.automatic_box.setFocus()
    press("Space")
    settle()
    assert tab.list.model().rowCount() == 6


def test_an_edit_refreshes_the_list_and_an_undefined_score_says_why(tab, document, settle):
    document.edit("Typing", lambda table: edits.set_cells(table, [6] * 3, [1, 3, 4], [3.7] * 3))
    settle()
    assert line(tab, 5) == ["Toby", "No variation to compare  –", "3"]


def test_names_stay_text(tab, document, settle):
    document.load(Project.of("T", Table.from_dense(["<b>Bob</b>", "<i>Al"], "xy", [[1, 2], [2, 3]])))
    settle()
    assert tab.list_title.textFormat() == Qt.TextFormat.PlainText
    assert "&lt;i&gt;Al" in tab.list.model().index(0, 0).data(Qt.ItemDataRole.ToolTipRole)


def test_the_list_copies_and_exports(tab, document, user, settle, tmp_path):
    document.set_focus(Focus("Toby"))
    settle()
    click_cell(tab.list, 0, 0)
    press("Ctrl+C")
    assert QApplication.clipboard().text().startswith("Lisa Rose\t0.99124070")
    user.answers = [tmp_path / "matches.csv"]
    click(tab.export_list_button)
    settle()
    assert (tmp_path / "matches.csv").read_text().splitlines()[1].startswith("Lisa Rose,0.99124070")
