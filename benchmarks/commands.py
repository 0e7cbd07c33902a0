"""Whole processes, from start to exit: launching the window, and each command."""

import csv
import os
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

import psutil

from benchmarks import inputs
from benchmarks.harness import duration, isolated, timed, with_peak
from cintel_resources import SAMPLES

COMMAND_LINES = (
    "similar FILE NAME",
    "similar FILE",
    "recommend FILE NAME",
    "recommend FILE",
    "cluster FILE --image tree.jpg",
    "cluster FILE --kmeans --groups 20",
    "convert FILE out.cintel",
    "convert FILE out.parquet",
)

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
        seconds, _ = timed(lambda: _command(["similar", "critics.json", "Toby"], SAMPLES))
        report.time("`similar` on the critics", seconds, 1)
        columns = {}
        for name in inputs.chosen_files("100k", "1M", "10M", "CJK", "Blanks", "Wide"):
            path, _ = isolated(inputs.write_file, name, folder)
            columns[name] = {f"`{line}`": _cell(line, path) for line in COMMAND_LINES}
        report.matrix("Commands on each file", columns)


def _cell(line, path):
    with path.open(encoding="utf-8") as file:
        first_name = next(islice(csv.reader(file), 1, None))[0]
    words = [{"FILE": path.name, "NAME": first_name}.get(word, word) for word in line.split()]
    seconds, peak = timed(lambda: _command(words, path.parent), repeats=2)
    return f"{duration(seconds)}, {peak / 1e9:.1f} GB", True


def _launch(folder, **variables):
    own = {f"XDG_{kind}_HOME": str(folder) for kind in ("CONFIG", "DATA")}
    start = time.time()
    printed = subprocess.check_output(
        [sys.executable, "-c", LAUNCH], env=os.environ | own | variables, stderr=subprocess.DEVNULL
    )
    return [float(moment) - start for moment in printed.split()]


def _command(words, folder):
    """Run it, and give its peak bytes."""
    command = [sys.executable, "-m", "cintel_gui", *words]
    with psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        (_, told), peak = with_peak(process, process.communicate)
    assert process.returncode == 0, told.decode()
    return peak
