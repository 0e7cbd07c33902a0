"""The Clustering tab in the real window: its frames, and the stalls of every view and export."""

import tempfile
import time
from itertools import product
from pathlib import Path
from unittest import mock

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from benchmarks.driver import driven_window
from benchmarks.harness import duration, isolated
from benchmarks.inputs import measurements, with_cjk_names
from cintel_engine.cluster.settings import ClusterSettings
from cintel_engine.cluster.tree import Tree
from cintel_engine.project import Project

FRAME, STALL = 0.016, 0.05
LEFT, NO_BUTTON, NO_KEY = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
TABLES = {
    "50,000 × 200": lambda: measurements(50_000, 200),
    "500 × 20,000": lambda: measurements(500, 20_000),
    "10,000 × 100, long CJK labels": lambda: with_cjk_names(measurements(10_000, 100)),
}


def run(report):
    for job, times, target in isolated(frames_session)[0]:
        median, slow, worst = map(duration, quantiles := np.quantile(times, [0.5, 0.95, 1]))
        ours = f"{slow} at the 95th percentile (median {median}, worst {worst})"
        report.row(job, ours, "", duration(target), quantiles[1] <= target)
    for title in TABLES:
        for job, steps in isolated(stalls_session, title)[0].items():
            worst = max(steps, key=lambda step: step.stall)
            seconds = duration(sum(step.seconds for step in steps))
            ours = f"{len(steps)} steps in {seconds}; stall {duration(worst.stall)} ({worst.name})"
            report.row(f"{title}: {job}", ours, "", f"stall {duration(STALL)}", worst.stall <= STALL)


def clustered(driver, table):
    tab = driver.window.tab("clustering")
    driver.step("Show the table", lambda: driver.window.session.open_sample(Project.of("Table", table)))
    driver.step("Cluster", tab.analysis.run, until=lambda: tab.analysis.description)
    return tab


def show(driver, tab, kind):
    driver.step(f"{kind.label}: show", lambda: tab.analysis.set_kind(kind))


def frames_session():
    """For each gesture: its name, the time from each input event to the painted window, and the target."""
    with driven_window("clustering") as driver:
        tab = clustered(driver, measurements(10_000, 700))
        (tree, heat_map, circle, plane), views = tab.analysis.kinds, tab.views
        results = []
        for kind in (tree, heat_map):
            show(driver, tab, kind)
            results += gestures(views.tree_view, f"10,000 × 700, {kind.label.lower()}", FRAME)
        tab.analysis.set_count(None)
        for kind, view in ((circle, views.circle_view), (plane, views.map_view)):
            show(driver, tab, kind)
            results.append((f"Zoom, 10,000 × 700, {kind.label.lower()}", zoom_frames(view), STALL))
        for title, count in (("a chain 20,000 deep", 20_001), ("50,000 leaves", 50_000)):
            made = chain(count) if "chain" in title else random_tree(count)
            with mock.patch("cintel_gui.tabs.clustering.work.build_tree", return_value=made):
                clustered(driver, measurements(count, 200))
            show(driver, tab, heat_map)
            results += gestures(views.tree_view, f"{title}, heat map", STALL)
        return results


def gestures(view, title, target):
    zoom = zoom_frames(view.viewport())
    view.zoom(4)
    pan = drag_frames(view, [(600, 480 - 6 * step) for step in range(60)])
    view.fit()
    heights = view.geometry_now.heights
    cut = drag_frames(view, [(x, 30) for x in np.linspace(heights.end, heights.start, 60)])
    named = {"Zoom": zoom, "Pan": pan, "Drag the cut": cut}
    return [(f"{name}, {title}", times, target) for name, times in named.items()]


def zoom_frames(widget):
    spot, control = QPointF(300, 300), Qt.KeyboardModifier.ControlModifier
    turns = [QPoint(0, 120)] * 22 + [QPoint(0, -120)] * 22
    phase = Qt.ScrollPhase.NoScrollPhase
    return frames(
        widget, [QWheelEvent(spot, spot, QPoint(), turn, NO_BUTTON, control, phase, False) for turn in turns]
    )


def drag_frames(view, path):
    def mouse(kind, point, button, held):
        return QMouseEvent(kind, QPointF(*point), QPointF(*point), button, held, NO_KEY)

    events = [mouse(QEvent.Type.MouseMove, point, NO_BUTTON, LEFT) for point in path[2:]]
    QApplication.sendEvent(view.viewport(), mouse(QEvent.Type.MouseButtonPress, path[0], LEFT, LEFT))
    times = frames(view.viewport(), events)
    QApplication.sendEvent(view.viewport(), mouse(QEvent.Type.MouseButtonRelease, path[-1], LEFT, NO_BUTTON))
    return times


