"""One analysis: `prepare` a table once, then ask for any view of it. Each function belongs in a job."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cintel_engine.arrays import Ints
from cintel_engine.cluster.distances import Distances
from cintel_engine.cluster.features import Contrast
from cintel_engine.cluster.hierarchy import grow_tree
from cintel_engine.cluster.lloyd import count_distinct, fit_kmeans
from cintel_engine.cluster.mapping import draw_map
from cintel_engine.cluster.points import has_blanks
from cintel_engine.cluster.preparation import Prepared, prepare
from cintel_engine.cluster.results import Group, KChart, KMeans, Map
from cintel_engine.cluster.settings import MEASURES_WITH_MEANS
from cintel_engine.cluster.silhouette import are_estimated, members_by_group, silhouettes
from cintel_engine.cluster.tree import Tree
from cintel_engine.errors import CintelError
from cintel_engine.phrases import counted
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.similarity.measures import Measure
from cintel_engine.table import Noun, unique_names

__all__ = [
    "Group",
    "KChart",
    "KMeans",
    "Map",
    "Prepared",
    "build_column_tree",
    "build_tree",
    "describe_groups",
    "k_chart",
    "kmeans",
    "prepare",
    "scale_to_map",
]

MOST_CHARTED = 12
NAME_PARTS, NAME_LENGTH = 3, 48


def build_tree(prepared: Prepared, progress: Progress = UNWATCHED) -> Tree:
    return grow_tree(prepared.distances, prepared.settings.linkage, progress)


def build_column_tree(prepared: Prepared, progress: Progress = UNWATCHED) -> Tree:
    """The tree of the prepared table's columns, by the same measure and linkage."""
    distances = Distances(prepared.table.transposed(), prepared.settings.measure)
    return grow_tree(distances, prepared.settings.linkage, progress)


def kmeans(prepared: Prepared, count: int | None = None, progress: Progress = UNWATCHED) -> KMeans:
    """`count` groups; without it, the count that `k_chart` suggests."""
    if count is None:
        count, progress = k_chart(prepared, progress.part(0, 0.9)).suggested_count, progress.part(0.9, 1)
    progress.update(0, "Finding groups")
    distinct, notices = _distinct_rows(prepared), _blank_notices(prepared)
    if distinct < count:
        noun = prepared.table.row_noun
        notices += (
            f"{prepared.settings.measure.label} finds only "
            f"{counted(distinct, f'distinct {noun}', f'distinct {noun.plural}')}, so k-means made "
            f"{counted(distinct, 'group')} instead of {count:,}.",
        )
    fit = fit_kmeans(prepared.distances.points, min(count, distinct), prepared.settings.seed, progress)
    return replace(fit, notices=notices)


def k_chart(prepared: Prepared, progress: Progress = UNWATCHED) -> KChart:
    """What `kmeans` gives for each small k."""
    distances, most = prepared.distances, min(_distinct_rows(prepared), MOST_CHARTED)
    totals, widths = np.empty(most), np.empty(most)
    for at in range(most):
        part = progress.part((at / most) ** 2, ((at + 1) / most) ** 2)
        part.update(0, f"Trying {counted(at + 1, 'group')}")
        fit = fit_kmeans(distances.points, at + 1, prepared.settings.seed, part.part(0, 0.9))
        totals[at] = fit.total_distance
        widths[at] = silhouettes(distances, fit.groups, part.part(0.9, 1)).widths.mean()
    estimated = ("Silhouettes are estimated from a sample.",) if are_estimated(distances) else ()
    return KChart(np.arange(1, most + 1), totals, widths, estimated)


def scale_to_map(prepared: Prepared, progress: Progress = UNWATCHED) -> Map:
    return draw_map(prepared.distances, prepared.settings.seed, progress)


def describe_groups(prepared: Prepared, groups: Ints, progress: Progress = UNWATCHED) -> list[Group]:
    """One for each group number in `groups`, which come from `Tree.cut` or `KMeans.groups`."""
    progress.update(0, "Describing the groups")
    table, estimated = prepared.table, are_estimated(prepared.distances)
    fit = silhouettes(prepared.distances, groups, progress.part(0, 0.7))
    contrast, described = Contrast(prepared.unscaled, prepared.settings.measure), []
    every_group = members_by_group(groups)
    for at, rows in enumerate(every_group):
        progress.update(0.7 + 0.3 * at / len(every_group))
        members, features = rows[np.argsort(fit.to_own_group[rows], kind="stable")], contrast.features(rows)
        # People's names or numbers say little of a group of films, whose own titles say more.
        by_members = not features or table.column_noun in (Noun.PERSON, Noun.ROW)
        name = _name([table.rows[row] for row in members[:NAME_PARTS]] if by_members else features)
        name = name if len(every_group) > 1 else f"All {table.row_noun.plural}"
        described.append(Group(name, members, float(fit.widths[rows].mean()), features, estimated))
    names = unique_names(group.name for group in described)
    return [replace(group, name=name) for group, name in zip(described, names, strict=True)]


def _name(parts: Sequence[str]) -> str:
    """The first few parts, as many as stay short."""
    between = " · " if any("," in part for part in parts[:NAME_PARTS]) else ", "
    names = [between.join(parts[:count]) for count in range(NAME_PARTS, 0, -1)]
    return next((name for name in names if len(name) <= NAME_LENGTH), names[-1])


def _distinct_rows(prepared: Prepared) -> int:
    if prepared.settings.measure not in MEASURES_WITH_MEANS:
        raise CintelError("k-means and its chart need the Pearson, cosine or Euclidean measure.")
    return count_distinct(prepared.distances.points)


def _blank_notices(prepared: Prepared) -> tuple[str, ...]:
    table, measure = prepared.table, prepared.settings.measure
    if measure is Measure.COSINE or not has_blanks(table):
        return ()
    noun = table.row_noun if measure is Measure.PEARSON else table.column_noun
    return (f"For k-means, a blank counts as its {noun}’s mean.",)
