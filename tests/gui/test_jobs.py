import threading
import time
import weakref

import numpy as np
import pytest
from PySide6.QtCore import Qt

from cintel_engine.errors import CintelError
from cintel_gui.status import JobBar


def until_cancelled(progress):
    while True:
        progress.update(0.5, "Halfway")
        time.sleep(0.005)


def test_work_runs_off_the_gui_thread_and_reports_on_it(jobs, settle):
    threads = []
    jobs.start(
        "key",
        "Title",
        lambda _: threading.get_ident(),
        lambda worker: threads.extend([worker, threading.get_ident()]),
    )
    settle()
    assert threads[0] != threads[1] == threading.get_ident()


def test_a_stale_result_never_replaces_a_newer_one(qtbot, jobs, settle):
    release, results = threading.Event(), []
    jobs.start("key", "Old", lambda _: release.wait() and "old", results.append)
    jobs.start("key", "New", lambda _: "new", results.append)
    qtbot.waitUntil(lambda: bool(results))
    release.set()
    settle()
    assert results == ["new"]


def test_the_bar_shows_a_slow_job_and_cancels_it(qtbot, jobs, settle):
    bar, outcomes = JobBar(jobs), []
    qtbot.addWidget(bar)
    bar.resize(800, 40)
    bar.show()
    jobs.start(
        "key", "Working", until_cancelled, outcomes.append, cancelled=lambda: outcomes.append("cancelled")
    )
    assert not bar.cancel_button.isVisible()
    qtbot.waitUntil(lambda: bar.label.text() == "Working: Halfway")
    assert bar.bar.value() == 500
    qtbot.mouseClick(bar.cancel_button, Qt.MouseButton.LeftButton)
    assert outcomes == ["cancelled"]
    assert not bar.cancel_button.isVisible()
    settle()


def test_a_refusal_reaches_the_user(jobs, settle, user):
    def refuse(_):
        raise CintelError("Too big.")

    jobs.start("key", "Working", refuse, pytest.fail)
    settle()
    assert user.told == ["Working Too big."]


def test_shutting_down_stops_the_threads_without_calling_back(jobs, settle):
    calls = []
    jobs.start("key", "Working", until_cancelled, calls.append, cancelled=lambda: calls.append("cancelled"))
    jobs.shut_down()
    settle()
    assert calls == []


def test_a_cancelled_job_lets_go_of_its_memory(jobs, settle):
    held, has_started = [], threading.Event()

    def work(progress):
        array = np.zeros(10)
        held.append(weakref.ref(array))
        has_started.set()
        until_cancelled(progress)

    jobs.start("key", "Working", work, pytest.fail)
    has_started.wait()
    jobs.cancel("key")
    settle()
    assert held[0]() is None
