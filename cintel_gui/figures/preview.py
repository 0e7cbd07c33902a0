"""A small picture of what an export will hold."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from cintel_engine.phrases import counted
from cintel_engine.progress import Progress
from cintel_gui import theme
from cintel_gui.figures.export import sheets_for
from cintel_gui.figures.figure import Figure
from cintel_gui.figures.sheet import UNITS_PER_CM, ExportOptions, Sheet

TALLEST_SHAPE = 3.0
"""Of a taller figure only the top is shown, as the whole would be a sliver."""
BORDER = 14


@dataclass(frozen=True)
class Preview:
    image: QImage
    caption: str
    notice: str

    @staticmethod
    def of(
        figure: Figure, suffix: str, options: ExportOptions, room: QSizeF, progress: Progress
    ) -> "Preview":
        """At most `room` pixels. Belongs in a job."""
        sheets = sheets_for(figure, suffix, options)
        sheet, size = sheets[0], sheets[0].size
        is_cropped = size.height() > size.width() * TALLEST_SHAPE
        shown = QSizeF(size.width(), size.width() * 1.2) if is_cropped else size
        pixels = shown.scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
        image = QImage(pixels.toSize().expandedTo(QSize(1, 1)), QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.white)
        with QPainter(image) as painter:
            painter.scale(pixels.width() / shown.width(), pixels.width() / shown.width())
            painter.setClipRect(QRectF(QPointF(), shown))
            sheet.paint(painter, progress)
        caption = _extent(sheet, suffix, len(sheets)) + (" · the top is shown" if is_cropped else "")
        return Preview(image, caption, sheet.notice)


def _extent(sheet: Sheet, suffix: str, pages: int) -> str:
    paper = f"{sheet.size.width() / UNITS_PER_CM:,.1f} × {sheet.size.height() / UNITS_PER_CM:,.1f} cm"
    if suffix == ".pdf":
        return f"{counted(pages, 'page')} of {paper}"
    return paper if suffix == ".svg" else f"{sheet.pixels.width():,} × {sheet.pixels.height():,} pixels"


class PreviewPane(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setMinimumSize(420, 320)

    @property
    def room(self) -> QSizeF:
        return QSizeF(self.size()) - QSizeF(2 * BORDER, 2 * BORDER)

    def set_image(self, image: QImage) -> None:
        self.image = image
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        palette = self.palette()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.mix(palette.window().color(), palette.text().color(), 0.1))
            if not self.image.isNull():
                # The painter would skip pixels as it shrinks the picture, and thin lines with them.
                pixels = (self.room * self.devicePixelRatioF()).toSize()
                shrunk = self.image.scaled(
                    pixels, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
                )
                paper = QRectF(QPointF(), QSizeF(shrunk.size()) / self.devicePixelRatioF())
                paper.moveCenter(QRectF(self.rect()).center())
                painter.drawImage(paper, shrunk)
