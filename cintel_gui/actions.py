"""The menus and the toolbar, declared as tables of commands."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QMenu, QSizePolicy, QWidget

from cintel_engine import samples
from cintel_gui import desktop, manual, pages, theme
from cintel_gui.keeping import recent
from cintel_gui.widgets.text import buddy_label, menu_text

if TYPE_CHECKING:
    from cintel_gui.window import MainWindow

Key = QKeySequence.StandardKey
EXPORT_KEYS = "Ctrl+E"


@dataclass(frozen=True)
class Command:
    text: str
    run: Callable[[], object]
    keys: Key | str = ""
    icon: str = ""


SEPARATOR = None
Entry = Command | QAction | QMenu | None


class Actions:
    """`actions["Save As"]` is the action of that name."""

    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self._by_name: dict[str, QAction] = {}
        self.table_menu = self._menu("&Table", self._table_entries())
        menus = [
            self._menu("&File", self._file_entries()),
            self._menu("&Edit", self._edit_entries()),
            self.table_menu,
            self._menu("&View", self._view_entries()),
            self._menu("&Help", self._help_entries()),
        ]
        for menu in menus:
            window.menuBar().addMenu(menu)
        self._fill_toolbar()
        _ExportKeyGuard(window)

    def __getitem__(self, name: str) -> QAction:
        return self._by_name[name]

    def _file_entries(self) -> list[Entry]:
        window, session = self._window, self._window.session
        recent_menu = QMenu("Open &Recent", window)
        recent_menu.aboutToShow.connect(partial(self._list_recent, recent_menu))
        sample_entries = [
            Command("Film &Critics", partial(window.open_sample, samples.critics, "ratings")),
            Command("&Wish Lists (made up)", partial(window.open_sample, samples.wish_list, "ratings")),
            Command("&Feeds (made up)", partial(window.open_sample, samples.feeds, "feeds")),
            SEPARATOR,
            Command("Download &MovieLens…", session.download_movielens),
        ]
        return [
            Command("&New", session.new, Key.New, "new"),
            Command("&Open…", session.open, Key.Open, "open"),
            recent_menu,
            Command("Open &with Options…", partial(session.open, preview=True)),
            Command("Open from Clip&board", session.open_clipboard),
            self._menu("Sa&mples", sample_entries),
            SEPARATOR,
            Command("&Import Another Table…", session.import_table),
            Command("A&dd to This Table…", session.add_to_table),
            SEPARATOR,
            Command("&Save", session.saver.save, Key.Save, "save"),
            Command("Save &As…", session.saver.save_as, "Ctrl+Shift+S"),
            Command("&Export…", window.export, EXPORT_KEYS, "export"),
            SEPARATOR,
            Command("&Quit", window.close, "Ctrl+Q"),
        ]

    def _edit_entries(self) -> list[Entry]:
        window, stack = self._window, self._window.document.undo_stack
        undo, redo = stack.createUndoAction(window, "&Undo"), stack.createRedoAction(window, "&Redo")
        for action, name, keys in ((undo, "Undo", Key.Undo), (redo, "Redo", Key.Redo)):
            self._dress(action, name, keys, name.lower())
        return [
            undo,
            redo,
            SEPARATOR,
            Command("Cu&t", partial(_tell_focus, "cut"), Key.Cut),
            Command("&Copy", partial(_tell_focus, "copy"), Key.Copy),
            Command("Copy with &Names", partial(_tell_focus, "copy_with_names"), "Ctrl+Shift+C"),
            Command("&Paste", partial(_tell_focus, "paste"), Key.Paste),
            Command("Select &All", partial(_tell_focus, "selectAll"), Key.SelectAll),
            SEPARATOR,
            Command("&Find", lambda: window.current_tab.find_text(), Key.Find),
        ]

    def _table_entries(self) -> list[Entry]:
        box = self._window.table_box
        return [
            SEPARATOR,
            Command("&New Table…", box.add_table),
            Command("Rena&me Table…", box.rename_table),
            Command("Remo&ve Table", box.remove_table),
        ]

    def _view_entries(self) -> list[Entry]:
        tabs = [
            Command(name.title(), partial(self._window.show_tab, name), f"Ctrl+{number}")
            for number, name in enumerate(pages.NAMES, 1)
        ]
        appearance = self._menu(
            "&Appearance", [Command(f"&{name}", partial(theme.choose, name)) for name in theme.SCHEMES]
        )
        group = QActionGroup(appearance)
        for action in appearance.actions():
            group.addAction(action).setCheckable(True)
            action.setChecked(action.text() == f"&{theme.chosen()}")
        return [*tabs, SEPARATOR, appearance]

    def _help_entries(self) -> list[Entry]:
        window = self._window
        to_menu = Command("Add to &Desktop Menu", lambda: window.document.notify(desktop.add_to_menu()))
        return [
            Command("&Manual", partial(manual.show_manual, window), Key.HelpContents),
            *([to_menu] if sys.platform == "linux" else []),
            Command("&About Cintel", partial(manual.show_about, window)),
        ]

    def _fill_toolbar(self) -> None:
        window = self._window
        bar = window.addToolBar("Toolbar")
        bar.setMovable(False)
        bar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        bar.setIconSize(QSize(18, 18))
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        for group in (("New", "Open", "Save", "Export"), ("Undo", "Redo")):
            bar.addActions([self[name] for name in group])
            bar.addSeparator()
        bar.addWidget(buddy_label("  Table:  ", window.table_box))
        bar.addWidget(window.table_box)
        window.job_bar.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(window.job_bar)

    def _menu(self, title: str, entries: Iterable[Entry]) -> QMenu:
        menu = QMenu(title, self._window)
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, QMenu):
                menu.addMenu(entry)
            else:
                menu.addAction(self._action(entry) if isinstance(entry, Command) else entry)
        return menu

    def _action(self, command: Command) -> QAction:
        def run() -> None:
            # A value still being typed belongs in what is saved, and must not land in another table.
            if command.keys not in (Key.Cut, Key.Copy, Key.Paste, Key.SelectAll):
                self._window.finish_typing()
            command.run()

        action = QAction(command.text, self._window)
        action.triggered.connect(run)
        self._dress(action, command.text.replace("&", "").rstrip("…"), command.keys, command.icon)
        return action

    def _dress(self, action: QAction, name: str, keys: Key | str, icon: str) -> None:
        self._by_name[name] = action
        action.setShortcuts(QKeySequence.keyBindings(keys) if isinstance(keys, Key) else [QKeySequence(keys)])
        if icon:
            action.setIcon(theme.icon(icon))
            action.setIconText(name)
            action.setIconVisibleInMenu(False)

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent.files():
            menu.addAction(
                menu_text(f"{path.name}  –  {path.parent}"), partial(self._window.session.open, path)
            )
        if menu.isEmpty():
            menu.addAction("No recent files").setEnabled(False)


class _ExportKeyGuard(QObject):
    """On Linux a text box would take the keys of Export to mean the end of the line."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._watch)

    def _watch(self, _: QWidget | None, focused: QWidget | None) -> None:
        if isinstance(focused, QLineEdit | QAbstractSpinBox):
            focused.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.ShortcutOverride:
            return False
        return QKeySequence(event.keyCombination()) == QKeySequence(EXPORT_KEYS)


def _tell_focus(method: str) -> None:
    """Call the method of the focused widget, or of the nearest one around it that has it."""
    widget: QWidget | None = QApplication.focusWidget()
    while widget is not None and not hasattr(widget, method):
        widget = widget.parentWidget()
    if widget is not None:
        getattr(widget, method)()
