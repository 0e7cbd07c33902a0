import json
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLineEdit

from cintel_engine.cluster.results import KMeans
from cintel_engine.files.project_file import read_project
from cintel_engine.files.writing import write_table
from cintel_engine.project import Project
from cintel_engine.table import Table
from cintel_gui.tabs.clustering import work
from cintel_gui.tabs.clustering.choices import Choices
from tests.gui.figures.drawn import blobs

LEFT = Qt.MouseButton.LeftButton


def offered(box):
    return [box.itemText(at) for at in range(box.count())]


def rename(qtbot, tab, group, name):
    view = tab.groups_panel.groups_view
    view.setFocus()
    view.setCurrentIndex(view.model().index(group, 0))
    qtbot.keyClick(view, Qt.Key.Key_F2)
    editor = view.findChildren(QLineEdit)[-1]
    editor.setText(name)
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: tab.analysis.scene.marks.name(group) == name)


def test_an_empty_table_says_what_to_do(open_table):
    assert "Open a table" in open_table(Table.from_dict({})).views.placeholder.message


def test_only_valid_methods_are_offered(tab, choose):
    choose(tab.controls.method_box, "k-means")
    choose(tab.controls.measure_box, "Manhattan")
    assert [text.split()[0] for text in offered(tab.controls.method_box)] == [
        "Average",
        "Complete",
        "Single",
        "Midpoint",
    ]
    assert "Manhattan distance" in tab.views.tree_view.figure.axis_title


def test_columns_can_be_clustered(tab, choose):
    choose(tab.controls.axis_box, "Items")
    assert tuple(tab.views.tree_view.figure.outline.labels.names) == blobs().columns


def test_a_long_job_waits_for_run_and_can_be_cancelled(qtbot, monkeypatch, open_table, jobs, settle):
    monkeypatch.setattr(work, "MOST_QUICK_ROWS", 10)
    tab = open_table(blobs())
    assert "Ready to cluster 60" in tab.views.placeholder.message
    qtbot.mouseClick(tab.controls.run_button, LEFT)
    jobs.cancel("clustering")
    settle()
    assert "Stopped" in tab.views.placeholder.message
    qtbot.mouseClick(tab.controls.run_button, LEFT)
    settle()
    assert tab.views.placeholder.message == ""
    assert not tab.controls.run_button.isVisible()


@pytest.mark.parametrize("hidden", [False, True])
def test_a_result_for_an_older_table_is_never_shown(window, document, tab, settle, hidden):
    tab.refresh()
    window.show_tab("ratings" if hidden else "clustering")
    document.edit("Shrink", lambda table: table.take_rows(range(9)))
    assert tab.views.tree_view.figure is None
    window.show_tab("clustering")
    settle()
    assert len(tab.views.tree_view.figure.outline) == 9


def test_a_refusal_is_shown_in_place(tab, settle, user):
    tab.controls.min_filled_box.setValue(50)
    settle()
    assert "fewer than 50" in tab.views.placeholder.message
    assert user.told == []


def test_k_means_takes_its_count_from_the_chart(qtbot, tab, choose, show_view, settle):
    choose(tab.controls.method_box, "k-means")
    assert isinstance(tab.analysis.scene.result, KMeans)
    assert tab.views.tree_view.figure.heat and tab.groups_panel.count_box.value() == 3
    show_view(tab, "Choose k")
    qtbot.mouseClick(tab.views.chart_view, LEFT, pos=QPoint(tab.views.chart_view.width() - 20, 100))
    settle()
    assert tab.groups_panel.groups_model.rowCount() == tab.views.chart_view.figure.chosen == 12
    show_view(tab, "Heat Map")
    assert tab.views.tree_view.figure.outline.order.tolist() == tab.analysis.scene.result.order.tolist()


def test_too_few_distinct_rows_are_explained(open_table, choose, settle):
    tab = open_table(Table.from_dense("abcd", "xy", [[1, 2], [1, 2], [5, 1], [5, 1]]))
    choose(tab.controls.method_box, "k-means")
    tab.groups_panel.count_box.setValue(4)
    settle()
    assert "instead of 4" in tab.notice.text()


