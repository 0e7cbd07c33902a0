"""Whole processes, from start to exit: launching the window, and each command."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import inputs
from benchmarks.harness import timed
from cintel_resources import SAMPLES

# Prints when the window is on screen and takes input, and again when it lists the sample's results.
LAUNCH = """
import os, sys, time
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from cintel_gui.app import opened_window

with opened_window("recommendations") as window:
    def finish_when_shown():
        if window.jobs.idle:
            assert window.current_tab.suggestions_page.list.model().rowCount() == 3
            window.repaint()
            print(time.time(), flush=True)
            os._exit(0)

    QTimer.singleShot(0, lambda: (window.repaint(), print(time.time())))
    timer = QTimer(timeout=finish_when_shown)
    timer.start(5)
    QApplication.exec()
"""


def run(report):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        window, results = min(_launch(folder) for _ in range(3))
        report.time("Launch to a usable window", window, 1)
        report.time("Launch to the sample’s results", results)
        report.time(
            "The same with no compiled kernels", _launch(folder, NUMBA_CACHE_DIR=str(folder / "empty"))[1], 5
        )
        report.time("`similar` on the critics", _command("similar", SAMPLES / "critics.json", "Toby"), 1)
        for size, shape in (("1M", (6_040, 3_706, 1_000_000)), ("10M", (70_000, 10_000, 10_000_000))):
            path = inputs.write_pairs(inputs.ratings(*shape, seed=3), folder / "ratings.csv")
            for command, *words in (
                ["similar", "Person 9"],
                ["similar", "--columns"],
                ["recommend", "Person 9"],
                ["recommend"],
                ["cluster", "--columns", "--image", folder / "tree.jpg"],
                ["convert", folder / "ratings.parquet"],
            ):
                shown = " ".join([command, "FILE", *(getattr(word, "name", word) for word in words)])
                report.time(f"`{shown}`, {size} ratings", _command(command, path, *words))


def _launch(folder, **variables):
    own = {f"XDG_{kind}_HOME": str(folder) for kind in ("CONFIG", "DATA")}
    start = time.time()
    printed = subprocess.check_output(
        [sys.executable, "-c", LAUNCH], env=os.environ | own | variables, stderr=subprocess.DEVNULL
    )
    return [float(moment) - start for moment in printed.split()]


def _command(*words):
    command = [sys.executable, "-m", "cintel_gui", *words]
    return timed(lambda: subprocess.run(command, check=True, capture_output=True))[0]
