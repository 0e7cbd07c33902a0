"""Drives the real window, and times what a user would wait for."""

import tempfile
import time
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple
from unittest import mock

from PySide6.QtCore import QEventLoop, QSettings, QStandardPaths, Qt, QTimer


class Step(NamedTuple):
    name: str
    seconds: float
    stall: float
    """The longest that the event loop was kept from a 1 ms timer."""


class Driver:
    def __init__(self, window):
        self.window, self.steps = window, []

    def step(self, name, action, until=lambda: True):
        """Run `action` from the event loop, and wait until no job shows and the window has repainted."""
        loop, ticks, errors = QEventLoop(), [time.perf_counter()], []
        timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        calm_ticks = 0

        def tick():
            nonlocal calm_ticks
            ticks.append(time.perf_counter())
            calm_ticks = calm_ticks + 1 if not self.window.jobs.shown and until() else 0
            if calm_ticks > 1 or errors:
                loop.quit()

        def begin():
            try:
                action()
            except Exception as error:
                errors.append(error)
            timer.start()

        timer.timeout.connect(tick)
        QTimer.singleShot(0, begin)
        loop.exec()
        timer.stop()
        if errors:
            raise errors[0]
        self.steps.append(Step(name, ticks[-1] - ticks[0], max(b - a for a, b in pairwise(ticks))))
        return self.steps[-1]

    def rest(self):
        """Let background work end, so that it is not charged to the next step's time."""
        return self.step("Background work", lambda: None, until=lambda: self.window.jobs.idle)


@contextmanager
def driven_window(first_tab="ratings"):
    """The window as `cintel` opens it, with settings and recovery files of its own."""
    with (
        tempfile.TemporaryDirectory() as profile,
        mock.patch.object(QStandardPaths, "writableLocation", lambda _: profile),
    ):
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, profile)
        from cintel_gui.app import opened_window

        with opened_window(first_tab) as window:
            driver = Driver(window)
            driver.rest()
            driver.steps.clear()
            try:
                yield driver
            finally:
                window.session.close()
