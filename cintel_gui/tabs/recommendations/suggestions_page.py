"""The list for a person or group, beside the reasons for the chosen line."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QLineEdit, QPushButton

from cintel_engine.edits import on_columns, set_cells
from cintel_engine.phrases import format_value, listed
from cintel_engine.progress import Progress
from cintel_engine.recommend.best import Best
from cintel_engine.recommend.methods import make_recommender, needs_model
from cintel_engine.recommend.recommender import Recommender
from cintel_engine.recommend.settings import Method
from cintel_engine.recommend.suggestions import Suggestions, suggest
from cintel_engine.table import Kind, Noun, Table
from cintel_gui import theme
from cintel_gui.document import Document
from cintel_gui.jobs import Jobs
from cintel_gui.tabs.base import Tab
from cintel_gui.tabs.recommendations.group_bar import GroupBar
from cintel_gui.tabs.recommendations.layout import column, fill_page, row, side_by_side
from cintel_gui.tabs.recommendations.method_bar import MethodBar
from cintel_gui.tabs.recommendations.prepared import Prepared
from cintel_gui.tabs.recommendations.suggestion_list import SuggestionList
from cintel_gui.tabs.recommendations.why_panel import WhyPanel
from cintel_gui.widgets.chooser import RowChooser
from cintel_gui.widgets.placeholder import Placeholder
from cintel_gui.widgets.text import heading_label, muted_label

JOB = "suggest"
SECTION, GROUP_SECTION = "recommendations", "group"
PATIENCE = 400
"""Milliseconds for which the last list may stand while the next is made. Any sooner would flicker."""


class SuggestionsPage(Tab):
    def __init__(self, document: Document, jobs: Jobs, prepared: Prepared) -> None:
        super().__init__(document, jobs)
        self._prepared = prepared
        self._earlier: Recommender | None = None
        self._overdue = QTimer(self, singleShot=True, interval=PATIENCE)
        self.chooser, self.method_bar, self.group_bar = RowChooser(document), MethodBar(), GroupBar()
        self.title, self.description = heading_label(), muted_label()
        self.filter_box = QLineEdit(placeholderText="Filter the list", clearButtonEnabled=True)
        self.filter_box.setAccessibleName("Filter the list")
        self.filter_box.addAction(theme.icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.list, self.why = SuggestionList(document, jobs), WhyPanel(document, jobs)
        self.placeholder = Placeholder(self.list)
        self.export_button = QPushButton("E&xport List…")
        self._lay_out()
        self.export_button.clicked.connect(self.export)
        for signal in (
            document.focus_changed,
            self.group_bar.changed,
            self.filter_box.textChanged,
            prepared.fitted,
        ):
            signal.connect(self.request_refresh)
        self.group_bar.changed.connect(self._remember_group)
        self.method_bar.changed.connect(self._change_method)
        self.filter_box.returnPressed.connect(self.list.setFocus)
        down = QShortcut(Qt.Key.Key_Down, self.filter_box, self.list.setFocus)
        down.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.list.current_row_changed.connect(self._explain)
        self.list.rated.connect(self._rate)
        self._overdue.timeout.connect(lambda: self._say("Making the list…"))
        prepared.fit_stopped.connect(self._fit_stopped)

    def _lay_out(self) -> None:
        tools = row(self.filter_box, self.group_bar.controls)
        top = row(self.title, self.export_button, grow=self.title)
        left = column(top, tools, self.group_bar, self.description, self.placeholder, grow=self.placeholder)
        panes = side_by_side(left, self.why)
        fill_page(self, row(self.chooser, self.method_bar, None), panes, grow=panes)

    def restore_settings(self) -> None:
        self.forget()
        self.method_bar.restore(self.document.settings(SECTION))
        group = self.document.settings(GROUP_SECTION)
        self.group_bar.others = list(group.get("others", ()))
        self.group_bar.include_rated_box.setChecked(bool(group.get("include_rated")))
        with QSignalBlocker(self.filter_box):
            self.filter_box.clear()

    def forget(self) -> None:
        self.jobs.cancel(JOB)
        self._earlier = self.list.suggestions = None
        self._say("Making the list…")

    def find_text(self) -> None:
        self.filter_box.setFocus()
        self.filter_box.selectAll()

    def export(self) -> None:
        if self.placeholder.message:
            self.document.notify("There is no list to export.")
        else:
            self.list.export()

    def refresh(self) -> None:
        focus, settings = self.document.focus, self.method_bar.settings
        table = focus.oriented(self.document.table)
        self.group_bar.follow(table, focus.name)
        if not all(table.shape):
            self.jobs.cancel(JOB)
            self._say("Nothing to recommend yet", "Open a file, or enter some ratings in the Ratings tab.")
            return
        names, text = [focus.name, *self.group_bar.others], self.filter_box.text()
        new_to_all = not self.group_bar.include_rated_box.isChecked()
        model, stored, earlier = self._prepared.model(table), [*self._prepared.stored.values()], self._earlier

        def work(progress: Progress) -> tuple[Suggestions, bool] | None:
            """The list and whether its model is due a refit, or None if a model must be fitted first."""
            if model is None and needs_model(table, settings):
                return None
            ahead = next(filter(None, (each.neighbours_for(table, settings) for each in stored)), None)
            method = make_recommender(
                table, settings, progress, model=model, neighbours=ahead, earlier=earlier
            )
            suggestions = suggest(method, [*map(table.rows.index, names)], new_to_all, progress)
            return suggestions.matching(text), isinstance(method, Best) and method.needs_refit

        self._overdue.start()
        self.jobs.start(JOB, "Recommending", work, partial(self._receive, table), self._stop, self._stop)

    def _receive(self, table: Table, result: tuple[Suggestions, bool] | None) -> None:
        if result is None:
            advice = "This is done once. After that, new people and new ratings get their lists at once."
            self._say("Learning from this table…", advice)
        else:
            self._show(result[0])
        if result is None or result[1]:
            self._prepared.fit(table)

    def _show(self, suggestions: Suggestions) -> None:
        self._overdue.stop()
        self._earlier = suggestions.recommender
        if len(suggestions.items):
            self.description.setText(suggestions.description)
            self.description.show()
            self.export_button.setEnabled(True)
            self.placeholder.show_content()
            self.list.show_suggestions(suggestions)
        else:
            self._say("No suggestions", suggestions.description)
        names = listed(suggestions.names, 3)
        self.list.name = f"Suggestions for {names}"
        lists_people = suggestions.recommender.table.column_noun is Noun.PERSON
        self.title.setText(f"Who would like {names}?" if lists_people else f"For {names}")

    def _say(self, title: str, advice: str = "") -> None:
        self._overdue.stop()
        self.title.setText("Suggestions")
        self.description.hide()
        self.export_button.setEnabled(False)
        self.list.editor.dismiss()
        self.placeholder.show_message(title, advice)
        self.why.clear()

    def _stop(self, message: str = "") -> None:
        self._say("No list was made", message or "It was cancelled. Click a method to start again.")

    def _fit_stopped(self, message: str) -> None:
        if self.method_bar.settings.method is Method.BEST and self.placeholder.message:
            self._stop(message)

    def _change_method(self) -> None:
        self.document.remember(SECTION, self.method_bar.to_json())
        self.request_refresh()

    def _remember_group(self) -> None:
        bar = self.group_bar
        self.document.remember(
            GROUP_SECTION, {"others": bar.others, "include_rated": bar.include_rated_box.isChecked()}
        )

    def _explain(self, line: int) -> None:
        if line >= 0 and (suggestions := self.list.suggestions):
            self.why.explain(suggestions, int(suggestions.items[line]))

    def _rate(self, who: str, what: str, value: float) -> None:
        focus = self.document.focus
        table = focus.oriented(self.document.table)
        if who not in table.rows or what not in table.columns:
            return
        edit = partial(
            set_cells, rows=[table.rows.index(who)], columns=[table.columns.index(what)], values=[value]
        )
        self.document.edit("Rate", on_columns(edit) if focus.is_column else edit)
        person, item = (what, who) if table.column_noun is Noun.PERSON else (who, what)
        verb = "Added" if table.kind is Kind.COUNTS else "Rated"
        amount = "" if table.kind is Kind.COUNTS and value == 1 else f": {format_value(value)}"
        self.document.notify(f"{verb} “{item}” for {person}{amount}.")
