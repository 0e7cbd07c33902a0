"""Labels as they are measured and drawn: plain text on one line."""

import math
import re
from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetricsF

from cintel_gui.widgets.text import broken_into_lines

TEXT_SIZE = 12
SMALL_SIZE = 11
LINE_HEIGHT = 15.0
"""The least distance between two labels of `TEXT_SIZE`."""

_BREAKS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]+")


def one_line(text: str) -> str:
    """Line breaks would overlap the next label, and SVG cannot hold control characters."""
    return _BREAKS.sub(" ", text)


def font(size: int = TEXT_SIZE, bold: bool = False) -> QFont:
    """A new font each time: one must not be shared between the window and an export's thread."""
    result = QFont()
    result.setPixelSize(size)
    result.setBold(bold)
    # Unhinted widths are the same at every scale, so one layout serves the screen and any DPI.
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return result


@lru_cache(maxsize=100_000)
def text_width(text: str, size: int = TEXT_SIZE, bold: bool = False) -> float:
    return QFontMetricsF(font(size, bold)).horizontalAdvance(one_line(text))


@lru_cache(maxsize=10_000)
def shortened(text: str, width: float, size: int = TEXT_SIZE, bold: bool = False) -> str:
    """Cut in the middle, because titles that start alike tend to differ at the end."""
    if math.isinf(width):
        return one_line(text)
    return QFontMetricsF(font(size, bold)).elidedText(one_line(text), Qt.TextElideMode.ElideMiddle, width)


@lru_cache(maxsize=2000)
def wrapped(text: str, width: float, most_lines: int) -> tuple[str, ...]:
    """Lines of `SMALL_SIZE`, the last cut at its end."""
    *lines, last = broken_into_lines(one_line(text), font(SMALL_SIZE), width, most_lines) or [""]
    return *lines, QFontMetricsF(font(SMALL_SIZE)).elidedText(last, Qt.TextElideMode.ElideRight, width)


def number_text(value: float) -> str:
    """A short form for ticks and legends."""
    return (f"{value:,.0f}" if 1e4 <= abs(value) < 1e10 else f"{value + 0.0:.4g}").replace("-", "−")
