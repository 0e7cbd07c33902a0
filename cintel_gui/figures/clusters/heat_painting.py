"""A heat map's cells, column labels and legend."""

import math

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage

from cintel_engine.parallel import spans
from cintel_gui.figures.axes import Scale
from cintel_gui.figures.canvas import Align, Canvas
from cintel_gui.figures.clusters.heat import BLANK, Heat, Ramp, colour_table
from cintel_gui.figures.clusters.labels import size_and_step, spaced
from cintel_gui.figures.clusters.outline import Outline
from cintel_gui.figures.text import SMALL_SIZE, number_text, text_width

BAND_HEIGHT, BAND_CELLS = 1024, 400_000
MOST_ENLARGED_CELLS = 100_000
LEGEND_WIDTH = 130


def visible(scale: Scale, count: int) -> tuple[int, int]:
    """The first and the stop of the lines, or columns, that show at least in part."""
    return max(math.floor(scale.low + 1e-9), 0), min(math.ceil(scale.high - 1e-9), count)


def paint_cells(canvas: Canvas, heat: Heat, outline: Outline, lines: Scale, columns: Scale) -> None:
    (first, stop), (left, right) = visible(lines, len(outline)), visible(columns, len(heat.columns))
    top, bottom, x = lines.at(first), lines.at(stop), columns.at(left)
    width = columns.at(right) - x
    count = max(
        min(stop - first, round((bottom - top) * min(canvas.detail, 2 if canvas.is_raster else 4))), 1
    )
    rows_a_pixel, pitch = (stop - first) / count, (bottom - top) / count
    sampled = first + ((np.arange(count) + 0.5) * rows_a_pixel).astype(np.int64)
    colours = colour_table(heat.values.ramp, canvas.style)
    paper = QColor(canvas.style.background).rgb()
    for start, end in spans(count, min(int(BAND_HEIGHT / pitch), BAND_CELLS // (right - left))):
        canvas.progress.check()
        band = sampled[start:end]
        pixels = colours.take(heat.shades(outline.leading[band], rows_a_pixel)[:, left:right])
        pixels[outline.sizes[band] > 1] = paper
        area = QRectF(x, top + start * pitch, width, (end - start) * pitch)
        _paint_pixels(canvas, pixels, area, enlarge=heat.levels[0].size <= MOST_ENLARGED_CELLS)


def _paint_pixels(canvas: Canvas, pixels: NDArray[np.uint32], area: QRectF, enlarge: bool = False) -> None:
    height, width = pixels.shape
    image = QImage(pixels.data, width, height, QImage.Format.Format_RGB32)
    across = max(round(area.width() * canvas.detail), 1)
    if across < width:  # Blend columns that share a pixel, rather than drop some.
        image = image.scaled(across, height, mode=Qt.TransformationMode.SmoothTransformation)
    if enlarge and not canvas.is_raster:  # Some viewers blur a small picture as they stretch it.
        taller = max(round(area.height() / height), 1)
        image = image.scaled(image.width() * max(across // 2 // width, 1), height * taller)
    # A PDF may keep the picture for longer than the array lives.
    image = image if canvas.is_raster else image.copy()
    canvas.image(area, image)


def paint_column_labels(canvas: Canvas, heat: Heat, columns: Scale, top: float, room: float) -> None:
    pitch = columns.at(1) - columns.at(0)
    first, stop = visible(columns, len(heat.columns))
    size, step = size_and_step(pitch)
    level = heat.columns.label_width + 6 <= pitch
    shown = np.array(spaced(first, stop, step, np.empty(0, np.int64)))
    places = dict(zip(shown.tolist(), columns.place(shown + 0.5).tolist(), strict=True))
    places = {column: x for column, x in places.items() if columns.start <= x <= columns.end}
    for column, x in places.items():
        if level:
            canvas.text(x, top + 11, heat.columns.label(column), align=Align.CENTRE, size=size)
        else:
            canvas.text(
                x, top + 6, heat.columns.label(column), align=Align.END, width=room, size=size, angle=-90
            )
    if step > 1:
        canvas.boxes([(x - 0.5, top, 1, 3) for x in places.values()], canvas.style.muted)


def paint_legend(canvas: Canvas, heat: Heat, x: float, bottom: float) -> None:
    values, style = heat.values, canvas.style
    colours = colour_table(values.ramp, style)
    bar = QRectF(x, bottom - 27, LEGEND_WIDTH, 9)
    canvas.text(x, bar.top() - 9, heat.title, style.muted, size=SMALL_SIZE)
    _paint_pixels(canvas, colours[None, 1:].copy(), bar)
    low = "≤ " * values.has_lower + number_text(values.low)
    high = "≥ " * values.has_higher + number_text(values.high)
    y = bar.bottom() + 8
    canvas.text(x, y, low, style.muted, size=SMALL_SIZE)
    canvas.text(bar.right(), y, high, style.muted, align=Align.END, size=SMALL_SIZE)
    if values.ramp is Ramp.SIGNED and text_width(low) < LEGEND_WIDTH / 2 - 8:
        canvas.text(bar.center().x(), y, "0", style.muted, align=Align.CENTRE, size=SMALL_SIZE)
    if heat.has_blanks:
        swatch = QRectF(bar.right() + 14, bar.top(), 9, 9)
        canvas.fill(swatch.adjusted(-1, -1, 1, 1), style.muted)
        canvas.fill(swatch, QColor.fromRgb(int(colours[BLANK])))
        canvas.text(swatch.right() + 5, swatch.center().y(), "Blank", style.muted, size=SMALL_SIZE)
