"""Draws the visible cells in one pass. A delegate would be called, and wait for the GIL, once for each."""

import math
from functools import cache

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QHeaderView, QTableView

from cintel_engine.summary import Summary
from cintel_engine.table import Kind
from cintel_gui import theme
from cintel_gui.tabs.ratings.model import GridModel

CENTRE = int(Qt.AlignmentFlag.AlignCenter)


def paint_cells(painter: QPainter, view: QTableView, model: GridModel, summary: Summary) -> None:
    palette, rows, columns = (
        view.palette(),
        _visible(view.verticalHeader()),
        _visible(view.horizontalHeader()),
    )
    if not rows or not columns:
        return
    accent, base, ink, muted = (
        theme.accent(palette),
        palette.base().color(),
        palette.text().color(),
        theme.muted(palette),
    )
    zero_is_absent = model.table.kind is Kind.COUNTS

    @cache
    def look(value: float) -> tuple[QColor, QColor, str]:
        if value == 0 and zero_is_absent:
            return base, muted, "0"
        return theme.mix(base, accent, 0.07 + 0.43 * summary.strength(value)), ink, f"{value:.7g}"

    for row, top, height in rows:
        for column, left, width in columns:
            if not math.isnan(value := model.value(row, column)):
                shade, colour, text = look(value)
                painter.fillRect(left, top, width, height, shade)
                painter.setPen(colour)
                painter.drawText(left, top, width, height, CENTRE, text)
    line, right, bottom = theme.hairline(palette), sum(columns[-1][1:]), sum(rows[-1][1:])
    for _, top, height in rows:
        painter.fillRect(0, top + height - 1, right, 1, line)
    for _, left, width in columns:
        painter.fillRect(left + width - 1, 0, 1, bottom, line)
    _paint_selection(painter, view, QRect(0, 0, right, bottom))


def _paint_selection(painter: QPainter, view: QTableView, area: QRect) -> None:
    tint, selection = view.palette().text().color(), view.selectionModel().selection()
    tint.setAlphaF(0.12)
    for block in map(selection.at, range(selection.count())):
        painter.fillRect(
            (view.visualRect(block.topLeft()) | view.visualRect(block.bottomRight())) & area, tint
        )
    if view.hasFocus() and view.currentIndex().isValid():
        painter.setPen(QPen(theme.accent(view.palette()), 2, j=Qt.PenJoinStyle.MiterJoin))
        painter.drawRect(view.visualRect(view.currentIndex()).adjusted(1, 1, -1, -1))


def _visible(header: QHeaderView) -> list[tuple[int, int, int]]:
    """The number, start and size of each section in view."""
    view = header.parentWidget()
    assert isinstance(view, QTableView)
    is_across = header.orientation() == Qt.Orientation.Horizontal
    last = header.logicalIndexAt(view.viewport().width() if is_across else view.viewport().height())
    sections = range(max(header.logicalIndexAt(0), 0), last + 1 if last >= 0 else header.count())
    return [(at, header.sectionViewportPosition(at), header.sectionSize(at)) for at in sections]