def frames(widget, events):
    times = []
    for event in events:
        start = time.perf_counter()
        QApplication.sendEvent(widget, event)
        QApplication.processEvents()
        times.append(time.perf_counter() - start)
    return times


def stalls_session(title):
    table, parts = TABLES[title](), {}
    with driven_window("clustering") as driver:
        tab = clustered(driver, table)
        for job, work in JOBS.items():
            work(driver, tab)
            parts[job], driver.steps = driver.steps, []
    return parts


def explore(driver, tab):
    analysis, commands, search = tab.analysis, tab.views.commands, tab.views.search_box
    rows = analysis.scene.prepared.table.rows
    steps = {
        "type a name": lambda: (search.setText(rows[77]), search.textEdited.emit(rows[77])),
        "jump to it": lambda: QTest.keyClick(search, Qt.Key.Key_Return),
        "zoom in": commands.zoom_in.trigger,
        "fit": commands.fit.trigger,
        "choose a group": lambda: tab.groups_panel.groups_view.selectRow(0),
        "collapse it": commands.collapse.trigger,
        "select everything": tab.groups_panel.groups_view.selectAll,
        "flip the root": commands.flip.trigger,
        "cut into thousands": lambda: analysis.set_count(5000),
        "select every group": tab.groups_panel.groups_view.selectAll,
        "clear the selection": commands.deselect.trigger,
        "show the whole tree": commands.whole_tree.trigger,
    }
    for kind in analysis.kinds:
        show(driver, tab, kind)
        for name, action in steps.items():
            driver.step(f"{kind.label}: {name}", action)
        driver.step(
            f"{kind.label}: cut into 20", lambda: analysis.set_count(20), lambda: analysis.description
        )
    driver.step("Cut into 400", lambda: analysis.set_count(400), until=lambda: analysis.description)
    driver.step("Cut into 20", lambda: analysis.set_count(20), until=lambda: analysis.description)


def export_figures(driver, tab):
    with mock.patch("cintel_gui.widgets.dialogs.run", QDialog.show):
        for kind, suffix in product(tab.analysis.kinds, (".jpg", ".png", ".svg", ".pdf", None)):
            show(driver, tab, kind)
            export_figure(driver, tab, f"{kind.label} as {suffix or 'a copy'}", suffix)


def export_figure(driver, tab, name, suffix):
    def dialog():
        return tab.findChildren(QDialog)[-1]

    def open_dialog():
        tab.export()
        dialog().format_box.set_value(suffix or ".png")

    driver.step(f"{name}: preview", open_dialog, until=lambda: dialog().caption.text())
    save(driver, name, (dialog().save_button if suffix else dialog().copy_button).click, suffix)


def export_lists(driver, tab):
    menu = tab.export_menu
    for action in (menu.groups_action, menu.merges_action):
        for suffix in (".csv", ".xlsx"):
            save(driver, f"{action.iconText()}, {suffix}", action.trigger, suffix)
    for action in (menu.newick_action, menu.text_action):
        save(driver, action.iconText(), action.trigger, ".txt")


def save(driver, name, action, suffix):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"export{suffix}")
        with mock.patch("cintel_gui.widgets.dialogs.ask_save_path", return_value=path):
            driver.step(name, action)
        assert path.exists() if suffix else not QApplication.clipboard().image().isNull(), name


def k_means(driver, tab):
    analysis = tab.analysis
    driver.step("Choose k-means", lambda: analysis.set_settings(ClusterSettings(kmeans=True)))
    driver.step("Run k-means", analysis.run, until=lambda: analysis.description)
    for kind in analysis.kinds:
        show(driver, tab, kind)
    driver.step("Take another k", lambda: analysis.set_count(8), until=lambda: analysis.description)


JOBS = {
    "explore": explore,
    "export figures": export_figures,
    "export lists": export_lists,
    "k-means": k_means,
}


def chain(count):
    steps = np.arange(count - 1)
    return Tree(np.append(0, count + steps[:-1]), steps + 1, steps + 1.0, steps + 2)


def random_tree(count):
    random, open_nodes, sizes, merges = np.random.default_rng(0), list(range(count)), [1] * count, []
    for step in range(count - 1):
        left, right = (open_nodes.pop(random.integers(len(open_nodes))) for _ in range(2))
        sizes.append(sizes[left] + sizes[right])
        merges.append((left, right, (count - step) ** -0.25, sizes[-1]))
        open_nodes.append(count + step)
    return Tree.from_linkage(np.array(merges))
