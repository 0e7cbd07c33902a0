"""The colours of figures, on paper and in a dark window."""

from dataclasses import dataclass, replace
from functools import cache

from PySide6.QtGui import QPalette

from cintel_gui.theme import is_dark


@dataclass(frozen=True)
class Style:
    background: str
    text: str
    muted: str
    grid: str
    accent: str
    groups: tuple[str, ...]
    """Neighbours in this list differ in lightness or along blue-yellow, which colour-blind readers see."""
    dark: bool

    def group(self, number: int) -> str:
        """The colour of a group, counted from 0. A negative number means no group."""
        return self.muted if number < 0 else self.groups[number % len(self.groups)]


def _colours(names: str) -> tuple[str, ...]:
    return tuple(f"#{name}" for name in names.split())


LIGHT = Style(
    background="#ffffff",
    text="#1d2229",
    muted="#66707d",
    grid="#e6e9ed",
    accent="#1f6fb2",
    groups=_colours("1b6fb5 dd8500 0c9470 c8431b 8459c0 8f9410 2ba3d4 96552c d264a2 24457f b01e4e 4f7d2a"),
    dark=False,
)
DARK = Style(
    background="#1c1f24",
    text="#e4e7eb",
    muted="#98a2af",
    grid="#30353d",
    accent="#5aa9e6",
    groups=_colours("529fe6 f2a93b 36c29c f0744f b092ea c3c94a 74d0f2 c98e66 ee94c8 8494e8 ef5f8c 8cc063"),
    dark=True,
)


def style_for(palette: QPalette) -> Style:
    """The style that suits a widget, on the same background as its lists."""
    return _on_background(is_dark(palette), palette.base().color().name())


@cache
def _on_background(dark: bool, background: str) -> Style:
    return replace(DARK if dark else LIGHT, background=background)
