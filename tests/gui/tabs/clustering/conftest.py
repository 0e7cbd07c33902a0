import pytest
from PySide6.QtCore import Qt

from cintel_engine.project import Project
from tests.gui import driving
from tests.gui.conftest import PATIENCE
from tests.gui.figures.drawn import blobs


@pytest.fixture
def open_table(window, document, settle):
    def open_table(table):
        document.load(Project.of("Made up", table))
        window.show_tab("clustering")
        settle()
        return window.tab("clustering")

    return open_table


@pytest.fixture
def tab(open_table):
    """On 60 rows in three clear groups."""
    return open_table(blobs())


@pytest.fixture
def described(qtbot, settle):
    def wait(tab):
        qtbot.waitUntil(lambda: tab.analysis.description is not None, timeout=PATIENCE)
        settle()

    return wait


@pytest.fixture
def choose(settle):
    def choose(box, text):
        driving.choose(box, text)
        settle()

    return choose


@pytest.fixture
def show_view(qtbot, settle):
    def show_view(tab, label):
        bar = tab.views.kind_bar
        place = [bar.tabText(at) for at in range(bar.count())].index(label)
        qtbot.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(place).center())
        settle()

    return show_view
