"""The preview's drop-down lists: what was understood, and the way to correct it."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QWidget

from cintel_engine.files.reading.encoding import ENCODINGS
from cintel_engine.files.reading.options import DECIMAL_MARKS, SEPARATORS, Layout, ReadOptions
from cintel_engine.table import Kind
from cintel_gui.opening.attempt import Attempt
from cintel_gui.widgets.choice import ChoiceBox
from cintel_gui.widgets.number_box import NumberBox

_LISTS: dict[str, tuple[str, Mapping[Any, str]]] = {
    "sheet": ("S&heet", {}),
    "layout": (
        "&Layout",
        {
            Layout.GRID: "Grid",
            Layout.PAIRS: "Person, item, rating",
            Layout.LISTS: "Lists: a name, then items",
        },
    ),
    "kind": ("&Kind", {Kind.RATINGS: "Ratings: blank is unknown", Kind.COUNTS: "Counts: blank is 0"}),
    "header": ("&First row", {True: "Headings", False: "Data"}),
    "separator": (
        "Se&parator",
        {mark: name.title() for name, mark in SEPARATORS.items()} | {"::": "Two colons"},
    ),
    "decimal": ("&Decimal mark", {mark: f"{name.title()}: 3{mark}5" for name, mark in DECIMAL_MARKS.items()}),
    "encoding": ("&Encoding", ENCODINGS),
}
_SWITCHES = {"transpose": "S&wap rows and columns", "tidy": "Tid&y names and totals"}


class Choices(QWidget):
    chosen = Signal(str, object)
    """A field of `ReadOptions`, and its new value."""

    def __init__(self) -> None:
        super().__init__()
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self.lists: dict[str, ChoiceBox[Any]] = {}
        self.first_line = NumberBox(1, 1000)
        self.first_line.valueChanged.connect(partial(self.chosen.emit, "first_line"))
        for option, (label, labels) in _LISTS.items():
            box = self.lists[option] = ChoiceBox(labels)
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setMinimumContentsLength(21)
            box.activated.connect(partial(self._report, option))
            if option == "header":
                self._form.addRow("Starts on l&ine", self.first_line)
            self._form.addRow(label, box)
        self.switches = {option: QCheckBox(label) for option, label in _SWITCHES.items()}
        for option, switch in self.switches.items():
            switch.clicked.connect(partial(self._switch, option))
            self._form.addRow(switch)
        self.switches["tidy"].setToolTip(
            "Look up titles for ids, trim survey questions and leave out totals and section labels"
        )

    def display(self, attempt: Attempt, options: ReadOptions) -> None:
        preview = attempt.preview
        has_lines = preview.first_line is not None or options.first_line is not None
        values = {option: getattr(preview, option, None) for option in self.lists}
        values["kind"] = attempt.reading.table.kind if attempt.reading else options.kind
        applies = {option: value is not None for option, value in values.items()}
        applies |= {"sheet": len(preview.sheets) > 1, "decimal": preview.separator is not None}
        for option, box in self.lists.items():
            labels: Mapping[Any, str] = (
                {name: name for name in preview.sheets} if option == "sheet" else _LISTS[option][1]
            )
            if values[option] not in labels:
                unknown = "Either" if option == "decimal" else "Choose…"
                labels = {values[option]: values[option] or unknown, **labels}
            box.set_choices(labels)
            box.set_value(values[option])
            self._form.setRowVisible(box, applies[option])
        self.first_line.set_value(options.first_line or preview.first_line or 1)
        self._form.setRowVisible(self.first_line, has_lines)
        for option, switch in self.switches.items():
            switch.setChecked(getattr(options, option))

    def _report(self, option: str, _index: int) -> None:
        self.chosen.emit(option, self.lists[option].value)

    def _switch(self, option: str, *_: object) -> None:
        self.chosen.emit(option, self.switches[option].isChecked())
