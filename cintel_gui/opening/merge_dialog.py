"""Shows what adding a file to the table will do, before it is done."""

from PySide6.QtCore import QStringListModel
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLineEdit,
    QListView,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from cintel_engine.files.reading.options import OWN_NAME
from cintel_engine.merge import Comparison, MergeSettings
from cintel_engine.phrases import listed
from cintel_engine.table import unique_names
from cintel_gui import theme
from cintel_gui.widgets.text import buddy_label, heading_label, menu_text, muted_label


class MergeDialog(QDialog):
    def __init__(self, parent: QWidget, file_name: str, comparison: Comparison) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Add {file_name} to This Table")
        self._comparison = comparison
        table, added = comparison.table, comparison.added
        self.name = QLineEdit(self)
        self._name_hint = muted_label()
        self.same_people, self.convert_scale, self.keep_unmatched = (QCheckBox(self) for _ in range(3))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.add_button = buttons.addButton("Add", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

        layout = QVBoxLayout(self)
        layout.setSpacing(theme.SPACING)
        items = table.column_noun.counted(len(added.columns))
        layout.addWidget(heading_label(f"This table has {len(comparison.matches):,} of the file's {items}"))
        self._add_name(layout)
        self._add_choices(layout)
        self.titles = _title_lists(comparison)
        layout.addWidget(self.titles, 1)
        layout.addWidget(buttons)
        self.resize(560, 440)

    @property
    def settings(self) -> MergeSettings:
        return MergeSettings(
            self.name.text(),
            self.same_people.isChecked(),
            self.convert_scale.isChecked(),
            self.keep_unmatched.isChecked(),
        )

    def _add_name(self, layout: QVBoxLayout) -> None:
        rows = self._comparison.added.rows
        if len(rows) != 1:
            self.name.hide()
            return
        line = QHBoxLayout()
        line.addWidget(buddy_label("Add under the &name", self.name))
        line.addWidget(self.name)
        layout.addLayout(line)
        layout.addWidget(self._name_hint)
        self.name.textChanged.connect(self._explain_name)
        # Every member's export is called "Me", and the second must not overwrite the first.
        self.name.setText(
            unique_names([*self._comparison.table.rows, *rows])[-1] if rows[0] == OWN_NAME else rows[0]
        )
        self.name.selectAll()

    def _explain_name(self, text: str) -> None:
        table, name = self._comparison.table, text.strip()
        self.add_button.setEnabled(bool(name))
        if name in table.rows:
            self._name_hint.setText(f"“{name}” is in the table. Where both have a value, the file's is kept.")
        else:
            self._name_hint.setText(
                f"A new {table.row_noun}. To update one, type the name that the table uses."
            )

    def _add_choices(self, layout: QVBoxLayout) -> None:
        comparison = self._comparison
        table, scales = comparison.table, comparison.scales
        shared = menu_text(listed([name[:20] for name in comparison.shared_rows], 2))
        texts = {
            self.same_people: f"&Same name, same {table.row_noun} ({shared}): use the file's values"
            if shared and len(comparison.added.rows) > 1
            else "",
            self.convert_scale: f"&Convert ratings out of {scales[0]:g} to ratings out of {scales[1]:g}"
            if scales
            else "",
            self.keep_unmatched: f"&Keep the unmatched as new {table.column_noun.plural}"
            if comparison.unmatched
            else "",
        }
        for box, text in texts.items():
            box.setChecked(True)
            box.setText(text)
            layout.addWidget(box)
            box.setVisible(bool(text))


def _title_lists(comparison: Comparison) -> QTabWidget:
    respelled = sorted(
        f"{theirs}  →  {ours}" for theirs, ours in comparison.matches.items() if theirs != ours
    )
    tabs = QTabWidget()
    for title, names in (("Unmatched", comparison.unmatched), ("Matched Under Another Spelling", respelled)):
        view = QListView()
        view.setUniformItemSizes(True)
        view.setLayoutMode(QListView.LayoutMode.Batched)
        view.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        view.setModel(QStringListModel(names, view))
        view.setAccessibleName(title)
        tabs.addTab(view, f"{title} ({len(names):,})")
    tabs.setCurrentIndex(1 if respelled and not comparison.unmatched else 0)
    return tabs
