"""A user's session in the real window: how long each step takes, and the longest that the window stalls."""

import os
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np

from benchmarks import inputs
from benchmarks.harness import duration, isolated

LONGEST_STALL = 0.05
SIZES = {
    "100k": (600, 9_000, 100_000),
    "1M": (6_040, 3_706, 1_000_000),
    "32M": (200_000, 85_000, 32_000_000),
}
TIME_LIMITS = {
    ("1M", "Edit a cell, new matches"): 0.1,
    ("1M", "Edit a cell, new recommendations"): 0.1,
    ("32M", "Another person’s matches"): 0.3,
}


def run(report):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for size in os.environ.get("SIZES", " ".join(SIZES)).split():
            path, _ = isolated(_write_ratings, size, folder)
            steps, peak = isolated(_ratings_session, path)
            _tell(report, f"{size} ratings", size, steps)
            report.memory(f"{size} ratings: peak memory", peak, 4e9)
        for shape in ((10_000, 700), (50_000, 200)):
            steps, _ = isolated(_clustering_session, shape)
            _tell(report, "{:,} × {}".format(*shape), shape, steps)
        with mock.patch.dict(os.environ, NUMBA_CACHE_DIR=str(folder / "empty")):
            path, _ = isolated(_write_ratings, "1M", folder)
            steps = isolated(_ratings_session, path)[0] + isolated(_clustering_session, (10_000, 700))[0]
        worst = max(steps, key=lambda step: step.stall)
        report.time(f"Longest stall while every kernel compiles ({worst.name})", worst.stall, LONGEST_STALL)


def _tell(report, subject, size, steps):
    for step in steps:
        if step.name == "Background work" and step.stall < LONGEST_STALL:
            continue
        limit = TIME_LIMITS.get((size, step.name))
        target = f"{duration(limit)}; " if limit else ""
        met = step.stall <= LONGEST_STALL and step.seconds <= (limit or np.inf)
        ours = f"{duration(step.seconds)}; stall {duration(step.stall)}"
        report.row(f"{subject}: {step.name}", ours, "", f"{target}stall {duration(LONGEST_STALL)}", met)


def _write_ratings(size, folder):
    return inputs.write_pairs(inputs.ratings(*SIZES[size], seed=7), folder / f"{size}.csv")


def _ratings_session(path):
    from benchmarks.driver import driven_window

    with driven_window() as driver:
        driver.step("Open CSV", lambda: driver.window.session.open(path))
        driver.rest()
        _find_and_recommend(driver)
        _edit(driver)
        _save(driver, path.with_suffix(".cintel"))
        return driver.steps


def _find_and_recommend(driver):
    from cintel_engine.edits import set_cells
    from cintel_gui.document import Focus

    window, document = driver.window, driver.window.document
    for tab, results in (("similarity", "matches"), ("recommendations", "recommendations")):
        driver.step(f"First {results}", lambda tab=tab: window.show_tab(tab), until=lambda: window.jobs.idle)
        row = 100 + len(tab)
        driver.step(
            f"Another person’s {results}", lambda row=row: document.set_focus(Focus(document.table.rows[row]))
        )
        driver.step(
            f"Edit a cell, new {results}",
            lambda row=row: document.edit("Typing", lambda table: set_cells(table, [row], [5], [4.5])),
        )
        driver.rest()


def _edit(driver):
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    window, tab = driver.window, driver.window.tab("ratings")
    grid, undo = tab.grid, window.document.undo_stack.undo
    QApplication.clipboard().setText(("\t".join("12345" * 20) + "\n") * 500)
    steps = [
        ("Show the grid", lambda: window.show_tab("ratings")),
        ("Scroll to the end", lambda: grid.go_to(10**9, 10**9)),
        ("Search names", lambda: QTest.keyClicks(tab.find_box, "1")),
        ("Jump to a name", lambda: QTest.keyClicks(tab.find_box, "\r")),
        ("Select All", grid.selectAll),
        ("Paste 50,000 cells", lambda: (grid.go_to(0, 0), grid.paste())),
        ("Undo the paste", undo),
        ("Sort by name", tab.columns.sort_by_name.trigger),
        ("Sort by a column", tab.columns.highest_first.trigger),
        ("Delete a person", tab.rows.delete.trigger),
        ("Transpose", tab.transpose.trigger),
        ("Undo the transpose", undo),
    ]
    for name, action in steps:
        driver.step(name, action)
        driver.rest()


def _save(driver, path):
    with mock.patch("cintel_gui.widgets.dialogs.ask_save_path", lambda *_: path):
        driver.step("Save the project", driver.window.session.save_as)
    driver.step("Close it", driver.window.session.new)
    driver.rest()
    driver.step("Reopen it", lambda: driver.window.session.open(path))
    driver.rest()


def _clustering_session(shape):
    from benchmarks.driver import driven_window
    from cintel_engine.cluster.settings import ClusterSettings, Linkage
    from cintel_engine.project import Project
    from cintel_engine.similarity.measures import Measure

    project = Project.of("Measurements", inputs.measurements(*shape, seed=7))
    with driven_window("clustering") as driver:
        analysis = driver.window.tab("clustering").analysis
        driver.step("Show the table", lambda: driver.window.session.open_sample(project))
        settings = ClusterSettings(measure=Measure.PEARSON, linkage=Linkage.AVERAGE)
        driver.step("Choose the settings", lambda: analysis.set_settings(settings))
        driver.step("Pearson + average", analysis.run)
        assert analysis.scene
        driver.step("Cut into 20", lambda: analysis.set_count(20), until=lambda: analysis.description)
        for kind in analysis.kinds[1:]:
            driver.step(kind.label, lambda kind=kind: analysis.set_kind(kind))
        return driver.steps
