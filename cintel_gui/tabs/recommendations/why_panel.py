"""The working behind the chosen suggestion."""

from functools import partial

import numpy as np
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QPushButton, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from cintel_engine.recommend.recommender import Explanation
from cintel_engine.recommend.suggestions import Suggestions
from cintel_gui import theme
from cintel_gui.document import Document
from cintel_gui.jobs import Jobs
from cintel_gui.tabs.recommendations.layout import fill, row, titled
from cintel_gui.widgets.listing import UNDEFINED, ListingView
from cintel_gui.widgets.placeholder import Placeholder
from cintel_gui.widgets.table_view import LEFT, PADDING, RIGHT, Index
from cintel_gui.widgets.text import heading_label, muted_label

JOB = "explain suggestion"


class _TotalPainter(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        font, rect = painter.font(), option.rect
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(theme.muted(option.palette))
        painter.drawLine(rect.topLeft(), rect.topRight())
        painter.setPen(option.palette.text().color())
        text = str(index.data()).removeprefix(UNDEFINED)
        painter.drawText(rect.adjusted(PADDING, 0, -PADDING, 0), RIGHT if index.column() else LEFT, text)
        painter.restore()


class WhyPanel(QWidget):
    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.title, self.introduction, self.conclusion = heading_label(), muted_label(), heading_label()
        self.lines = ListingView(document, jobs, "Reasons")
        self.placeholder = Placeholder(self.lines)
        self._total_painter = _TotalPainter(self.lines)
        self.export_button = QPushButton("Export &Reasons…")
        self.export_button.clicked.connect(self.lines.export)
        top = row(self.title, self.export_button, grow=self.title)
        fill(self, top, self.introduction, self.conclusion, self.placeholder, grow=self.placeholder)
        self.clear()

    def clear(self, message: str = "Choose a suggestion to see what produced it.") -> None:
        self._jobs.cancel(JOB)
        self.title.setText("Why?")
        self.introduction.hide()
        self.conclusion.hide()
        self.export_button.setEnabled(False)
        self.placeholder.show_message("", message)

    def explain(self, suggestions: Suggestions, item: int) -> None:
        show = partial(self._show, suggestions.recommender.table.columns[item])
        work = partial(suggestions.explain, item)
        self._jobs.start(JOB, "Working out why", work, show, self.clear, self.clear)

    def _show(self, name: str, explanation: Explanation) -> None:
        self.title.setText(f"Why {name}?")
        self.lines.name = f"Why {name}"
        self.export_button.setEnabled(True)
        for label, text in (
            (self.introduction, explanation.introduction),
            (self.conclusion, explanation.conclusion),
        ):
            label.setText(text)
            label.show()
        listing = titled(explanation.with_totals())
        *_, terms = listing
        bar = (terms, 0.0, float(np.abs(listing[terms][:-1]).max(initial=0)))
        model = self.lines.listing_model
        if model.rowCount():
            self.lines.setItemDelegateForRow(model.rowCount() - 1, self.lines.itemDelegate())
        self.lines.set_listing(listing, {"Rating": "z,.4g"}, bar)
        self.lines.setItemDelegateForRow(model.rowCount() - 1, self._total_painter)
        self.placeholder.show_content()
