"""Seeded random clicks, keys and commands. ACTIONS=5000 makes the long run."""

import os
import random
import socket

import pytest
from PySide6.QtCore import QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QDialog,
    QMenu,
    QTabBar,
    QWidget,
)

from cintel_gui.widgets import dialogs
from tests.gui.driving import press, receiver

SEEDS = range(4)
ACTIONS = int(os.environ.get("ACTIONS", 600)) // len(SEEDS)
KEYS = "Return,Escape,Tab,Backtab,Del,Backspace,Up,Down,Left,Right,End,PgDown,Space,F2,+,-,0,Ctrl+A"
TEXTS = ["4", "0", "-2", "3,5", "1e30", "four", "to", "<b>x", "=1+1", " "]
BLOCKS = ["1\t2\n3\t4\n", "\tA\tB\nAnn\t1\t\n七\t0\t5\n", "nonsense", ""]
NEVER = ("Quit", "Download", "Manual", "About", "Appearance", "Dark", "Light", "System")


class Monkey:
    """Acts from timers, so that it carries on inside a modal dialog."""

    def __init__(self, window, seed, folder):
        self.window, self.folder, self.chance, self.done = window, folder, random.Random(seed), 0
        self.loop, self.busy_with = QEventLoop(), []

    def run(self):
        QTimer.singleShot(0, self.act)
        self.loop.exec()

    def save_path(self, parent, title, name, filters):
        suffix = self.chance.choice(filters).split("*")[1].split()[0].rstrip(")")
        return self.folder / f"{self.chance.randrange(3)}{suffix}"

    def open_path(self, *_):
        return self.chance.choice([None, *sorted(self.folder.iterdir())])

    def act(self):
        popup, dialog = QApplication.activePopupWidget(), QApplication.activeModalWidget()
        chance, front = self.chance, popup or dialog
        if self.done >= ACTIONS and front is None:
            self.loop.quit()
            return
        QTimer.singleShot(chance.choice([0, 0, 5, 30]), self.act)
        # QTest turns the event loop, but a user starts nothing new in mid-click.
        if (popup, dialog) not in self.busy_with:
            self.done += 1
            self.busy_with.append((popup, dialog))
            try:
                self.move(front)
            finally:
                self.busy_with.pop()

    def move(self, front):
        chance = self.chance
        if front and (self.done > ACTIONS or chance.random() < 0.15):
            (front.reject if isinstance(front, QDialog) else front.close)()
        elif isinstance(front, QMenu):
            front.close()
            self.command(front)
        elif front:
            chance.choice([self.click, self.click, self.type])(front)
        else:
            self.window.activateWindow()
            moves = (
                [self.click] * 8
                + [self.type] * 4
                + [self.command] * 3
                + [self.wheel, self.switch, self.cancel]
            )
            chance.choice(moves)(self.window)

    def controls(self, within):
        kinds = (QAbstractButton, QAbstractScrollArea, QComboBox, QTabBar)
        found = [
            widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
            for widget in [within, *within.findChildren(QWidget)]
            if (isinstance(widget, kinds) or widget.focusPolicy())
            and not widget.visibleRegion().isEmpty()
            and widget.isEnabled()
        ]
        return found or [within]

    def point(self, widget):
        seen = widget.visibleRegion().boundingRect()  # Part of it may be scrolled out of the window.
        across, down = (self.chance.randrange(max(side, 1)) for side in seen.size().toTuple())
        return seen.topLeft() + QPoint(across, down)

    def click(self, within):
        widget = self.chance.choice(self.controls(within))
        start, end, left = self.point(widget), self.point(widget), Qt.MouseButton.LeftButton
        widget.setFocus()
        if isinstance(widget, QAbstractButton):
            widget.click()
        elif self.chance.random() < 0.2:
            QTest.mouseDClick(widget, left, pos=start)
        else:
            # Through the window, because a press can replace the widget under it.
            top = widget.window()
            start, end = widget.mapTo(top, start), widget.mapTo(top, self.chance.choice([start, end]))
            QTest.mousePress(top.windowHandle(), left, pos=start)
            QTest.mouseMove(top.windowHandle(), end)
            QTest.mouseRelease(top.windowHandle(), left, pos=end)

    def type(self, _):
        if receiver() and self.chance.random() < 0.3:
            QTest.keyClicks(receiver(), self.chance.choice(TEXTS))
        elif receiver():
            press(self.chance.choice(KEYS.split(",")))

    def wheel(self, within):
        widget = self.chance.choice(self.controls(within))
        at, turn = QPointF(self.point(widget)), QPoint(0, self.chance.choice([-360, 360]))
        keys = self.chance.choice([Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ControlModifier])
        event = QWheelEvent(
            at, at, QPoint(), turn, Qt.MouseButton.NoButton, keys, Qt.ScrollPhase.NoScrollPhase, False
        )
        QApplication.sendEvent(widget, event)

    def command(self, within):
        QApplication.clipboard().setText(self.chance.choice(BLOCKS))
        actions = [
            action
            for menu in ([within] if isinstance(within, QMenu) else within.findChildren(QMenu))
            for action in menu.actions()
            if action.isEnabled() and not any(word in action.text().replace("&", "") for word in NEVER)
        ]
        if actions:
            self.chance.choice(actions).trigger()

    def switch(self, _):
        self.window.pages.setCurrentIndex(self.chance.randrange(5))

    def cancel(self, _):
        for job in self.window.jobs.shown:
            self.window.jobs.cancel(job.key)


@pytest.fixture
def offline(monkeypatch):
    """Typed nonsense can look like an address, and must reach no server."""

    def refuse(*_, **__):
        raise socket.gaierror("no network in this test")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)


# QTest warns of its own input: a key that nothing wants, or a release after the press shrank the window.
@pytest.mark.qt_log_ignore("Keyboard event not accepted", "Mouse event .* outside target window", extend=True)
@pytest.mark.parametrize("seed", SEEDS)
def test_random_use_raises_nothing_and_can_stop_in_mid_job(
    qtbot, offline, window, monkeypatch, tmp_path, seed
):
    monkey, chance = Monkey(window, seed + int(os.environ.get("SEED", 0)), tmp_path), random.Random(seed)
    lines = [
        f"P{person},I{item},{chance.randint(1, 5)}"
        for person in range(90)
        for item in chance.sample(range(60), 20)
    ]
    (tmp_path / "sparse.csv").write_text("\n".join(["person,item,rating", *lines]))
    (tmp_path / "bad.csv").write_text("Title\n\nName;A;B\nAnn;1;four\nBen;2,5;\n")
    monkeypatch.setattr(dialogs, "ask_save_path", monkey.save_path)
    monkeypatch.setattr(dialogs, "ask_open_path", monkey.open_path)
    monkeypatch.setattr(dialogs, "ask_open_paths", lambda *_: list(filter(None, [monkey.open_path()])))
    monkeypatch.setattr(dialogs, "ask", lambda *asked: chance.choice([None, *asked[-1], *asked[-1]]))
    monkeypatch.setattr(dialogs, "ask_text", lambda *_: chance.choice([None, "Toby", "東京", *TEXTS]))
    if seed % 2:
        window.session.open(tmp_path / "sparse.csv")
    with qtbot.captureExceptions() as raised:
        monkey.run()
        window.jobs.shut_down()
    for _, error, _ in raised:
        raise error
    assert monkey.done >= ACTIONS
