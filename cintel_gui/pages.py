"""The five tabs. Each is imported in a job and built when first shown, so the window opens at once."""

import importlib

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from cintel_gui.document import Document
from cintel_gui.jobs import Jobs
from cintel_gui.tabs.base import Tab
from cintel_gui.widgets.tabs import FlatTabs

NAMES = ("ratings", "similarity", "recommendations", "clustering", "feeds")


def _tab_class(name: str) -> type[Tab]:
    found: type[Tab] = getattr(importlib.import_module(f"cintel_gui.tabs.{name}.tab"), f"{name.title()}Tab")
    return found


class Pages(FlatTabs):
    built = Signal(str)

    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__()
        self._document, self._jobs = document, jobs
        self._holders = {name: QStackedWidget() for name in NAMES}
        self._tabs: dict[str, Tab] = {}
        for name, holder in self._holders.items():
            self.addTab(holder, name.title())
        self.currentChanged.connect(self._load_current)

    @property
    def current_name(self) -> str:
        return NAMES[self.currentIndex()]

    def tab(self, name: str) -> Tab:
        if name not in self._tabs:
            self._tabs[name] = tab = _tab_class(name)(self._document, self._jobs)
            tab.show_tab.connect(self.show_tab)
            self._holders[name].addWidget(tab)
            self.built.emit(name)
        return self._tabs[name]

    def show_tab(self, name: str) -> None:
        """Switch to a tab, and put the keyboard in it."""
        self.setCurrentIndex(NAMES.index(name))
        self._load_current()
        self._focus(name)

    def _load_current(self) -> None:
        self._load(self.current_name)

    def _load(self, name: str) -> None:
        if name not in self._tabs:
            self._jobs.start(
                f"tab {name}", "Loading", lambda _: _tab_class(name), lambda _: self._arrive(name), quiet=True
            )

    def _arrive(self, name: str) -> None:
        self.tab(name)
        self._focus(name)
        self._load("ratings")  # The Table menu has its commands, whichever tab shows.

    def _focus(self, name: str) -> None:
        if name == self.current_name and name in self._tabs:
            self._tabs[name].setFocus()
