"""A box for a whole number."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox


class NumberBox(QSpinBox):
    """Connect to `valueChanged`, which fires only once the user has typed a number in full."""

    def __init__(self, least: int, most: int = 999_999, value: int = 0, least_text: str = "") -> None:
        super().__init__(minimum=least, maximum=most, value=value)
        self.setSpecialValueText(least_text)
        self.setKeyboardTracking(False)

    def set_value(self, value: int) -> None:
        """Without a signal, and without disturbing what is being typed."""
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)
