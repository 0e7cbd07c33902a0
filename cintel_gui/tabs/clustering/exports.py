"""The Export menu: the figure, the groups and the tree."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from cintel_engine.cluster.export import groups_listing, indented_text, merges_listing, newick
from cintel_engine.cluster.tree import Tree
from cintel_engine.table import unique_names
from cintel_gui.document import Document
from cintel_gui.exporting import Exporter
from cintel_gui.figures.clusters.kinds import FigureKind
from cintel_gui.figures.dialog import export_figure
from cintel_gui.jobs import Jobs
from cintel_gui.tabs.clustering.analysis import Analysis


class ExportMenu(QMenu):
    def __init__(self, tab: QWidget, document: Document, jobs: Jobs, analysis: Analysis) -> None:
        super().__init__(tab)
        self._tab, self._document, self._jobs, self._analysis = tab, document, jobs, analysis
        self._exporter = Exporter(tab, document, jobs)
        self.figure_action = self.addAction("&Figure…", self.export_figure)
        self.addSeparator()
        self.groups_action = self.addAction("&Groups as CSV or Excel…", self._export_groups)
        self.folders_action = self.addAction("Groups as &OPML Folders…", self._export_folders)
        self.addSeparator()
        self.newick_action = self.addAction(
            "Tree as &Newick…", partial(self._export_tree, "tree.nwk", "Newick (*.nwk)", newick)
        )
        self.text_action = self.addAction(
            "Tree as &Indented Text…", partial(self._export_tree, "tree.txt", "Text (*.txt)", indented_text)
        )
        self.merges_action = self.addAction("Tree as SciPy &Merge Table…", self._export_merges)
        self.aboutToShow.connect(self._offer_what_applies)

    def export_figure(self) -> None:
        kind = self._analysis.kind
        parts = self._analysis.exploration.parts().items()
        figures = {name: figure for name, scene in parts if (figure := scene.figure(kind))}
        if not figures:
            self._document.notify("There is no figure to export yet.")
            return
        if kind is FigureKind.KCHART:  # It is about every row, whichever are selected.
            figures.pop("Selection", None)
        export_figure(self._tab, self._document, self._jobs, self._named(kind.label.lower()), figures)

    def _offer_what_applies(self) -> None:
        from cintel_engine.feeds.opml import rows_are_feeds

        scene, feeds = self._analysis.scene, self._document.project.feeds
        self.figure_action.setEnabled(self._analysis.figure is not None)
        self.folders_action.setVisible(bool(scene and rows_are_feeds(scene.prepared.table.rows, feeds)))
        for action in (self.newick_action, self.text_action, self.merges_action):
            action.setEnabled(self._analysis.exploration.tree is not None)

    def _export_groups(self) -> None:
        if scene := self._analysis.scene:
            rows, marks, order = scene.prepared.table.rows, scene.marks, self._analysis.exploration.order
            self._exporter.listing(
                self._named("groups"), lambda: groups_listing(rows, marks.groups, order, marks.all_names())
            )

    def _export_folders(self) -> None:
        from cintel_engine.feeds.opml import groups_as_opml, local_remark

        if scene := self._analysis.scene:
            folders, feeds = unique_names(scene.marks.all_names()), self._document.project.feeds
            groups: dict[str, list[str]] = {folder: [] for folder in folders}
            for row in self._analysis.exploration.order.tolist():
                groups[folders[scene.marks.groups[row]]].append(scene.prepared.table.rows[row])
            self._exporter.file(
                self._named("folders.opml"),
                "OPML (*.opml)",
                lambda: groups_as_opml(groups, feeds),
                local_remark(feeds),
            )

    def _export_tree(self, name: str, kind: str, as_text: Callable[[Tree, Sequence[str]], str]) -> None:
        if (tree := self._analysis.exploration.tree) and (scene := self._analysis.scene):
            self._exporter.file(
                self._named(name), kind, lambda: as_text(tree, scene.prepared.table.rows).encode()
            )

    def _export_merges(self) -> None:
        if tree := self._analysis.exploration.tree:
            self._exporter.listing(self._named("merges"), lambda: merges_listing(tree))

    def _named(self, name: str) -> str:
        return f"{self._document.table_name} {name}"
