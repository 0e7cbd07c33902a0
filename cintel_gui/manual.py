"""Help: the manual and the About box."""

from importlib.metadata import version
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextDocument, QTextFrameFormat, QTextTable
from PySide6.QtWidgets import QDialog, QHBoxLayout, QListWidget, QMessageBox, QTextBrowser, QWidget

from cintel_gui import theme
from cintel_resources import MANUAL

PAGES = (
    "tour",
    "importing",
    "saving",
    "similarity",
    "recommendations",
    "clustering",
    "clustering-methods",
    "feeds",
    "command-line",
    "benchmarks",
    "architecture",
)
PICTURE_WIDTH = 720


def show_about(parent: QWidget) -> None:
    QMessageBox.about(
        parent,
        "About Cintel",
        f"<h3>Cintel {version('cintel')}</h3>"
        "<p>Who is alike, what should they try next, and what groups are there?</p>"
        "<p>The classic methods and the critics sample follow Toby Segaran’s <i>Programming Collective "
        "Intelligence</i>. The default recommender builds on Harald Steck’s EASE. "
        "MovieLens is by GroupLens.</p>"
        "<p>Built with Qt for Python, NumPy, SciPy, Numba, Polars, Pillow, ICU, feedparser and httpx. "
        "Stop words are from Stopwords ISO.</p>",
    )


def show_manual(parent: QWidget) -> None:
    manual = parent.findChild(Manual) or Manual(parent)
    manual.show()
    manual.raise_()


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Cintel Manual")
        self.resize(1060, 680)
        self.contents = QListWidget()
        self.contents.setMaximumWidth(220)
        self.contents.setSpacing(3)
        for page in PAGES:
            self.contents.addItem((MANUAL / f"{page}.md").read_text("utf-8").partition("\n")[0].lstrip("# "))
        self.page = _Page(openLinks=False)
        self.page.document().setDocumentMargin(24)
        layout = QHBoxLayout(self)
        layout.addWidget(self.contents)
        layout.addWidget(self.page, 1)
        self.contents.currentRowChanged.connect(self._show_page)
        self.page.anchorClicked.connect(self._follow)
        self.contents.setCurrentRow(0)

    def _follow(self, link: QUrl) -> None:
        page = link.fileName().removesuffix(".md")
        if not link.isRelative():
            QDesktopServices.openUrl(link)
        elif page in PAGES:
            self.contents.setCurrentRow(PAGES.index(page))

    def _show_page(self, number: int) -> None:
        self.page.setSource(QUrl.fromLocalFile(MANUAL / f"{PAGES[number]}.md"))
        document = self.page.document()
        # Qt's Markdown gives tables no padding or rules.
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                table = frame.format()
                table.setCellPadding(5)
                table.setBorder(1)
                table.setBorderCollapse(False)
                table.setCellSpacing(0)
                table.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                table.setBorderBrush(theme.hairline(self.palette()))
                frame.setFormat(table)


class _Page(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Pictures are scaled here, because the browser would scale them without smoothing."""
        if kind != QTextDocument.ResourceType.ImageResource:
            return super().loadResource(kind, name)
        density = self.devicePixelRatioF()
        picture = QImage(str(MANUAL / "images" / QUrl(name).fileName()))
        picture = picture.scaledToWidth(
            round(PICTURE_WIDTH * density), Qt.TransformationMode.SmoothTransformation
        )
        picture.setDevicePixelRatio(density)
        return picture
