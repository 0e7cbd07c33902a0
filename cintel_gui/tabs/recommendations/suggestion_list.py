"""The ranked list, in which a suggestion can be rated."""

import math

import numpy as np
from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QToolTip, QWidget

from cintel_engine.errors import CintelError
from cintel_engine.files.reading.numbers import parse_number
from cintel_engine.listing import Listing
from cintel_engine.recommend.suggestions import Suggestions
from cintel_gui.document import Document
from cintel_gui.jobs import Jobs
from cintel_gui.tabs.recommendations.layout import titled
from cintel_gui.widgets.listing import ListingView
from cintel_gui.widgets.text import plain_tip

RATE_HEADING = "Own rating"
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class RatingEditor(QLineEdit):
    """Floats over a cell, so that a list refreshed in mid-entry does not take the typing away."""

    entered = Signal(float)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAccessibleName(RATE_HEADING)
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ENTER:
            self._enter()
        elif event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        else:
            super().keyPressEvent(event)
        event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.hide()

    def _enter(self) -> None:
        try:
            value = parse_number(self.text())
        except CintelError as error:
            QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), plain_tip(str(error)), self)
            self.selectAll()
            return
        self.dismiss()
        if not math.isnan(value):
            self.entered.emit(value)

    def dismiss(self) -> None:
        if self.hasFocus() and (view := self.parentWidget()):
            view.setFocus()
        self.hide()


class SuggestionList(ListingView):
    rated = Signal(str, str, float)
    """Who, what, and the rating."""

    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(document, jobs, "Recommendations")
        self.suggestions: Suggestions | None = None
        self._being_rated = ("", "")
        self.editor = RatingEditor(self.viewport())
        self.editor.entered.connect(lambda value: self.rated.emit(*self._being_rated, value))
        self.clicked.connect(self._rate_if_asked)
        self.doubleClicked.connect(lambda: self._open_editor())

    @property
    def listing(self) -> Listing:
        """What Copy and Export take."""
        return {heading: values for heading, values in super().listing.items() if heading != RATE_HEADING}

    @property
    def current_name(self) -> str | None:
        row = self.currentIndex().row()
        return None if row < 0 else str(self.listing_model.value(row, 0))

    def show_suggestions(self, suggestions: Suggestions) -> None:
        """For the same people, the cursor stays on its item, or else in its place."""
        same = self.suggestions is not None and self.suggestions.names == suggestions.names
        if not same:
            self.editor.dismiss()
        kept, place = (self.current_name, self.currentIndex().row()) if same else (None, 0)
        self.suggestions, listing = suggestions, dict(titled(suggestions.listing))
        names = np.asarray(next(iter(listing.values())))
        if len(suggestions.rows) == 1:
            prompt = "Rate…" if suggestions.recommender.predicts_ratings else "Add…"
            listing[RATE_HEADING] = [prompt] * len(names)
        scored_by = list(listing)[1]
        bar = (scored_by, 0.0, float(np.abs(listing[scored_by]).max(initial=0)))
        self.set_listing(listing, {"Predicted": "z,.2f", "Lowest": "z,.2f"}, bar)
        if len(names):
            line = next(iter(np.flatnonzero(names == kept)), min(max(place, 0), len(names) - 1))
            self.setCurrentIndex(self.listing_model.index(int(line), 0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*_ENTER, Qt.Key.Key_F2):
            self._open_editor()
        elif event.text().isdecimal() or event.text() in ("-", "."):
            self._open_editor(event.text())
        else:
            super().keyPressEvent(event)

    def _rate_if_asked(self, index: QModelIndex) -> None:
        if index.column() == len(self.listing):
            self._open_editor()

    def _open_editor(self, typed: str = "") -> None:
        suggestions, name = self.suggestions, self.current_name
        if suggestions is None or name is None or len(suggestions.rows) > 1:
            return
        self._being_rated = (suggestions.names[0], name)
        cell = self.listing_model.index(self.currentIndex().row(), len(self.listing))
        self.scrollTo(cell)
        self.editor.setGeometry(self.visualRect(cell))
        self.editor.setText(typed or ("" if suggestions.recommender.predicts_ratings else "1"))
        self.editor.show()
        self.editor.setFocus()
