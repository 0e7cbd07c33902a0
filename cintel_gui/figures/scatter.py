"""Two rows' shared values against each other, with the fitted line."""

import math
from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from cintel_engine.arrays import Floats
from cintel_engine.phrases import listed
from cintel_engine.similarity.matches import Pair
from cintel_gui.figures.axes import Plot, apart, padded_range, points_near
from cintel_gui.figures.canvas import Canvas, faded
from cintel_gui.figures.figure import Figure
from cintel_gui.figures.text import LINE_HEIGHT, SMALL_SIZE, number_text, text_width

MOST_LABELLED = 30
MOST_SPOTS = 4000
LABEL_WIDTH = 190


class Scatter(Figure):
    def __init__(self, pair: Pair) -> None:
        self.pair = pair
        # Ratings come in steps, so many cells fall on one spot. Its area shows how many.
        spots, self._spot_of, self._crowds = np.unique(
            pair.x + 1j * pair.y, return_inverse=True, return_counts=True
        )
        self._x, self._y = spots.real, spots.imag
        self.has_crowds = len(spots) < len(pair.x)
        unit = min(4.5, 15 / math.sqrt(self._crowds.max(initial=1)))
        self._radii = np.maximum(np.round(2 * unit * np.sqrt(self._crowds)) / 2, 2.5)

    def natural_size(self) -> QSizeF:
        return QSizeF(620, 560)

    def paint(self, canvas: Canvas, area: QRectF) -> None:
        plot, style = self._plot(area), canvas.style
        plot.paint_axes(canvas, *self.pair.names)
        points, line = plot.points(self._x, self._y), self._line(plot)
        with canvas.clipped(plot.box):
            canvas.lines(line, style.group(1), 1.8)
            # Beyond a few thousand, spots only hide each other: one for each patch of pixels is enough.
            patch = 1 if len(points) < MOST_SPOTS else 5
            for radius in np.unique(self._radii):
                canvas.dots(
                    apart(points[self._radii == radius], patch), faded(style.accent, 0.75), float(radius)
                )
        if len(self.pair.labels) <= MOST_LABELLED:
            self._paint_labels(canvas, plot.box, points, line)

    def tip(self, point: QPointF, area: QRectF) -> str:
        near = points_near(self._plot(area).points(self._x, self._y), point, 10)
        if not near:
            return ""
        values = zip(self.pair.names, (self._x[near[0]], self._y[near[0]]), strict=True)
        return "\n".join(
            [listed(self._labels(near[0]), 8), *(f"{name}: {number_text(value)}" for name, value in values)]
        )

    def _plot(self, area: QRectF) -> Plot:
        both = padded_range(np.append(self._x, self._y), 0.1)
        return Plot.within(area, both, both)

    def _line(self, plot: Plot) -> Floats:
        """The fitted line's two ends, or none."""
        if self.pair.line is None:
            return np.empty((0, 2))
        (slope, intercept), ends = self.pair.line, np.array([plot.x.low, plot.x.high])
        return plot.points(ends, slope * ends + intercept)

    def _labels(self, spot: int) -> list[str]:
        return [self.pair.labels[at] for at in np.flatnonzero(self._spot_of == spot)]

    def _paint_labels(self, canvas: Canvas, box: QRectF, points: Floats, fitted: Floats) -> None:
        """Each in a free place by its spot, off the line if it can be. One with no room has its tooltip."""
        taken = [QRectF(x - r, y - r, 2 * r, 2 * r) for (x, y), r in zip(points, self._radii, strict=True)]
        for spot, ((x, y), radius) in enumerate(zip(points, self._radii, strict=True)):
            labels, gap = self._labels(spot), radius + 4
            lines = labels if len(labels) <= 3 else [*labels[:2], f"and {len(labels) - 2} more"]
            width = min(max(text_width(line, SMALL_SIZE) for line in lines), LABEL_WIDTH)
            height = len(lines) * LINE_HEIGHT
            centred = min(max(x - width / 2, box.left()), box.right() - width - 1)
            beside = product((x + gap, x - gap - width), (y - height / 2, y, y - height))
            corners = [*beside, (centred, y + gap), (centred, y - gap - height)]
            places = [QRectF(left, top, width, height) for left, top in corners]
            places.sort(key=lambda place: _is_crossed(place, fitted))
            place = next((p for p in places if box.contains(p) and not any(map(p.intersects, taken))), None)
            if place is None:
                continue
            taken.append(place)
            for number, line in enumerate(lines):
                middle = place.top() + (number + 0.5) * LINE_HEIGHT
                canvas.text(place.left(), middle, line, width=LABEL_WIDTH, size=SMALL_SIZE)


def _is_crossed(box: QRectF, line: Floats) -> bool:
    if not len(line):
        return False
    heights = np.interp([box.left(), box.right()], *line.T)
    return bool(heights.min() < box.bottom() and heights.max() > box.top())
