"""Colours and icons, all derived from the system's palette so that light and dark both work."""

from functools import lru_cache

from PySide6.QtCore import QByteArray, QRect, QSettings, QSize, Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QIconEngine, QImage, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from cintel_resources import ICONS

MARGIN = 12
SPACING = 8
SCHEMES = {"System": Qt.ColorScheme.Unknown, "Light": Qt.ColorScheme.Light, "Dark": Qt.ColorScheme.Dark}


def chosen() -> str:
    name = str(QSettings().value("appearance"))
    return name if name in SCHEMES else "System"


def choose(name: str) -> None:
    """Apply an appearance, and remember it."""
    QSettings().setValue("appearance", name)
    QGuiApplication.styleHints().setColorScheme(SCHEMES[name])
    QApplication.setPalette(QPalette())
    # Some Linux desktops ignore the request.
    if name != "System" and is_dark(QApplication.palette()) != (name == "Dark"):
        QApplication.setPalette(_own_palette(dark=name == "Dark"))
    if is_dark(palette := QApplication.palette()):
        # Qt outlines an empty box in a darker shade of the window, which cannot be seen on a dark one.
        palette.setColor(QPalette.ColorRole.Window, muted(palette))
        for widget_class in ("QCheckBox", "QRadioButton"):
            QApplication.setPalette(palette, widget_class)  # type: ignore[arg-type]


def _own_palette(dark: bool) -> QPalette:
    window, base, text = map(
        QColor, ("#2b2f36", "#1c1f24", "#e4e7eb") if dark else ("#efefef", "white", "black")
    )
    palette, roles = QPalette(window, window), QPalette.ColorRole
    palette.setColor(roles.Base, base)
    palette.setColor(roles.Light, mix(window, QColor("white"), 0.06 if dark else 1))
    palette.setColor(roles.AlternateBase, mix(base, window, 0.5))
    palette.setColor(roles.PlaceholderText, mix(text, base, 0.5))
    palette.setColor(roles.Link, accent(palette))
    palette.setColor(roles.HighlightedText, QColor("white"))
    for role in (roles.Highlight, roles.Accent):
        palette.setColor(role, QColor("#308cc6"))
    for role in (roles.Text, roles.WindowText, roles.ButtonText):
        palette.setColor(role, text)
        palette.setColor(QPalette.ColorGroup.Disabled, role, mix(text, window, 0.6))
    return palette


def is_dark(palette: QPalette) -> bool:
    return palette.base().color().lightness() < 128


def mix(start: QColor, end: QColor, share: float) -> QColor:
    return QColor(*_mixed(start.rgb(), end.rgb(), share))


@lru_cache(maxsize=1024)
def _mixed(start: int, end: int, share: float) -> list[int]:
    return [round((start >> at & 255) * (1 - share) + (end >> at & 255) * share) for at in (16, 8, 0)]


def accent(palette: QPalette) -> QColor:
    return QColor("#5aa9e6" if is_dark(palette) else "#1f6fb2")


def warning(palette: QPalette) -> QColor:
    return QColor("#f2917f" if is_dark(palette) else "#b3362a")


def muted(palette: QPalette) -> QColor:
    """For text that explains rather than informs."""
    return mix(palette.text().color(), palette.base().color(), 0.26 if is_dark(palette) else 0.38)


def hairline(palette: QPalette) -> QColor:
    return mix(palette.base().color(), palette.text().color(), 0.13)


def icon(name: str) -> QIcon:
    """A line icon from the resources, drawn in the theme's text colour at any density."""
    return QIcon(_LineIcon((ICONS / f"{name}.svg").read_text("utf-8")))


class _LineIcon(QIconEngine):
    def __init__(self, svg: str) -> None:
        super().__init__()
        self._svg = svg

    def clone(self) -> QIconEngine:
        return _LineIcon(self._svg)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        painter.drawImage(rect, self._image(rect.size() * painter.device().devicePixelRatioF(), mode))

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        return QPixmap.fromImage(self._image(size, mode))

    def _image(self, size: QSize, mode: QIcon.Mode) -> QImage:
        palette = QGuiApplication.palette()
        fade = 0.65 if mode == QIcon.Mode.Disabled else 0.2
        colour = mix(palette.windowText().color(), palette.window().color(), fade)
        return _rendered(self._svg.replace("currentColor", colour.name()), size.width(), size.height())


@lru_cache(maxsize=256)
def _rendered(svg: str, width: int, height: int) -> QImage:
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(QByteArray(svg.encode())).render(painter)
    return image
