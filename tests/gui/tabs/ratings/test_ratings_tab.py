import random

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QLineEdit

from cintel_engine.project import Project
from cintel_engine.table import Kind, Table
from cintel_gui.document import Focus
from tests.gui.driving import choose, click_cell, enter, press, type_text

SHIFT = Qt.KeyboardModifier.ShiftModifier
TOBY, LADY = 6, "Lady in the Water"


@pytest.fixture
def tab(window):
    return window.tab("ratings")


def ratings(document, name):
    return document.table.to_dict()[name]


def test_the_model_keeps_qts_rules(qtmodeltester, tab):
    qtmodeltester.check(tab.grid.grid_model)


def test_typing_clearing_and_undoing(window, tab, document):
    click_cell(tab.grid, TOBY, 0)
    enter("0")
    assert ratings(document, "Toby")[LADY] == 0
    assert window.isWindowModified()
    press("Delete")
    assert LADY not in ratings(document, "Toby")
    press("Ctrl+Z")
    assert tab.grid.model().index(TOBY, 0).data() == "0"
    press("Ctrl+Z")
    assert tab.grid.model().index(TOBY, 0).data() == ""
    assert not window.isWindowModified()


def test_enter_moves_down_and_a_decimal_comma_is_understood(tab, document):
    click_cell(tab.grid, 0, 0)
    enter("1,5")
    enter("2")
    assert document.table.dense()[:2, 0].tolist() == [1.5, 2]


def test_a_bad_entry_is_refused_in_place(tab, document):
    click_cell(tab.grid, 0, 0)
    enter("four")
    editor = QApplication.focusWidget()
    assert isinstance(editor, QLineEdit)
    assert editor.validator().reason.isVisible()
    assert "“four” is not a number" in editor.validator().reason.text()
    press("Escape")
    assert not document.modified


def test_a_value_still_being_typed_is_saved(window, tab, user, settle, tmp_path):
    click_cell(tab.grid, TOBY, 0)
    type_text("1.25")
    user.answers = [tmp_path / "out.json"]
    press("Ctrl+S")
    settle()
    assert "1.25" in (tmp_path / "out.json").read_text()


@pytest.mark.parametrize("size", [0, 20])
@pytest.mark.parametrize("in_panel", [False, True])
def test_a_value_being_typed_stays_out_of_a_table_that_arrives_meanwhile(
    tab, document, settle, size, in_panel
):
    names = [f"N{number}" for number in range(size)]
    arrived = Table.from_dict({row: dict.fromkeys(names, 1.0) for row in names})
    settle()
    click_cell(tab.panel.grid if in_panel else tab.grid, 1, 0)
    type_text("7")
    document.add_table("Other", arrived)
    tab.find_box.setFocus()
    settle()
    assert document.table is arrived


def test_copy_cut_and_paste_blocks(tab, document):
    click_cell(tab.grid, 0, 0)
    click_cell(tab.grid, 1, 1, SHIFT)
    press("Ctrl+X")
    assert QApplication.clipboard().text() == "2.5\t3.5\n3\t3.5\n"
    assert LADY not in ratings(document, "Gene Seymour")
    click_cell(tab.grid, 5, 0)
    press("Ctrl+V")
    assert document.table.dense()[5:, :2].tolist() == [[2.5, 3.5], [3, 3.5]]


def test_one_value_fills_the_selection(tab, document):
    QApplication.clipboard().setText("2")
    click_cell(tab.grid, 0, 0)
    press("Ctrl+A", "Ctrl+V")
    assert set(document.table.dense().ravel()) == {2}


def test_a_bad_paste_changes_nothing(window, tab, document):
    QApplication.clipboard().setText("1\t2\n3\tx\n")
    click_cell(tab.grid, 0, 0)
    press("Ctrl+V")
    assert not document.modified
    assert "line 2" in window.toast.label.text()


