"""Shows how a file was understood, asks what is in doubt, and reads it again after each correction."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QPushButton,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from cintel_engine.errors import CintelError
from cintel_engine.files.reading.options import DEFAULTS, Role
from cintel_engine.files.reading.result import BadCells, Question, Reading
from cintel_gui import theme
from cintel_gui.jobs import Jobs
from cintel_gui.opening.attempt import Attempt, Reader, attempt
from cintel_gui.opening.cells_view import ROLE_LABELS, CellsView
from cintel_gui.opening.choices import Choices
from cintel_gui.opening.words import Words
from cintel_gui.widgets.choice import ChoiceBox
from cintel_gui.widgets.text import buddy_label, heading_label, menu_text, plain_label

_JOB = "import preview"
_RESHAPING = ("sheet", "separator", "first_line", "layout")
"""After a change to one of these, the roles chosen for columns no longer apply."""


class PreviewDialog(QDialog):
    def __init__(self, parent: QWidget, jobs: Jobs, name: str, read: Reader, first: Attempt) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Open {name}")
        self._jobs, self._read, self._options, self._attempt = jobs, read, DEFAULTS, first
        self._is_closed = False
        self.summary, self.message = heading_label(), plain_label(wrap=True)
        self.answers: list[QPushButton] = []
        self._answer_line = QHBoxLayout()
        self.choices = Choices()
        self.file_view, self.table_view = CellsView("The file"), CellsView("The table")
        self.role = ChoiceBox(ROLE_LABELS)
        self.words = Words()
        self._tabs = QTabWidget()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.open_button = buttons.addButton("Open", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.button(QDialogButtonBox.StandardButton.Cancel).setAutoDefault(False)
        self._lay_out(buttons)

        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.choices.chosen.connect(self._choose)
        self.words.chosen.connect(partial(self._choose, "words"))
        self.words.edited.connect(self._await_words)
        self.role.activated.connect(self._choose_role)
        self.file_view.selectionModel().selectionChanged.connect(self._show_role)
        self._display(first)
        self.resize(1060, 580)
        (self.open_button if first.reading else next(iter(self.answers), self.words.use)).setFocus()

    @property
    def reading(self) -> Reading | None:
        return self._attempt.reading

    def done(self, result: int) -> None:
        self._is_closed = True
        self._jobs.cancel(_JOB)
        super().done(result)

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        role_line = QHBoxLayout()
        role_line.addWidget(buddy_label("&Use the selected columns as", self.role))
        role_line.addWidget(self.role)
        role_line.addStretch()
        file_page = QWidget()
        page = QVBoxLayout(file_page)
        page.addWidget(self.file_view)
        page.addLayout(role_line)
        self._tabs.addTab(file_page, "Start of the File")
        self._tabs.addTab(self.table_view, "As a Table")
        middle = QHBoxLayout()
        middle.setSpacing(theme.MARGIN)
        middle.addWidget(self.choices)
        middle.addWidget(self._tabs, 1)
        middle.addWidget(self.words)
        self._answer_line.addStretch()
        layout = QVBoxLayout(self)
        layout.setSpacing(theme.SPACING)
        layout.addWidget(self.summary)
        layout.addWidget(self.message)
        layout.addLayout(self._answer_line)
        layout.addLayout(middle, 1)
        layout.addWidget(buttons)

    def _choose(self, option: str, value: Any, *_: object) -> None:
        if self._is_closed:  # A box confirms what was typed in it as the dialog goes away.
            return
        changes = {"roles": {}, option: value} if option in _RESHAPING else {option: value}
        self._options = replace(DEFAULTS if option == "sheet" else self._options, **changes)
        self.open_button.setEnabled(False)
        self.summary.setText("Reading…")
        work = partial(attempt, self._read, self._options)
        self._jobs.start(_JOB, self.windowTitle(), work, self._display, self._failed)

    def _choose_role(self) -> None:
        role, selected = self.role.value, sorted(self.file_view.selected_columns())
        roles = dict(self._options.roles)
        if role not in (Role.VALUE, Role.UNUSED):
            roles = {at: its for at, its in roles.items() if its is not role}
        if role in (Role.NAME, Role.YEAR):
            selected = selected[:1]
        self._choose("roles", {**roles, **dict.fromkeys(selected, role)})

    def _await_words(self) -> None:
        """Opening now would ignore what was typed."""
        self.open_button.setEnabled(False)
        self.words.use.setDefault(True)

    def _failed(self, message: str) -> None:
        self._display(Attempt(self._attempt.preview, problem=CintelError(message)))

    def _display(self, result: Attempt) -> None:
        self._attempt = result
        reading, problem = result.reading, result.problem
        trouble = "One question first" if isinstance(problem, Question) else "This cannot be opened as it is"
        self.summary.setText(result.summary or trouble)
        self.message.setText("\n".join(reading.notices) if reading else str(problem))
        palette = self.palette()
        if problem and not isinstance(problem, Question):
            palette.setColor(QPalette.ColorRole.WindowText, theme.warning(palette))
        self.message.setPalette(palette)
        self._offer_answers(problem)
        self.choices.display(result, self._options)
        self.words.display({**self._options.words, **result.preview.words})
        self.file_view.show_file(result.preview)
        if reading:
            self.table_view.show_table(reading.table)
        self._tabs.setTabEnabled(1, bool(reading))
        self._tabs.setTabEnabled(0, bool(result.preview.headings) or not reading)
        self.open_button.setEnabled(bool(reading))
        asks_words = isinstance(problem, Question) and problem.option == "words"
        (self.words.use if asks_words else self.open_button).setDefault(True)
        self._show_role()

    def _offer_answers(self, problem: Exception | None) -> None:
        for button in self.answers:
            button.hide()
            button.deleteLater()
        offers: dict[str, tuple[str, object]] = {}
        if isinstance(problem, Question):
            offers = {menu_text(text): (problem.option, value) for text, value in problem.answers.items()}
        elif isinstance(problem, BadCells):
            offers = {"&Skip Bad Cells": ("skip_bad_cells", True)}
        self.answers = [QPushButton(text) for text in offers]
        for at, (button, choice) in enumerate(zip(self.answers, offers.values(), strict=True)):
            button.clicked.connect(partial(self._choose, *choice))
            self._answer_line.insertWidget(at, button)

    def _show_role(self) -> None:
        selected = self.file_view.selected_columns()
        self.role.setEnabled(bool(selected))
        if selected:
            self.role.set_value(self._attempt.preview.roles[min(selected)])
