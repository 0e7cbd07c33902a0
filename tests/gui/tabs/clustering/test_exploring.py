import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QTextDocumentFragment, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

from cintel_gui.document import Focus
from tests.gui import driving
from tests.gui.figures.drawn import blobs

LEFT, Key, Modifier = Qt.MouseButton.LeftButton, Qt.Key, Qt.KeyboardModifier


def drag(qtbot, widget, start, end):
    qtbot.mousePress(widget, LEFT, pos=QPoint(*map(round, start)))
    qtbot.mouseMove(widget, QPoint(*map(round, end)))
    qtbot.mouseRelease(widget, LEFT, pos=QPoint(*map(round, end)))


def label_point(view, line):
    return QPoint(int(view.geometry_now.labels_left) + 9, int(view.geometry_now.lines.at(line + 0.5)))


def press(qtbot, widget, *keys):
    widget.setFocus()
    for key in keys:
        qtbot.keyClick(widget, key)


def test_dragging_the_cut_regroups_every_view(qtbot, tab, described, show_view):
    view, tree = tab.views.tree_view, tab.analysis.scene.result
    heights = view.geometry_now.heights
    assert tab.groups_panel.count_box.value() == 3
    drag(qtbot, view.viewport(), (heights.at(view.figure.cut), 200), (heights.at(tree.height_for(2)), 220))
    described(tab)
    show_view(tab, "Map")
    assert tab.groups_panel.count_box.value() == tab.groups_panel.groups_model.rowCount() == 2
    for figure in (view.figure, tab.views.map_view.figure):
        assert figure.marks.groups.tolist() == tree.cut(2).tolist()


