"""Modal questions and messages. Call these as `dialogs.ask(...)`, so that tests can answer them."""

import re
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QInputDialog, QLabel, QMessageBox, QWidget

from cintel_gui.widgets.text import menu_text


def run(dialog: QDialog) -> bool:
    """Show a dialog until it closes, then let it go. It can be read until the event loop next turns."""
    accepted = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    return accepted


def show_error(parent: QWidget | None, title: str, message: str) -> None:
    run(_box(parent, QMessageBox.Icon.Warning, title, message))


def show_notice(parent: QWidget | None, title: str, message: str, details: str = "") -> None:
    run(_box(parent, QMessageBox.Icon.Information, title, message, details))


def show_crash(parent: QWidget | None, error: BaseException) -> None:
    message = "Cintel could not finish that, because of a fault of its own. Your tables are still here."
    details = "".join(traceback.format_exception(error))
    run(_box(parent, QMessageBox.Icon.Critical, "Unexpected error", message, details))


def ask(parent: QWidget | None, title: str, message: str, choices: Sequence[str]) -> str | None:
    """One of `choices`, the first being the default, or None for Cancel."""
    box = _box(parent, QMessageBox.Icon.Question, title, message)
    buttons = [box.addButton(text, QMessageBox.ButtonRole.AcceptRole) for text in _with_alt_keys(choices)]
    box.setEscapeButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.setDefaultButton(buttons[0])
    run(box)
    return next(
        (choice for choice, button in zip(choices, buttons, strict=True) if button is box.clickedButton()),
        None,
    )


def ask_text(parent: QWidget | None, title: str, prompt: str, text: str = "") -> str | None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(prompt)
    dialog.setTextValue(text)
    for label in dialog.findChildren(QLabel):
        label.setTextFormat(Qt.TextFormat.PlainText)
    dialog.resize(380, dialog.sizeHint().height())
    return dialog.textValue() if run(dialog) else None


def ask_open_path(parent: QWidget | None, title: str, filters: Sequence[str]) -> Path | None:
    return next(
        iter(_ask_paths(_file_dialog(parent, title, filters, QFileDialog.FileMode.ExistingFile))), None
    )


def ask_open_paths(parent: QWidget | None, title: str, filters: Sequence[str]) -> list[Path]:
    return _ask_paths(_file_dialog(parent, title, filters, QFileDialog.FileMode.ExistingFiles))


def ask_save_path(parent: QWidget | None, title: str, name: str, filters: Sequence[str]) -> Path | None:
    """Filters read "CSV (*.csv)". A name typed without an extension takes the chosen filter's."""
    dialog = _file_dialog(parent, title, filters, QFileDialog.FileMode.AnyFile)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)

    def take_suffix(chosen: str) -> None:
        dialog.setDefaultSuffix(next(iter(re.findall(r"\*\.(\w+)", chosen)), ""))

    first = next(
        (each for each in filters if re.search(rf"\*{re.escape(Path(name).suffix)}\b", each)), filters[0]
    )
    dialog.filterSelected.connect(take_suffix)
    dialog.selectNameFilter(first)
    take_suffix(first)
    dialog.selectFile(re.sub(r'[\\/:*?"<>|\n]', " ", name))
    return next(iter(_ask_paths(dialog)), None)


def remember_folder(path: Path) -> None:
    """The next file dialog starts beside this file."""
    QSettings().setValue("folder", str(path.parent))


def _with_alt_keys(choices: Sequence[str]) -> Iterator[str]:
    taken = {"C"}  # Cancel's.
    for text in map(menu_text, choices):
        at = next(at for at, letter in enumerate(text) if letter.isalpha() and letter.upper() not in taken)
        taken.add(text[at].upper())
        yield f"{text[:at]}&{text[at:]}"


def _box(
    parent: QWidget | None, icon: QMessageBox.Icon, title: str, text: str, details: str = ""
) -> QMessageBox:
    box = QMessageBox(parent)
    box.setIcon(icon)
    box.setWindowTitle(title)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setDetailedText(details)
    return box


def _file_dialog(
    parent: QWidget | None, title: str, filters: Sequence[str], mode: QFileDialog.FileMode
) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(QSettings().value("folder", "")))
    dialog.setNameFilters(list(filters))
    dialog.setFileMode(mode)
    return dialog


def _ask_paths(dialog: QFileDialog) -> list[Path]:
    paths = [Path(name) for name in dialog.selectedFiles()] if run(dialog) else []
    if paths:
        remember_folder(paths[0])
    return paths
