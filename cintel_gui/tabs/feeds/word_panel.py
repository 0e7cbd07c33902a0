"""The word settings, with a live count of what they leave."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from cintel_engine.feeds.settings import DEFAULT_WORDS, Rows, Weighting, WordSettings
from cintel_engine.phrases import counted
from cintel_gui import theme
from cintel_gui.widgets.choice import ChoiceBox
from cintel_gui.widgets.text import buddy_label, heading_label, muted_label, plain_label

if TYPE_CHECKING:
    from cintel_engine.feeds.word_table import Vocabulary

BOOK_SHARE = (10, 50)


class WordPanel(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.rows = ChoiceBox({Rows.FEEDS: "Feeds", Rows.ENTRIES: "Single entries"})
        self.weighting = ChoiceBox({Weighting.COUNTS: "Raw counts", Weighting.TFIDF: "TF-IDF"})
        self.weighting.setToolTip("TF-IDF gives more weight to the words that few rows use.")
        self.own_share = ChoiceBox({False: "Suited to the list", True: "A share of the rows"})
        self.own_share.setToolTip("How many of the rows may use a word. The book keeps 10% to 50%.")
        self.least, self.most = (QSpinBox(suffix="%", maximum=100) for _ in range(2))
        self.least.setAccessibleName("Least share")
        self.most.setAccessibleName("Greatest share")
        self.cap = QSpinBox(maximum=1_000_000, singleStep=500, suffix=" words")
        self.cap.setSpecialValueText("No limit")
        self.cap.setGroupSeparatorShown(True)
        self.stop_words = QCheckBox("Leave &out stop words")
        self.stop_words.setToolTip("Words such as “the”, “und” and “это”, in each language of the list.")
        self.languages = QCheckBox("Kee&p languages together")
        self.languages.setToolTip(
            "In a mixed list of feeds, each language gets a column, such as “(German)”."
        )
        self.own_words = QLineEdit(placeholderText="Words of your own")
        self.count, self.examples = plain_label(wrap=True), muted_label()
        self.build = QPushButton("&Build Table", default=True)
        self._form = QFormLayout()
        self._share_row = QHBoxLayout()
        self._lay_out()
        self.show_settings(DEFAULT_WORDS)
        for box in (self.rows, self.weighting, self.own_share):
            box.activated.connect(self._edited)
        for spin in (self.least, self.most, self.cap):
            spin.valueChanged.connect(self._edited)
        for tick in (self.stop_words, self.languages):
            tick.clicked.connect(self._edited)
        self.own_words.textEdited.connect(self._edited)

    def _lay_out(self) -> None:
        for widget, stretch in ((self.least, 1), (plain_label("to"), 0), (self.most, 1)):
            self._share_row.addWidget(widget, stretch)
        self._form.addRow(buddy_label("Ro&ws", self.rows), self.rows)
        self._form.addRow(buddy_label("Weightin&g", self.weighting), self.weighting)
        self._form.addRow(buddy_label("&Used by", self.own_share), self.own_share)
        self._form.addRow("", self._share_row)
        self._form.addRow(buddy_label("At &most", self.cap), self.cap)
        self._form.addRow(buddy_label("Ig&nore", self.own_words), self.own_words)
        self._form.addRow(self.stop_words)
        self._form.addRow(self.languages)
        self.examples.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.examples.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.build.setMinimumHeight(self.build.sizeHint().height() * 4 // 3)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(theme.SPACING)
        layout.addWidget(heading_label("Word table"))
        layout.addLayout(self._form)
        layout.addSpacing(theme.SPACING)
        layout.addWidget(self.build)
        layout.addWidget(self.count)
        layout.addWidget(self.examples, 1)
        self.setFixedWidth(max(self._form.minimumSize().width(), self.fontMetrics().height() * 17))

    @property
    def settings(self) -> WordSettings:
        least, most = sorted((self.least.value(), self.most.value()))
        return WordSettings(
            self.rows.value,
            self.weighting.value,
            (least, most) if self.own_share.value else None,
            self.stop_words.isChecked(),
            self.own_words.text(),
            self.cap.value(),
            self.languages.isChecked(),
        )

    def show_settings(self, settings: WordSettings) -> None:
        self.blockSignals(True)
        self.rows.set_value(settings.rows)
        self.weighting.set_value(settings.weighting)
        self.own_share.set_value(settings.share is not None)
        for spin, share in zip((self.least, self.most), settings.share or BOOK_SHARE, strict=True):
            spin.setValue(round(share))
        self.stop_words.setChecked(settings.drop_stop_words)
        self.languages.setChecked(settings.mark_languages)
        self.own_words.setText(settings.own_stop_words)
        self.cap.setValue(min(settings.most_words, self.cap.maximum()))
        self._edited()
        self.blockSignals(False)

    def show_vocabulary(self, vocabulary: Vocabulary) -> None:
        rows = vocabulary.row_noun.counted(vocabulary.row_count)
        if vocabulary.languages:
            rows += f" and {counted(len(vocabulary.languages), 'language')}"
        self.count.setText(
            f"{len(vocabulary.columns):,} of {counted(vocabulary.word_count, 'word')}, in {rows}"
        )
        commonest = ", ".join(vocabulary.commonest)
        self.examples.setText(f"Most frequent: {commonest}" if commonest else "No word passes the filters.")

    def show_message(self, text: str) -> None:
        self.count.clear()
        self.examples.setText(text)

    def _edited(self) -> None:
        self._form.setRowVisible(self._share_row, self.own_share.value)
        self.languages.setEnabled(self.rows.value is Rows.FEEDS)
        self.changed.emit()
