"""The row of settings above the views."""

from dataclasses import replace

from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from cintel_engine.cluster.settings import (
    MEASURES_WITH_MEANS,
    ClusterSettings,
    Linkage,
    Scaling,
    linkages_for,
)
from cintel_engine.similarity.measures import Measure
from cintel_engine.table import Kind
from cintel_gui import theme
from cintel_gui.document import Document
from cintel_gui.tabs.clustering.analysis import Analysis
from cintel_gui.widgets.choice import ChoiceBox
from cintel_gui.widgets.number_box import NumberBox
from cintel_gui.widgets.text import buddy_label

LARGEST_SEED = 2**31 - 1


class Controls(QWidget):
    def __init__(self, document: Document, analysis: Analysis) -> None:
        super().__init__()
        self._document, self._analysis = document, analysis
        self.axis_box = ChoiceBox[bool]({})
        self.measure_box = ChoiceBox({measure: measure.label for measure in Measure})
        self.method_box = ChoiceBox[Linkage | None]({})
        self.scaling_box = ChoiceBox({scaling: scaling.label for scaling in Scaling})
        self.min_filled_box, self.min_column_box = NumberBox(0, 99_999), NumberBox(0, 99_999)
        self.seed_box = NumberBox(0, LARGEST_SEED)
        self.seed_box.setToolTip("The same seed gives the same k-means groups and map.")
        self.more_button = QPushButton("Mo&re")
        self.more_button.setCheckable(True)
        self.defaults_button, self.run_button = QPushButton("Restore Defaults"), QPushButton("R&un")
        self._min_filled_label = buddy_label("", self.min_filled_box)
        self._min_column_label = buddy_label("", self.min_column_box)
        self._more = QWidget(visible=False)
        self._arrange()
        self.axis_box.activated.connect(self._switch_axis)
        for choice in (self.measure_box, self.method_box, self.scaling_box):
            choice.activated.connect(self._apply)
        for number in (self.min_filled_box, self.min_column_box, self.seed_box):
            number.valueChanged.connect(self._apply)
        self.more_button.toggled.connect(self._more.setVisible)
        self.defaults_button.clicked.connect(self._restore_defaults)
        self.run_button.clicked.connect(analysis.run)
        analysis.changed.connect(self._show_state)

    def _arrange(self) -> None:
        main, more = QHBoxLayout(), QHBoxLayout(self._more)
        _add_pairs(
            main,
            (buddy_label("&Cluster", self.axis_box), self.axis_box),
            (buddy_label("&Measure", self.measure_box), self.measure_box),
            (buddy_label("Meth&od", self.method_box), self.method_box),
            (buddy_label("&Scaling", self.scaling_box), self.scaling_box),
            (self._min_filled_label, self.min_filled_box),
        )
        main.addWidget(self.more_button)
        main.addStretch()
        main.addWidget(self.run_button)
        _add_pairs(
            more,
            (self._min_column_label, self.min_column_box),
            (buddy_label("See&d", self.seed_box), self.seed_box),
        )
        more.addWidget(self.defaults_button)
        more.addStretch()
        layout = QVBoxLayout(self)
        layout.addLayout(main)
        layout.addWidget(self._more)
        for each in (layout, more):
            each.setContentsMargins(0, 0, 0, 0)

    def _show_state(self) -> None:
        analysis, table = self._analysis, self._document.table
        nouns, columns = (table.row_noun, table.column_noun), analysis.choices.columns
        self.axis_box.set_choices({False: nouns[0].plural.capitalize(), True: nouns[1].plural.capitalize()})
        self.axis_box.set_value(columns)
        cells = "non-zero cells" if table.kind is Kind.COUNTS else "filled cells"
        self._min_filled_label.setText(f"M&in. {cells}")
        self.min_filled_box.setToolTip(f"Leave out {nouns[columns].plural} that have fewer {cells}.")
        self._min_column_label.setText(f"Min. {cells} of e&ach {nouns[not columns]}")
        self.run_button.setVisible(analysis.waiting.can_run and analysis.figure is None)
        self.defaults_button.setEnabled(analysis.choices.settings is not None)
        self.setEnabled(0 not in table.shape)
        if analysis.settings:
            self._show_settings(analysis.settings)

    def _show_settings(self, settings: ClusterSettings) -> None:
        methods: dict[Linkage | None, str] = {
            each: f"{each.label} linkage" for each in linkages_for(settings.measure)
        }
        if settings.measure in MEASURES_WITH_MEANS:
            methods[None] = "k-means"
        self.measure_box.set_value(settings.measure)
        self.method_box.set_choices(methods)
        self.method_box.set_value(None if settings.kmeans else settings.linkage)
        self.scaling_box.set_value(settings.scaling)
        self.min_filled_box.set_value(settings.min_filled)
        self.min_column_box.set_value(settings.min_column_filled)
        self.seed_box.set_value(settings.seed)

    def _switch_axis(self) -> None:
        self._analysis.set_axis(self.axis_box.value)

    def _restore_defaults(self) -> None:
        self._analysis.set_settings(None)

    def _apply(self) -> None:
        if settings := self._analysis.settings:
            method = self.method_box.value
            settings = replace(
                settings,
                linkage=method or settings.linkage,
                kmeans=method is None,
                scaling=self.scaling_box.value,
                min_filled=self.min_filled_box.value(),
                min_column_filled=self.min_column_box.value(),
                seed=self.seed_box.value(),
            )
            self._analysis.set_settings(settings.with_measure(self.measure_box.value))


def _add_pairs(layout: QHBoxLayout, *pairs: tuple[QWidget, QWidget]) -> None:
    for label, control in pairs:
        layout.addWidget(label)
        layout.addWidget(control)
        layout.addSpacing(theme.SPACING)
