"""One session in the real window on each file: how long each step takes, and the longest that it stalls."""

import os
import tempfile
from pathlib import Path
from unittest import mock

from benchmarks import inputs
from benchmarks.harness import duration, isolated

LONGEST_STALL = 0.05
TIME_LIMITS = {
    ("1M", "Edit a cell, new matches"): 0.1,
    ("1M", "Edit a cell, new recommendations"): 0.1,
    ("32M", "Another row’s matches"): 0.3,
}
MEMORY_LIMITS = {"32M": 4e9, "Tall": 2e9}


def run(report):
    columns = {}
    for name in inputs.chosen_files("100k", "1M", "32M", "CJK", "Blanks", "Tall", "Wide"):
        steps, peak = _session(name)
        columns[name] = {step.name: _cell(name, step) for step in steps}
        columns[name]["Peak memory"] = f"{peak / 1e9:.2f} GB", peak <= MEMORY_LIMITS.get(name, peak)
    report.matrix("Window", columns)

    report.heading("Window, first use")
    with tempfile.TemporaryDirectory() as empty, mock.patch.dict(os.environ, NUMBA_CACHE_DIR=empty):
        worst = max(_session("1M")[0], key=lambda step: step.stall)
    report.time(f"Longest stall on 1M while every kernel compiles ({worst.name})", worst.stall, LONGEST_STALL)


def _session(name):
    with tempfile.TemporaryDirectory() as folder:
        path, _ = isolated(inputs.write_file, name, Path(folder))
        return isolated(_use, path)


def _use(path):
    from benchmarks.session import use_every_feature  # Qt stays out of the parent.

    return use_every_feature(path)


def _cell(name, step):
    met = step.stall <= LONGEST_STALL and step.seconds <= TIME_LIMITS.get((name, step.name), step.seconds)
    return f"{duration(step.seconds)} ({step.stall * 1000:.0f})", met