def test_a_name_stays_with_its_members(qtbot, tab, described):
    members = tab.analysis.scene.marks.groups == 2
    rename(qtbot, tab, 2, "Mine")
    for count in (1, 3):
        tab.groups_panel.count_box.setValue(count)
        described(tab)
        marks = tab.analysis.scene.marks
        assert ("Mine" in marks.all_names()) == (count == 3)
    assert marks.name(marks.whole_group(np.flatnonzero(members))) == "Mine"


def test_settings_cut_and_names_are_kept_in_the_project(qtbot, document, tab, choose, described, settle):
    choose(tab.controls.method_box, "Complete linkage")
    tab.controls.seed_box.setValue(7)
    settle()
    tab.analysis.exploration.cut_at(tab.analysis.scene.result.height[-5] + 1e-9)
    described(tab)
    rename(qtbot, tab, 1, "Kept")
    before = tab.analysis.scene
    document.load(replace(document.project, settings=json.loads(json.dumps(document.project.settings))))
    described(tab)
    after = tab.analysis.scene
    assert after.result is not before.result
    assert (after.prepared.settings, after.cut) == (before.prepared.settings, before.cut)
    assert (after.marks.count, after.marks.name(1), after.prepared.settings.seed) == (5, "Kept", 7)


def test_naming_a_group_is_an_undo_step_and_unsaved_work(qtbot, document, tab):
    automatic = tab.analysis.scene.marks.name(1)
    rename(qtbot, tab, 1, "Mine")
    assert document.modified
    document.undo_stack.undo()
    assert (tab.analysis.scene.marks.name(1), document.modified) == (automatic, False)
    document.undo_stack.redo()
    assert tab.analysis.scene.marks.name(1) == "Mine"


def test_saving_to_a_table_file_does_not_drop_a_name(qtbot, window, tab, user, settle, tmp_path):
    write_table(blobs(), tmp_path / "blobs.csv")
    window.session.open(tmp_path / "blobs.csv")
    settle()
    rename(qtbot, tab, 1, "Mine")
    user.answers += ["Save As…", tmp_path / "blobs.cintel"]
    window.commands["Save"].trigger()
    settle()
    assert "would leave out 1 group name" in user.told[0]
    assert list(read_project(tmp_path / "blobs.cintel").group_names["blobs"].values()) == ["Mine"]


def test_settings_saved_by_version_1_0_are_kept():
    settings = {
        "columns": False,
        "measure": "cosine",
        "scaling": "log",
        "min_filled": 2,
        "min_column_filled": 3,
    }
    settings |= {"linkage": "single", "kmeans": False, "groups": None, "seed": 7}
    saved = {"columns": False, "settings": settings, "count": 4, "cut": 0.5, "names": {"3:1f": "Kept"}}
    saved |= {"kind": "circle", "column_tree": True}
    project = Project.of("Table", blobs()).with_settings("clustering", saved)
    restored = Choices.from_json(saved).to_json() | {"names": project.group_names["Table"]}
    del settings["groups"]  # It was never set: the count stands beside the settings.
    assert restored == saved


@pytest.mark.parametrize("damage", [{"kind": "pie"}, {"settings": {"measure": "new"}}])
def test_unreadable_choices_give_the_defaults(damage):
    assert Choices.from_json({**Choices(count=4).to_json(), **damage}) == Choices()


@pytest.mark.parametrize("columns", [False, True])
def test_a_group_becomes_a_table_of_the_original_values(qtbot, document, open_table, choose, settle, columns):
    table = blobs(30)
    tab = open_table(table.transposed() if columns else table)
    tab.analysis.set_axis(columns)
    settle()
    choose(tab.controls.scaling_box, "Standardise columns")
    tab.groups_panel.groups_view.selectRow(1)
    rows = tab.analysis.exploration.selection.tolist()
    qtbot.mouseClick(tab.groups_panel.table_button, LEFT)
    settle()
    made = document.table.transposed() if columns else document.table
    assert len(document.project.tables) == 2 and 1 < len(rows) < 30
    assert made.to_dict() == table.take_rows(rows).to_dict()
