"""Kill a process at random moments while it edits and saves, and inspect what it leaves.

The victim is the window's own document, jobs and session. Its nth edit writes n into the nth of some marker
cells, so a file shows by itself which edits it holds, and whether it holds a state that never existed.
"""

import multiprocessing
import os
import random
import time
from collections import Counter

import numpy as np

from benchmarks import inputs
from cintel_engine import edits
from cintel_engine.errors import CintelError
from cintel_engine.files.project_file import read_project, write_project
from cintel_engine.files.reading.read import read_table
from cintel_engine.files.recovery import find_leftover, recover
from cintel_engine.files.writing import write_table
from cintel_engine.project import Project

SUFFIXES = (".cintel", ".csv", ".cintel", ".json", ".cintel", ".parquet", ".cintel", ".tsv")
MARKERS = 40
FIRST_MARK = 1000


def kill_while_saving(folder, kills, seed=0):
    """Counts of what happened. `damaged` and `lost` must be 0."""
    chance, tally = random.Random(seed), Counter(damaged=0, lost=0)
    for number in range(kills):
        path = folder / str(number) / f"ratings{SUFFIXES[number % len(SUFFIXES)]}"
        path.parent.mkdir()
        table = inputs.ratings(200, 300, 2_000)
        if path.suffix == ".cintel":
            write_project(Project.of("Ratings", table), path)
        else:
            write_table(table, path)
        saved, recorded = _kill_after(path, chance.uniform(0, 0.3))
        tally.update(kills=1, saves=saved > 0, mid_write=any(path.parent.rglob("*.cintel-part")))
        try:
            in_file = _edits_in(_open(path), table)
            left = [each for each in path.parent.glob("recovery/*/") if find_leftover(each)]
            in_recovery = max((_edits_in(recover(each).table, table) for each in left), default=0)
        except (CintelError, ValueError):
            tally["damaged"] += 1
            continue
        tally.update(
            lost=in_file < saved or max(in_file, in_recovery) < recorded, recovered=in_recovery > in_file
        )
    return tally


def _open(path):
    return read_project(path).table if path.suffix == ".cintel" else read_table(path).table


def _mark(table, number):
    """Cells are found by name, since some formats reorder the columns."""
    place = number % MARKERS + 1
    row, column = table.rows.index(f"Person {place}"), table.columns.index(f"Film {place}")
    return edits.set_cells(table, [row], [column], [FIRST_MARK + number])


def _edits_in(found, original):
    count = max(int(np.max(found.by_row.data)) - FIRST_MARK, 0)
    for number in range(max(count - MARKERS, 0) + 1, count + 1):
        original = _mark(original, number)
    if found.to_dict() != original.to_dict():
        raise ValueError("Not a state that the table was ever in")
    return count


def _kill_after(path, seconds):
    """The number of edits that the victim had reported as saved, and as recorded for recovery."""
    can_fork = "forkserver" in multiprocessing.get_all_start_methods()
    context = multiprocessing.get_context("forkserver" if can_fork else "spawn")
    if can_fork:
        context.set_forkserver_preload(["benchmarks.kills", "cintel_gui.keeping.session"])
    reports, sender = context.Pipe(duplex=False)
    victim = context.Process(target=_edit_and_save, args=(path, sender))
    victim.start()
    sender.close()
    try:
        if not reports.poll(60):
            raise TimeoutError("The victim never started editing")
        latest = reports.recv()
        time.sleep(seconds)
        if not victim.is_alive():
            raise RuntimeError("The victim died by itself")
    finally:
        victim.kill()
        victim.join()
    try:
        while True:
            latest = reports.recv()
    except EOFError:
        return latest
    finally:
        reports.close()


def _edit_and_save(path, sender):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from PySide6.QtCore import QSettings, QTimer
    from PySide6.QtWidgets import QApplication, QWidget

    from cintel_engine.files.recovery import Recorder
    from cintel_gui.document import Document
    from cintel_gui.jobs import Jobs
    from cintel_gui.keeping import autosave
    from cintel_gui.keeping.session import Session

    application = QApplication([])
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(path.parent))
    autosave.recovery_root, autosave.DELAY_MS = lambda: path.parent / "recovery", 10
    window, document, jobs = QWidget(), Document(), Jobs()
    session = Session(window, document, jobs)
    made = saving = saved = 0
    recorded = [0]

    def record(recorder, project, *arguments, original=Recorder.record):
        original(recorder, project, *arguments)
        recorded[0] = int(project.table.by_row.data.max()) - FIRST_MARK

    def note_save(text):
        nonlocal saved
        if text.startswith("Saved"):
            saved = saving
            sender.send((saved, recorded[0]))

    def step():
        nonlocal made, saving
        made += 1
        document.edit("Mark", lambda table: _mark(table, made))
        if not jobs.is_running("save"):
            saving = made
            session.saver.save()
        sender.send((saved, recorded[0]))

    Recorder.record = record
    timer = QTimer(interval=3, timeout=step)
    document.notified.connect(note_save)
    document.loaded.connect(timer.start)
    session.open(path)
    application.exec()
