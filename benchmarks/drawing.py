"""Frames of the Clustering tab, input event to painted window, and each export of a large figure."""

import gc
import sys
import tempfile
import time
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from benchmarks.harness import duration, timed
from benchmarks.inputs import measurements
from cintel_engine.cluster.analysis import prepare
from cintel_engine.cluster.settings import ClusterSettings
from cintel_engine.cluster.tree import Tree
from cintel_engine.project import Project
from cintel_gui.app import GIL_TURN
from cintel_gui.document import Document
from cintel_gui.figures.clusters.scene import FigureKind, Scene
from cintel_gui.figures.export import save_figure
from cintel_gui.figures.sheet import ExportOptions
from cintel_gui.jobs import Jobs
from cintel_gui.tabs.clustering.tab import ClusteringTab

FRAME, STALL = 0.016, 0.05
LEFT, NO_BUTTON, NO_KEY = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier


def run(report):
    _ = QApplication.instance() or QApplication([])
    sys.setswitchinterval(GIL_TURN)
    gc.disable()
    jobs = Jobs()
    tab = clustered(jobs, measurements(10_000, 700))
    for kind in (FigureKind.TREE, FigureKind.HEATMAP):
        show(tab, kind)
        explore(report, tab, f"10,000 × 700, {kind.label.lower()}", FRAME)
    for kind, view in ((FigureKind.CIRCLE, tab.views.circle_view), (FigureKind.MAP, tab.views.map_view)):
        show(tab, kind)
        report_frames(report, f"Zoom, 10,000 × 700, {kind.label.lower()}", zoom_frames(view), STALL)
    export(report, tab)
    for title, count, tree in (
        ("a chain 20,000 deep", 20_001, chain),
        ("50,000 leaves", 50_000, random_tree),
    ):
        prepared = prepare(measurements(count, 200), ClusterSettings())
        tab.analysis.discard()
        tab.analysis.exploration.show(Scene.of(prepared, tree(count)))
        show(tab, FigureKind.HEATMAP)
        explore(report, tab, f"{title}, heat map", STALL)
    jobs.shut_down()
    tab.close()
    gc.enable()


def clustered(jobs, table):
    tab = ClusteringTab(Document(Project.of("Table", table)), jobs)
    tab.resize(1280, 630)
    tab.show()
    settle(jobs)
    tab.controls.run_button.click()
    settle(jobs)
    return tab


def show(tab, kind):
    tab.analysis.set_kind(kind)
    settle(tab.jobs)


def settle(jobs):
    """Wait for the jobs; returns the longest time that the event loop did not turn."""
    longest, last = 0.0, time.perf_counter()
    while not jobs.idle:
        time.sleep(0.001)
        QApplication.processEvents()
        longest, last = max(longest, time.perf_counter() - last), time.perf_counter()
    QApplication.processEvents()
    return longest


def explore(report, tab, title, target):
    view, exploration = tab.views.tree_view, tab.analysis.exploration
    report_frames(report, f"Zoom, {title}", zoom_frames(view.viewport()), target)
    view.zoom(4)
    report_frames(
        report, f"Pan, {title}", drag_frames(view, [(600, 480 - 6 * step) for step in range(60)]), target
    )
    view.fit()
    heights = view.geometry_now.heights
    along_axis = [(x, 30) for x in np.linspace(heights.end, heights.start, 60)]
    report_frames(report, f"Drag the cut, {title}", drag_frames(view, along_axis), target)
    tab.analysis.set_count(None)
    exploration.select(exploration.tree.rows_under(exploration.tree.root))
    report.time(
        f"Flip the root, {title}", timed(lambda: (exploration.flip(), QApplication.processEvents()))[0], STALL
    )
    exploration.clear_selection()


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


def report_frames(report, job, times, target):
    """The target applies to 19 frames in 20."""
    median, slow = np.quantile(times, [0.5, 0.95])
    ours = (
        f"{duration(slow)} at the 95th percentile (median {duration(median)}, worst {duration(max(times))})"
    )
    report.row(job, ours, "", duration(target), slow <= target)


def export(report, tab):
    figures = {kind: tab.analysis.scene.figure(kind) for kind in (FigureKind.TREE, FigureKind.HEATMAP)}
    with tempfile.TemporaryDirectory() as folder:
        for (kind, figure), suffix in product(figures.items(), (".jpg", ".png", ".svg", ".pdf")):
            path, start = Path(folder, f"{kind}{suffix}"), time.perf_counter()
            tab.jobs.start("export", "Exporting", partial(save_figure, figure, path, ExportOptions()), str)
            stall = settle(tab.jobs)
            seconds, size = time.perf_counter() - start, path.stat().st_size
            ours = f"{duration(seconds)}, {size / 1e6:.1f} MB, stall {duration(stall)}"
            report.row(
                f"Export 10,000 × 700, {path.name}", ours, "", f"stall {duration(STALL)}", stall <= STALL
            )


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
