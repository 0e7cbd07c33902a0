"""Start the window, and keep the process fit for a GUI that works in threads."""

import gc
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from cintel_engine import kernels, samples
from cintel_gui import theme
from cintel_gui.document import Document, Focus
from cintel_gui.jobs import Jobs
from cintel_gui.widgets import dialogs
from cintel_gui.window import MainWindow
from cintel_resources import ICONS

GIL_TURN = 0.00001
"""Seconds. Each call from Qt into Python waits this long for a busy job, and one repaint makes hundreds.

The wait starts again whenever the job lets go of the GIL and takes it back, as it does for each label drawn.
"""


def run_window(path: Path | None) -> int:
    with opened_window("ratings" if path else "recommendations") as window:

        def begin() -> None:
            if not window.session.offer_recovery() and path:
                window.open_files([path])

        QTimer.singleShot(0, window, begin)
        with _warming_up():
            return QApplication.exec()


@contextmanager
def _warming_up() -> Iterator[None]:
    """On the first launch of an installation, compile the usual kernels before a real table needs them."""
    installation = f"{kernels.__file__} {Path(kernels.__file__).stat().st_mtime}"
    if QSettings().value("warmed up") == installation:
        yield
        return
    with subprocess.Popen([sys.executable, "-P", "-m", "cintel_engine.warm_up"]) as process:
        try:
            yield
        finally:
            if process.poll() == 0:
                QSettings().setValue("warmed up", installation)
            process.kill()


@contextmanager
def opened_window(first_tab: str) -> Iterator[MainWindow]:
    """The window on the critics sample. Leaving stops every job."""
    application = QApplication.instance() or QApplication(sys.argv[:1])
    QApplication.setOrganizationName("Cintel")
    QApplication.setApplicationName("Cintel")
    QApplication.setDesktopFileName("cintel")
    QApplication.setWindowIcon(QIcon(str(ICONS / "cintel.svg")))
    theme.choose(theme.chosen())
    sys.setswitchinterval(GIL_TURN)
    _Collector(application)
    jobs = Jobs()
    window = MainWindow(Document(), jobs, first_tab)
    window.session.open_sample(samples.critics())
    window.document.set_focus(Focus("Toby"))
    jobs.refused.connect(lambda title, message: dialogs.show_error(window, title, message))
    jobs.crashed.connect(crashes := _CrashReporter(window))
    sys.excepthook = lambda _, error, __: crashes(error)
    window.show()
    # Finding the fonts for other scripts is slow once. Spare the first repaint of a table that needs them.
    QTimer.singleShot(0, window, lambda: window.fontMetrics().horizontalAdvance("漢あ한"))
    try:
        with kernels.compiling_elsewhere():
            yield window
    finally:
        jobs.shut_down()


class _Collector(QTimer):
    """Collects garbage on the GUI thread only: a collection in a worker could destroy a widget there."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._modules_seen = 0
        gc.disable()
        self.timeout.connect(self._collect)
        self.start(2000)

    def _collect(self) -> None:
        if len(sys.modules) == self._modules_seen:
            gc.collect()
        else:
            # Libraries bring so many lasting objects that going through them would stall the window.
            self._modules_seen = len(sys.modules)
            gc.freeze()


class _CrashReporter:
    """One dialog at a time, since a fault in painting would recur behind its own dialog."""

    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self._is_showing = False

    def __call__(self, error: BaseException) -> None:
        if isinstance(error, KeyboardInterrupt):
            QTimer.singleShot(0, self._window, self._window.close)
            return
        sys.__excepthook__(type(error), error, error.__traceback__)
        if not self._is_showing:
            self._is_showing = True
            QTimer.singleShot(0, self._window, lambda: self._show(error))

    def _show(self, error: BaseException) -> None:
        dialogs.show_crash(self._window, error)
        self._is_showing = False
