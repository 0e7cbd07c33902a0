"""Whole jobs on real data, by clicks and keys."""

from PIL import Image
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from tests.gui.driving import choose, click, enter, press

MY_RATINGS = {
    "Matrix, The (1999)": 5,
    "Blade Runner (1982)": 5,
    "Alien (1979)": 4.5,
    "Aliens (1986)": 4,
    "Terminator, The (1984)": 4,
    "2001: A Space Odyssey (1968)": 5,
    "Star Wars: Episode IV - A New Hope (1977)": 4.5,
    "Back to the Future (1985)": 4,
    "Jurassic Park (1993)": 3.5,
    "Twelve Monkeys (a.k.a. 12 Monkeys) (1995)": 4.5,
}


def first_column(view, count):
    return [view.model().index(row, 0).data() for row in range(count)]


def test_rate_ten_films_read_the_lists_save_and_reopen(window, document, user, settle, shared_data, tmp_path):
    folder = shared_data / "ml-latest-small"
    user.answers = [folder / "ratings.csv", "Me"]
    press("Ctrl+O")
    settle()
    press("Ctrl+Shift+P")
    window.tab("ratings").panel.search.setFocus()
    for title, rating in MY_RATINGS.items():
        enter(title.lower())
        enter(str(rating))
    assert document.table.to_dict()["Me"] == MY_RATINGS

    press("Ctrl+2")
    settle()
    matches = window.tab("similarity").matches
    assert len(matches.index) > 50
    assert matches.shared.min() >= 5

    press("Ctrl+3")
    settle()
    suggestions = window.tab("recommendations").suggestions_page.list
    best = first_column(suggestions, 10)
    science_fiction = [
        line for line in (folder / "movies.csv").read_text("utf-8").splitlines() if "Sci-Fi" in line
    ]
    assert sum(any(title in line for line in science_fiction) for title in best) >= 4
    assert not set(best) & set(MY_RATINGS)

    user.answers = ["Save As…", tmp_path / "films.cintel", tmp_path / "films.cintel"]
    press("Ctrl+S")
    settle()
    press("Ctrl+N", "Ctrl+O")
    settle()
    assert document.table.shape == (611, 9724)
    assert document.table.to_dict()["Me"] == MY_RATINGS
    assert first_column(suggestions, 10) == best


def test_cluster_the_blogs_cut_the_tree_and_export_a_jpeg(window, user, settle, shared_data, tmp_path):
    user.answers = [shared_data / "blogdata.txt", tmp_path / "blogs.jpg"]
    press("Ctrl+O")
    settle()
    press("Ctrl+4")
    settle()
    tab = window.tab("clustering")
    choose(
        tab.controls.method_box,
        next(text for text in map(tab.controls.method_box.itemText, range(6)) if "Midpoint" in text),
    )
    settle()
    tab.groups_panel.count_box.setFocus()
    press("Ctrl+A")
    enter("8")
    settle()
    assert len(set(tab.analysis.scene.marks.groups)) == 8
    assert abs(tab.analysis.scene.result.height.sum() - 62.0155405006) < 1e-9

    QTimer.singleShot(0, lambda: click(QApplication.activeModalWidget().save_button))
    press("Ctrl+E")
    settle()
    with Image.open(tmp_path / "blogs.jpg") as image:
        assert image.format == "JPEG"
        assert image.height > 99 * 12
        assert len(image.convert("P").getcolors()) > 8
