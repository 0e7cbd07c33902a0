"""Save a figure as JPEG, PNG, SVG or PDF. Safe to run in a job, and without a display."""

import html
import sys
import weakref
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSizeF, QTemporaryFile
from PySide6.QtGui import (
    QColor,
    QFontInfo,
    QImage,
    QImageWriter,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from cintel_engine.errors import Cancelled, FileError
from cintel_engine.files.atomic import atomic_write
from cintel_engine.phrases import listed
from cintel_engine.progress import UNWATCHED, Progress
from cintel_gui.figures.figure import Figure
from cintel_gui.figures.sheet import (
    UNITS_PER_INCH,
    ExportOptions,
    Sheet,
    image_sheet,
    paged_sheets,
    whole_sheet,
)
from cintel_gui.figures.text import font, one_line

INCHES_PER_METRE = 39.3701
POINTS_PER_INCH = 72
PNG_EFFORT = 35
PIECE_BYTES = 1_000_000


def start_without_window() -> None:
    """Fonts need an application object. Call this before making a figure outside the window."""
    if QApplication.instance() is None:
        # Elsewhere the native platform needs no display, and only it finds the system's fonts.
        needs_display = sys.platform not in ("win32", "darwin")
        QApplication(["cintel", "-platform", "offscreen"] if needs_display else ["cintel"])


def check_figure_path(path: Path) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise FileError(f"“{path.name}” must end in one of {listed(list(_WRITERS))} to be saved as a figure.")


def sheets_for(figure: Figure, suffix: str, options: ExportOptions) -> list[Sheet]:
    """What a file of this kind will hold."""
    if suffix == ".pdf":
        return paged_sheets(figure, options)
    return [whole_sheet(figure, options) if suffix == ".svg" else image_sheet(figure, options)]


def save_figure(figure: Figure, path: Path, options: ExportOptions, progress: Progress = UNWATCHED) -> str:
    """The extension gives the format. Returns a notice of how the figure was fitted, empty if as asked."""
    check_figure_path(path)
    suffix = path.suffix.lower()
    sheets = sheets_for(figure, suffix, options)
    with atomic_write(path) as file:
        _WRITERS[suffix](sheets, file, options, progress)
        progress.check()
    return sheets[0].notice


def render_image(sheet: Sheet, progress: Progress = UNWATCHED) -> QImage:
    image = QImage(sheet.pixels, QImage.Format.Format_RGBX8888)
    if image.isNull():
        raise MemoryError
    # QImage.fill would hold the GIL while every page of a large image is touched.
    np.frombuffer(image.bits(), np.uint32).fill(0xFFFFFFFF)
    with QPainter(image) as painter:
        painter.scale(sheet.dpi / UNITS_PER_INCH, sheet.dpi / UNITS_PER_INCH)
        sheet.paint(painter, progress)
    image.setDotsPerMeterX(round(sheet.dpi * INCHES_PER_METRE))
    image.setDotsPerMeterY(round(sheet.dpi * INCHES_PER_METRE))
    return image


class _Draft(QTemporaryFile):
    """Where Qt writes a figure. A buffer in memory would hold the GIL each time it grew."""

    def __init__(self) -> None:
        super().__init__()
        if not self.open():
            raise OSError(self.errorString())

    def pieces(self, progress: Progress) -> Iterator[bytes]:
        """What was written, in pieces that end with a line."""
        if self.error() != self.FileError.NoError or not self.seek(0):
            raise OSError(self.errorString())
        while not self.atEnd():
            progress.check()
            yield bytes((self.read(PIECE_BYTES) + self.readLine()).data())


def _write_jpeg(sheets: list[Sheet], file: IO[bytes], options: ExportOptions, progress: Progress) -> None:
    from PIL import Image

    image, dpi = render_image(sheets[0], progress), sheets[0].dpi
    # Pillow reads Qt's pixels where they are. Without subsampling, thin coloured lines keep their colour.
    pixels = np.frombuffer(image.constBits(), np.uint8)
    picture = Image.frombuffer("RGBX", (image.width(), image.height()), pixels, "raw", "RGBX", 0, 1)
    picture.save(file, "JPEG", quality=options.quality, subsampling=0, dpi=(dpi, dpi))


def _write_png(sheets: list[Sheet], file: IO[bytes], options: ExportOptions, progress: Progress) -> None:
    draft = _Draft()
    writer = QImageWriter(draft, b"png")
    writer.setCompression(PNG_EFFORT)
    if not writer.write(render_image(sheets[0], progress)):
        raise OSError(writer.errorString())
    file.writelines(draft.pieces(progress))


def _write_svg(sheets: list[Sheet], file: IO[bytes], options: ExportOptions, progress: Progress) -> None:
    sheet, draft, generator = sheets[0], _Draft(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    area = QRectF(QPointF(), sheet.size)
    generator.setOutputDevice(draft)
    generator.setResolution(UNITS_PER_INCH)
    generator.setSize(sheet.size.toSize())
    generator.setViewBox(area)
    generator.setTitle(one_line(options.title))

    def paint(painter: QPainter) -> None:
        painter.fillRect(area, QColor("white"))
        sheet.paint(painter, progress)

    _paint_document(generator, paint)
    # Qt names the font as this system knows it, and a viewer without it would fall back on a serif.
    named, found = html.escape(font().family()), html.escape(QFontInfo(font()).family())
    portable = f"font-family=\"'{found}', sans-serif\"".encode()
    for lines in draft.pieces(progress):
        lines = lines.replace(f'font-family="{named}"'.encode(), portable)
        file.write(lines.replace(b"<image ", b'<image style="image-rendering:pixelated" '))


def _write_pdf(sheets: list[Sheet], file: IO[bytes], options: ExportOptions, progress: Progress) -> None:
    draft = _Draft()
    writer = QPdfWriter(draft)
    writer.setTitle(one_line(options.title))
    writer.setCreator("Cintel")
    writer.setResolution(UNITS_PER_INCH)
    points: QSizeF = sheets[0].size * (POINTS_PER_INCH / UNITS_PER_INCH)
    writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())

    def paint(painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for number, sheet in enumerate(sheets):
            progress.update(number / len(sheets))
            if number:
                writer.newPage()
            sheet.paint(painter, progress)

    _paint_document(writer, paint)
    file.writelines(draft.pieces(progress))


def _paint_document(device: QPaintDevice, paint: Callable[[QPainter], None]) -> None:
    """A document is encoded as its painter ends: with the GIL in `end`, without it in the destructor."""
    painter = QPainter(device)
    survivor = weakref.ref(painter)
    try:
        with suppress(Cancelled):  # Its traceback would keep the painter. The caller checks again.
            paint(painter)
    finally:
        del painter
        if kept := survivor():
            kept.end()


_WRITERS: dict[str, Callable[[list[Sheet], IO[bytes], ExportOptions, Progress], None]] = {
    ".jpg": _write_jpeg,
    ".jpeg": _write_jpeg,
    ".png": _write_png,
    ".svg": _write_svg,
    ".pdf": _write_pdf,
}
