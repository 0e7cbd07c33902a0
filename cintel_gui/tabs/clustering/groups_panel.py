"""The groups, and the members of the chosen group or selection."""

from itertools import accumulate

import numpy as np
from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHBoxLayout,
    QHeaderView,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from cintel_engine.arrays import Ints
from cintel_engine.progress import Progress
from cintel_engine.table import Table, unique_names
from cintel_gui import theme
from cintel_gui.document import Document
from cintel_gui.figures.clusters.scene import MOST_NAMED_GROUPS, Scene
from cintel_gui.jobs import Jobs
from cintel_gui.tabs.clustering.analysis import Analysis
from cintel_gui.tabs.clustering.groups_model import HEADINGS, GroupsModel
from cintel_gui.widgets.listing import ListingView
from cintel_gui.widgets.number_box import NumberBox
from cintel_gui.widgets.table_view import PADDING, TableView
from cintel_gui.widgets.text import buddy_label, muted_label

MOST_FEATURE_LETTERS = 130


class GroupsPanel(QWidget):
    def __init__(self, document: Document, jobs: Jobs, analysis: Analysis, bar_height: int) -> None:
        """`bar_height` is that of the bar over the figure, with which the top row lines up."""
        super().__init__()
        self._document, self._jobs, self._analysis = document, jobs, analysis
        self._members: Ints = np.empty(0, np.int64)
        self._group: int | None = None
        self._is_following = False
        self.count_box, self.suggest_button = NumberBox(0, least_text="Auto"), QPushButton()
        self.groups_view, self.members_view = TableView(), ListingView(document, jobs, "Members")
        self.groups_model = GroupsModel(analysis, self.groups_view)
        self.details = muted_label()
        self.table_button = QPushButton("&New Table from Selection")
        self._set_up_list()
        for view in (self.groups_view, self.members_view):
            view.row_header.setDefaultSectionSize(self.fontMetrics().height() + 7)
        self._arrange(bar_height)
        self.count_box.valueChanged.connect(analysis.set_count)
        self.suggest_button.clicked.connect(self._take_suggestion)
        self.groups_view.selectionModel().selectionChanged.connect(self._select_groups)
        self.members_view.activated.connect(self._reveal_member)
        self.table_button.clicked.connect(self._make_table)
        analysis.changed.connect(self._show_state)

    def _set_up_list(self) -> None:
        view = self.groups_view
        view.setModel(self.groups_model)
        view.setAccessibleName("Groups")
        view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        view.setTabKeyNavigation(False)
        view.setIconSize(QSize(11, 11))
        view.row_header.hide()
        view.column_header.setSectionsClickable(False)
        view.column_header.setHighlightSections(False)
        view.column_header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for column, widest in ((1, "9,999"), (2, HEADINGS[2])):
            view.setColumnWidth(column, view.fontMetrics().horizontalAdvance(widest) + 2 * PADDING + 2)

    def _arrange(self, bar_height: int) -> None:
        top = QHBoxLayout()
        top.addStrut(bar_height)
        top.addWidget(buddy_label("&Groups", self.count_box))
        top.addWidget(self.count_box)
        top.addWidget(self.suggest_button)
        top.addStretch()
        self.details.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(theme.SPACING - 2)
        layout.addLayout(top)
        layout.addWidget(self.groups_view, 5)
        layout.addWidget(self.details)
        layout.addWidget(self.members_view, 4)
        layout.addWidget(self.table_button)

    def _show_state(self) -> None:
        scene, suggested = self._analysis.scene, self._analysis.suggested_count
        self.count_box.setEnabled(self._analysis.settings is not None)
        with QSignalBlocker(self.count_box):
            self.count_box.setMinimum(1 if self._analysis.count and scene else 0)
        self.count_box.set_value(self._analysis.count or 0)
        self.suggest_button.setText(f"Suggested: {suggested}" if suggested else "Suggest")
        self.suggest_button.setEnabled(scene is not None and suggested != scene.marks.count)
        self._is_following = True
        self.groups_model.show(scene.marks if scene else None)
        rows = self._analysis.exploration.selection
        self._group = scene.marks.whole_group(rows) if scene else None
        self._mark_group(scene)
        self._is_following = False
        self._show_members(scene, rows)

    def _mark_group(self, scene: Scene | None) -> None:
        """The list's own selection is kept only while it says the same as the figures'."""
        view = self.groups_view
        marked = view.selected_lines(Qt.Orientation.Vertical)
        if self._group is not None and marked != [self._group]:
            view.setCurrentIndex(self.groups_model.index(self._group, 0))
            view.selectRow(self._group)
        elif (
            scene and marked and not np.array_equal(np.isin(scene.marks.groups, marked), scene.marks.selected)
        ):
            view.clearSelection()

    def _show_members(self, scene: Scene | None, rows: Ints) -> None:
        description, heading = self._analysis.description, "Selected"
        if scene is None:
            text = ""
        elif self._group is not None and description:
            group, heading = description.groups[self._group], "Members, most typical first"
            rows, text = group.members, _set_apart(group.features, scene.prepared.table.column_noun.plural)
        elif len(rows):
            text = f"{scene.prepared.table.row_noun.counted(len(rows))} selected."
        elif scene.marks.count > MOST_NAMED_GROUPS:
            text = f"More than {MOST_NAMED_GROUPS} groups are not named or scored."
        else:
            text = "Choose a group to see its members and what sets it apart."
        self.details.setText(text)
        self.table_button.setText(f"&New Table from {'Selection' if self._group is None else 'Group'}")
        for control in (self.members_view, self.table_button):
            control.setVisible(len(rows) > 0)
        if not np.array_equal(rows, self._members) or heading not in self.members_view.listing:
            self._members = rows
            self.members_view.set_listing({heading: scene.outline.labels.names[rows] if scene else ()})

    def _take_suggestion(self) -> None:
        self._analysis.set_count(None)

    def _select_groups(self) -> None:
        if not self._is_following and (scene := self._analysis.scene):
            groups = self.groups_view.selected_lines(Qt.Orientation.Vertical)
            self._analysis.exploration.select(np.flatnonzero(np.isin(scene.marks.groups, groups)))

    def _reveal_member(self) -> None:
        self._analysis.exploration.reveal(int(self._members[self.members_view.currentIndex().row()]))

    def _make_table(self) -> None:
        """With the user's own values and every column, the same way round as the table it came from."""
        if (scene := self._analysis.scene) is None:
            return
        document, prepared = self._document, scene.prepared
        table, rows = document.table, prepared.kept[self._analysis.exploration.selection]
        wanted = (
            f"{document.table_name}: {'selection' if self._group is None else scene.marks.name(self._group)}"
        )

        def take(progress: Progress) -> Table:
            return (
                table.transposed().take_rows(rows).transposed()
                if prepared.settings.columns
                else table.take_rows(rows)
            )

        def add(part: Table) -> None:
            name = unique_names([*document.project.tables, wanted])[-1]
            document.add_table(name, part)
            document.notify(f"Made the table “{name}”. The table list in the toolbar leads back.")

        self._jobs.start("table from group", "Making the table", take, add)


def _set_apart(features: tuple[str, ...], noun: str) -> str:
    if not features:
        return "Nothing sets this group apart."
    lengths = accumulate(map(len, features))
    shown = features[: max(sum(length <= MOST_FEATURE_LETTERS for length in lengths), 1)]
    return f"Set apart by these {noun}: {' · '.join(shown)[: 2 * MOST_FEATURE_LETTERS]}"
