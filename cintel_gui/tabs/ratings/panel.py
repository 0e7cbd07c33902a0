"""One person's ratings (or one item's) as a short list: the way to work in a sparse table."""

import numpy as np
from PySide6.QtWidgets import QAbstractItemView, QVBoxLayout, QWidget

from cintel_engine.arrays import Ints
from cintel_engine.summary import filled_text
from cintel_engine.table import Kind, Table
from cintel_gui.document import Focus
from cintel_gui.tabs.ratings.editor import Editor
from cintel_gui.tabs.ratings.grid import Grid
from cintel_gui.widgets.chooser import NameBox, RowChooser
from cintel_gui.widgets.placeholder import Placeholder
from cintel_gui.widgets.text import muted_label

VALUE_WIDTH = 72


class FocusPanel(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._document, self._jobs = editor.document, editor.jobs
        self._listed_for: tuple[Focus, tuple[str, ...]] = (Focus(), ())
        self._listed: Ints = np.arange(0)
        self.chooser = RowChooser(editor.document)
        self.chooser.name_box.setMinimumWidth(140)
        self.search = NameBox(icon="search")
        self.grid = Grid(editor, "Values of the chosen row or column")
        self.grid.column_header.hide()
        self.grid.column_header.setStretchLastSection(True)
        self.grid.column_header.setDefaultSectionSize(VALUE_WIDTH // 2)
        self.grid.setTabKeyNavigation(False)
        self.placeholder = Placeholder(self.grid)
        self.caption = muted_label()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (self.chooser, self.search, self.placeholder, self.caption):
            layout.addWidget(widget, widget is self.placeholder)
        self.search.chosen.connect(self._begin_entry)
        self.grid.resized.connect(self._fit_names)
        self.grid.entry_ended.connect(self._end_entry)
        self._came_from_search = False

    def refresh(self) -> None:
        focus = self._document.focus
        table = focus.oriented(self._document.table)
        verb = "add" if table.kind is Kind.COUNTS else "rate"
        wording = f"Search {table.column_noun.plural}" + ("" if focus.is_column else f" to {verb}")
        self.search.setPlaceholderText(wording)
        self.search.setAccessibleName(wording)
        self.search.set_names(table.columns)
        self.search.setEnabled(bool(table.rows and table.columns))
        if (focus, table.columns) != self._listed_for:
            self._listed_for, self._listed = (focus, table.columns), np.arange(0)
        self._show()
        if not table.rows:
            self._jobs.cancel("ratings panel")
            self.caption.clear()
            self.placeholder.show_message("Nothing to list", f"The table has no {table.row_noun.plural}.")
            return
        row = self._document.focus_index
        self._jobs.start(
            "ratings panel",
            "Listing",
            lambda _: _highest_first(table, row),
            lambda filled: self._list(table, filled),
            quiet=True,
        )

    def _list(self, table: Table, filled: Ints) -> None:
        """Lines already listed stay where they are, so that nothing moves under the cursor."""
        if (
            not self.isVisible()
            or self._document.focus.oriented(self._document.table).cells is not table.cells
        ):
            return
        self.caption.setText(filled_text(table, len(filled)))
        if self.grid.state() != QAbstractItemView.State.EditingState:
            self._listed = np.append(self._listed, filled[~np.isin(filled, self._listed)])
            self._show()
        if not len(self._listed):
            self.placeholder.show_message("Nothing here yet", "Search above to add the first value.")

    def _show(self) -> None:
        focus = self._document.focus
        names = focus.oriented(self._document.table).rows
        line = np.array([self._document.focus_index] if names else [], int)
        self.grid.show_table(not focus.is_column, self._listed, line)
        if len(self._listed):
            self.placeholder.show_content()

    def _begin_entry(self, column: int) -> None:
        self._listed = np.append(column, self._listed[self._listed != column])
        self._show()
        self._came_from_search = True
        self.grid.go_to(0, 0)
        self.grid.setFocus()
        self.grid.edit(self.grid.currentIndex())

    def _end_entry(self) -> None:
        if self._came_from_search:
            self.grid.clearSelection()
            self.search.setFocus()
        self._came_from_search = False

    def _fit_names(self) -> None:
        self.grid.set_name_width(
            self.grid.width() - VALUE_WIDTH - self.grid.verticalScrollBar().sizeHint().width()
        )


def _highest_first(table: Table, row: int) -> Ints:
    columns, values = table.row(row)
    return columns[np.argsort(-values, kind="stable")]