def test_the_wheel_zooms_about_the_pointer_and_dragging_pans(qtbot, tab):
    view, spot = tab.views.tree_view, QPointF(300, 300)
    under = view.geometry_now.lines.value(300)
    wheel = (Qt.MouseButton.NoButton, Modifier.ControlModifier, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(view.viewport(), QWheelEvent(spot, spot, QPoint(), QPoint(0, 360), *wheel))
    assert view.figure.line_span.count < 30
    assert view.geometry_now.lines.value(300) == pytest.approx(under)
    drag(qtbot, view.viewport(), (700, 300), (700, 200))
    assert view.geometry_now.lines.value(200) == pytest.approx(under)
    assert len(tab.analysis.exploration.selection) == 0


def test_keys_zoom_scroll_fit_and_cut(qtbot, tab):
    view = tab.views.tree_view
    press(qtbot, view, Key.Key_Plus, Key.Key_End)
    assert (view.figure.line_span.first, view.figure.line_span.count) == pytest.approx((20, 40))
    press(qtbot, view, Key.Key_0, Key.Key_BracketRight)
    assert (view.figure.line_span.count, view.figure.marks.count) == (60, 4)
    qtbot.mouseClick(tab.groups_panel.suggest_button, LEFT)
    assert view.figure.marks.count == 3


def test_widening_magnifies_the_heights_or_the_columns(qtbot, open_table, show_view):
    tab = open_table(blobs(20, 90))
    view, tallest = tab.views.tree_view, tab.views.tree_view.geometry_now.heights.high
    press(qtbot, view, Key.Key_Period)
    assert view.geometry_now.heights.high == pytest.approx(tallest / 1.5)
    show_view(tab, "Heat Map")
    press(qtbot, view, Key.Key_0, Key.Key_Period)
    assert (view.geometry_now.heights.high, view.figure.column_span.count) == (tallest, 60)


def test_arrow_keys_walk_the_tree(qtbot, tab):
    exploration, tree = tab.analysis.exploration, tab.analysis.scene.result
    press(qtbot, tab.views.tree_view, Key.Key_Down, Key.Key_Down)
    assert exploration.selection.tolist() == [tree.order[1]]
    press(qtbot, tab.views.tree_view, Key.Key_Left)
    assert exploration.selection.tolist() == tree.rows_under(tree.parent[tree.order[1]]).tolist()


def test_a_branch_is_flipped_collapsed_and_focused(qtbot, tab):
    view, tree = tab.views.tree_view, tab.analysis.scene.result
    node, groups = tree.group_nodes(3)[0], view.figure.marks.groups
    layout = view.geometry_now
    x, y = (
        layout.heights.at(tree.node_height[node]) - 8,
        layout.lines.at(view.figure.outline.branches.place[node]),
    )
    qtbot.mouseClick(view.viewport(), LEFT, pos=QPoint(int(x), int(y)))
    assert tab.analysis.exploration.selection.tolist() == tree.rows_under(node).tolist()
    press(qtbot, view, Key.Key_F)
    swapped = [*tree.rows_under(tree.right[node - 60]), *tree.rows_under(tree.left[node - 60])]
    assert view.figure.outline.order[:20].tolist() == swapped
    assert view.figure.marks.groups is groups
    press(qtbot, view, Key.Key_C)
    assert len(view.figure.outline) == 41
    assert view.figure.outline.label(0).endswith("and 19 others")
    press(qtbot, view, Key.Key_Return)
    assert view.figure.outline.leading.tolist() == swapped
    press(qtbot, view, Key.Key_Backspace)
    assert len(view.figure.outline) == 60


def test_search_opens_what_hides_the_match_and_jumps_to_it(qtbot, open_table):
    tab = open_table(blobs(600))
    view, exploration = tab.views.tree_view, tab.analysis.exploration
    exploration.select(np.arange(0, 600, 3))
    exploration.toggle_collapsed()
    tab.find_text()
    qtbot.keyClicks(tab.views.search_box, "row 333")
    qtbot.keyClick(tab.views.search_box, Key.Key_Return)
    span, line = view.figure.line_span, view.figure.outline.line_of(333)
    assert exploration.selection.tolist() == [333]
    assert view.figure.outline.label(line) == "Row 333"
    assert span.first <= line < span.first + span.count < span.first + 40


def test_a_tooltip_shows_markup_as_text(open_table):
    view = open_table(blobs(names=["<b>Bob</b>", "Ann"])).views.tree_view
    point = label_point(view, view.figure.outline.line_of(0))
    QApplication.sendEvent(view.viewport(), QHelpEvent(QHelpEvent.Type.ToolTip, point, point))
    assert QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText().startswith("<b>Bob</b>")
    QToolTip.hideText()


def test_the_rubber_band_selects_in_every_view(qtbot, tab, show_view):
    show_view(tab, "Map")
    view = tab.views.map_view
    rows, points = view.figure.spots(QRectF(view.rect()))
    inside = points[rows % 3 == 1]
    drag(qtbot, view, inside.min(axis=0) - 8, inside.max(axis=0) + 8)
    show_view(tab, "Circle")
    assert np.flatnonzero(tab.views.circle_view.figure.marks.selected).tolist() == list(range(1, 60, 3))
    assert tab.groups_panel.groups_view.currentIndex().row() == tab.analysis.scene.marks.groups[1]
    assert "Set apart by" in tab.groups_panel.details.text()


def test_a_click_in_the_circle_selects_the_leaf(qtbot, tab, show_view):
    show_view(tab, "Circle")
    view = tab.views.circle_view
    rows, points = view.figure.spots(QRectF(view.rect()))
    centre = view.figure.centre(QRectF(view.rect()))
    for at in (0, 25, 59):
        qtbot.mouseClick(view, LEFT, pos=QPointF(*(centre + (points[at] - centre) * 1.1)).toPoint())
        assert tab.analysis.exploration.selection.tolist() == [rows[at]]


def test_the_chosen_row_follows_between_tabs(qtbot, window, document, tab):
    view = tab.views.tree_view
    qtbot.mouseClick(view.viewport(), LEFT, pos=label_point(view, 7))
    assert document.focus == Focus(view.figure.outline.label(7))
    window.show_tab("ratings")
    document.set_focus(Focus("Row 41"))
    window.show_tab("clustering")
    assert tab.analysis.exploration.selection.tolist() == [41]


def test_a_key_enters_a_view_that_is_still_to_be_worked_out(tab, settle):
    tab.controls.axis_box.setFocus()
    driving.press("Alt+4")
    settle()
    assert tab.views.map_view.isVisible() and tab.views.map_view.hasFocus()
    driving.press("Alt+5")
    assert tab.views.kind_bar.tabText(tab.views.kind_bar.currentIndex()) == "Map"


def test_the_map_zooms_about_the_selection(tab, show_view):
    show_view(tab, "Map")
    view = tab.views.map_view
    tab.analysis.exploration.select(view.figure.rows[:1])
    before = view.figure.spots(QRectF(view.rect()))[1]
    view.setFocus()
    driving.press("=")
    after = view.figure.spots(QRectF(view.rect()))[1]
    assert after[0] == pytest.approx(before[0]) and after[-1] != pytest.approx(before[-1])
