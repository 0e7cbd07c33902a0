"""The grid, the bar above it, and the chosen person's list beside it."""

from PySide6.QtCore import QModelIndex, QPoint, Qt
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QMenu, QSplitter, QToolButton, QVBoxLayout, QWidget

from cintel_engine import edits
from cintel_engine.summary import Summary, filled_text, summarise
from cintel_engine.table import Kind, Table
from cintel_gui import theme
from cintel_gui.document import Document
from cintel_gui.jobs import Jobs
from cintel_gui.tabs.base import Tab
from cintel_gui.tabs.ratings.editor import Editor
from cintel_gui.tabs.ratings.grid import Grid
from cintel_gui.tabs.ratings.lines import LineCommands
from cintel_gui.tabs.ratings.panel import FocusPanel
from cintel_gui.widgets import dialogs
from cintel_gui.widgets.choice import ChoiceBox
from cintel_gui.widgets.chooser import NameBox
from cintel_gui.widgets.placeholder import Placeholder
from cintel_gui.widgets.table_view import PADDING
from cintel_gui.widgets.text import buddy_label, muted_label

KINDS = {Kind.RATINGS: "Ratings: blank is unknown", Kind.COUNTS: "Counts: blank is zero"}
NAMES_SAMPLED = 60


class RatingsTab(Tab):
    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(document, jobs)
        self._editor = Editor(document, jobs)
        self.grid = Grid(self._editor, "Table")
        self.placeholder = Placeholder(self.grid)
        self.caption = muted_label()
        self.panel = FocusPanel(self._editor)
        self.rows = LineCommands(self.grid, self._editor, is_column=False)
        self.columns = LineCommands(self.grid, self._editor, is_column=True)
        self.transpose = QAction(theme.icon("transpose"), "&Transpose", self, toolTip="Swap rows and columns")
        self.transpose.setIconVisibleInMenu(False)
        self.kind_box = ChoiceBox(KINDS)
        self.find_box = NameBox("Find a name", icon="search")
        self._lay_out()
        self.setFocusProxy(self.grid)
        self.grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.grid.customContextMenuRequested.connect(self._show_cell_menu)
        self.grid.selectionModel().currentChanged.connect(self._follow_cursor)
        self.transpose.triggered.connect(lambda: document.edit("Transpose", Table.transposed))
        for commands in (self.rows, self.columns):
            commands.starting.connect(lambda: self.show_tab.emit("ratings"))
        self.kind_box.activated.connect(self._switch_kind)
        self.find_box.chosen.connect(self._go_to_name)
        self.panel.chooser.name_box.chosen.connect(self._move_cursor_to_focus)
        document.focus_changed.connect(self._show_focus)
        self._is_refreshing = False

    def _lay_out(self) -> None:
        bar = QHBoxLayout()
        for action in (self.rows.add, self.columns.add, self.transpose):
            button = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon, autoRaise=True)
            button.setDefaultAction(action)
            bar.addWidget(button)
        bar.addStretch()
        bar.addWidget(self.find_box)
        self.find_box.setFixedWidth(260)
        foot = QHBoxLayout()
        foot.addWidget(self.caption, 1)
        foot.addWidget(buddy_label("&Kind:", self.kind_box))
        foot.addWidget(self.kind_box)
        sheet = QWidget()
        column = QVBoxLayout(sheet)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(bar)
        column.addWidget(self.placeholder, 1)
        column.addLayout(foot)
        self.caption.setMinimumHeight(self.kind_box.sizeHint().height())
        self.panel.caption.setMinimumHeight(self.kind_box.sizeHint().height())
        splitter = QSplitter(handleWidth=theme.MARGIN)
        splitter.addWidget(sheet)
        splitter.addWidget(self.panel)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([900, 340])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(*[theme.MARGIN] * 4)
        layout.addWidget(splitter)

    def restore_settings(self) -> None:
        self.grid.selectionModel().clear()
        self.grid.column_header.reset()
        self.grid.show_table()
        self._fit_to_names(self.document.table)
        self._move_cursor_to_focus()

    def forget(self) -> None:
        for grid in (self.grid, self.panel.grid):
            grid.grid_model.show(Table.from_dict({}))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._move_cursor_to_focus()

    def refresh(self) -> None:
        table, before = self.document.table, self.grid.grid_model.table
        self._is_refreshing = True
        self.grid.show_table()
        self._is_refreshing = False
        if table.rows is not before.rows or table.columns is not before.columns:
            self._fit_to_names(table)
        self.kind_box.set_value(table.kind)
        if table.rows or table.columns:
            self.placeholder.show_content()
        else:
            self.placeholder.show_message(
                "This table is empty",
                f"Add a {table.row_noun} above, paste cells from a spreadsheet, or drop a file here.",
            )
        self._show_focus()
        self.jobs.start(
            "summary",
            "Counting",
            lambda _: summarise(table),
            lambda found: self._show_summary(table, found),
            quiet=True,
        )

    def find_text(self) -> None:
        self.find_box.setFocus()

    def table_actions(self) -> list[QAction]:
        return [self.rows.menu.menuAction(), self.columns.menu.menuAction(), self.transpose]

    def paste(self) -> None:
        """Also reaches an empty table, whose grid is hidden."""
        self.grid.paste()

    def _fit_to_names(self, table: Table) -> None:
        self.find_box.set_names(table.rows, more=table.columns)
        measure = self.fontMetrics().horizontalAdvance
        # Measuring is slow where fonts must be mixed, so length picks the few names that decide.
        rows = sorted([*table.rows[:NAMES_SAMPLED], *table.rows[-NAMES_SAMPLED:], ""], key=len)
        self.grid.set_name_width(min(max(*map(measure, rows[-8:]), 90) + 2 * PADDING + 2, 280))
        columns = sorted([*table.columns[:NAMES_SAMPLED], ""], key=len)
        usual = measure(columns[len(columns) * 9 // 10])
        self.grid.column_header.lines = 1 if usual < 100 else 2 if usual < 190 else 3
        self.grid.column_header.setDefaultSectionSize(min(max(usual + 2 * PADDING + 2, 76), 118))
        self.grid.updateGeometries()

    def _show_summary(self, table: Table, summary: Summary) -> None:
        self.grid.set_summary(summary)
        self.panel.grid.set_summary(summary)
        height, width = table.shape
        text = f"{table.row_noun.counted(height)} × {table.column_noun.counted(width)}"
        text += f"  ·  {filled_text(table, summary.filled)}"
        if summary.low < summary.high:
            text += f" from {summary.low:.4g} to {summary.high:.7g}"
        self.caption.setText(text)

    def _show_focus(self) -> None:
        if self.isVisible():
            self.panel.refresh()
        else:
            self.request_refresh()

    def _follow_cursor(self, cursor: QModelIndex) -> None:
        if not cursor.isValid() or self._is_refreshing or not self.grid.hasFocus():
            return
        if self.document.focus.is_column:
            self.columns.focus_on(cursor.column())
        else:
            self.rows.focus_on(cursor.row())

    def _move_cursor_to_focus(self) -> None:
        focus, cursor = self.document.focus, self.grid.currentIndex()
        if not all(self.document.table.shape):
            return
        line = self.document.focus_index
        place = (cursor.row(), line) if focus.is_column else (line, cursor.column())
        if place != (cursor.row(), cursor.column()):
            self.grid.go_to(*place)
            self.grid.scrollTo(self.grid.currentIndex())

    def _go_to_name(self, index: int) -> None:
        height = len(self.document.table.rows)
        if index < height:
            self.rows.focus_on(index)
        else:
            self.columns.focus_on(index - height)
        self._move_cursor_to_focus()
        self.grid.setFocus()

    def _switch_kind(self) -> None:
        wanted = self.kind_box.value
        self.kind_box.set_value(self.document.table.kind)
        if wanted is self.document.table.kind:
            return
        if wanted is Kind.COUNTS:
            self._editor.apply("Switch to Counts", lambda table, _: edits.as_counts(table))
            return
        choices = ["Zero Is a Value", "Zero Means Not Rated"]
        if choice := dialogs.ask(self, "Switch to Ratings", "What do this table's zeros mean?", choices):
            self._editor.apply(
                "Switch to Ratings", lambda table, _: edits.as_ratings(table, choice == choices[0])
            )

    def _show_cell_menu(self, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Cu&t", self.grid.cut)
        menu.addAction("&Copy", lambda: self.grid.copy())
        menu.addAction("Copy with &Names", self.grid.copy_with_names)
        menu.addAction("&Paste", self.grid.paste)
        menu.addAction("C&lear", lambda: self.grid.clear())
        menu.addSeparator()
        menu.addMenu(self.rows.menu)
        menu.addMenu(self.columns.menu)
        menu.popup(self.grid.viewport().mapToGlobal(point))
