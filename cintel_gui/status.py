"""What the window says without asking: the progress of jobs, and notices."""

import time

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from cintel_gui import theme
from cintel_gui.jobs import Job, Jobs
from cintel_gui.widgets.text import plain_label

TABS_WIDTH = 500
SHOW_AFTER = 0.3
"""Seconds. A job that is over sooner shows no progress, so nothing flickers."""


class JobBar(QWidget):
    """The newest job that has run a while, with its progress and Cancel."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._job: Job | None = None
        self.label = plain_label()
        self.label.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedSize(160, 10)
        self.cancel_button = QPushButton("Cancel")
        self.cancel_button.setToolTip("Ctrl+.")
        self.cancel_button.setShortcut("Ctrl+.")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(theme.MARGIN, 0, theme.MARGIN, 0)
        layout.setSpacing(theme.SPACING)
        for widget in (self.label, self.bar, self.cancel_button):
            layout.addWidget(widget, widget is self.label)
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._poll)
        self.cancel_button.clicked.connect(self._cancel)
        jobs.changed.connect(self._poll)
        self._poll()

    def _poll(self) -> None:
        running = self._jobs.shown
        if not running:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()
        slow = [job for job in running if time.monotonic() - job.started > SHOW_AFTER]
        self._job = slow[-1] if slow else None
        for widget in (self.label, self.bar, self.cancel_button):
            widget.setVisible(self._job is not None)
        if self._job:
            status = self._job.progress.status
            text = ": ".join(dict.fromkeys(filter(None, [self._job.title, status.message])))
            text += f" (and {len(slow) - 1} more)" if len(slow) > 1 else ""
            room = self.width() - self.bar.width() - self.cancel_button.width() - 4 * theme.MARGIN
            self.label.setText(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room))
            self.bar.setMaximum(0 if status.fraction is None else 1000)
            self.bar.setValue(round(1000 * (status.fraction or 0)))

    def _cancel(self) -> None:
        if self._job:
            self._jobs.cancel(self._job.key)


class Toast(QFrame):
    """A notice that floats beside the tabs, where it hides nothing, for as long as it takes to read."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("toast")
        self._area = parent
        self.setStyleSheet(
            "#toast { background: #2b3440; border: 1px solid #556070; border-radius: 6px }"
            "QLabel, QToolButton { color: #f2f4f7; background: transparent; border: none }"
        )
        self.label = plain_label(wrap=True)
        close = QToolButton()
        close.setText("✕")
        close.setAccessibleName("Dismiss")
        close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        close.clicked.connect(self.hide)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(14, 4, 8, 4)
        layout.addWidget(self.label, 1)
        layout.addWidget(close)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._time_out)
        parent.installEventFilter(self)
        self.hide()

    def show_text(self, text: str) -> None:
        self.label.setText(text)
        self._place()
        self.setVisible(bool(text))
        self.raise_()
        self._timer.start(4000 + 60 * len(text))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _time_out(self) -> None:
        if self.underMouse():
            self._timer.start(1000)
        else:
            self.hide()

    def _place(self) -> None:
        room = max(self._area.width() - TABS_WIDTH, 320)
        width = min(self.fontMetrics().horizontalAdvance(self.label.text()) + 70, room)
        self.setGeometry(self._area.width() - width - theme.MARGIN, 1, width, self.heightForWidth(width))
