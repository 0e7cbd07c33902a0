"""A figure laid out for export: its title, its size, and how it is made to fit in an image."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF, QSize, QSizeF
from PySide6.QtGui import QPainter

from cintel_engine.progress import UNWATCHED, Progress
from cintel_gui.figures.canvas import Align, Canvas
from cintel_gui.figures.figure import Figure
from cintel_gui.figures.style import LIGHT

UNITS_PER_INCH = 96
UNITS_PER_CM = UNITS_PER_INCH / 2.54
LONGEST_SIDE = 65_500
"""JPEG's limit, in pixels."""
MOST_PIXELS = 80_000_000
"""Viewers begin to refuse images beyond this."""
LEAST_DPI = 72
"""Labels can still be read at this."""
MARGIN = 10
TITLE_HEIGHT = 32
A4_SHAPE = math.sqrt(2)
TALLEST_PAGE = 2.2


@dataclass(frozen=True)
class ExportOptions:
    width_cm: float | None = None
    height_cm: float | None = None
    """Without them, the figure takes the size at which everything shows in full."""
    dpi: int = 200
    title: str = ""
    quality: int = 92
    one_page: bool = False
    """A PDF thins its labels rather than run on to more pages."""


@dataclass(frozen=True)
class Sheet:
    """Figures side by side under a title, on white."""

    parts: Sequence[Figure]
    size: QSizeF
    title: str
    dpi: float
    fitting: str = ""

    @property
    def pixels(self) -> QSize:
        return (self.size * (self.dpi / UNITS_PER_INCH)).toSize().expandedTo(QSize(1, 1))

    @property
    def part_size(self) -> QSizeF:
        room = self.size - _surround(self.title)
        return QSizeF(room.width() / len(self.parts), room.height())

    @property
    def notice(self) -> str:
        """What the user should know about how the figure was fitted; empty if it is as asked."""
        return f"{self.fitting} {self.parts[0].omissions(self.part_size)}".strip()

    def paint(self, painter: QPainter, progress: Progress = UNWATCHED) -> None:
        """On a background that is already white."""
        canvas = Canvas(painter, LIGHT, progress)
        width, size = self.size.width(), self.part_size
        if self.title:
            y = MARGIN + TITLE_HEIGHT / 2 - 4
            canvas.text(width / 2, y, self.title, align=Align.CENTRE, width=width, size=16, bold=True)
        top = self.size.height() - MARGIN - size.height()
        for number, part in enumerate(self.parts):
            part.paint(canvas, QRectF(MARGIN + number * size.width(), top, size.width(), size.height()))


def whole_sheet(figure: Figure, options: ExportOptions) -> Sheet:
    """The figure in one piece, at the size asked for."""
    size = figure.natural_size() + _surround(options.title)
    width = options.width_cm * UNITS_PER_CM if options.width_cm else size.width()
    height = options.height_cm * UNITS_PER_CM if options.height_cm else size.height()
    return Sheet([figure], QSizeF(width, height), options.title, options.dpi)


def paged_sheets(figure: Figure, options: ExportOptions) -> list[Sheet]:
    """Pages of the height asked for. Without one, a very tall figure gets pages in the shape of A4."""
    whole = whole_sheet(figure, options)
    is_page = options.height_cm or whole.size.height() <= whole.size.width() * TALLEST_PAGE
    page = whole if is_page else _a4_shaped(whole)
    parts = [figure] if options.one_page else figure.pages(page.part_size)
    return [replace(page, parts=[part]) for part in parts]


def image_sheet(figure: Figure, options: ExportOptions, most_pixels: int = MOST_PIXELS) -> Sheet:
    """Within an image's limits. Gives up resolution first, then the single column, and labels last."""
    whole = whole_sheet(figure, options)
    dpi, least = _most_dpi(whole, most_pixels), min(LEAST_DPI, options.dpi)
    if dpi >= options.dpi:
        return whole
    reason = f"At {options.dpi} DPI the figure would be too large for an image, so it was"
    folded = _in_columns(whole)
    if dpi >= least or options.height_cm or len(folded.parts) == 1:
        return replace(whole, dpi=dpi, fitting=f"{reason} drawn at {dpi} DPI.")
    if (dpi := min(_most_dpi(folded, most_pixels), options.dpi)) >= least:
        fitting = f"{reason} set in {len(folded.parts)} columns, left to right, at {dpi} DPI."
        return replace(folded, dpi=dpi, fitting=fitting)
    overview = _a4_shaped(whole)
    fitting = f"{reason} fitted to one page; PDF and SVG keep every label."
    return replace(overview, dpi=min(_most_dpi(overview, most_pixels), options.dpi), fitting=fitting)


def _surround(title: str) -> QSizeF:
    return QSizeF(2 * MARGIN, 2 * MARGIN + (TITLE_HEIGHT if title else 0))


def _a4_shaped(sheet: Sheet) -> Sheet:
    width = sheet.size.width()
    return replace(sheet, size=QSizeF(width, min(sheet.size.height(), width * A4_SHAPE)))


def _in_columns(sheet: Sheet) -> Sheet:
    """Cut into strips that stand side by side in a roughly square sheet."""
    width, height = sheet.part_size.width(), sheet.part_size.height()
    strip = QSizeF(width, math.sqrt(width * height))
    parts = sheet.parts[0].pages(strip)
    return replace(
        sheet, parts=parts, size=QSizeF(width * len(parts), strip.height()) + _surround(sheet.title)
    )


def _most_dpi(sheet: Sheet, most_pixels: int) -> int:
    width, height = sheet.size.width(), sheet.size.height()
    scale = min(LONGEST_SIDE / max(width, height), math.sqrt(most_pixels / (width * height)))
    return max(math.floor(scale * UNITS_PER_INCH), 1)
