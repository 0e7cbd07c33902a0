"""The choice of method, with the options that the chosen one has."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QRadioButton, QWidget

from cintel_engine.recommend.settings import Method, Settings
from cintel_engine.similarity.measures import Measure
from cintel_gui import theme
from cintel_gui.tabs.recommendations.layout import row
from cintel_gui.widgets.choice import ChoiceBox
from cintel_gui.widgets.number_box import NumberBox
from cintel_gui.widgets.text import buddy_label

_TIPS = {
    Method.BEST: "Learns from the whole table which things go together, and tunes itself to it",
    Method.PEOPLE: "The classic formula: the ratings of similar people, weighted by similarity",
    Method.ITEMS: "The classic formula: a person’s own ratings, weighted by how similar the items are",
}


def measure_box() -> ChoiceBox[Measure | None]:
    box = ChoiceBox[Measure | None]({None: "Automatic", **{measure: measure.label for measure in Measure}})
    box.setToolTip("Automatic is Pearson, or Tanimoto for a 0/1 list")
    return box


def overlap_box() -> NumberBox:
    box = NumberBox(0, 99_999, least_text="Any")
    box.setToolTip("The fewest shared ratings on which a similarity may rest")
    return box


class MethodBar(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.buttons = {method: QRadioButton(method.label) for method in Method}
        self.buttons[Method.BEST].setChecked(True)
        group = QButtonGroup(self)
        for method, button in self.buttons.items():
            button.setToolTip(_TIPS[method])
            group.addButton(button)
        self.measure_box = measure_box()
        self.neighbours_box, self.min_shared_box = NumberBox(0, 99_999, least_text="All"), overlap_box()
        self._options = row(
            *(buddy_label("&Similarity", self.measure_box), self.measure_box),
            *(buddy_label("&Neighbours", self.neighbours_box), self.neighbours_box),
            *(buddy_label("&Overlap", self.min_shared_box), self.min_shared_box),
        )
        layout = QHBoxLayout(self)
        layout.setSpacing(2 * theme.SPACING)
        layout.setContentsMargins(theme.SPACING, 0, 0, 0)
        layout.addWidget(row(buddy_label("&Method", self.buttons[Method.BEST]), *self.buttons.values()))
        layout.addWidget(self._options)
        self._options.hide()
        for signal in (
            group.buttonClicked,
            self.measure_box.activated,
            self.neighbours_box.valueChanged,
            self.min_shared_box.valueChanged,
        ):
            signal.connect(self._announce)

    @property
    def settings(self) -> Settings:
        method = next(method for method, button in self.buttons.items() if button.isChecked())
        if method is Method.BEST:
            return Settings()
        neighbours = self.neighbours_box.value() or None
        return Settings(method, self.measure_box.value, neighbours, self.min_shared_box.value())

    def to_json(self) -> dict[str, Any]:
        """Only what differs from the defaults."""
        return {
            name: value for name, value in asdict(self.settings).items() if value and value != Method.BEST
        }

    def restore(self, saved: Mapping[str, Any]) -> None:
        self.blockSignals(True)
        self.buttons.get(saved.get("method", ""), self.buttons[Method.BEST]).setChecked(True)
        self.measure_box.set_value(saved.get("measure"))
        self.neighbours_box.set_value(saved.get("neighbours", 0))
        self.min_shared_box.set_value(saved.get("min_shared", 0))
        self._announce()
        self.blockSignals(False)

    def _announce(self) -> None:
        self._options.setVisible(self.settings.method is not Method.BEST)
        self.changed.emit()
