"""What the tab's jobs do, away from the GUI thread."""

from dataclasses import dataclass, replace
from zlib import crc32

import numpy as np

from cintel_engine.arrays import Ints
from cintel_engine.cluster.analysis import Prepared, build_tree, describe_groups, k_chart, kmeans, prepare
from cintel_engine.cluster.results import Group, KChart
from cintel_engine.cluster.settings import ClusterSettings, default_settings
from cintel_engine.progress import Progress
from cintel_engine.search import prepare_search
from cintel_engine.table import Table
from cintel_gui.figures.clusters.scene import Scene
from cintel_gui.tabs.clustering.choices import Choices

MOST_QUICK_ROWS = 3000
MOST_QUICK_CELLS = 1_500_000


@dataclass(frozen=True)
class Plan:
    settings: ClusterSettings
    rows: int
    is_quick: bool
    """Whether it takes a second or two at most, and so runs unasked."""


@dataclass(frozen=True)
class Description:
    groups: list[Group]
    keys: list[str]
    """The same for the same members, whatever the cut or method: the user's names hang on these."""


def plan(table: Table, choices: Choices, progress: Progress) -> Plan:
    settings = choices.settings or default_settings(table, choices.columns)
    filled = np.diff((table.by_column if settings.columns else table.by_row).indptr)
    kept = filled[filled >= settings.min_filled]
    return Plan(settings, len(kept), len(kept) <= MOST_QUICK_ROWS and int(kept.sum()) <= MOST_QUICK_CELLS)


def analyse(table: Table, settings: ClusterSettings, choices: Choices, progress: Progress) -> Scene:
    prepared = prepare(table, settings, progress.part(0, 0.05))
    prepare_search(prepared.table.rows)
    rest = progress.part(0.05, 1)
    if settings.kmeans:
        return _by_kmeans(prepared, choices.count, None, rest)
    tree = build_tree(prepared, rest)
    scene = Scene.of(prepared, tree, choices.count)
    still_holds = choices.cut is not None and tree.count_at(choices.cut) == scene.marks.count
    return replace(scene, cut=choices.cut) if still_holds else scene


def regroup(scene: Scene, count: int | None, progress: Progress) -> Scene:
    """k-means again with another k, keeping what does not depend on it."""
    return replace(_by_kmeans(scene.prepared, count, scene.chart, progress), map=scene.map)


def _by_kmeans(prepared: Prepared, count: int | None, chart: KChart | None, progress: Progress) -> Scene:
    if count is None:
        chart, progress = chart or k_chart(prepared, progress.part(0, 0.8)), progress.part(0.8, 1)
        count = chart.suggested_count
    return replace(Scene.of(prepared, kmeans(prepared, count, progress)), chart=chart)


def describe(prepared: Prepared, groups: Ints, progress: Progress) -> Description:
    described = describe_groups(prepared, groups, progress)
    codes = np.array([crc32(name.encode(errors="replace")) for name in prepared.table.rows], np.int64)
    return Description(described, [f"{group.size}:{codes[group.members].sum():x}" for group in described])
