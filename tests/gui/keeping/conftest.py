import pytest
from PySide6.QtWidgets import QWidget

from cintel_engine import edits
from cintel_gui.keeping import autosave
from cintel_gui.keeping.session import Session


@pytest.fixture
def start_session(qtbot, jobs, monkeypatch):
    monkeypatch.setattr(autosave, "DELAY_MS", 10)
    started = []

    def start(document):
        window = QWidget()
        started.append((window, Session(window, document, jobs)))
        return started[-1][1]

    yield start
    for window, session in started:
        session.close()
        window.deleteLater()


@pytest.fixture
def session(start_session, document):
    return start_session(document)


@pytest.fixture
def rate(document):
    """Set the first cell."""
    return lambda value: document.edit("Rate", lambda table: edits.set_cells(table, [0], [0], [value]))
