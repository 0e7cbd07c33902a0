"""What figures draw on. One unit is 1/96 inch: a pixel of an ordinary screen."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import Enum
from functools import cache
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter, QPen
from shiboken6 import Shiboken

from cintel_engine.arrays import Floats
from cintel_engine.progress import UNWATCHED, Progress
from cintel_gui.figures.style import Style
from cintel_gui.figures.text import TEXT_SIZE, font, shortened, text_width

BATCH = 500
"""Shapes in one call to Qt, which holds the GIL while it draws them."""
LABELS_A_TURN = 50
"""A job then rests, as drawing text takes the GIL back too quickly for the window to get a turn."""
VECTOR_DETAIL = 4.0
_SMOOTH = QPainter.RenderHint.Antialiasing


class Align(float, Enum):
    """The share of a text that lies before its anchor."""

    START = 0.0
    CENTRE = 0.5
    END = 1.0


def faded(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


class Canvas:
    def __init__(self, painter: QPainter, style: Style, progress: Progress = UNWATCHED) -> None:
        self.painter = painter
        self.style = style
        self.progress = progress
        self.is_raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
        self.detail = painter.deviceTransform().m11() if self.is_raster else VECTOR_DETAIL
        """Pixels in a unit: what is finer than this need not be drawn."""
        self._bottom = painter.clipBoundingRect().bottom() if painter.hasClipping() else math.inf
        self._labels_drawn = count(1)
        self._fonts, self._pens = cache(font), cache(lambda colour: QPen(QColor(colour)))
        painter.setRenderHint(_SMOOTH)

    @contextmanager
    def clipped(self, area: QRectF) -> Iterator[None]:
        self.painter.save()
        try:
            self.painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
            yield
        finally:
            self.painter.restore()

    def fill(self, area: QRectF, colour: str | QColor) -> None:
        self.painter.setRenderHint(_SMOOTH, False)
        self.painter.fillRect(area, QColor(colour))
        self.painter.setRenderHint(_SMOOTH)

    def image(self, area: QRectF, image: QImage) -> None:
        """Stretched without smoothing, so that cells keep their edges."""
        self.painter.setRenderHint(_SMOOTH, False)
        self.painter.drawImage(area, image)
        self.painter.setRenderHint(_SMOOTH)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        colour: str | None = None,
        *,
        align: Align = Align.START,
        width: float = math.inf,
        size: int = TEXT_SIZE,
        bold: bool = False,
        angle: float = 0.0,
    ) -> None:
        """One line centred on `y`, shortened to `width`, turned clockwise about (x, y) by `angle` degrees."""
        self.progress.check()
        if y > self._bottom + size and not angle:  # A preview shows the top of thousands of labels.
            return
        if self.progress is not UNWATCHED and next(self._labels_drawn) % LABELS_A_TURN == 0:
            time.sleep(0.0002)
        shown = shortened(text, width, size, bold)
        start = QPointF(-align * text_width(shown, size, bold) if align else 0, 0.36 * size)
        self.painter.setFont(self._fonts(size, bold))
        self.painter.setPen(self._pens(colour or self.style.text))
        if not angle:
            self.painter.drawText(start + QPointF(x, y), shown)
            return
        self.painter.save()
        self.painter.translate(x, y)
        self.painter.rotate(angle)
        self.painter.drawText(start, shown)
        self.painter.restore()

    def lines(
        self, ends: ArrayLike, colour: str | QColor, width: float = 1.0, *, dashed: bool = False
    ) -> None:
        """Smooth lines at any angle, from rows of x1, y1, x2, y2."""
        pen = QPen(QColor(colour), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
        self.painter.setPen(pen)
        self._in_batches(self.painter.drawLines, QLineF, ends)

    def rules(self, ends: ArrayLike, colour: str | QColor, width: float = 1.0) -> None:
        """Level and upright lines, kept sharp."""
        self.boxes(self.ruled(ends, width), colour)

    def ruled(self, ends: ArrayLike, width: float) -> Floats:
        """Level and upright lines as boxes, which in an image fill whole pixels."""
        points, overhang = np.reshape(ends, (-1, 4)), width / 2
        if self.is_raster:
            thickness = max(round(width * self.detail), 1)
            points = np.round(points * self.detail) / self.detail
            width, overhang = thickness / self.detail, thickness // 2 / self.detail
        start, end = points[:, :2], points[:, 2:]
        return np.concatenate([np.minimum(start, end) - overhang, np.abs(end - start) + width], axis=1)

    def boxes(self, boxes: ArrayLike, colour: str | QColor) -> None:
        """Filled rectangles, from rows of x, y, width, height."""
        self.painter.setRenderHint(_SMOOTH, False)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(colour))
        self._in_batches(self.painter.drawRects, QRectF, boxes)
        self.painter.setRenderHint(_SMOOTH)

    def dots(self, centres: ArrayLike, colour: str | QColor, radius: float = 3.5) -> None:
        """Discs, from rows of x, y."""
        points = np.reshape(centres, (-1, 2))
        if self.is_raster and len(points) > BATCH // 10:
            self._stamp(points, colour, radius)
            return
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(colour))
        for x, y in points.tolist():
            self.progress.check()
            self.painter.drawEllipse(QPointF(x, y), radius, radius)

    def specks(self, area: QRectF, layers: Sequence[tuple[Floats, QColor, float]]) -> None:
        """Too many `dots` to draw in a frame, as squares in one picture. Their centres lie within `area`."""
        margin = math.ceil(max(radius for _, _, radius in layers)) + 1
        left, top = math.floor(area.left()) - margin, math.floor(area.top()) - margin
        width, height = (math.ceil(side) + 2 * margin + 1 for side in (area.width(), area.height()))
        pixels = np.zeros(width * height, np.uint32)
        for centres, colour, radius in layers:
            side = round(1.6 * radius)
            x, y = (centres - (left + side / 2, top + side / 2)).round().astype(np.int64).T
            square = np.add.outer(np.arange(side) * width, np.arange(side))
            pixels[np.add.outer(y * width + x, square)] = colour.rgba()
        self.image(
            QRectF(left, top, width, height), QImage(pixels.data, width, height, QImage.Format.Format_ARGB32)
        )

    def polygon(self, corners: list[tuple[float, float]], colour: str | QColor) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(colour))
        self.painter.drawPolygon([QPointF(x, y) for x, y in corners])

    def _stamp(self, points: Floats, colour: str | QColor, radius: float) -> None:
        """Copying one picture of a disc is several times quicker than filling each."""
        half = math.ceil(radius * self.detail) + 1
        disc = QImage(2 * half, 2 * half, QImage.Format.Format_ARGB32_Premultiplied)
        disc.fill(0)
        with QPainter(disc) as painter:
            Canvas(painter, self.style).dots([half, half], colour, radius * self.detail)
        disc.setDevicePixelRatio(self.detail)
        for x, y in ((np.round(points * self.detail) - half) / self.detail).tolist():
            self.painter.drawImage(QPointF(x, y), disc)

    def _in_batches(self, draw: Any, shape: type, rows: ArrayLike) -> None:
        """Qt reads the shapes straight from the array: both kinds are four doubles."""
        packed = np.ascontiguousarray(rows, dtype=np.float64).reshape(-1, 4)
        for start in range(0, len(packed), BATCH):
            self.progress.check()
            batch = packed[start : start + BATCH]
            first = Shiboken.wrapInstance(batch.ctypes.data, shape)
            draw(first, len(batch))
