"""The spreadsheet: typing, clearing, copying and pasting."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QWidget

from cintel_engine import edits
from cintel_engine.arrays import Ints
from cintel_engine.clipboard import MOST_CELLS, copy_block, parse_block, paste_block, require_block_size
from cintel_engine.phrases import format_value
from cintel_engine.progress import Progress
from cintel_engine.summary import Summary
from cintel_engine.table import Kind, Table
from cintel_gui.tabs.ratings.cells import CellDelegate
from cintel_gui.tabs.ratings.editor import QUICK_CELLS, Editor
from cintel_gui.tabs.ratings.model import GridModel
from cintel_gui.tabs.ratings.painting import paint_cells
from cintel_gui.widgets.table_view import HORIZONTAL, VERTICAL, TableView, selected_spans

ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class Grid(TableView):
    entry_ended = Signal()
    resized = Signal()

    def __init__(self, editor: Editor, name: str) -> None:
        super().__init__()
        self._editor = editor
        self._is_transposed = False
        self._summary = Summary()
        self.grid_model = GridModel(self)
        self.cells = CellDelegate(self.grid_model, self)
        self.setModel(self.grid_model)
        self.setItemDelegate(self.cells)
        self.setAccessibleName(name)
        triggers = QAbstractItemView.EditTrigger
        self.setEditTriggers(triggers.AnyKeyPressed | triggers.DoubleClicked | triggers.EditKeyPressed)
        for header in (self.row_header, self.column_header):
            header.setHighlightSections(True)
        self.cells.entered.connect(self._enter)
        self.cells.refused.connect(editor.document.notify)

    def show_table(
        self, transposed: bool = False, rows: Ints | None = None, columns: Ints | None = None
    ) -> None:
        """Show the document's table, or a part of it, keeping the cursor where it was."""
        table, cursor = self._editor.document.table, self.currentIndex()
        self._is_transposed = transposed
        self.grid_model.show(table.transposed() if transposed else table, rows, columns)
        if cursor.isValid() and not self.currentIndex().isValid():
            self.go_to(cursor.row(), cursor.column())
        self.row_header.viewport().update()
        self.column_header.viewport().update()

    def set_summary(self, summary: Summary) -> None:
        self._summary = summary
        self.viewport().update()

    def go_to(self, row: int, column: int) -> None:
        """Move the cursor to the nearest cell that exists."""
        model = self.grid_model
        index = model.index(
            min(max(row, 0), model.rowCount() - 1), min(max(column, 0), model.columnCount() - 1)
        )
        self.selectionModel().setCurrentIndex(index, self.selectionModel().SelectionFlag.ClearAndSelect)

    def copy(self, with_names: bool = False) -> None:
        table, (rows, columns) = self.grid_model.table, self._selected()
        put = QGuiApplication.clipboard().setText
        if len(rows) * len(columns) > QUICK_CELLS:
            self._editor.jobs.start(
                "copy",
                "Copying",
                lambda progress: copy_block(table, rows, columns, with_names, progress),
                put,
            )
        elif len(rows):
            put(copy_block(table, rows, columns, with_names))

    def copy_with_names(self) -> None:
        self.copy(with_names=True)

    def cut(self) -> None:
        rows, columns = self._selected()
        self.copy()
        if len(rows) * len(columns) <= MOST_CELLS:
            self.clear("Cut")

    def clear(self, label: str = "Clear") -> None:
        blocks = self._selected_blocks()
        is_quick = sum(len(rows) * len(columns) for rows, columns in blocks) <= QUICK_CELLS

        def clear(table: Table, _: Progress) -> Table:
            for block in blocks:
                table = (
                    edits.set_block(table, *block, np.nan) if is_quick else edits.clear_block(table, *block)
                )
            return table

        if blocks:
            self._apply(label, clear, is_quick)

    def paste(self) -> None:
        """One value fills the selection. A block starts at its corner, or goes where its names say."""
        text, model, blocks = QGuiApplication.clipboard().text(), self.grid_model, self._selected_blocks()
        top, left = (np.append(self.selected_flags(axis), False).argmax() for axis in (VERTICAL, HORIZONTAL))
        rows, columns, area = model.rows[top:], model.columns[left:], sum(len(r) * len(c) for r, c in blocks)

        def paste(table: Table, progress: Progress) -> Table:
            block = parse_block(text, table, progress)
            if block.values.size > 1 or block.rows or block.columns or not blocks:
                return paste_block(table, block, rows, columns)
            require_block_size(area)
            for selected in blocks:
                table = edits.set_block(table, *selected, block.values)
            return table

        self._apply("Paste", paste, max(len(text), area, *model.table.shape) <= QUICK_CELLS)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_editing = self.state() == QAbstractItemView.State.EditingState
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and not is_editing:
            self.clear()
        elif event.key() in ENTER_KEYS and not is_editing and self.currentIndex().isValid():
            self.edit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache:
            self.go_to(self.currentIndex().row() + 1, self.currentIndex().column())
        if hint != QAbstractItemDelegate.EndEditHint.NoHint:
            self.entry_ended.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            paint_cells(painter, self, self.grid_model, self._summary)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resized.emit()

    def _enter(self, row: int, column: int, value: float) -> None:
        model, summary = self.grid_model, self._summary
        # Qt confirms an open entry as the grid moves on to another table, where it does not belong.
        if model.table.cells is not self._editor.document.table.cells:
            self._editor.refuse_as_outdated("Typing")
            return
        cell = [model.rows[row]], [model.columns[column]], [value]
        self._apply(
            "Clear" if math.isnan(value) else "Typing", lambda table, _: edits.set_cells(table, *cell), True
        )
        reach = summary.high - summary.low
        if model.table.kind is Kind.RATINGS and 0 < reach < max(value - summary.high, summary.low - value):
            self._editor.document.notify(
                f"{format_value(value)} is far outside the other values, {summary.low:g} to {summary.high:g}."
            )

    def _apply(self, label: str, edit: Callable[[Table, Progress], Table], is_quick: bool) -> None:
        """`edit` sees the table the way round that this grid shows it."""

        def turned(table: Table, progress: Progress) -> Table:
            return edit(table.transposed(), progress).transposed()

        self._editor.apply(label, turned if self._is_transposed else edit, is_quick)

    def _selected(self) -> tuple[Ints, Ints]:
        model = self.grid_model
        return model.rows[self.selected_flags(VERTICAL)], model.columns[self.selected_flags(HORIZONTAL)]

    def _selected_blocks(self) -> list[tuple[Ints, Ints]]:
        model, selection = self.grid_model, self.selectionModel().selection()
        spans = zip(selected_spans(selection, VERTICAL), selected_spans(selection, HORIZONTAL), strict=True)
        return [
            (model.rows[down.start : down.stop], model.columns[across.start : across.stop])
            for down, across in spans
        ]
