"""Slow, obvious versions of the clustering definitions, and tables to try them on."""

from itertools import combinations

import numpy as np

from cintel_engine.cluster.analysis import build_tree, prepare
from cintel_engine.cluster.settings import ClusterSettings, Linkage
from cintel_engine.similarity.measures import Measure
from cintel_engine.table import Kind, Table


def table_of(values, kind=Kind.RATINGS):
    values = np.asarray(values, dtype=float)
    rows, columns = values.shape
    return Table.from_dense(
        [f"r{at}" for at in range(rows)], [f"c{at}" for at in range(columns)], values, kind
    )


def sample_table(form, rows=24, columns=12, seed=0):
    """Continuous values, so that only Tanimoto and undefined pairs tie."""
    random = np.random.default_rng(seed)
    values = random.normal(1, 1, (rows, columns))
    absent = random.random(values.shape) < {"full": 0, "blanks": 0.25, "counts": 0.4, "sparse": 0.8}[form]
    values[absent] = np.nan
    return table_of(np.abs(values), Kind.COUNTS) if form == "counts" else table_of(values)


def blobs(rows, columns, groups, seed=0, spread=0.3):
    random = np.random.default_rng(seed)
    truth = np.arange(rows) % groups
    return random.normal(size=(groups, columns))[truth] + random.normal(0, spread, (rows, columns)), truth


def prepared(table, measure="euclidean", linkage="average", **more):
    table = table if isinstance(table, Table) else table_of(table)
    return prepare(table, ClusterSettings(measure=Measure(measure), linkage=Linkage(linkage), **more))


def tree_of(table, measure, linkage):
    return build_tree(prepared(table, measure, linkage))


def distance(x, y, measure, counts=False):
    """NaN if there is none."""
    if measure == "tanimoto":
        a, b = (x != 0, y != 0) if counts else (~np.isnan(x), ~np.isnan(y))
        return 1 - (a & b).sum() / max((a | b).sum(), 1)
    if measure == "cosine":
        x, y = np.nan_to_num(x), np.nan_to_num(y)
        return 1 - x @ y / np.sqrt((x @ x) * (y @ y)) if x.any() and y.any() else 1.0
    shared = ~np.isnan(x + y)
    a, b = x[shared], y[shared]
    if measure == "pearson":
        return 1 - np.corrcoef(a, b)[0, 1] if len(set(a)) > 1 and len(set(b)) > 1 else np.nan
    if not shared.any():
        return np.nan
    power = 2 if measure == "euclidean" else 1
    return (np.sum(np.abs(a - b) ** power) * len(x) / len(a)) ** (1 / power)


def distance_matrix(table, measure):
    """With pairs that have no distance filled in, and the value that they were given."""
    values, count = table.dense(), len(table.rows)
    matrix = np.zeros((count, count))
    for a, b in combinations(range(count), 2):
        matrix[a, b] = matrix[b, a] = distance(values[a], values[b], measure, table.kind is Kind.COUNTS)
    unrelated = np.nanmax(matrix) if Measure(measure).is_distance else 1.0
    return np.nan_to_num(matrix, nan=unrelated), unrelated


def midpoint_merges(table, measure):
    """Each merge's rows and height."""
    unrelated, counts = distance_matrix(table, measure)[1], table.kind is Kind.COUNTS
    clusters = [({row}, vector) for row, vector in enumerate(table.dense())]
    merges = []
    while len(clusters) > 1:
        height, a, b = min(
            (
                round(
                    np.nan_to_num(distance(clusters[a][1], clusters[b][1], measure, counts), nan=unrelated),
                    12,
                ),
                a,
                b,
            )
            for a, b in combinations(range(len(clusters)), 2)
        )
        (rows_b, y), (rows_a, x) = clusters.pop(b), clusters.pop(a)
        clusters.append((rows_a | rows_b, np.where(np.isnan(x), y, np.where(np.isnan(y), x, (x + y) / 2))))
        merges.append((rows_a | rows_b, height))
    return merges


def merged_rows(tree):
    return [set(tree.rows_under(node).tolist()) for node in range(tree.leaf_count, tree.root + 1)]


def same_groups(a, b):
    return len(set(zip(a, b, strict=True))) == len(set(a)) == len(set(b))
