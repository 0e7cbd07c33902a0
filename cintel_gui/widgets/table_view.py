"""The look shared by every list and grid."""

from functools import lru_cache
from typing import TypeAlias

import numpy as np
from PySide6.QtCore import QItemSelection, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from cintel_engine.arrays import Flags
from cintel_gui import theme
from cintel_gui.widgets.text import broken_into_lines

Index: TypeAlias = QModelIndex | QPersistentModelIndex

PADDING = 8
VERTICAL, HORIZONTAL = Qt.Orientation.Vertical, Qt.Orientation.Horizontal
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Header(QHeaderView):
    """Flat sections. Qt's own painting also asks the model about every selected cell, which takes seconds."""

    def __init__(self, orientation: Qt.Orientation, view: QTableView) -> None:
        super().__init__(orientation, view)
        self.lines = 1
        self._touched: list[range] = []
        self.setSectionsClickable(True)
        self.setResizeContentsPrecision(0)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.highlightSections():
            self._touched = selected_spans(self.selectionModel().selection(), self.orientation())
        super().paintEvent(event)
        filled = self.length() - self.offset()
        past_the_end = (filled, 0) if self.orientation() == HORIZONTAL else (0, filled)
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect().translated(*past_the_end), self.palette().base())

    def sizeHint(self) -> QSize:
        return QSize(self.minimumWidth(), self.fontMetrics().lineSpacing() * self.lines + 12)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        palette, model, orientation = self.palette(), self.model(), self.orientation()
        background = theme.mix(palette.base().color(), palette.window().color(), 0.6)
        if any(section in span for span in self._touched):
            background = theme.mix(background, theme.accent(palette), 0.22)
        painter.fillRect(rect, background)
        painter.setPen(theme.hairline(palette))
        painter.drawLine(rect.bottomLeft(), rect.bottomRight())
        painter.drawLine(rect.topRight(), rect.bottomRight())
        inner = rect.adjusted(PADDING, 0, -PADDING, 0)
        alignment = model.headerData(section, orientation, Qt.ItemDataRole.TextAlignmentRole) or LEFT
        painter.setPen(palette.text().color())
        text = str(model.headerData(section, orientation) or "")
        painter.drawText(inner, alignment, wrapped(text, self.font(), inner.width(), self.lines))


@lru_cache(maxsize=1024)
def wrapped(text: str, font: QFont, width: int, most_lines: int) -> str:
    """`text` wrapped into at most so many lines, each shortened to `width` if need be."""
    text = " ".join(text.split())[: most_lines * width]
    lines = broken_into_lines(text, font, width, most_lines) if most_lines > 1 else [text]
    return "\n".join(
        QFontMetrics(font).elidedText(line, Qt.TextElideMode.ElideRight, width) for line in lines
    )


def selected_spans(selection: QItemSelection, orientation: Qt.Orientation) -> list[range]:
    """The rows (vertical) or columns of each selected block, without visiting its cells."""
    blocks = [selection.at(at) for at in range(selection.count())]
    if orientation == Qt.Orientation.Vertical:
        return [range(block.top(), block.bottom() + 1) for block in blocks]
    return [range(block.left(), block.right() + 1) for block in blocks]


class TableView(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self.column_header = Header(Qt.Orientation.Horizontal, self)
        self.row_header = Header(Qt.Orientation.Vertical, self)
        self.setHorizontalHeader(self.column_header)
        self.setVerticalHeader(self.row_header)
        self.row_header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.row_header.setDefaultSectionSize(self.fontMetrics().height() + 12)
        self.setWordWrap(False)
        self.setShowGrid(False)
        self.setCornerButtonEnabled(False)

    def set_name_width(self, width: int) -> None:
        self.row_header.setFixedWidth(max(width, 40))
        self.updateGeometries()

    def selected_flags(self, orientation: Qt.Orientation) -> Flags:
        """Whether the selection touches each row (vertical) or column."""
        header = self.row_header if orientation == VERTICAL else self.column_header
        is_touched = np.zeros(header.count(), bool)
        for span in selected_spans(self.selectionModel().selection(), orientation):
            is_touched[span.start : span.stop] = True
        return is_touched

    def selected_lines(self, orientation: Qt.Orientation) -> list[int]:
        lines: list[int] = np.flatnonzero(self.selected_flags(orientation)).tolist()
        return lines
