"""Who or what is most like the chosen row."""

import math

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from cintel_engine.progress import Progress
from cintel_engine.similarity.matches import Matches, matches, pair
from cintel_engine.similarity.measures import Measure, default_measure
from cintel_gui import theme
from cintel_gui.document import Document, Focus
from cintel_gui.figures.scatter import Scatter
from cintel_gui.figures.view import FigureView
from cintel_gui.jobs import Jobs
from cintel_gui.tabs.base import Tab
from cintel_gui.widgets.choice import ChoiceBox
from cintel_gui.widgets.chooser import RowChooser
from cintel_gui.widgets.listing import ListingView
from cintel_gui.widgets.number_box import NumberBox
from cintel_gui.widgets.placeholder import Placeholder
from cintel_gui.widgets.text import buddy_label, heading_label, muted_label

SECTION = "similarity"
MEANINGS = {
    Measure.PEARSON: "Pearson: do the values rise and fall together? From −1 to 1.",
    Measure.EUCLIDEAN: "Euclidean: 1 / (1 + the sum of squared differences).",
    Measure.MANHATTAN: "Manhattan: 1 / (1 + the sum of differences).",
    Measure.COSINE: "Cosine: the angle between the two whole rows. From −1 to 1.",
    Measure.TANIMOTO: "Tanimoto: what both have, as a share of what either has.",
}


