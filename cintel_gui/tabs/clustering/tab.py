"""The Clustering tab."""

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QSplitter, QVBoxLayout

from cintel_gui import theme
from cintel_gui.document import Document, Focus
from cintel_gui.figures.clusters.kinds import FigureKind
from cintel_gui.figures.text import one_line
from cintel_gui.jobs import Jobs
from cintel_gui.tabs.base import Tab
from cintel_gui.tabs.clustering.analysis import Analysis
from cintel_gui.tabs.clustering.controls import Controls
from cintel_gui.tabs.clustering.exports import ExportMenu
from cintel_gui.tabs.clustering.groups_panel import GroupsPanel
from cintel_gui.tabs.clustering.views import Views
from cintel_gui.widgets.text import muted_label, plain_tip

MOST_NOTICE_LETTERS = 380


class ClusteringTab(Tab):
    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(document, jobs)
        self.analysis = Analysis(document, jobs, self)
        self.controls = Controls(document, self.analysis)
        self.export_menu = ExportMenu(self, document, jobs, self.analysis)
        self.views = Views(self.analysis, self.export_menu)
        self.groups_panel = GroupsPanel(
            document, jobs, self.analysis, self.views.kind_bar.sizeHint().height()
        )
        self.notice = muted_label()
        self._followed = Focus()
        self._arrange()
        document.table_changed.connect(self._discard_if_hidden)
        self.analysis.changed.connect(self._show_notices)
        self.analysis.changed.connect(self._share_focus)
        self.analysis.finished.connect(self._follow_focus)

    def restore_settings(self) -> None:
        self.analysis.restore()

    def refresh(self) -> None:
        self.analysis.refresh()

    def export(self) -> None:
        self.export_menu.export_figure()

    def find_text(self) -> None:
        self.views.search_box.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow_focus()

    def _arrange(self) -> None:
        splitter = QSplitter(childrenCollapsible=False, handleWidth=theme.MARGIN)
        splitter.addWidget(self.views)
        splitter.addWidget(self.groups_panel)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([930, 315])
        self.notice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(theme.MARGIN, theme.MARGIN, theme.MARGIN, theme.SPACING)
        layout.setSpacing(theme.SPACING)
        layout.addWidget(self.controls)
        layout.addWidget(splitter, 1)
        layout.addWidget(self.notice)

    def _discard_if_hidden(self) -> None:
        if not self.isVisible():
            self.analysis.discard()

    def _show_notices(self) -> None:
        notices = []
        if scene := self.analysis.scene:
            table, shown = scene.prepared.table, len(scene.outline.order)
            columns = table.column_noun.counted(len(table.columns))
            notices.append(f"{table.row_noun.counted(len(table.rows))} by {columns}.")
            if shown < len(table.rows):
                notices.append(f"Showing a branch of {shown:,}; Backspace shows the whole tree.")
            elif len(scene.outline) < shown:
                notices.append("Some branches are collapsed; Backspace shows the whole tree.")
            if self.analysis.kind is FigureKind.KCHART:
                notices.append("Click the k where the distance bends or the silhouette peaks.")
            notices += [*scene.prepared.notices, *scene.result.notices, *scene.notices(self.analysis.kind)]
        text = one_line(" ".join(dict.fromkeys(notices)))
        is_long = len(text) > MOST_NOTICE_LETTERS
        self.notice.setText(f"{text[:MOST_NOTICE_LETTERS]}…" if is_long else text)
        self.notice.setToolTip(plain_tip(text) if is_long else "")

    def _share_focus(self) -> None:
        """A single selected row becomes the chosen person or item of the other tabs."""
        scene, rows = self.analysis.scene, self.analysis.exploration.selection
        if scene and len(rows) == 1 and self.isVisible():
            self._followed = Focus(scene.prepared.table.rows[rows[0]], scene.prepared.settings.columns)
            self.document.set_focus(self._followed)

    def _follow_focus(self) -> None:
        """Select whoever was chosen elsewhere. The first row has the focus without anyone choosing it."""
        scene, focus = self.analysis.scene, self.document.focus
        if scene is None or focus == self._followed or focus.is_column != scene.prepared.settings.columns:
            return
        self._followed, rows = focus, scene.prepared.table.rows
        if focus.name in rows and focus.name != focus.oriented(self.document.table).rows[0]:
            self.analysis.exploration.select(np.array([rows.index(focus.name)]))
