"""Everything that the figures of one analysis draw. The window and the command line both go through it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cintel_engine.cluster.analysis import Prepared, k_chart, scale_to_map
from cintel_engine.cluster.results import KChart, KMeans, Map
from cintel_engine.cluster.settings import Linkage
from cintel_engine.cluster.tree import Tree
from cintel_engine.progress import Progress
from cintel_gui.figures.clusters.circle import Circle
from cintel_gui.figures.clusters.dendrogram import Dendrogram
from cintel_gui.figures.clusters.heat import Heat
from cintel_gui.figures.clusters.k_chart import KChartFigure
from cintel_gui.figures.clusters.kinds import FigureKind
from cintel_gui.figures.clusters.labels import Labels
from cintel_gui.figures.clusters.map import MapFigure
from cintel_gui.figures.clusters.marks import Marks
from cintel_gui.figures.clusters.outline import Outline
from cintel_gui.figures.figure import Figure

MOST_NAMED_GROUPS = 500


@dataclass(frozen=True, eq=False)
class Scene:
    prepared: Prepared
    result: Tree | KMeans
    outline: Outline
    marks: Marks
    cut: float | None = None
    heat: Heat | None = None
    map: Map | None = None
    chart: KChart | None = None
    """The last three are worked out only for the figures that show them."""

    @staticmethod
    def of(prepared: Prepared, result: Tree | KMeans, count: int | None = None) -> Scene:
        """A tree is cut into `count` groups, or into those it suggests. Belongs in a job."""
        labels = Labels(prepared.table.rows)
        if isinstance(result, KMeans):
            return Scene(prepared, result, Outline.flat(labels, result.order), Marks.of(result.groups))
        count = count or result.suggested_count
        marks = Marks.of(result.cut(count))
        return Scene(prepared, result, Outline.of(labels, result), marks, result.height_for(count))

    @property
    def axis_title(self) -> str:
        settings = self.prepared.settings
        if settings.linkage is Linkage.WARD:
            return f"Ward distance ({settings.measure.label})"
        return f"{settings.measure.label} distance ({settings.linkage})"

    def missing_part(self, kind: FigureKind, column_tree: bool, progress: Progress) -> Heat | Map | KChart:
        """What a figure needs beyond the groups. Belongs in a job."""
        if kind is FigureKind.HEATMAP:
            return Heat.of(self.prepared, self.result.order, column_tree, progress)
        return (scale_to_map if kind is FigureKind.MAP else k_chart)(self.prepared, progress)

    def with_part(self, part: Heat | Map | KChart) -> Scene:
        if isinstance(part, Heat):
            return replace(self, heat=part)
        return replace(self, map=part) if isinstance(part, Map) else replace(self, chart=part)

    def figure(self, kind: FigureKind) -> Figure | None:
        """None until the scene has the part that this figure needs."""
        outline, marks, cut = self.outline, self.marks, self.cut
        if kind is FigureKind.DENDROGRAM:
            return Dendrogram(outline, marks, self.axis_title, cut)
        if kind is FigureKind.HEATMAP and self.heat:
            return Dendrogram(outline, marks, self.axis_title, cut, self.heat)
        if kind is FigureKind.CIRCULAR and outline.branches:
            return Circle(
                marks=marks, outline=outline, branches=outline.branches, axis_title=self.axis_title, cut=cut
            )
        if kind is FigureKind.MAP and self.map:
            return MapFigure(marks=marks, labels=outline.labels, map=self.map, rows=outline.order)
        if kind is FigureKind.KCHART and self.chart:
            return KChartFigure(self.chart, marks.count)
        return None

    def notices(self, kind: FigureKind) -> list[str]:
        """What the user should know about the part that this figure adds."""
        if kind is FigureKind.HEATMAP:
            return [self.heat.notice] if self.heat and self.heat.notice else []
        part = self.map if kind is FigureKind.MAP else self.chart if kind is FigureKind.KCHART else None
        return list(part.notices) if part else []

    def marked(self, **changes: Any) -> Scene:
        return replace(self, marks=replace(self.marks, **changes))

    def unselected(self) -> Scene:
        return self.marked(selected=np.zeros_like(self.marks.selected))
