import gc
from pathlib import Path

import pytest
from PySide6.QtCore import QSettings, QStandardPaths

from cintel_engine.project import Project
from cintel_gui.document import Document
from cintel_gui.jobs import Jobs
from cintel_gui.widgets import dialogs

PATIENCE = 120_000
"""In milliseconds: enough for kernels to compile on a busy machine."""


@pytest.fixture(autouse=True)
def own_profile(qapp, tmp_path_factory, monkeypatch):
    """Settings and recovery files of the test's own, and garbage collected on the GUI thread only."""
    folder = str(tmp_path_factory.mktemp("profile"))
    qapp.setOrganizationName("Cintel")
    qapp.setApplicationName("Cintel")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _: folder)
    gc.disable()
    yield Path(folder)
    gc.collect(1)


class User:
    """Answers the modal dialogs. Queue what to say in `answers`; `told` has what they said."""

    def __init__(self):
        self.answers, self.told = [], []

    def answer(self, parent, *texts):
        self.told.append(" ".join(map(str, texts)))
        assert self.answers, f"an unexpected question: {self.told[-1]}"
        return self.answers.pop(0)

    def read(self, parent, *texts):
        self.told.append(" ".join(map(str, texts)))

    def crash(self, parent, error):
        raise error


@pytest.fixture
def user(monkeypatch):
    user = User()
    for question in ("ask", "ask_text", "ask_open_path", "ask_open_paths", "ask_save_path"):
        monkeypatch.setattr(dialogs, question, user.answer)
    monkeypatch.setattr(dialogs, "show_error", user.read)
    monkeypatch.setattr(dialogs, "show_notice", user.read)
    monkeypatch.setattr(dialogs, "show_crash", user.crash)
    return user


@pytest.fixture
def document(critics):
    return Document(Project.of("Critics", critics))


@pytest.fixture
def jobs(user):
    jobs = Jobs()
    jobs.refused.connect(lambda *texts: user.read(None, *texts))
    jobs.crashed.connect(lambda error: user.crash(None, error))
    yield jobs
    jobs.shut_down()


@pytest.fixture
def settle(qtbot, jobs):
    """Call it to wait until no job is running."""
    return lambda: qtbot.waitUntil(lambda: jobs.idle, timeout=PATIENCE)


@pytest.fixture
def window(qtbot, document, jobs, settle):
    """The real window on the critics. `window.show_tab("clustering")`, `settle()`, `window.tab(...)`."""
    from cintel_gui.window import MainWindow

    window = MainWindow(document, jobs)
    window.show()
    window.activateWindow()
    qtbot.waitActive(window)
    settle()
    yield window
    document.mark_saved(document.project)
    window.close()
    window.deleteLater()
