import numpy as np
import pytest
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication

from cintel_gui.widgets.listing import QUICK_ROWS, ListingView
from cintel_gui.widgets.table_view import wrapped


@pytest.mark.parametrize("count", [3, QUICK_ROWS + 1])
def test_a_list_of_any_length_is_copied_whole(qtbot, document, jobs, settle, count):
    view = ListingView(document, jobs, "Scores")
    qtbot.addWidget(view)
    view.set_listing({"Name": [f"n{at}" for at in range(count)], "Score": np.arange(count) / 2})
    view.selectAll()
    view.copy()
    settle()
    assert QApplication.clipboard().text().splitlines() == [f"n{at}\t{at / 2:g}" for at in range(count)]


@pytest.mark.parametrize("text", ["The Night 🌙 Listener and a very long subtitle", "千と千尋の神隠し" * 4])
def test_a_heading_wraps_in_any_script(qapp, text):
    lines = wrapped(text, qapp.font(), 90, 3).split("\n")
    assert len(lines) == 3
    assert max(map(QFontMetrics(qapp.font()).horizontalAdvance, lines)) <= 90
    assert text.replace(" ", "").startswith("".join(lines).replace(" ", "").removesuffix("…"))
