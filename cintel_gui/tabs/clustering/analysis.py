"""Keeps the exploration in step with the table and the user's choices, by running jobs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from cintel_engine.cluster.settings import ClusterSettings
from cintel_engine.cluster.tree import Tree
from cintel_engine.progress import Progress
from cintel_engine.project import CLUSTERING, GROUP_NAMES
from cintel_gui.document import Document
from cintel_gui.figures.clusters.kinds import FigureKind
from cintel_gui.figures.clusters.scene import MOST_NAMED_GROUPS, Scene
from cintel_gui.figures.figure import Figure
from cintel_gui.jobs import Jobs
from cintel_gui.tabs.clustering import work
from cintel_gui.tabs.clustering.choices import Choices
from cintel_gui.tabs.clustering.exploration import Exploration

PLAN_JOB, MAIN_JOB = "clustering plan", "clustering"
PART_JOB, GROUPS_JOB = "clustering view", "clustering groups"
PAUSE = 200
"""Milliseconds that the cut must rest before its groups are described."""


@dataclass(frozen=True)
class Waiting:
    """Why there is no figure, and whether Run would help."""

    title: str
    advice: str = ""
    can_run: bool = False


class Analysis(QObject):
    changed = Signal()
    finished = Signal()
    """A new result is on show."""

    def __init__(self, document: Document, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._jobs = document, jobs
        self.exploration = Exploration(self)
        self.choices = Choices()
        self.settings: ClusterSettings | None = None
        self.description: work.Description | None = None
        self.waiting = Waiting("")
        self._pause = QTimer(self, singleShot=True, interval=PAUSE)
        self._pause.timeout.connect(self._describe)
        self.exploration.changed.connect(self.changed)
        self.exploration.cut_moved.connect(self._follow_cut)
        document.changed.connect(self._show_names)

    @property
    def scene(self) -> Scene | None:
        return self.exploration.scene

    @property
    def kinds(self) -> list[FigureKind]:
        """The views that the method has."""
        if self.settings and self.settings.kmeans:
            return [kind for kind in FigureKind if not kind.needs_tree]
        return [kind for kind in FigureKind if kind is not FigureKind.KCHART]

    @property
    def kind(self) -> FigureKind:
        return self.choices.kind if self.choices.kind in self.kinds else self.kinds[0]

    @property
    def figure(self) -> Figure | None:
        """The chosen view's, once it is worked out."""
        return self.scene.figure(self.kind) if self.scene else None

    @property
    def count(self) -> int | None:
        """The number of groups on show, or else the number asked for."""
        is_current = not self._jobs.is_running(MAIN_JOB)
        return self.scene.marks.count if self.scene and is_current else self.choices.count

    @property
    def suggested_count(self) -> int | None:
        if self.scene and isinstance(self.scene.result, Tree):
            return self.scene.result.suggested_count
        return self.scene.chart.suggested_count if self.scene and self.scene.chart else None

    def restore(self) -> None:
        self.choices, self.settings = Choices.from_json(self._document.settings(CLUSTERING)), None

    def discard(self) -> None:
        """Drop the result and every job towards one."""
        self._pause.stop()
        for key in (PLAN_JOB, MAIN_JOB, PART_JOB, GROUPS_JOB):
            self._jobs.cancel(key)
        self.description, self.waiting = None, Waiting("")
        self.exploration.show(None)

    def refresh(self) -> None:
        self.discard()
        if 0 in self._document.table.shape:
            self.settings = None
            advice = "Open a table, type one in the Ratings tab, or build one in the Feeds tab."
            self._wait(Waiting("There is nothing to cluster yet", advice))
            return
        plan = partial(work.plan, self._document.table, self.choices)
        self._start(PLAN_JOB, "Reading the table", plan, self._planned)

    def run(self) -> None:
        if self.scene:
            self._complete()
        elif self.settings:
            analyse = partial(work.analyse, self._document.table, self.settings, self.choices)
            self._start(MAIN_JOB, "Clustering", analyse, self._finish)
        else:
            self.refresh()

    def set_axis(self, columns: bool) -> None:
        """The other axis has defaults of its own."""
        if columns != self.choices.columns:
            self._choose(columns=columns)
            self.set_settings(None)

    def set_settings(self, settings: ClusterSettings | None) -> None:
        """None goes back to the defaults. A count that the user chose outlasts a change of method."""
        if settings is None or settings != self.settings:
            self.settings = settings
            self._choose(settings=settings, count=self.choices.count if settings else None, cut=None)
            self.refresh()

    def set_count(self, count: int | None) -> None:
        """None, or 0, takes the suggested count."""
        count = count or None
        if tree := self.exploration.tree:
            self.exploration.cut_into(count or tree.suggested_count)
        self._choose(count=count, cut=None)
        if self.scene and not tree:
            self._start(MAIN_JOB, "Clustering", partial(work.regroup, self.scene, count), self._finish)
        elif not self.scene and self._jobs.is_running(MAIN_JOB):
            self.run()
        self.changed.emit()

    def set_kind(self, kind: FigureKind) -> None:
        self._choose(kind=kind)
        self._complete()

    def set_column_tree(self, shown: bool) -> None:
        self._choose(column_tree=shown)
        if self.scene:
            self.exploration.show(replace(self.scene, heat=None))
        self._complete()

    def rename(self, group: int, name: str) -> None:
        """An empty name brings back the one made from the data."""
        if self.description:
            names = {**self._document.group_names, self.description.keys[group]: " ".join(name.split())}
            self._document.name_groups({key: text for key, text in names.items() if text})

    def _choose(self, **changes: Any) -> None:
        self.choices = replace(self.choices, **changes)
        self._document.remember(
            CLUSTERING, {**self.choices.to_json(), GROUP_NAMES: self._document.group_names}
        )

    def _start(
        self, key: str, title: str, job: Callable[[Progress], Any], done: Callable[[Any], None]
    ) -> None:
        def failed(message: str) -> None:
            self._stop(key, Waiting("That could not be worked out", message, can_run=True))

        stopped = partial(self._stop, key, Waiting("Stopped", "Press Run to start again.", can_run=True))
        self._jobs.start(key, title, job, done, failed, stopped)
        self._wait(Waiting(f"{title}…"))

    def _stop(self, key: str, waiting: Waiting) -> None:
        if key == MAIN_JOB:
            self.discard()
        self._wait(waiting)

    def _wait(self, waiting: Waiting) -> None:
        self.waiting = waiting
        self.changed.emit()

    def _planned(self, plan: work.Plan) -> None:
        self.settings, table = plan.settings, self._document.table
        if plan.is_quick:
            self.run()
            return
        rows = (table.column_noun if plan.settings.columns else table.row_noun).counted(plan.rows)
        self._wait(
            Waiting(f"Ready to cluster {rows}", "Check the settings above, then press Run.", can_run=True)
        )

    def _finish(self, scene: Scene) -> None:
        if self.scene:
            scene = scene.marked(selected=self.scene.marks.selected)
        self.description = None
        self.exploration.show(scene)
        self._describe()
        self._complete()
        self.finished.emit()

    def _complete(self) -> None:
        """Work out what the chosen view still lacks."""
        self._jobs.cancel(PART_JOB)
        if self.scene and self.figure is None:
            part = partial(self.scene.missing_part, self.kind, self.choices.column_tree)
            title = (
                "Trying each k" if self.kind is FigureKind.KCHART else f"Making the {self.kind.label.lower()}"
            )
            self._start(PART_JOB, title, part, self._add_part)
        self.changed.emit()

    def _add_part(self, part: Any) -> None:
        assert self.scene
        self.exploration.show(self.scene.with_part(part))

    def _follow_cut(self) -> None:
        assert self.scene
        if not self.scene.marks.names:
            self.description = None
            self._jobs.cancel(GROUPS_JOB)
            self._pause.start()
        self._choose(count=self.scene.marks.count, cut=self.scene.cut)

    def _describe(self) -> None:
        self._jobs.cancel(GROUPS_JOB)
        if self.scene and self.scene.marks.count <= MOST_NAMED_GROUPS:
            describe = partial(work.describe, self.scene.prepared, self.scene.marks.groups)
            self._jobs.start(
                GROUPS_JOB, "Describing the groups", describe, self._take_description, self._document.notify
            )

    def _take_description(self, description: work.Description) -> None:
        self.description = description
        self._show_names()

    def _show_names(self) -> None:
        if self.description and self.scene:
            own = self._document.group_names
            pairs = zip(self.description.keys, self.description.groups, strict=True)
            names = {at: own.get(key, group.name) for at, (key, group) in enumerate(pairs)}
            if names != self.scene.marks.names:
                self.exploration.name_groups(names)
