"""Ranked suggestions, why each was made, and how good each method is."""

from PySide6.QtWidgets import QVBoxLayout

from cintel_gui import theme
from cintel_gui.document import Document
from cintel_gui.jobs import Jobs
from cintel_gui.tabs.base import Tab
from cintel_gui.tabs.recommendations.compare_page import ComparePage
from cintel_gui.tabs.recommendations.prepared import Prepared
from cintel_gui.tabs.recommendations.stored_page import StoredPage
from cintel_gui.tabs.recommendations.suggestions_page import SuggestionsPage
from cintel_gui.widgets.tabs import FlatTabs


class RecommendationsTab(Tab):
    """Each page is a `Tab` itself, so it refreshes only while it shows."""

    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(document, jobs)
        prepared = Prepared(document, jobs, self)
        self.suggestions_page = SuggestionsPage(document, jobs, prepared)
        self.compare_page = ComparePage(document, jobs)
        self.stored_page = StoredPage(document, jobs, prepared)
        self.pages = FlatTabs()
        self.pages.addTab(self.suggestions_page, "Suggestions")
        self.pages.addTab(self.compare_page, "Compare Methods")
        self.pages.addTab(self.stored_page, "Precompute")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(theme.MARGIN, 0, theme.MARGIN, theme.MARGIN)
        layout.addWidget(self.pages)

    def export(self) -> None:
        page = self.pages.currentWidget()
        assert isinstance(page, Tab)
        page.export()

    def find_text(self) -> None:
        self.pages.setCurrentWidget(self.suggestions_page)
        self.suggestions_page.find_text()
