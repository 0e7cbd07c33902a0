import csv
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest
from Bio import Phylo
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from scipy.cluster.hierarchy import leaves_list

from cintel_engine import samples
from cintel_gui.widgets import dialogs

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def export_dialog(monkeypatch, window):
    """File > Export, without blocking."""

    def open_dialog():
        opened = []
        monkeypatch.setattr(dialogs, "run", opened.append)
        window.export()
        opened[0].show()
        return opened[0]

    return open_dialog


@pytest.fixture
def export(user, settle, tmp_path):
    def export(action, name):
        user.answers.append(tmp_path / name)
        action.trigger()
        settle()
        return tmp_path / name

    return export


def test_the_preview_states_the_size_that_is_saved_on_white(
    qtbot, tab, export_dialog, user, settle, tmp_path
):
    tab.setPalette(QPalette(QColor("#202020"), QColor("#202020")))
    dialog = export_dialog()
    qtbot.waitUntil(lambda: not dialog.pane.image.isNull())
    user.answers.append(tmp_path / "tree.jpg")
    qtbot.mouseClick(dialog.save_button, LEFT)
    settle()
    with Image.open(tmp_path / "tree.jpg") as image:
        assert dialog.caption.text().startswith(f"{image.width:,} × {image.height:,} pixels")
        assert image.getpixel((2, 2)) == (255, 255, 255)


def test_the_selected_branch_is_exported_alone(qtbot, tab, export_dialog, choose, user, settle, tmp_path):
    tab.analysis.exploration.select(np.arange(0, 60, 3))
    dialog = export_dialog()
    choose(dialog.part_box, "Selected branch")
    choose(dialog.format_box, "SVG")
    qtbot.keyClicks(dialog.title_box, "A third")
    user.answers.append(tmp_path / "branch.svg")
    qtbot.mouseClick(dialog.save_button, LEFT)
    settle()
    texts = {text.strip() for text in ElementTree.parse(tmp_path / "branch.svg").getroot().itertext()}
    assert {text for text in texts if text.startswith("Row")} == {f"Row {row}" for row in range(0, 60, 3)}
    assert "A third" in texts


def test_the_next_export_starts_from_the_last(qtbot, tab, export_dialog, user, settle, tmp_path):
    dialog = export_dialog()
    qtbot.keyClicks(dialog.title_box, "Figure 1")
    dialog.automatic_box.click()
    dialog.width_box.setValue(16)
    user.answers.append(tmp_path / "tree.jpg")
    chosen = dialog.options
    qtbot.mouseClick(dialog.save_button, LEFT)
    settle()
    assert export_dialog().options == chosen and (chosen.title, chosen.width_cm) == ("Figure 1", 16)


def test_the_whole_tree_can_be_exported_while_a_branch_has_the_focus(tab, export_dialog, choose):
    tab.analysis.exploration.select(np.arange(0, 60, 3))
    tab.analysis.exploration.focus()
    dialog = export_dialog()
    assert len(dialog.figure.outline) == 20
    choose(dialog.part_box, "Whole figure")
    assert len(dialog.figure.outline) == 60
    dialog.reject()


def test_the_figure_is_copied_at_the_size_asked_for(qtbot, tab, export_dialog, settle):
    dialog = export_dialog()
    dialog.automatic_box.setChecked(False)
    for box, value in ((dialog.width_box, 25.4), (dialog.height_box, 12.7), (dialog.dpi_box, 100)):
        box.setValue(value)
    qtbot.mouseClick(dialog.copy_button, LEFT)
    settle()
    assert QGuiApplication.clipboard().image().size().toTuple() == (1000, 500)
    QGuiApplication.clipboard().clear()


def test_groups_are_exported_with_their_names(tab, export):
    tab.analysis.rename(0, "=First")
    first = tab.views.tree_view.figure.outline.label(0)
    rows = list(csv.reader(export(tab.export_menu.groups_action, "groups.csv").read_text().splitlines()))
    sheet = openpyxl.load_workbook(export(tab.export_menu.groups_action, "groups.xlsx")).active
    assert len(rows) == 61 and rows[1][:2] == [first, "1"]
    assert [cell.value for cell in sheet[2]] == [first, 1, "=First"]
    assert sheet["C2"].data_type == "s"


def test_trees_are_exported_as_they_are_shown(tab, export):
    tab.analysis.exploration.select(np.arange(60))
    tab.analysis.exploration.flip()
    menu, order = tab.export_menu, tab.views.tree_view.figure.outline.order.tolist()
    names = [f"Row {row}" for row in order]
    assert [
        leaf.name for leaf in Phylo.read(export(menu.newick_action, "t.nwk"), "newick").get_terminals()
    ] == names
    assert [
        line.strip() for line in export(menu.text_action, "t.txt").read_text().splitlines() if "Row" in line
    ] == names
    assert (
        leaves_list(np.loadtxt(export(menu.merges_action, "t.csv"), delimiter=",", skiprows=1)).tolist()
        == order
    )


def test_groups_of_feeds_are_exported_as_folders(tab, document, export, settle):
    tab.export_menu.aboutToShow.emit()
    assert not tab.export_menu.folders_action.isVisible()
    document.load(samples.feeds())
    settle()
    tab.export_menu.aboutToShow.emit()
    assert tab.export_menu.folders_action.isVisible()
    folders = ElementTree.parse(export(tab.export_menu.folders_action, "feeds.opml")).find("body")
    marks = tab.analysis.scene.marks
    assert [folder.get("text") for folder in folders] == marks.all_names()
    assert [len(folder) for folder in folders] == np.bincount(marks.groups).tolist()
