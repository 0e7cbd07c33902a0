"""A drop-down list of values."""

from collections.abc import Mapping
from typing import Generic, TypeVar

from PySide6.QtWidgets import QComboBox

Value = TypeVar("Value")


class ChoiceBox(QComboBox, Generic[Value]):
    """Connect to `activated`, which fires only for the user's own choices."""

    def __init__(self, labels: Mapping[Value, str]) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._labels: dict[Value, str] = {}
        self.set_choices(labels)

    @property
    def value(self) -> Value:
        return list(self._labels)[self.currentIndex()]

    def set_value(self, value: Value) -> None:
        """A value that is not on offer leaves the choice as it is."""
        if value in self._labels:
            self.setCurrentIndex(list(self._labels).index(value))

    def set_choices(self, labels: Mapping[Value, str]) -> None:
        if list(labels.items()) == list(self._labels.items()):
            return
        kept = [self.value] if self._labels else []
        self._labels = dict(labels)
        self.clear()
        self.addItems(list(labels.values()))
        for value in kept:
            self.set_value(value)
