"""A read-only list of results, of any length, that can be copied and exported."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QGuiApplication, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from cintel_engine.clipboard import clipboard_text
from cintel_engine.listing import Listing
from cintel_gui import theme
from cintel_gui.document import Document
from cintel_gui.exporting import Exporter
from cintel_gui.jobs import Jobs
from cintel_gui.widgets.table_view import LEFT, PADDING, RIGHT, Index, TableView
from cintel_gui.widgets.text import plain_tip

UNDEFINED = "–"
BAR_WIDTH = 70
ROWS_MEASURED = 30
QUICK_ROWS = 1_000


class ListingModel(QAbstractTableModel):
    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.listing: Listing = {}
        self._headings: list[str] = []
        self._formats: Mapping[str, str] = {}
        self._undefined_reason: Callable[[int], str] | None = None

    def set_listing(
        self, listing: Listing, formats: Mapping[str, str], undefined_reason: Callable[[int], str] | None
    ) -> None:
        self.beginResetModel()
        self.listing, self._headings = listing, list(listing)
        self._formats, self._undefined_reason = formats, undefined_reason
        self.endResetModel()

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(next(iter(self.listing.values()), ()))

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(self._headings)

    def value(self, row: int, column: int) -> Any:
        return self.listing[self._headings[column]][row]

    def text(self, row: int, column: int) -> str:
        value = self.value(row, column)
        if isinstance(value, float | np.floating):
            if not math.isnan(value):
                return format(value, self._formats.get(self._headings[column], "z,.3f"))
            return f"{self._undefined_reason(row)}  {UNDEFINED}" if self._undefined_reason else UNDEFINED
        return f"{value:,}" if isinstance(value, int | np.integer) else str(value)

    def is_numeric(self, column: int) -> bool:
        return self.rowCount() > 0 and not isinstance(self.value(0, column), str)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if not index.isValid():
            return None
        if role == Qt.ItemDataRole.DisplayRole:
            return self.text(index.row(), index.column())
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(self.text(index.row(), index.column()))
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self._headings):
            return None
        if role == Qt.ItemDataRole.DisplayRole:
            return self._headings[section]
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return RIGHT if self.is_numeric(section) else LEFT
        return None


class ListingView(TableView):
    current_row_changed = Signal(int)
    """Also emitted, with -1, when a new listing leaves no row current."""

    def __init__(self, document: Document, jobs: Jobs, name: str) -> None:
        """`name` is what screen readers call the list, and the file name that Export suggests."""
        super().__init__()
        self._document, self._jobs = document, jobs
        self.name = name
        self.bar: tuple[int, float, float] | None = None
        self.listing_model = ListingModel(self)
        self.setModel(self.listing_model)
        self.setItemDelegate(_CellPainter(self))
        self.setAccessibleName(name)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setTabKeyNavigation(False)
        self.row_header.hide()
        self.column_header.setSectionsClickable(False)
        self.column_header.setHighlightSections(False)
        self.selectionModel().currentRowChanged.connect(self._announce_current_row)

    @property
    def listing(self) -> Listing:
        return self.listing_model.listing

    def set_listing(
        self,
        listing: Listing,
        formats: Mapping[str, str] | None = None,
        bar: tuple[str, float, float] | None = None,
        undefined_reason: Callable[[int], str] | None = None,
    ) -> None:
        """Floats show three decimals unless `formats` has a format spec for their heading.

        `bar` draws a column as bars too: its heading, and the values of an empty and of a full bar.
        """
        model = self.listing_model
        self.bar = (list(listing).index(bar[0]), *bar[1:]) if bar else None
        model.set_listing(listing, formats or {}, undefined_reason)
        widest = next((at for at in range(len(listing)) if not model.is_numeric(at)), 0)
        rows = [*range(min(model.rowCount(), ROWS_MEASURED)), *range(model.rowCount())[-1:]]
        for column, heading in enumerate(listing):
            modes = QHeaderView.ResizeMode
            self.column_header.setSectionResizeMode(
                column, modes.Stretch if column == widest else modes.Interactive
            )
            if column != widest:
                texts = [heading, *(model.text(row, column) for row in rows)]
                width = min(max(map(self.fontMetrics().horizontalAdvance, texts)), 320) + 3 * PADDING
                self.setColumnWidth(column, width + (BAR_WIDTH if self.bar and self.bar[0] == column else 0))
        self._announce_current_row()

    def export(self) -> None:
        listing = self.listing
        Exporter(self, self._document, self._jobs).listing(self.name, lambda: listing)

    def copy(self) -> None:
        """The selected rows, as a spreadsheet pastes them."""
        rows, columns = self.selected_lines(Qt.Orientation.Vertical), self.listing.values()
        put = QGuiApplication.clipboard().setText

        def text(_: object = None) -> str:
            return clipboard_text([column[row] for column in columns] for row in rows)

        if len(rows) <= QUICK_ROWS:
            put(text())
        else:
            self._jobs.start("copy", "Copying", text, put)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions(self.actions())
        menu.addAction("&Copy", self.copy)
        menu.addAction("&Export List…", self.export)
        menu.popup(event.globalPos())

    def _announce_current_row(self) -> None:
        self.current_row_changed.emit(self.currentIndex().row())


class _CellPainter(QStyledItemDelegate):
    def __init__(self, view: ListingView) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, row, column = self._view, index.row(), index.column()
        model, palette, rect = view.listing_model, view.palette(), option.rect
        if option.state & QStyle.StateFlag.State_Selected:
            strength = 0.24 if view.hasFocus() else 0.14
            painter.fillRect(rect, theme.mix(palette.base().color(), theme.accent(palette), strength))
        painter.setPen(theme.mix(palette.base().color(), palette.text().color(), 0.06))
        painter.drawLine(rect.bottomLeft(), rect.bottomRight())
        value, inner = model.value(row, column), rect.adjusted(PADDING, 0, -PADDING, 0)
        is_undefined = isinstance(value, float | np.floating) and math.isnan(value)
        if view.bar and view.bar[0] == column and not is_undefined:
            _, empty, full = view.bar
            share = (value - empty) / (full - empty) if full != empty else 1
            colour = QColor(theme.accent(palette) if share >= 0 else theme.warning(palette))
            colour.setAlphaF(0.6)
            painter.fillRect(
                QRectF(inner.left(), rect.center().y() - 3, min(abs(share), 1) * BAR_WIDTH, 8), colour
            )
        painter.setPen(theme.muted(palette) if is_undefined else palette.text().color())
        text = " ".join(model.text(row, column).splitlines())
        shown = view.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, inner.width())
        painter.drawText(inner, LEFT if isinstance(value, str) else RIGHT, shown)
