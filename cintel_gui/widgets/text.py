"""Labels and tooltips that never read users' text as markup."""

import html
from itertools import pairwise

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFont, QPalette, QTextLayout
from PySide6.QtWidgets import QApplication, QLabel, QSizePolicy, QWidget

from cintel_gui import theme


def plain_tip(text: str) -> str:
    """Tooltips always guess whether they hold rich text, so give them rich text that says `text`."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def menu_text(text: str) -> str:
    """In menus, buttons and tabs, a lone & would mark a shortcut."""
    return text.replace("&", "&&")


def broken_into_lines(text: str, font: QFont, width: float, most_lines: int) -> tuple[str, ...]:
    """In any script. The last line takes what is left, and may need shortening."""
    layout, units = QTextLayout(text, font), text.encode("utf-16-le", "replace")
    starts: list[int] = []
    layout.beginLayout()
    while len(starts) < most_lines and (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        starts.append(2 * line.textStart())  # Qt counts in UTF-16.
    layout.endLayout()
    return tuple(units[a:b].decode("utf-16-le").strip() for a, b in pairwise([*starts, len(units)]))


def plain_label(text: str = "", wrap: bool = False) -> QLabel:
    return _plain(QLabel(), text, wrap)


def muted_label(text: str = "") -> QLabel:
    """A wrapping line of explanation."""
    return _plain(_MutedLabel(), text, wrap=True)


def heading_label(text: str = "") -> QLabel:
    label = plain_label(text)
    font = label.font()
    font.setBold(True)
    font.setPointSizeF(font.pointSizeF() * 1.15)
    label.setFont(font)
    # A long name must not widen the window.
    label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return label


def buddy_label(text: str, buddy: QWidget) -> QLabel:
    """A control's caption; the letter after & moves the focus to the control."""
    label = QLabel(text)
    label.setBuddy(buddy)
    return label


def _plain(label: QLabel, text: str, wrap: bool) -> QLabel:
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(wrap)
    label.setText(text)
    return label


class _MutedLabel(QLabel):
    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Polish, QEvent.Type.PaletteChange):
            colour = theme.muted(QApplication.palette())
            if self.palette().color(self.foregroundRole()) != colour:
                palette = QPalette()
                palette.setColor(self.foregroundRole(), colour)
                self.setPalette(palette)
        return super().event(event)
