"""The one export dialog, for every figure."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QSettings, QSignalBlocker, QTimer
from PySide6.QtGui import QGuiApplication, QImage, QResizeEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from cintel_engine.progress import Progress
from cintel_gui import theme
from cintel_gui.document import Document
from cintel_gui.figures.export import render_image, save_figure
from cintel_gui.figures.figure import Figure
from cintel_gui.figures.preview import Preview, PreviewPane
from cintel_gui.figures.sheet import UNITS_PER_CM, ExportOptions, image_sheet, paged_sheets, whole_sheet
from cintel_gui.jobs import Jobs
from cintel_gui.widgets import dialogs
from cintel_gui.widgets.choice import ChoiceBox
from cintel_gui.widgets.text import muted_label, plain_label

FORMATS = {".jpg": "JPEG", ".png": "PNG", ".svg": "SVG", ".pdf": "PDF"}
PREVIEW_JOB = "figure preview"
PREVIEW_DELAY = 120
CLIPBOARD_PIXELS = 16_000_000
"""The system converts a pasted image on the GUI thread."""


def export_figure(
    parent: QWidget, document: Document, jobs: Jobs, name: str, figures: Mapping[str, Figure]
) -> None:
    """Ask how, then save or copy in a job. `figures` are the choices, as in {"Whole figure": ...}."""
    dialogs.run(ExportDialog(parent, document, jobs, name, figures))


class ExportDialog(QDialog):
    def __init__(
        self, parent: QWidget, document: Document, jobs: Jobs, name: str, figures: Mapping[str, Figure]
    ) -> None:
        super().__init__(parent)
        self._document, self._jobs, self._name, self._figures = document, jobs, name, figures
        self.setWindowTitle("Export Figure")
        self.part_box = ChoiceBox({part: part for part in figures})
        self.format_box = ChoiceBox(FORMATS)
        self.format_box.set_value(str(QSettings().value("figure format", ".jpg")))
        self.title_box = QLineEdit(placeholderText="None")
        self.automatic_box = QCheckBox("&Automatic size")
        self.one_page_box = QCheckBox("Fit on &one page")
        self.width_box, self.height_box = (
            QDoubleSpinBox(suffix=" cm", decimals=1, minimum=5, maximum=most) for most in (500, 50_000)
        )
        self.dpi_box = QSpinBox(suffix=" DPI", minimum=50, maximum=1200, singleStep=50)
        self.quality_box = QSpinBox(minimum=10, maximum=100)
        self.pane, self.caption, self.notice = PreviewPane(), muted_label(), plain_label(wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.copy_button = buttons.addButton("&Copy", QDialogButtonBox.ButtonRole.ActionRole)
        self.save_button = buttons.addButton("&Save…", QDialogButtonBox.ButtonRole.AcceptRole)
        self._delay = QTimer(self, singleShot=True, interval=PREVIEW_DELAY)
        self._arrange(buttons)
        self._fill_in(document.figure_options.get(name, ExportOptions()))
        self._connect(buttons)
        self.save_button.setDefault(True)
        self._update_controls()
        self.resize(960, 600)

    @property
    def figure(self) -> Figure:
        return self._figures[self.part_box.value]

    @property
    def options(self) -> ExportOptions:
        title, dpi, quality = self.title_box.text().strip(), self.dpi_box.value(), self.quality_box.value()
        options = ExportOptions(dpi=dpi, title=title, quality=quality, one_page=self.one_page_box.isChecked())
        if self.automatic_box.isChecked():
            return options
        return replace(options, width_cm=self.width_box.value(), height_cm=self.height_box.value())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._delay.start()

    def done(self, result: int) -> None:
        self._delay.stop()
        self._jobs.cancel(PREVIEW_JOB)
        if result == QDialog.DialogCode.Accepted:
            self._document.figure_options[self._name] = self.options
        super().done(result)

    def _arrange(self, buttons: QDialogButtonBox) -> None:
        form = self._form = QFormLayout()
        form.addRow("&Export", self.part_box)
        form.addRow("&Format", self.format_box)
        form.addRow("&Title", self.title_box)
        form.addRow("", self.automatic_box)
        form.addRow("&Width", self.width_box)
        form.addRow("&Height", self.height_box)
        form.addRow("", self.one_page_box)
        form.addRow("&Resolution", self.dpi_box)
        form.addRow("&Quality", self.quality_box)
        form.setRowVisible(self.part_box, len(self._figures) > 1)
        side = QWidget()
        side.setFixedWidth(290)
        column = QVBoxLayout(side)
        column.setContentsMargins(theme.SPACING, 0, 0, 0)
        column.addLayout(form)
        column.addSpacing(theme.SPACING)
        column.addWidget(self.caption)
        column.addWidget(self.notice)
        column.addStretch()
        column.addWidget(buttons)
        layout = QHBoxLayout(self)
        layout.addWidget(self.pane, 1)
        layout.addWidget(side)
        for before, after in pairwise([self.quality_box, self.save_button, self.copy_button]):
            QWidget.setTabOrder(before, after)

    def _fill_in(self, options: ExportOptions) -> None:
        self.title_box.setText(options.title)
        self.automatic_box.setChecked(options.width_cm is None)
        self.width_box.setValue(options.width_cm or 0)
        self.height_box.setValue(options.height_cm or 0)
        self.one_page_box.setChecked(options.one_page)
        self.dpi_box.setValue(options.dpi)
        self.quality_box.setValue(options.quality)

    def _connect(self, buttons: QDialogButtonBox) -> None:
        for signal in (
            self.part_box.currentIndexChanged,
            self.format_box.currentIndexChanged,
            self.title_box.textChanged,
            self.automatic_box.toggled,
            self.one_page_box.toggled,
            self.width_box.valueChanged,
            self.height_box.valueChanged,
            self.dpi_box.valueChanged,
        ):
            signal.connect(self._update_controls)
        self._delay.timeout.connect(self._start_preview)
        self.copy_button.clicked.connect(self._copy)
        buttons.accepted.connect(self._save)
        buttons.rejected.connect(self.reject)

    def _update_controls(self) -> None:
        suffix, automatic = self.format_box.value, self.automatic_box.isChecked()
        self._form.setRowVisible(self.dpi_box, suffix in (".jpg", ".png"))
        self._form.setRowVisible(self.quality_box, suffix == ".jpg")
        self._form.setRowVisible(self.one_page_box, suffix == ".pdf")
        size = (
            paged_sheets(self.figure, self.options)[0]
            if suffix == ".pdf"
            else whole_sheet(self.figure, self.options)
        ).size
        for box, length in ((self.width_box, size.width()), (self.height_box, size.height())):
            box.setEnabled(not automatic)
            if automatic:
                with QSignalBlocker(box):
                    box.setValue(length / UNITS_PER_CM)
        self._delay.start()

    def _start_preview(self) -> None:
        room = self.pane.room * max(self.devicePixelRatioF(), 2)
        work = partial(Preview.of, self.figure, self.format_box.value, self.options, room)
        self._jobs.start(PREVIEW_JOB, "Drawing the preview", work, self._show_preview, quiet=True)

    def _show_preview(self, preview: Preview) -> None:
        self.pane.set_image(preview.image)
        self.caption.setText(preview.caption)
        self.notice.setText(preview.notice)

    def _save(self) -> None:
        suffix = self.format_box.value
        filters = [f"{label} (*{each})" for each, label in FORMATS.items()]
        if path := dialogs.ask_save_path(self, "Export Figure", self._name + suffix, filters):
            QSettings().setValue("figure format", suffix)
            work = partial(save_figure, self.figure, path, self.options)
            done = self._reporter(f"Exported “{path.name}”.")
            self._jobs.start(f"export {path}", f"Exporting {path.name}", work, done)
            self.accept()

    def _copy(self) -> None:
        work = partial(_clipboard_image, self.figure, self.options)
        report = self._reporter("Copied the figure.")

        def done(result: tuple[QImage, str]) -> None:
            QGuiApplication.clipboard().setImage(result[0])
            report(result[1])

        self._jobs.start("copy figure", "Copying the figure", work, done)
        self.accept()

    def _reporter(self, outcome: str) -> Callable[[str], None]:
        """Outlives the dialog, which closes before the job ends."""
        return partial(_report, self.parentWidget(), self._document, outcome, self.notice.text())


def _clipboard_image(figure: Figure, options: ExportOptions, progress: Progress) -> tuple[QImage, str]:
    sheet = image_sheet(figure, options, CLIPBOARD_PIXELS)
    return render_image(sheet, progress), sheet.notice


def _report(parent: QWidget | None, document: Document, outcome: str, previewed: str, notice: str) -> None:
    """A notice that the preview did not give must not be missed."""
    document.notify(f"{outcome} {notice}".strip())
    if notice and notice != previewed:
        dialogs.show_notice(parent, "Export Figure", f"{outcome} {notice}")
