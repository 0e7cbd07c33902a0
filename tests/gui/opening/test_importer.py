import zipfile

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QWidget

from cintel_gui.opening.importer import Importer
from cintel_gui.widgets import dialogs


@pytest.fixture
def scripts(monkeypatch, qtbot):
    """What the user does in each dialog that opens. A dialog without a script fails the test."""
    scripts = []

    def run(dialog):
        dialog.show()
        scripts.pop(0)(dialog)
        accepted = dialog.result() == QDialog.DialogCode.Accepted
        dialog.close()
        return accepted

    monkeypatch.setattr(dialogs, "run", run)
    yield scripts
    assert not scripts


@pytest.fixture
def importer(qtbot, jobs):
    window = QWidget()
    qtbot.addWidget(window)
    return Importer(window, jobs)


@pytest.fixture
def click(qtbot, settle):
    def click(button):
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        settle()

    return click


@pytest.fixture
def opened(importer, scripts, settle, tmp_path):
    def open_file(content, *steps):
        path, readings = tmp_path / "table.csv", []
        if content:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        scripts.extend(steps)
        importer.read(path, readings.append)
        settle()
        return readings[0].table.to_dict() if readings else None

    return open_file


def test_a_clean_file_opens_without_a_preview(opened):
    assert opened("user,item,rating\nAnn,Alien,4\n") == {"Ann": {"Alien": 4}}


def test_a_file_that_no_option_would_help_gets_a_message(opened, user):
    assert opened(None) is None
    assert "table.csv" in user.told[0]


def test_cancelling_with_a_line_number_half_typed_reads_nothing_more(opened, qtbot, jobs):
    def cancel(dialog):
        box = dialog.choices.first_line
        box.setFocus()
        box.selectAll()
        qtbot.keyClicks(box, "2")
        dialog.reject()
        assert not jobs.shown

    assert opened("Name,A,B\nAnn,1,four\nBen,2,5\n", cancel) is None


def test_bad_cells_can_be_skipped(opened, click, qtmodeltester):
    def skip(dialog):
        assert "line 3" in dialog.message.text() and not dialog.open_button.isEnabled()
        click(dialog.answers[0])
        qtmodeltester.check(dialog.file_view.model(), force_py=True)
        click(dialog.open_button)

    assert opened("user,item,rating\nAnn,a,4\nAnn,b,four\n", skip) == {"Ann": {"a": 4}}


def test_escape_opens_nothing(opened, qtbot):
    assert opened("Title\n,a,b\nAnn,1,2\n", lambda dialog: qtbot.keyClick(dialog, Qt.Key.Key_Escape)) is None


def test_the_encoding_can_be_corrected(opened, click, qtbot, settle):
    def correct(dialog):
        qtbot.keyClicks(dialog.choices.lists["encoding"], "Cen")
        settle()
        click(dialog.open_button)

    assert opened("user,item,rating\nŁukasz,Rejs,4\n".encode("cp1250"), correct) == {"Łukasz": {"Rejs": 4}}


def test_a_column_can_be_given_another_role(opened, click, qtbot, settle):
    def rename(dialog):
        qtbot.keyClick(dialog.file_view, Qt.Key.Key_Home)
        qtbot.keyClick(dialog.file_view, Qt.Key.Key_Right)
        qtbot.keyClicks(dialog.role, "N")
        settle()
        click(dialog.choices.switches["transpose"])
        click(dialog.open_button)

    assert opened("Code,Painting,a,b\nE1,Lake,1,2\n", rename) == {"a": {"Lake": 1}, "b": {"Lake": 2}}


def test_worded_answers_are_mapped(opened, click, qtbot, settle):
    def map_words(dialog):
        field = dialog.words.fields["So-so"]
        qtbot.keyClicks(field, "3x")
        click(dialog.words.use)
        assert "3x" in dialog.words.hint.text()
        qtbot.keyClicks(field, "2,5\r")
        settle()
        click(dialog.open_button)

    table = opened("Name,a,b\nAnn,Good,So-so\nBen,Unseen,Good\n", map_words)
    assert table == {"Ann": {"a": 4, "b": 2.5}, "Ben": {"b": 4}}


def test_a_sheet_is_chosen(opened, click, tmp_path):
    with zipfile.ZipFile(tmp_path / "table.csv", "w") as archive:
        archive.writestr("May.csv", ",a\nAnn,1\n")
        archive.writestr("June.csv", ",a\nBen,2\n")

    def choose(dialog):
        click(dialog.answers[1])
        click(dialog.open_button)

    assert opened(None, choose) == {"Ben": {"a": 2}}


def test_the_clipboard(importer, settle):
    readings = []
    QGuiApplication.clipboard().setText("\tAlien\nAnn\t4\n")
    importer.read_clipboard(readings.append)
    settle()
    assert readings[0].table.to_dict() == {"Ann": {"Alien": 4}}


def test_a_club_pools_exports_one_undo_step_each(importer, document, scripts, qtbot, settle, tmp_path):
    path, before = tmp_path / "ratings.csv", document.table
    path.write_text("Const,Your Rating,Title,Year\ntt1,9,Superman Returns,2006\ntt2,4,Up,2009\n")

    def add(dialog):
        assert dialog.titles.widget(0).model().stringList() == ["Up (2009)"]
        qtbot.keyClick(dialog.name, Qt.Key.Key_Return)

    def add_another(dialog):
        assert dialog.name.text() == "Me (2)"
        qtbot.keyClicks(dialog.name, "Ben\r")

    for script in (add, add_another):
        scripts.append(script)
        importer.add_to_table(document, path)
        settle()
    rows = document.table.to_dict()
    assert rows["Me"] == rows["Ben"] == {"Superman Returns": 4.5, "Up (2009)": 2}
    assert document.focus.name == "Ben"
    document.undo_stack.undo()
    document.undo_stack.undo()
    assert document.table is before
