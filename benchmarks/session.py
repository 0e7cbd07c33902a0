"""What the window benchmark does to a file: every feature, by the window's own commands."""

from functools import partial

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.user import user_at_window
from cintel_engine.edits import set_cells
from cintel_engine.files.formats import TABLE_FORMATS
from cintel_engine.files.workbook import fits_a_sheet
from cintel_engine.similarity.measures import Measure
from cintel_gui.document import Focus

MOST_CLUSTERED = 50_000


def use_every_feature(path):
    with user_at_window(path.parent) as user:
        user.step("Open CSV", lambda: user.window.session.open(path))
        for part in (_match, _recommend, _cluster, _browse, _edit, _keep):
            part(user)
        return list(user.steps.values())


def _show_and_edit(user, tab, results, row):
    window, document = user.window, user.window.document
    user.step(f"First {results}", partial(window.show_tab, tab), until=lambda: window.jobs.idle)
    user.step(f"Another row’s {results}", lambda: document.set_focus(Focus(document.table.rows[row])))
    edit = partial(set_cells, rows=[row], columns=[5], values=[7])
    user.step(f"Edit a cell, new {results}", lambda: document.edit("Typing", edit))


def _match(user):
    _show_and_edit(user, "similarity", "matches", 110)
    tab = user.window.tab("similarity")
    for measure in Measure:
        user.step("Another measure, slowest", partial(_choose, tab.measure_box, measure))
    user.step("Copy every match", lambda: (tab.list.selectAll(), tab.list.copy()))
    user.save("Export the matches", tab.export, ".csv")


def _recommend(user):
    _show_and_edit(user, "recommendations", "recommendations", 115)


def _cluster(user):
    window = user.window
    if len(window.document.table.rows) > MOST_CLUSTERED:
        return
    user.step("Show Clustering", partial(window.show_tab, "clustering"), until=lambda: window.jobs.idle)
    tab = window.tab("clustering")
    analysis = tab.analysis
    user.step("Cluster with the defaults", lambda: (analysis.discard(), analysis.run()))
    assert analysis.scene, analysis.waiting
    user.step("Cut into 20", partial(analysis.set_count, 20), until=lambda: analysis.description)
    for kind in analysis.kinds:
        user.step(f"Show the {kind.label.lower()}", partial(analysis.set_kind, kind))
    analysis.set_kind(analysis.kinds[0])
    user.step("Preview an export", tab.export, until=lambda: user.dialog.caption.text())
    user.save("Export the tree as .jpg", user.dialog.save_button.click, ".jpg")


def _browse(user):
    window, tab = user.window, user.window.tab("ratings")
    user.step("Show the grid", partial(window.show_tab, "ratings"))
    user.step("Scroll to the end", partial(tab.grid.go_to, 10**9, 10**9))
    for key in "123":
        user.step("Search names, slowest key", partial(QTest.keyClicks, tab.find_box, key))
    user.step("Jump to a name", partial(QTest.keyClicks, tab.find_box, "\r"))
    user.step("Select All", tab.grid.selectAll)


def _edit(user):
    tab, undo = user.window.tab("ratings"), user.window.document.undo_stack.undo
    grid, put = tab.grid, QApplication.clipboard().setText

    def select_column():
        grid.go_to(0, 0)
        grid.selectColumn(0)

    def type_a_value():
        grid.go_to(2, 2)
        QTest.keyClicks(grid, "3")
        QTest.keyClicks(grid.indexWidget(grid.currentIndex()), ".25\r")

    block = ("\t".join("12345" * 20) + "\n") * 500
    user.answer = "A new name"
    for name, action in (
        ("Copy a column", lambda: (select_column(), grid.copy())),
        ("Fill a column", lambda: (put("2"), grid.paste())),
        ("Clear a column", grid.clear),
        ("Paste 50,000 cells", lambda: (put(block), grid.go_to(0, 0), grid.paste())),
        ("Type a value", type_a_value),
        ("Undo", undo),
        ("Sort by name", tab.rows.sort_by_name.trigger),
        ("Sort by a column", tab.columns.highest_first.trigger),
        ("Add a row", tab.rows.add.trigger),
        ("Delete a row", tab.rows.delete.trigger),
        ("Transpose", tab.transpose.trigger),
        ("Undo the transpose", undo),
    ):
        user.step(name, action)


def _keep(user):
    window, session = user.window, user.window.session
    height, width = window.document.table.shape
    fits = fits_a_sheet(min(window.document.table.by_row.nnz, height * width // 3), 3)
    for suffix in TABLE_FORMATS:
        if suffix not in (".tsv", ".txt") and (fits or suffix != ".xlsx"):
            user.save(f"Export the table as {suffix}", window.export, suffix).unlink()
    user.leave_crash()
    project = user.save("Save the project", window.commands["Save As"].trigger, ".cintel")
    user.step("Close it", session.new)
    user.answer = "Recover"
    user.step("Recover after a crash", session.offer_recovery)
    assert window.document.table.shape == (height, width)
    user.answer = "Discard"
    user.step("Close it", session.new)
    user.step("Reopen the project", partial(session.open, project))
    assert window.document.table.shape == (height, width)


def _choose(box, value):
    box.set_value(value)
    box.activated.emit(box.currentIndex())