def test_pasting_into_an_empty_table(window, tab, document):
    document.load(Project.empty())
    assert "paste cells" in tab.placeholder.message
    window.show_tab("ratings")
    QApplication.clipboard().setText("\tAlien\nAnn\t4\n")
    press("Ctrl+V")
    assert document.table.to_dict() == {"Ann": {"Alien": 4}}


def test_add_rename_and_delete(tab, document, user):
    user.answers = ["Toby", "Me", "Alien", "Aliens"]
    press("Ctrl+Shift+P")
    assert "already used" in user.told[1]
    assert document.focus == Focus("Me")
    press("Ctrl+Shift+I")
    enter("4")
    tab.columns.rename.trigger()
    assert ratings(document, "Me") == {"Aliens": 4}
    tab.rows.delete.trigger()
    assert "Me" not in document.table.rows


def test_a_headings_menu_acts_on_that_line_even_when_a_column_is_selected(tab, document):
    tab.grid.selectColumn(1)
    header = tab.grid.row_header
    header.customContextMenuRequested.emit(QPoint(5, header.sectionViewportPosition(1) + 5))
    tab.rows.menu.close()
    tab.rows.delete.trigger()
    assert len(document.table.rows) == 6
    assert "Gene Seymour" not in document.table.rows


def test_find_jumps_to_a_column(tab, document):
    press("Ctrl+F")
    enter("night")
    assert document.table.columns[tab.grid.currentIndex().column()] == "The Night Listener"
    assert document.focus == Focus("The Night Listener", is_column=True)


def test_the_panel_lists_one_persons_ratings_and_adds_one_by_title(tab, document, settle):
    click_cell(tab.grid, TOBY, 0)
    settle()
    model = tab.panel.grid.model()
    assert [model.index(row, 0).data() for row in range(model.rowCount())] == ["4.5", "4", "1"]
    tab.panel.search.setFocus()
    for text in ("water lady", "2", "luck", "3"):
        enter(text)
    assert ratings(document, "Toby").items() >= {LADY: 2, "Just My Luck": 3}.items()


def test_cells_are_shaded_by_value(tab, settle):
    picture = tab.grid.viewport().grab().toImage()

    def lightness(row, column):
        cell = tab.grid.visualRect(tab.grid.model().index(row, column))
        return picture.pixelColor(cell.left() + 5, cell.top() + 5).lightness()

    blank, one, five = lightness(TOBY, 0), lightness(TOBY, 4), lightness(1, 3)
    assert blank > one > five


def test_switching_to_counts_and_back(tab, document, settle, user):
    choose(tab.kind_box, "Counts: blank is zero")
    settle()
    assert document.table.kind is Kind.COUNTS
    assert tab.grid.model().index(TOBY, 0).data() == "0"
    user.answers = ["Zero Means Not Rated"]
    choose(tab.kind_box, "Ratings: blank is unknown")
    settle()
    assert tab.grid.model().index(TOBY, 0).data() == ""


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_edits_undoes_to_the_start_and_redoes_to_the_end(tab, document, user, settle, seed):
    chance, start = random.Random(seed), document.table.to_dict()
    commands = [tab.transpose.trigger, lambda: enter("7"), lambda: press("Delete"), lambda: press("Ctrl+V")]
    for lines in (tab.rows, tab.columns):
        commands += [action.trigger for action in lines.menu.actions()]
    QApplication.clipboard().setText("1\t2\n\t4\n")
    for step in range(40):
        user.answers = [f"Name {step}"]
        tab.grid.go_to(chance.randrange(7), chance.randrange(7))
        tab.grid.setFocus()
        chance.choice(commands)()
        settle()
    end, steps = document.table.to_dict(), document.undo_stack.count()
    assert steps > 20
    press(*["Ctrl+Z"] * steps)
    assert list(document.table.to_dict().items()) == list(start.items())
    assert not document.modified
    press(*["Ctrl+Shift+Z"] * steps)
    assert list(document.table.to_dict().items()) == list(end.items())
