"""Made-up analyses, and a record of what a figure really draws."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPolygonF

from cintel_engine.cluster.analysis import build_tree, prepare
from cintel_engine.cluster.settings import ClusterSettings
from cintel_engine.cluster.tree import Tree
from cintel_engine.progress import UNWATCHED
from cintel_engine.similarity.measures import Measure
from cintel_engine.table import Table
from cintel_gui.figures.canvas import Canvas
from cintel_gui.figures.clusters.scene import Scene
from cintel_gui.figures.style import LIGHT

AWKWARD = [
    "two\nlines",
    "<b>Bob</b> & co",
    "long " * 59 + "tail.",
    "日本語のブログ",
    "한국어 블로그",
    "bell\x07",
]


def blobs(rows=60, columns=6, names=None):
    """Three clear groups: row i is in group i % 3."""
    random, rows = np.random.default_rng(0), len(names) if names else rows
    values = random.normal(0, 10, (3, columns))[np.arange(rows) % 3] + random.normal(0, 0.5, (rows, columns))
    names = names or [f"Row {row}" for row in range(rows)]
    return Table.from_dense(names, [f"Column {column}" for column in range(columns)], values)


def chain(count):
    steps = np.arange(count - 1)
    return Tree(np.append(0, count + steps[:-1]), steps + 1, steps + 1.0, steps + 2)


def scene_of(table, tree=None, count=None, **settings):
    prepared = prepare(table, ClusterSettings(**{"measure": Measure.EUCLIDEAN, **settings}))
    return Scene.of(prepared, tree or build_tree(prepared), count)


def figure_of(scene, kind, column_tree=False):
    return scene.figure(kind) or scene.with_part(scene.missing_part(kind, column_tree, UNWATCHED)).figure(
        kind
    )


class _Recorder(QPainter):
    def drawText(self, point, text):
        ink = QFontMetricsF(self.font()).tightBoundingRect(text).translated(point)
        self.texts.append((text, self.transform().map(QPolygonF(ink))))
        super().drawText(point, text)


@dataclass
class Drawing:
    image: QImage
    placed: list

    @property
    def texts(self):
        return [text for text, _ in self.placed]

    @property
    def collisions(self):
        return [(a, b) for (a, one), (b, other) in combinations(self.placed, 2) if one.intersects(other)]

    def colour(self, x, y):
        return self.image.pixelColor(int(x), int(y)).name()

    def where(self, colour):
        """The (y, x) of each pixel of this colour."""
        pixels = np.frombuffer(self.image.constBits(), np.uint32).reshape(self.image.height(), -1)
        return np.argwhere(pixels == QColor(colour).rgb())


def draw(figure, size=(900, 520), style=LIGHT):
    size = size if isinstance(size, QSizeF) else QSizeF(*size)
    image = QImage(size.toSize(), QImage.Format.Format_RGB32)
    image.fill(QColor(style.background))
    with _Recorder(image) as painter:
        painter.texts = []
        figure.paint(Canvas(painter, style), QRectF(0, 0, size.width(), size.height()))
    return Drawing(image, painter.texts)
