"""Scales, round-numbered ticks, and the frame of an x-y chart."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF

from cintel_engine.arrays import Floats
from cintel_gui.figures.canvas import Align, Canvas
from cintel_gui.figures.text import SMALL_SIZE, number_text


@dataclass(frozen=True)
class Scale:
    """Puts the values from `low` to `high` at the places from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    @property
    def pitch(self) -> float:
        """The distance between the places of two values that differ by 1."""
        return (self.end - self.start) / (self.high - self.low)

    def place(self, values: ArrayLike) -> Floats:
        share = (np.asarray(values, dtype=np.float64) - self.low) / (self.high - self.low)
        return self.start + share * (self.end - self.start)

    def at(self, value: float) -> float:
        return float(self.place(value))

    def value(self, place: float) -> float:
        return self.low + (place - self.start) / ((self.end - self.start) or 1) * (self.high - self.low)

    def ticks(self, spacing: float = 70, whole: bool = False) -> list[tuple[float, str]]:
        """The place and text of round values, roughly `spacing` apart."""
        rough = (self.high - self.low) / max(abs(self.end - self.start) / spacing, 1.5)
        power = 10.0 ** math.floor(math.log10(rough))
        step = max(next(power * size for size in (1, 2, 5, 10) if power * size >= rough * 0.8), whole)
        numbers = range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)
        values = [number * step for number in numbers]
        texts = [number_text(value) for value in values]
        if len(set(texts)) < len(texts):
            texts = [f"{value:.12g}" for value in values]
        return [(self.at(value), text) for value, text in zip(values, texts, strict=True)]


def padded_range(values: ArrayLike, share: float = 0.06) -> tuple[float, float]:
    """A range that holds the finite values with room to spare, and is never empty."""
    numbers = np.asarray(values, dtype=np.float64)
    finite = numbers[np.isfinite(numbers)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    pad = (high - low) * share or max(abs(low) * share, 0.5)
    return low - pad, high + pad


@dataclass(frozen=True)
class Plot:
    """An x-y chart's geometry."""

    box: QRectF
    x: Scale
    y: Scale

    @staticmethod
    def within(area: QRectF, x_range: tuple[float, float], y_range: tuple[float, float]) -> Plot:
        """Leaves room in `area` for the ticks and titles."""
        box = area.adjusted(72, 14, -18, -46)
        return Plot(box, Scale(*x_range, box.left(), box.right()), Scale(*y_range, box.bottom(), box.top()))

    def points(self, x: ArrayLike, y: ArrayLike) -> Floats:
        return np.column_stack([self.x.place(x), self.y.place(y)])

    def paint_axes(self, canvas: Canvas, x_title: str, y_title: str, whole_x: bool = False) -> None:
        box, style = self.box, canvas.style
        left, top, right, bottom = box.left(), box.top(), box.right(), box.bottom()
        for x, text in self.x.ticks(40 if whole_x else 80, whole_x):
            canvas.rules([x, top, x, bottom], style.grid)
            canvas.text(x, bottom + 12, text, style.muted, align=Align.CENTRE, size=SMALL_SIZE)
        for y, text in self.y.ticks(50):
            canvas.rules([left, y, right, y], style.grid)
            canvas.text(left - 6, y, text, style.muted, align=Align.END, size=SMALL_SIZE)
        canvas.rules([[left, top, left, bottom], [left, bottom, right, bottom]], style.muted)
        canvas.text(box.center().x(), bottom + 32, x_title, align=Align.CENTRE, width=box.width())
        canvas.text(left - 60, box.center().y(), y_title, align=Align.CENTRE, width=box.height(), angle=-90)


def apart(points: Floats, grain: float) -> Floats:
    """One of the rows of x, y for each square of this side: the others would hide behind it."""
    return points[np.unique(np.round(points / grain) @ [1, 1j], return_index=True)[1]]


def points_near(points: Floats, point: QPointF, reach: float = 8.0) -> list[int]:
    """Which of the rows of x, y are within reach, nearest first."""
    distances = np.hypot(points[:, 0] - point.x(), points[:, 1] - point.y())
    near = np.flatnonzero(distances <= reach)
    return [int(at) for at in near[np.argsort(distances[near], kind="stable")]]
