"""Saving, reopening, recovery and each export, beside a plain Polars write; then 200 kills."""

import tempfile
from pathlib import Path

from benchmarks import inputs
from benchmarks.harness import duration, timed
from benchmarks.kills import kill_while_saving
from cintel_engine import edits
from cintel_engine.files.formats import TABLE_FORMATS
from cintel_engine.files.project_file import read_project, write_project
from cintel_engine.files.recovery import Recorder, recover
from cintel_engine.files.workbook import fits_a_sheet
from cintel_engine.files.writing import write_table
from cintel_engine.project import Project

SIZES = {"1M": (6_040, 3_706, 1_000_000), "10M": (70_000, 10_700, 10_000_000)}
KILLS = 200


def run(report):
    for size, arguments in SIZES.items():
        table = inputs.ratings(*arguments)
        for measure in (_project, _recovery, _exports):
            with tempfile.TemporaryDirectory() as folder:
                measure(report, f"{size} ratings", table, Path(folder))
    with tempfile.TemporaryDirectory() as folder:
        tally = kill_while_saving(Path(folder), KILLS)
    report.row(
        f"{KILLS} kills while editing and saving ({tally['mid_write']} in the middle of a write)",
        f"{tally['damaged']} damaged, {tally['lost']} lost a saved edit",
        target="none",
        met=not tally["damaged"] and not tally["lost"],
    )


def _project(report, size, table, folder):
    path = folder / "ratings.cintel"
    seconds, _ = timed(lambda: write_project(Project.of("Ratings", table), path))
    report.row(f"Save a project, {size}", _with_size(seconds, path))
    seconds, project = timed(lambda: read_project(path))
    _require_equal(project.table, table)
    report.time(f"Reopen it, {size}", seconds)


def _recovery(report, size, table, folder):
    recorder = Recorder(folder)
    for label in ("first", "next"):
        table = edits.set_cells(table, [0], [len(label)], [2.5])
        seconds, _ = timed(
            lambda now=table: recorder.record(Project.of("Ratings", now), "Ratings"), repeats=1
        )
        report.time(f"Record the {label} edit for recovery, {size}", seconds)
    seconds, project = timed(lambda: recover(folder))
    _require_equal(project.table, table)
    report.time(f"Recover, {size}", seconds)


def _exports(report, size, table, folder):
    plain, _ = timed(lambda: inputs.write_pairs(table, folder / "plain.csv"))
    for suffix in TABLE_FORMATS:
        if suffix == ".xlsx" and not fits_a_sheet(table.by_row.nnz, 3):
            continue
        path = folder / f"ratings{suffix}"
        seconds, _ = timed(lambda path=path: write_table(table, path))
        peer = f"Polars, not atomic {duration(plain)}" if suffix == ".csv" else ""
        report.row(f"Export {suffix}, {size}", _with_size(seconds, path), peer)


def _with_size(seconds, path):
    return f"{duration(seconds)}, {path.stat().st_size / 1e6:.1f} MB"


def _require_equal(found, table):
    assert (found.rows, found.columns) == (table.rows, table.columns)
    assert (found.by_row != table.by_row).nnz == 0
