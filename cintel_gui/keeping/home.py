"""The file that Save writes to."""

import threading
from dataclasses import dataclass, field
from pathlib import Path

from cintel_engine.files.atomic import Stamp, stamp_of
from cintel_engine.files.formats import is_project
from cintel_engine.files.reading.options import Layout
from cintel_engine.progress import Progress
from cintel_engine.project import Project


@dataclass(eq=False)
class Home:
    path: Path
    stamp: Stamp
    """How the file was when this window last read or wrote it."""
    layout: Layout | None = None
    remark: str = ""
    """What the user should know about the last write."""
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def write(self, project: Project, overwrite: bool, progress: Progress) -> bool:
        """False, with nothing written, if someone else changed the file and `overwrite` is not given.

        The stamp is renewed here, in the job: a save that is cancelled too late still replaces the file.
        """
        # Imported in the job, which keeps Polars out of start-up.
        from cintel_engine.files.project_file import write_project
        from cintel_engine.files.writing import write_table

        with self._lock:
            progress.check()
            if not overwrite and stamp_of(self.path) not in (self.stamp, None):
                return False
            if is_project(self.path):
                write_project(project, self.path, progress)
            else:
                self.remark = write_table(project.table, self.path, self.layout, progress)
            self.stamp = stamp_of(self.path)
            return True
