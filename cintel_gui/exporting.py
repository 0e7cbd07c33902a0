"""Ask where a result should go, write it there in a job, and say when that is done."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from cintel_engine.files.atomic import atomic_write
from cintel_engine.listing import Listing
from cintel_engine.progress import Progress
from cintel_gui.document import Document
from cintel_gui.jobs import Jobs
from cintel_gui.widgets import dialogs


@dataclass(frozen=True)
class Exporter:
    """`make` runs in the job."""

    parent: QWidget
    document: Document
    jobs: Jobs

    def listing(self, name: str, make: Callable[[], Listing]) -> None:
        def write(path: Path, progress: Progress) -> None:
            from cintel_engine.files.listings import write_listing

            write_listing(make(), path, progress)

        self._ask(f"{name}.csv", ("CSV (*.csv)", "Excel workbook (*.xlsx)"), write)

    def file(self, name: str, kind: str, make: Callable[[], bytes], remark: str = "") -> None:
        def write(path: Path, progress: Progress) -> None:
            with atomic_write(path) as file:
                file.write(make())
                progress.check()

        self._ask(name, (kind,), write, remark)

    def start(self, path: Path, write: Callable[[Progress], object], remark: str = "") -> None:
        done = f"Exported “{path.name}”. {remark}".strip()
        self.jobs.start(
            f"export {path}", f"Exporting {path.name}", write, lambda _: self.document.notify(done)
        )

    def _ask(
        self, name: str, kinds: Sequence[str], write: Callable[[Path, Progress], None], remark: str = ""
    ) -> None:
        if path := dialogs.ask_save_path(self.parent, "Export", name, kinds):
            self.start(path, partial(write, path), remark)