class SimilarityTab(Tab):
    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(document, jobs)
        self.matches: Matches | None = None
        self.chooser = RowChooser(document)
        self.measure_box = ChoiceBox({measure: measure.label for measure in Measure})
        self.overlap_box = NumberBox(0, 1_000_000)
        self.automatic_box = QCheckBox("&Automatic")
        self.automatic_box.setToolTip("Set the minimum from the data")
        self.list = ListingView(document, jobs, "Matches")
        self.plot = FigureView()
        self.list_title, self.plot_title = heading_label(), heading_label()
        self.list_note, self.plot_note = muted_label(), muted_label()
        self.list_area, self.plot_area = Placeholder(self.list), Placeholder(self.plot)
        self.export_list_button, self.export_plot_button = (
            QPushButton("Export List…"),
            QPushButton("Export Plot…"),
        )
        self._lay_out()
        self.setFocusProxy(self.chooser)
        document.focus_changed.connect(self.request_refresh)
        self.measure_box.activated.connect(lambda: self._choose("measure", self.measure_box.value))
        self.overlap_box.valueChanged.connect(lambda least: self._choose("min_shared", least))
        self.automatic_box.clicked.connect(
            lambda on: self._choose("min_shared", None if on else self.overlap_box.value())
        )
        self.list.current_row_changed.connect(self._plot_match)
        self.list.doubleClicked.connect(self._follow_match)
        self.export_list_button.clicked.connect(self.list.export)
        self.export_plot_button.clicked.connect(self._export_plot)

    def _lay_out(self) -> None:
        bar = QHBoxLayout()
        self.chooser.setMaximumWidth(460)
        bar.addWidget(self.chooser, 3)
        for caption, control in (("&Measure:", self.measure_box), ("Minimum &shared:", self.overlap_box)):
            bar.addSpacing(theme.MARGIN)
            bar.addWidget(buddy_label(caption, control))
            bar.addWidget(control)
        bar.addWidget(self.automatic_box)
        bar.addStretch(1)
        splitter = QSplitter(handleWidth=theme.MARGIN, childrenCollapsible=False)
        splitter.addWidget(
            self._pane(self.list_title, self.export_list_button, self.list_area, self.list_note)
        )
        splitter.addWidget(
            self._pane(self.plot_title, self.export_plot_button, self.plot_area, self.plot_note)
        )
        splitter.setSizes([600, 600])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(*[theme.MARGIN] * 4)
        layout.setSpacing(theme.SPACING)
        layout.addLayout(bar)
        layout.addWidget(splitter, 1)

    def _pane(self, title: QWidget, button: QWidget, body: QWidget, note: QLabel) -> QWidget:
        pane, top = QWidget(), QHBoxLayout()
        top.addWidget(title, 1)
        top.addWidget(button)
        note.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 4)
        note.setAlignment(Qt.AlignmentFlag.AlignTop)
        layout = QVBoxLayout(pane)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(top)
        layout.addWidget(body, 1)
        layout.addWidget(note)
        return pane

    def restore_settings(self) -> None:
        self.forget()

    def forget(self) -> None:
        self.jobs.cancel(SECTION)
        self._show_nothing("Finding matches…")

    def refresh(self) -> None:
        focus, chosen = self.document.focus, self.document.settings(SECTION)
        table = focus.oriented(self.document.table)
        self.automatic_box.setChecked(chosen.get("min_shared") is None)
        if len(table.rows) < 2:
            self.jobs.cancel(SECTION)
            self._show_nothing(
                "Nothing to compare", f"Add at least two {table.row_noun.plural} in the Ratings tab."
            )
            return

        def find(_: Progress) -> Matches:
            measure = Measure(chosen.get("measure") or default_measure(table))
            return matches(table, table.rows.index(focus.name), measure, chosen.get("min_shared"))

        def stopped() -> None:
            self._show_nothing("Cancelled", "Choose a name or a measure to try again.")

        self.jobs.start(SECTION, "Finding matches", find, self._show_matches, cancelled=stopped)

    def export(self) -> None:
        if self.export_list_button.isEnabled():
            self.list.export()
        else:
            self.document.notify("There are no matches to export.")

    def find_text(self) -> None:
        self.chooser.setFocus()

    def _choose(self, setting: str, value: object) -> None:
        self.document.remember(SECTION, {**self.document.settings(SECTION), setting: value})
        self.refresh()

    def _show_nothing(self, title: str, advice: str = "") -> None:
        self.matches = None
        self.list.set_listing({})
        self.list_title.setText("Matches")
        self.list_note.clear()
        self.list_area.show_message(title, advice)
        self.export_list_button.setEnabled(False)

    def _show_matches(self, found: Matches) -> None:
        table, name, noun = found.table, found.table.rows[found.row], found.table.row_noun
        self.measure_box.set_value(found.measure)
        self.overlap_box.set_value(found.min_shared)
        overlap = table.column_noun.counted(found.min_shared)
        if not len(found.index):
            remedy = "Lower the minimum, or add" if found.min_shared > 1 else "Add"
            advice = f"No other {noun} shares {overlap} with {name}. {remedy} more values in the Ratings tab."
            self._show_nothing("No matches", advice)
            return
        place = self._place_to_keep(found)
        self.matches = found
        listing = {noun.title(): found.names, "Score": found.score, "Shared": found.shared}
        self.list.name = f"Matches for {name}"
        self.list.set_listing(listing, bar=("Score", 0, 1), undefined_reason=found.why_undefined)
        self.list.selectRow(place)
        self.list_area.show_content()
        self.export_list_button.setEnabled(True)
        self.list_title.setText(f"{noun.plural.title()} most like {name}")
        left_out = f" Left out: {noun.counted(found.left_out)} with fewer than {overlap} in common."
        self.list_note.setText(MEANINGS[found.measure] + (left_out if found.left_out else ""))

    def _place_to_keep(self, found: Matches) -> int:
        """After an edit or a change of measure, the same pair stays plotted."""
        old, place = self.matches, self.list.currentIndex().row()
        if old is None or place <= 0 or old.table.rows[old.row] != found.table.rows[found.row]:
            return 0
        return int((found.names == old.names[place]).argmax())

    def _plot_match(self, place: int) -> None:
        found = self.matches
        if found is None:
            self.jobs.cancel("pair")
            self.plot_title.setText("Pair")
            self.plot_note.clear()
            self.plot_area.show_message(
                "No pair to plot", "Choosing a match plots the values that the two share."
            )
            self.export_plot_button.setEnabled(False)
        elif place >= 0:
            self.jobs.start(
                "pair",
                "Plotting",
                lambda _: Scatter(pair(found.table, found.row, int(found.index[place]))),
                lambda scatter: self._show_plot(scatter, found, place),
            )

    def _show_plot(self, scatter: Scatter, found: Matches, place: int) -> None:
        shown, score = scatter.pair, found.score[place]
        self.plot.set_figure(scatter)
        self.plot_area.show_content()
        self.export_plot_button.setEnabled(True)
        self.plot_title.setText(" and ".join(shown.names))
        verdict = (
            f"No score: {found.why_undefined(place).lower()}"
            if math.isnan(score)
            else f"{found.measure.label} {score:z.3f}"
        )
        sentences = [f"{verdict}, with {found.table.column_noun.counted(found.shared[place])} in common."]
        if shown.line:
            slope, intercept = shown.line
            sentences.append(
                f"Fitted line: y = {slope:z.3g}x {'−' if intercept < 0 else '+'} {abs(intercept):.3g}."
            )
        if scatter.has_crowds:
            sentences.append(f"A larger dot stands for more {found.table.column_noun.plural}.")
        self.plot_note.setText(" ".join(sentences))

    def _follow_match(self) -> None:
        if self.matches:
            name = self.matches.names[self.list.currentIndex().row()]
            self.document.set_focus(Focus(name, self.document.focus.is_column).within(self.document.table))

    def _export_plot(self) -> None:
        from cintel_gui.figures.dialog import export_figure

        if self.plot.figure:
            export_figure(
                self, self.document, self.jobs, self.plot_title.text(), {"Whole figure": self.plot.figure}
            )
