"""One analysis: `prepare` a table once, then ask for any view of it. Each function belongs in a job."""

from dataclasses import dataclass, replace

import numpy as np

from cintel_engine.arrays import Floats, Ints
from cintel_engine.cluster.results import Group, KChart, KMeans, Map
from cintel_engine.cluster.scaling import scaled
from cintel_engine.cluster.settings import ClusterSettings, Linkage
from cintel_engine.cluster.tree import Tree
from cintel_engine.errors import CintelError
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.similarity.measures import Measure
from cintel_engine.table import Table


@dataclass(frozen=True, eq=False)
class Prepared:
    settings: ClusterSettings
    table: Table
    """What is clustered: transposed if asked, filtered and scaled. Every result's rows are its rows."""
    unscaled: Table
    """The same rows and columns with the user's own values."""
    kept: Ints
    """Where each row was before filtering."""
    notices: tuple[str, ...]
    """Sentences on what was applied and what was left out."""


def prepare(table: Table, settings: ClusterSettings, progress: Progress = UNWATCHED) -> Prepared:
    table = table.transposed() if settings.columns else table
    kept = np.flatnonzero(np.diff(table.by_row.indptr) >= settings.min_filled)
    if not len(kept):
        raise CintelError("There is nothing to cluster.")
    notices = (f"Left out {len(table.rows) - len(kept)} rows.",) if len(kept) < len(table.rows) else ()
    table = table.take_rows(kept)
    return Prepared(settings, scaled(table, settings.scaling), table, kept, notices)


def _points(prepared: Prepared) -> Floats:
    points = np.nan_to_num(prepared.table.dense())
    if prepared.settings.measure is Measure.PEARSON:
        points = points - points.mean(axis=1, keepdims=True)
    if not prepared.settings.measure.is_distance:
        points = points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-300)
    return points


def build_tree(prepared: Prepared, progress: Progress = UNWATCHED) -> Tree:
    from scipy.cluster.hierarchy import linkage

    if len(prepared.kept) == 1:
        return Tree.from_linkage(np.empty((0, 4)))
    method = prepared.settings.linkage
    return Tree.from_linkage(linkage(_points(prepared), "median" if method is Linkage.MIDPOINT else method))


def build_column_tree(prepared: Prepared, progress: Progress = UNWATCHED) -> Tree:
    """The tree of the prepared table's columns, by the same measure and linkage."""
    columns = prepared.table.transposed()
    return build_tree(replace(prepared, table=columns, kept=np.arange(len(columns.rows))), progress)


def kmeans(prepared: Prepared, count: int | None = None, progress: Progress = UNWATCHED) -> KMeans:
    """`count` groups; without it, the count that `k_chart` suggests."""
    from scipy.cluster.vq import kmeans as fit
    from scipy.cluster.vq import vq

    points = _points(prepared)
    groups, apart = vq(points, fit(points, min(count or 4, len(points)), 2, rng=0)[0])
    return KMeans(groups, np.lexsort((apart, groups)), float(apart @ apart))


def k_chart(prepared: Prepared, progress: Progress = UNWATCHED) -> KChart:
    counts = np.arange(1, min(len(prepared.kept), 12) + 1)
    fits = [kmeans(prepared, int(count)) for count in counts]
    widths = [np.mean([group.silhouette for group in describe_groups(prepared, fit.groups)]) for fit in fits]
    return KChart(counts, np.array([fit.total_distance for fit in fits]), np.array(widths))


def scale_to_map(prepared: Prepared, progress: Progress = UNWATCHED) -> Map:
    points = _points(prepared)
    axes, lengths, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    stress = np.sqrt((lengths[2:] ** 2).sum() / max((lengths**2).sum(), 1e-300))
    return Map(np.pad(axes * lengths, ((0, 0), (0, 1)))[:, :2], float(stress))


def describe_groups(prepared: Prepared, groups: Ints, progress: Progress = UNWATCHED) -> list[Group]:
    """One for each group number in `groups`, which come from `Tree.cut` or `KMeans.groups`."""
    points = _points(prepared)
    means = np.array([points[groups == group].mean(axis=0) for group in range(groups.max() + 1)])
    described = []
    for group, mean in enumerate(means):
        members = np.flatnonzero(groups == group)
        own = np.linalg.norm(points[members] - mean, axis=1)
        others = np.delete(np.linalg.norm(means - mean, axis=1), group)
        width = 1 - own.mean() / (own.mean() + others.min() + 1e-300) if len(others) else np.nan
        features = tuple(prepared.table.columns[at] for at in np.argsort(points.mean(axis=0) - mean)[:8])
        described.append(Group(", ".join(features[:3]), members[np.argsort(own)], float(width), features))
    return described
