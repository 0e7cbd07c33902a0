"""Neighbours or finished lists for everyone, computed ahead."""

from functools import partial

from PySide6.QtWidgets import QHeaderView, QPushButton

from cintel_engine.listing import Listing
from cintel_engine.phrases import counted, format_bytes
from cintel_engine.progress import Progress
from cintel_engine.recommend.compare import STORED_NEIGHBOURS
from cintel_engine.recommend.holdout import LIST_LENGTH
from cintel_engine.recommend.settings import Method, Settings
from cintel_engine.recommend.stored import Stored, store_lists, store_neighbours
from cintel_engine.similarity.neighbours import default_min_shared
from cintel_engine.table import Kind, Table
from cintel_gui.document import Document
from cintel_gui.jobs import Jobs
from cintel_gui.tabs.base import Tab
from cintel_gui.tabs.recommendations.layout import axis_labels, fill_page, row, titled
from cintel_gui.tabs.recommendations.method_bar import MethodBar, measure_box, overlap_box
from cintel_gui.tabs.recommendations.prepared import Prepared
from cintel_gui.widgets.choice import ChoiceBox
from cintel_gui.widgets.listing import ListingView
from cintel_gui.widgets.number_box import NumberBox
from cintel_gui.widgets.placeholder import Placeholder
from cintel_gui.widgets.text import buddy_label, muted_label

JOB = "precompute"
_ADVICE = (
    "Press Build. Stored neighbours make the classic formulas quick, and a stored list only has to be looked "
    "up. Compare Methods measures both on this table."
)


class StoredPage(Tab):
    """Shows a result only while it is that of the table and the controls as they are now."""

    def __init__(self, document: Document, jobs: Jobs, prepared: Prepared) -> None:
        super().__init__(document, jobs)
        self._prepared = prepared
        self._shown: Stored | None = None
        self.kind_box = ChoiceBox({False: "Nearest neighbours", True: "Finished lists"})
        self.axis_box = ChoiceBox[bool]({})
        self.neighbours_box = NumberBox(1, 99_999, STORED_NEIGHBOURS)
        self.length_box = NumberBox(1, 99_999, LIST_LENGTH)
        self.measure_box, self.method_bar = measure_box(), MethodBar()
        self.overlap_box = overlap_box()
        self.build_button, self.export_button = QPushButton("&Build"), QPushButton("E&xport…")
        self.status, self.list = muted_label(), ListingView(document, jobs, "Stored results")
        self.placeholder = Placeholder(self.list)
        self._lay_out()
        self.axis_box.activated.connect(self._turn)
        for signal in (
            self.kind_box.activated,
            self.measure_box.activated,
            self.overlap_box.valueChanged,
            self.neighbours_box.valueChanged,
            self.length_box.valueChanged,
            self.method_bar.changed,
        ):
            signal.connect(self.refresh)
        self.build_button.clicked.connect(self._build)
        self.export_button.clicked.connect(self.export)

    def _lay_out(self) -> None:
        self._neighbour_options = row(
            *(buddy_label("&Neighbours", self.neighbours_box), self.neighbours_box),
            *(buddy_label("&Similarity", self.measure_box), self.measure_box),
            *(buddy_label("&Overlap", self.overlap_box), self.overlap_box, None),
        )
        self._list_options = row(
            buddy_label("&Length", self.length_box), self.length_box, self.method_bar, None
        )
        top = row(
            *(buddy_label("Sto&re", self.kind_box), self.kind_box),
            *(buddy_label("for e&ach", self.axis_box), self.axis_box),
            *(self.build_button, None, self.export_button),
        )
        fill_page(
            self,
            top,
            self._neighbour_options,
            self._list_options,
            self.status,
            self.placeholder,
            grow=self.placeholder,
        )

    def restore_settings(self) -> None:
        self.axis_box.set_choices(axis_labels(self.document.table))
        least = default_min_shared(self._table) if self._table.kind is Kind.RATINGS else 0
        self.overlap_box.set_value(least if least > 1 else 0)

    def forget(self) -> None:
        self.jobs.cancel(JOB)
        self._say("Nothing is stored yet", _ADVICE)

    def _turn(self) -> None:
        self.restore_settings()
        self.refresh()

    def export(self) -> None:
        if self._shown:
            self.list.export()
        else:
            self.document.notify("There is nothing to export yet: press Build.")

    def refresh(self) -> None:
        self.axis_box.set_choices(axis_labels(self.document.table))
        self._neighbour_options.setVisible(not self.kind_box.value)
        self._list_options.setVisible(self.kind_box.value)
        self.build_button.setEnabled(all(self.document.table.shape))
        stored = self._prepared.stored.get(self._key)
        if not stored or not self.build_button.isEnabled():
            self.jobs.cancel(JOB)
            self._say("Nothing is stored yet", _ADVICE)
        elif not stored.is_current(self._table) or (stored.settings, stored.length) != self._request:
            self._build()
        elif stored is not self._shown:
            self._say("Loading…")
            self.jobs.start(
                JOB, "Listing", lambda _: (stored, stored.listing()), partial(self._show, self._key)
            )

    @property
    def _key(self) -> tuple[bool, bool]:
        return self.kind_box.value, self.axis_box.value

    @property
    def _table(self) -> Table:
        return self.document.table.transposed() if self.axis_box.value else self.document.table

    @property
    def _request(self) -> tuple[Settings, int]:
        if self.kind_box.value:
            return self.method_bar.settings, self.length_box.value()
        count = self.neighbours_box.value()
        return Settings(Method.PEOPLE, self.measure_box.value, count, self.overlap_box.value()), count

    def _build(self) -> None:
        table, (settings, length), lists = self._table, self._request, self.kind_box.value

        def work(progress: Progress) -> tuple[Stored, Listing]:
            stored = (
                store_lists(table, settings, length, progress)
                if lists
                else store_neighbours(table, settings, progress)
            )
            return stored, stored.listing()

        self._say("Out of date: building again…" if self._key in self._prepared.stored else "Building…")
        stop = partial(self._stop, self._key)
        self.jobs.start(JOB, "Precomputing", work, partial(self._show, self._key), stop, stop)

    def _show(self, key: tuple[bool, bool], result: tuple[Stored, Listing]) -> None:
        stored, listing = result
        self._prepared.stored[key] = self._shown = stored
        self.list.set_listing(titled(listing))
        self.list.column_header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        lines = counted(len(listing["name"]), "suggestion" if key[0] else "neighbour")
        use = "" if key[0] else " Suggestions uses them when its classic options are the same as these."
        self.status.setText(
            f"Up to date: {lines}, built in {stored.seconds:.2f} s, {format_bytes(stored.size)}.{use}"
        )
        self.status.show()
        self.export_button.setEnabled(True)
        self.placeholder.show_content()

    def _stop(self, key: tuple[bool, bool], message: str = "") -> None:
        self._prepared.stored.pop(key, None)
        self._say("Nothing is stored", message or "It was cancelled. Press Build to start again.")

    def _say(self, title: str, advice: str = "") -> None:
        self._shown = None
        self.status.hide()
        self.export_button.setEnabled(False)
        self.placeholder.show_message(title, advice)
