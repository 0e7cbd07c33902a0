"""A heat map's cells, column labels and legend."""

import math

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage

from cintel_engine.parallel import spans
from cintel_gui.figures.axes import Scale
from cintel_gui.figures.canvas import Align, Canvas
from cintel_gui.figures.clusters.heat import BLANK, Heat, Ramp, Shades, colour_table
from cintel_gui.figures.clusters.labels import size_and_step, spaced
from cintel_gui.figures.clusters.outline import Outline
from cintel_gui.figures.text import SMALL_SIZE, number_text, text_width

BAND_HEIGHT, BAND_CELLS = 1024, 100_000
MOST_ENLARGED_CELLS = 100_000
LEGEND_WIDTH = 130


def visible(scale: Scale, count: int) -> tuple[int, int]:
    """The first and the stop of the lines, or columns, that show at least in part."""
    return max(math.floor(scale.low + 1e-9), 0), min(math.ceil(scale.high - 1e-9), count)


def paint_cells(canvas: Canvas, heat: Heat, outline: Outline, lines: Scale, columns: Scale) -> None:
    (first, stop), (left, right) = visible(lines, len(outline)), visible(columns, len(heat.columns))
    top, bottom, x = lines.at(first), lines.at(stop), columns.at(left)
    width = columns.at(right) - x
    detail = min(canvas.detail, 2) if canvas.is_raster else canvas.detail
    count = max(min(stop - first, round((bottom - top) * detail)), 1)
    rows_a_pixel, pitch = (stop - first) / count, (bottom - top) / count
    sampled = first + ((np.arange(count) + 0.5) * rows_a_pixel).astype(np.int64)
    colours = colour_table(heat.values.ramp, canvas.style)
    for start, end in spans(count, min(int(BAND_HEIGHT / pitch), BAND_CELLS // (right - left))):
        canvas.progress.check()
        shown = sampled[start:end]
        shades = heat.shades(outline.leading[shown], rows_a_pixel)[:, left:right]
        for at in np.flatnonzero(outline.sizes[shown] > 1):
            shades[at] = heat.mean_shades(outline.rows_on(shown[at], shown[at] + 1))[left:right]
        area = QRectF(x, top + start * pitch, width, (end - start) * pitch)
        _paint_shades(canvas, shades, colours, area, enlarge=heat.levels[0].size <= MOST_ENLARGED_CELLS)


def _paint_shades(
    canvas: Canvas, shades: Shades, colours: NDArray[np.uint32], area: QRectF, enlarge: bool = False
) -> None:
    packed, (height, width) = np.ascontiguousarray(shades), shades.shape
    image = QImage(packed.data, width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable(colours.tolist())
    # A byte a cell keeps an SVG small. It is copied because a PDF may keep it longer than the array lives.
    image = image.convertToFormat(QImage.Format.Format_RGB32) if canvas.is_raster else image.copy()
    across = max(round(area.width() * canvas.detail), 1)
    if across < width:  # Blend columns that share a pixel, rather than drop some.
        image = image.scaled(across, height, mode=Qt.TransformationMode.SmoothTransformation)
    if enlarge and not canvas.is_raster:  # Some viewers blur a small picture as they stretch it.
        taller = max(round(area.height() / height), 1)
        image = image.scaled(image.width() * max(across // 2 // width, 1), height * taller)
    canvas.image(area, image)


def paint_column_labels(canvas: Canvas, heat: Heat, columns: Scale, top: float, room: float) -> None:
    first, stop = visible(columns, len(heat.columns))
    size, step = size_and_step(columns.pitch)
    level = heat.columns.label_width + 6 <= columns.pitch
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
    _paint_shades(canvas, np.arange(1, 256, dtype=np.uint8)[None], colours, bar)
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
