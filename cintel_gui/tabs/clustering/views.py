"""The figures, with the bar that picks one and the commands that act on it."""

from functools import partial

from PySide6.QtCore import QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeySequence, QMouseEvent, QShortcut
from PySide6.QtWidgets import (
    QCheckBox,
    QFrame,
    QHBoxLayout,
    QMenu,
    QPushButton,
    QSizePolicy,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from cintel_gui import theme
from cintel_gui.figures.clusters.dendrogram import Dendrogram
from cintel_gui.figures.clusters.k_chart import KChartFigure
from cintel_gui.figures.clusters.kinds import FigureKind
from cintel_gui.figures.clusters.plane import PlaneFigure
from cintel_gui.figures.view import FigureView
from cintel_gui.tabs.clustering.analysis import Analysis
from cintel_gui.tabs.clustering.commands import Commands
from cintel_gui.tabs.clustering.plane_view import PlaneView
from cintel_gui.tabs.clustering.tree_view import TreeView
from cintel_gui.widgets.chooser import NameBox
from cintel_gui.widgets.placeholder import Placeholder
from cintel_gui.widgets.tabs import FlatTabBar


class ChartView(FigureView):
    count_chosen = Signal(int)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if isinstance(self.figure, KChartFigure) and event.button() == Qt.MouseButton.LeftButton:
            self.count_chosen.emit(self.figure.count_at(event.position(), QRectF(self.rect())))


class Views(QWidget):
    def __init__(self, analysis: Analysis, export_menu: QMenu) -> None:
        super().__init__()
        self._analysis, exploration = analysis, analysis.exploration
        self.tree_view, self.chart_view = TreeView(exploration), ChartView()
        self.circle_view = PlaneView(exploration, "Circular tree")
        self.map_view = PlaneView(exploration, "Map")
        self._stack = QStackedWidget()
        self._stack.setFrameShape(QFrame.Shape.StyledPanel)
        for view in (self.tree_view, self.circle_view, self.map_view, self.chart_view):
            self._stack.addWidget(view)
        self.placeholder = Placeholder(self._stack)
        self.kind_bar = FlatTabBar()
        self._set_up_switcher()
        self.column_tree_box = QCheckBox("Co&lumn tree")
        self.search_box = NameBox("Find a name", "search")
        self.search_box.setMaximumWidth(220)
        self.commands = Commands(analysis, self._stack)
        self._export_menu = export_menu
        self._arrange()
        self.kind_bar.currentChanged.connect(self._choose_kind)
        self.column_tree_box.clicked.connect(analysis.set_column_tree)
        self.search_box.chosen.connect(self._jump_to)
        self.chart_view.count_chosen.connect(analysis.set_count)
        for explorable in (self.tree_view, self.circle_view, self.map_view):
            exploration.revealed.connect(explorable.reveal)
        analysis.changed.connect(self._show_state)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._analysis.scene:
            self.commands.menu.popup(event.globalPos())

    def _set_up_switcher(self) -> None:
        self.kind_bar.setUsesScrollButtons(False)
        self.kind_bar.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.kind_bar.setAccessibleName("View")
        for place, kind in enumerate(FigureKind):
            keys = QKeySequence(f"Alt+{place + 1}")
            self.kind_bar.addTab(kind.label)
            self.kind_bar.setTabToolTip(place, keys.toString(QKeySequence.SequenceFormat.NativeText))
            QShortcut(keys, self).activated.connect(partial(self._enter, kind))

    def _arrange(self) -> None:
        commands, bar = self.commands, QHBoxLayout()
        bar.setSpacing(4)
        bar.addWidget(self.kind_bar)
        bar.addSpacing(theme.SPACING)
        bar.addWidget(self.column_tree_box)
        bar.addStretch(1)
        bar.addWidget(self.search_box, 100)
        bar.addSpacing(theme.SPACING)
        for action in (commands.zoom_out, commands.zoom_in, commands.fit):
            button = QToolButton()
            button.setDefaultAction(action)
            bar.addWidget(button)
        self._menu_buttons = [
            _menu_button("E&xplore", commands.menu),
            _menu_button("Ex&port", self._export_menu),
        ]
        for menu_button in self._menu_buttons:
            bar.addWidget(menu_button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(theme.SPACING - 2)
        layout.addLayout(bar)
        layout.addWidget(self.placeholder, 1)

    def _choose_kind(self, place: int) -> None:
        self._analysis.set_kind(list(FigureKind)[place])

    def _jump_to(self, row: int) -> None:
        self._analysis.exploration.reveal(row)
        self._focus_figure()

    def _enter(self, kind: FigureKind) -> None:
        if kind in self._analysis.kinds:
            self._analysis.set_kind(kind)
            self._focus_figure()

    def _focus_figure(self) -> None:
        if view := self._stack.currentWidget():
            view.setFocus()

    def _show_state(self) -> None:
        analysis, scene = self._analysis, self._analysis.scene
        with QSignalBlocker(self.kind_bar):
            for place, kind in enumerate(FigureKind):
                if self.kind_bar.isTabVisible(place) != (kind in analysis.kinds):
                    self.kind_bar.setTabVisible(place, kind in analysis.kinds)
            self.kind_bar.setCurrentIndex(list(FigureKind).index(analysis.kind))
        self.column_tree_box.setVisible(analysis.kind is FigureKind.HEATMAP)
        self.column_tree_box.setChecked(analysis.choices.column_tree)
        self.search_box.set_names(scene.prepared.table.rows if scene else ())
        for control in (self.search_box, *self._menu_buttons):
            control.setEnabled(scene is not None)
        self._show_figure()
        self.commands.update()

    def _show_figure(self) -> None:
        scene, kind = self._analysis.scene, self._analysis.kind
        figure = self._analysis.figure
        if scene is None:
            for view in (self.tree_view, self.circle_view, self.map_view, self.chart_view):
                view.set_figure(None)
        if figure is None:
            self.placeholder.show_message(self._analysis.waiting.title, self._analysis.waiting.advice)
            return
        self.placeholder.show_content()
        if isinstance(figure, Dendrogram):
            self._stack.setCurrentWidget(self.tree_view)
            self.tree_view.set_figure(figure)
        elif isinstance(figure, PlaneFigure):
            plane = self.map_view if kind is FigureKind.MAP else self.circle_view
            self._stack.setCurrentWidget(plane)
            plane.show_plane(figure)
        else:
            self._stack.setCurrentWidget(self.chart_view)
            self.chart_view.set_figure(figure)


def _menu_button(text: str, menu: QMenu) -> QPushButton:
    button = QPushButton(text)
    button.setMenu(menu)
    return button
