"""What can be done to the figure on show. The keys work while the figure has the focus."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QStackedWidget

from cintel_gui.figures.clusters.kinds import FigureKind
from cintel_gui.tabs.clustering.analysis import Analysis
from cintel_gui.tabs.clustering.gestures import ZOOM_STEP
from cintel_gui.tabs.clustering.plane_view import PlaneView
from cintel_gui.tabs.clustering.tree_view import TreeView


class Commands(QObject):
    def __init__(self, analysis: Analysis, views: QStackedWidget) -> None:
        super().__init__(views)
        self._analysis, self._views, exploration = analysis, views, analysis.exploration
        self.menu = QMenu(views)
        self.focus = self._add("F&ocus on Branch", exploration.focus, "Return", "Enter")
        self.collapse = self._add("&Collapse Branch", exploration.toggle_collapsed, "C")
        self.flip = self._add("&Flip Branch", exploration.flip, "F")
        self.whole_tree = self._add("Show &Whole Tree", exploration.show_whole_tree, "Backspace")
        self.deselect = self._add("Clear &Selection", exploration.clear_selection, "Esc")
        self.menu.addSeparator()
        self._add("&More Groups", partial(self._change_count, 1), "]")
        self._add("Fewer &Groups", partial(self._change_count, -1), "[")
        self.menu.addSeparator()
        self.zoom_in = self._add("Zoom &In", partial(self._zoom, ZOOM_STEP), "+", "=", "Ctrl++", "Ctrl+=")
        self.zoom_out = self._add("Zoom O&ut", partial(self._zoom, 1 / ZOOM_STEP), "-", "Ctrl+-")
        self.widen = self._add("", partial(self._zoom_across, ZOOM_STEP), ".")
        self.narrow = self._add("", partial(self._zoom_across, 1 / ZOOM_STEP), ",")
        self.fit = self._add("Fi&t to Window", self._fit, "0", "Ctrl+0")
        for action, caption, tip in (
            (self.zoom_in, " + ", "Zoom in (+, or Ctrl and the wheel)"),
            (self.zoom_out, " − ", "Zoom out (−, or Ctrl and the wheel)"),
            (self.fit, "Fit", "Fit to window (0)"),
        ):
            action.setIconText(caption)
            action.setToolTip(tip)

    def update(self) -> None:
        exploration, kind = self._analysis.exploration, self._analysis.kind
        has_fork = exploration.fork is not None
        self.focus.setEnabled(has_fork)
        for action in (self.collapse, self.flip):
            action.setEnabled(has_fork and kind is not FigureKind.MAP)
        self.collapse.setText("&Expand Branch" if exploration.is_collapsed else "&Collapse Branch")
        self.whole_tree.setEnabled(exploration.is_partly_hidden)
        self.deselect.setEnabled(len(exploration.selection) > 0)
        for action in (self.zoom_in, self.zoom_out, self.fit):
            action.setEnabled(exploration.scene is not None and kind is not FigureKind.KCHART)
        for action, verb in ((self.widen, "Wi&den"), (self.narrow, "&Narrow")):
            action.setText(f"{verb} {'Columns' if kind is FigureKind.HEATMAP else 'Distance Axis'}")
            action.setVisible(kind in (FigureKind.DENDROGRAM, FigureKind.HEATMAP))

    def _add(self, text: str, act: Callable[[], None], *keys: str) -> QAction:
        action = self.menu.addAction(text)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        action.setShortcutVisibleInContextMenu(True)
        action.triggered.connect(lambda: act())
        self._views.addAction(action)
        return action

    def _change_count(self, by: int) -> None:
        if scene := self._analysis.scene:
            self._analysis.set_count(min(max(scene.marks.count + by, 1), len(scene.marks.groups)))

    def _zoom(self, factor: float) -> None:
        if isinstance(view := self._views.currentWidget(), TreeView | PlaneView):
            view.zoom(factor)

    def _zoom_across(self, factor: float) -> None:
        if isinstance(view := self._views.currentWidget(), TreeView):
            view.zoom_across(factor)

    def _fit(self) -> None:
        if isinstance(view := self._views.currentWidget(), TreeView | PlaneView):
            view.fit()
