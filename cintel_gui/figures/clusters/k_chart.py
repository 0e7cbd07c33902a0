"""Total distance and silhouette against the number of groups."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from cintel_engine.arrays import Floats
from cintel_engine.cluster.results import KChart
from cintel_gui.figures.axes import Plot, padded_range
from cintel_gui.figures.canvas import Canvas, faded
from cintel_gui.figures.figure import Figure
from cintel_gui.figures.text import number_text

TITLES = ("Total distance", "Mean silhouette")


@dataclass(frozen=True, eq=False)
class KChartFigure(Figure):
    chart: KChart
    chosen: int

    def natural_size(self) -> QSizeF:
        return QSizeF(640, 520)

    def count_at(self, point: QPointF, area: QRectF) -> int:
        return int(self.chart.counts[self._nearest(point, area)])

    def tip(self, point: QPointF, area: QRectF) -> str:
        at = self._nearest(point, area)
        values = zip(TITLES, (series[at] for series in self._series), strict=True)
        lines = [f"{title}: {number_text(value)}" for title, value in values if np.isfinite(value)]
        return "\n".join([f"k = {self.chart.counts[at]}", *lines])

    def paint(self, canvas: Canvas, area: QRectF) -> None:
        style, counts = canvas.style, self.chart.counts
        for plot, values, title in zip(self._plots(area), self._series, TITLES, strict=True):
            box, known = plot.box, np.isfinite(values)
            if self.chosen in counts:
                canvas.fill(
                    QRectF(plot.x.at(self.chosen) - 9, box.top(), 18, box.height()), faded(style.accent, 0.16)
                )
            plot.paint_axes(canvas, "Number of groups (k)", title, whole_x=True)
            points = plot.points(counts[known], values[known])
            canvas.lines(np.hstack([points[:-1], points[1:]]), style.accent, 1.6)
            canvas.dots(points, style.accent)

    @property
    def _series(self) -> tuple[Floats, Floats]:
        return self.chart.total_distance, self.chart.silhouette

    def _plots(self, area: QRectF) -> list[Plot]:
        half = QRectF(area.left(), area.top(), area.width(), area.height() / 2)
        counts = self.chart.counts.min() - 0.5, self.chart.counts.max() + 0.5
        return [
            Plot.within(half.translated(0, number * area.height() / 2), counts, padded_range(values))
            for number, values in enumerate(self._series)
        ]

    def _nearest(self, point: QPointF, area: QRectF) -> int:
        return int(np.abs(self._plots(area)[0].x.place(self.chart.counts) - point.x()).argmin())
