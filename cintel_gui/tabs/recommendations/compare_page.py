"""The methods scored on ratings hidden from the user's own table."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QRadioButton, QStackedWidget

from cintel_engine.recommend.changes import is_same_table
from cintel_engine.recommend.compare import STORED_NEIGHBOURS, Comparison, compare_methods
from cintel_engine.similarity.measures import Measure
from cintel_engine.table import Table
from cintel_gui.document import Document
from cintel_gui.figures.dialog import export_figure
from cintel_gui.figures.view import FigureView
from cintel_gui.jobs import Jobs
from cintel_gui.tabs.base import Tab
from cintel_gui.tabs.recommendations.chart import QualityChart
from cintel_gui.tabs.recommendations.layout import axis_labels, column, fill_page, row, side_by_side
from cintel_gui.tabs.recommendations.method_bar import measure_box
from cintel_gui.widgets.choice import ChoiceBox
from cintel_gui.widgets.listing import ListingView
from cintel_gui.widgets.placeholder import Placeholder
from cintel_gui.widgets.text import buddy_label, heading_label, muted_label, plain_label

JOB = "compare methods"
_HEADINGS = ("Method", "nDCG", "Precision", "Recall", "RMSE", "Coverage", "Seconds")
_LEGEND = (
    "Precision is the share of a list that was a hidden favourite, and recall the share of those favourites "
    "listed; nDCG also rewards listing them first. RMSE is the typical error of a predicted rating, over the "
    "hidden ratings that the method could predict: its coverage."
)
_STORAGE_LEGEND = (
    f"Each formula uses {STORED_NEIGHBOURS} neighbours. Build is the time to work out what is stored, which "
    "is needed again after each edit. Query is the time to give one person’s list."
)


class ComparePage(Tab):
    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(document, jobs)
        self.comparison: Comparison | None = None
        self._measure: Measure | None = None
        self.run_button, self.chart_button = QPushButton("&Compare"), QPushButton("Export Cha&rt…")
        self.export_button = QPushButton("E&xport Table…")
        self.axis_box, self.measure_box = ChoiceBox[bool]({}), measure_box()
        self.advice, self.verdict = heading_label(), plain_label(wrap=True)
        self.storage_advice, self.storage_verdict = heading_label(), plain_label(wrap=True)
        self.procedure = muted_label()
        self.quality_button = QRadioButton("&Quality of the lists")
        self.storage_button = QRadioButton("Cost &of storing neighbours or lists")
        self.scores = ListingView(document, jobs, "Method comparison")
        self.costs = ListingView(document, jobs, "Storage costs")
        self.chart = FigureView()
        self._lay_out()
        self.run_button.clicked.connect(self._run)
        self.export_button.clicked.connect(self.export)
        self.chart_button.clicked.connect(self._export_chart)
        for box in (self.axis_box, self.measure_box):
            box.activated.connect(self.refresh)

    def _lay_out(self) -> None:
        panes = side_by_side(column(self.scores, muted_label(_LEGEND), grow=self.scores), self.chart)
        quality = column(self.advice, self.verdict, self.procedure, panes, grow=panes)
        storage = column(
            self.storage_advice,
            self.storage_verdict,
            muted_label(_STORAGE_LEGEND),
            self.costs,
            grow=self.costs,
        )
        views = QStackedWidget()
        for view in (quality, storage):
            views.addWidget(view)
        self.quality_button.setChecked(True)
        self.storage_button.toggled.connect(views.setCurrentIndex)
        self.storage_button.toggled.connect(self.chart_button.setDisabled)
        switch = row(self.quality_button, self.storage_button, None, self.export_button, self.chart_button)
        self.placeholder = Placeholder(column(views, switch, grow=views))
        top = row(
            *(self.run_button, buddy_label("lists for e&ach", self.axis_box), self.axis_box),
            *(buddy_label("&Similarity for the classic methods", self.measure_box), self.measure_box, None),
        )
        fill_page(self, top, self.placeholder, grow=self.placeholder)

    def export(self) -> None:
        if not self.placeholder.message:
            (self.costs if self.storage_button.isChecked() else self.scores).export()
        else:
            self.document.notify("There is nothing to export yet: press Compare.")

    def forget(self) -> None:
        self.comparison = None
        self.chart.set_figure(None)
        self.jobs.cancel(JOB)

    def refresh(self) -> None:
        self.axis_box.set_choices(axis_labels(self.document.table))
        comparison = self.comparison
        if self.jobs.is_running(JOB):
            self.placeholder.show_message(
                "Comparing…", "Each method is making its lists. The other tabs work meanwhile."
            )
        elif comparison is None or comparison.table.origin is not self._table.origin:
            self.comparison = None
            advice = "Press Compare. It hides a fifth of the ratings, and sees which method finds them again."
            self.placeholder.show_message("Which method suits this table?", advice)
        elif not is_same_table(comparison.table, self._table) or self._measure != self.measure_box.value:
            self.placeholder.show_message(
                "The comparison is out of date", "The table or a choice has changed. Press Compare."
            )
        else:
            self._show(comparison)

    @property
    def _table(self) -> Table:
        return self.document.table.transposed() if self.axis_box.value else self.document.table

    def _run(self) -> None:
        measure = self.measure_box.value

        def keep(comparison: Comparison) -> None:
            self.comparison, self._measure = comparison, measure
            self.refresh()

        work = partial(compare_methods, self._table, measure, 0)
        failed = partial(self.placeholder.show_message, "No comparison")
        self.jobs.start(JOB, "Comparing methods", work, keep, failed, self.refresh)
        self.refresh()

    def _show(self, comparison: Comparison) -> None:
        for heading, rest, text in (
            (self.advice, self.verdict, comparison.verdict),
            (self.storage_advice, self.storage_verdict, comparison.storage_verdict),
        ):
            advice, _, figures = text.partition(". ")
            heading.setText(advice)
            rest.setText(figures)
        self.procedure.setText(comparison.procedure)
        scores = dict(zip(_HEADINGS, comparison.listing().values(), strict=True))
        scores["Method"] = [result.label for result in comparison.results]
        self.scores.set_listing(scores, {"Coverage": ".0%", "Seconds": ".2f"})
        self.costs.set_listing(comparison.readable_costs(), {"Size (kB)": ",.1f"})
        self.chart.set_figure(QualityChart(comparison))
        self.placeholder.show_content()

    def _export_chart(self) -> None:
        if self.chart.figure:
            export_figure(self, self.document, self.jobs, "Method comparison", {"Chart": self.chart.figure})
