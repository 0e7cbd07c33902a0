"""A driver that also answers the window's dialogs, and keeps the worst of each step."""

import shutil
from contextlib import contextmanager
from unittest import mock

from benchmarks.driver import Step, driven_window
from cintel_gui.keeping.autosave import recovery_root
from cintel_gui.widgets import dialogs


class User:
    def __init__(self, driver, folder):
        self._driver, self._folder, self.window = driver, folder, driver.window
        self.steps, self.answer, self.dialog = {}, None, None

    def step(self, name, action, until=lambda: True):
        """The stall includes the background work that the step set off; the time does not."""
        step, rest = self._driver.step(name, action, until), self._driver.rest()
        earlier = self.steps.get(name, step)
        seconds, stall = max(step.seconds, earlier.seconds), max(step.stall, rest.stall, earlier.stall)
        self.steps[name] = Step(name, seconds, stall)

    def save(self, name, action, suffix):
        self.answer = path = self._folder / f"saved{suffix}"
        self.step(name, action)
        assert path.stat().st_size
        return path

    def leave_crash(self):
        """Copy the recovery record, without its lock, as a crash would have left it."""
        self._driver.step("Wait", lambda: None, until=lambda: self.window.session.autosave.is_up_to_date)
        (record,) = recovery_root().glob("*/")
        shutil.copytree(record, record.with_name("crashed"))

    def show(self, dialog):
        """A preview of an import is accepted. Any other dialog stays open for the next step."""
        self.dialog = dialog
        dialog.show()
        if hasattr(dialog, "reading"):
            dialog.accept()
        return bool(dialog.result())


@contextmanager
def user_at_window(folder):
    def fail(_, *told):
        raise AssertionError(told)

    with driven_window() as driver:
        user = User(driver, folder)
        answers = dict.fromkeys(("ask", "ask_text", "ask_save_path"), lambda *_: user.answer)
        with mock.patch.multiple(dialogs, run=user.show, show_error=fail, **answers):
            yield user
