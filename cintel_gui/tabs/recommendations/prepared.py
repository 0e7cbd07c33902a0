"""Work that outlives one list: fitted models and stored results."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from cintel_engine.recommend.changes import lineage
from cintel_engine.recommend.learning.model import Model, fit_model
from cintel_engine.recommend.stored import Stored
from cintel_engine.table import Table
from cintel_gui.document import Document
from cintel_gui.jobs import Jobs

FIT_JOB = "fit recommendations"


class Prepared(QObject):
    fitted = Signal()
    fit_stopped = Signal(str)
    """A fit that someone was waiting for failed, with this message, or was cancelled, with none."""

    def __init__(self, document: Document, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._jobs = document, jobs
        self._models: dict[object, Model] = {}
        self._fitting: object = None
        self.stored: dict[tuple[bool, bool], Stored] = {}
        """For the current table, by whether it holds lists and whether it is for the columns."""
        document.loaded.connect(lambda: jobs.cancel(FIT_JOB))
        document.table_changed.connect(self._drop_other_tables)

    def model(self, table: Table) -> Model | None:
        """Fitted to this table, perhaps before its latest edits."""
        return self._models.get(lineage(table))

    def fit(self, table: Table) -> None:
        """A job of its own, so that edits and other choices do not start it over. A refit is quiet."""
        if self._jobs.is_running(FIT_JOB) and self._fitting == lineage(table):
            return
        self._fitting, quiet = lineage(table), self.model(table) is not None

        def stopped(message: str = "") -> None:
            self._fitting = None
            if not quiet:
                self.fit_stopped.emit(message)

        work = partial(fit_model, table)
        self._jobs.start(FIT_JOB, "Best method", work, self._keep, stopped, stopped, quiet)

    def _keep(self, model: Model) -> None:
        self._models[lineage(model.table)], self._fitting = model, None
        self._drop_other_tables()
        self.fitted.emit()

    def _drop_other_tables(self) -> None:
        origins = [table.origin for table in self._document.project.tables.values()]
        self._models = {key: model for key, model in self._models.items() if model.table.origin in origins}
        current = self._document.table.origin
        self.stored = {key: stored for key, stored in self.stored.items() if stored.table.origin is current}
