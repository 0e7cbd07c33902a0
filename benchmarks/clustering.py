"""Trees, k-means and maps beside SciPy, fastcluster, Biopython and scikit-learn.

Cintel's times run from the table to the finished result, leaf ordering included. Peers start from an array.
"""

import fastcluster
import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from benchmarks import inputs
from benchmarks.harness import isolated, timed
from cintel_engine.cluster.analysis import build_tree, describe_groups, kmeans, prepare, scale_to_map
from cintel_engine.cluster.settings import ClusterSettings, Linkage, linkages_for
from cintel_engine.similarity.measures import Measure
from cintel_engine.table import Kind, Table

SCIPY_METRICS = {"pearson": "correlation", "manhattan": "cityblock", "tanimoto": "jaccard"}


def run(report):
    for section in (
        average_linkage,
        midpoint_linkage,
        every_pair,
        fifty_thousand,
        awkward_tables,
        k_means,
        maps,
    ):
        section(report)


def tree_of(table, measure, linkage):
    return build_tree(prepare(table, ClusterSettings(measure=measure, linkage=linkage)))


def average_linkage(report):
    report.heading("Pearson + average, 10,000 × 700")
    table = inputs.measurements(10_000, 700)
    values = table.dense()
    seconds, tree = timed(lambda: tree_of(table, Measure.PEARSON, Linkage.AVERAGE))
    for peer, work, target in (
        ("SciPy", lambda: hierarchy.linkage(values, "average", "correlation"), 15),
        ("NumPy product + fastcluster", lambda: _product_and_fastcluster(values), 2),
    ):
        peer_seconds, merges = timed(work)
        report.ratio("Tree", seconds, peer, peer_seconds, target)
        _report_gap(report, "Largest difference in heights", peer, tree.height, merges[:, 2])
    report.memory("Peak of the process", isolated(_lone_tree, 10_000, 700, Linkage.AVERAGE)[1], 1.2e9)


def _product_and_fastcluster(values):
    unit = _unit_rows(values, centred=True)
    condensed = squareform(unit @ unit.T, checks=False)
    return fastcluster.linkage(np.subtract(1, condensed, out=condensed), "average", preserve_input=False)


def _unit_rows(values, centred):
    values = values - values.mean(axis=1, keepdims=True) if centred else values
    return values / np.linalg.norm(values, axis=1, keepdims=True)


def _report_gap(report, job, peer, ours, theirs):
    gap = np.abs(ours - theirs).max()
    report.row(job, f"{gap:.1e}", peer, "1e-9", gap <= 1e-9)


def _lone_tree(rows, columns, linkage):
    table = inputs.measurements(rows, columns)
    return timed(lambda: tree_of(table, Measure.PEARSON, linkage), repeats=1)


def midpoint_linkage(report):
    from Bio.Cluster import treecluster

    report.heading("Pearson + midpoint, 2,000 × 700")
    table = inputs.measurements(2000, 700)
    seconds, _ = timed(lambda: tree_of(table, Measure.PEARSON, Linkage.MIDPOINT), repeats=5)
    peer_seconds, _ = timed(lambda: treecluster(table.dense().copy(), method="c", dist="c"))
    report.ratio(
        "Tree (the peer weights its means by size)", seconds, "Bio.Cluster centroid", peer_seconds, 50
    )


def every_pair(report, rows=5000, columns=500):
    report.heading(f"Every measure and linkage, {rows:,} × {columns}")
    measurements = inputs.measurements(rows, columns)
    sets = Table.from_dense(measurements.rows, measurements.columns, measurements.dense() > 2, Kind.COUNTS)
    for measure in Measure:
        table = sets if measure is Measure.TANIMOTO else measurements
        for linkage in linkages_for(measure):
            job = f"{measure.label} + {linkage}"
            seconds, tree = timed(lambda: tree_of(table, measure, linkage))  # noqa: B023
            peers = _peers(table.dense(), measure, linkage)
            if not peers:
                report.time(f"{job} (no peer has it)", seconds)
                continue
            results = {name: timed(work, repeats=1) for name, work in peers.items()}
            fastest = min(results, key=lambda name: results[name][0])
            report.ratio(job, seconds, fastest, results[fastest][0], 2)
            # Tanimoto's many ties allow several trees, except under single linkage.
            if measure is not Measure.TANIMOTO or linkage is Linkage.SINGLE:
                np.testing.assert_allclose(tree.height, results[fastest][1], rtol=1e-9, err_msg=job)


def _peers(values, measure, linkage):
    """For each library that can make this tree, a function that gives its heights."""
    from sklearn.cluster import AgglomerativeClustering

    metric, method = SCIPY_METRICS.get(measure, str(measure)), str(linkage)
    if linkage is Linkage.MIDPOINT:
        if measure is not Measure.EUCLIDEAN:
            return {}
        method = "median"
    if measure is Measure.TANIMOTO:
        values = values > 0
    elif linkage is Linkage.WARD and measure is not Measure.EUCLIDEAN:
        values, metric = _unit_rows(values, centred=measure is Measure.PEARSON), "euclidean"
    peers = {
        "SciPy": lambda: hierarchy.linkage(pdist(values, metric), method)[:, 2],
        "fastcluster": lambda: fastcluster.linkage(pdist(values, metric), method, preserve_input=False)[:, 2],
    }
    if method == "single":  # For the other linkages, scikit-learn calls SciPy.
        model = AgglomerativeClustering(1, metric=metric, linkage=method, compute_distances=True)
        peers["scikit-learn"] = lambda: model.fit(values).distances_
    if method in ("single", "ward", "median"):
        peers["fastcluster (vectors)"] = lambda: fastcluster.linkage_vector(values, method, metric)[:, 2]
    return peers


def fifty_thousand(report):
    report.heading("Pearson, 50,000 × 200, without the matrix")
    for linkage in (Linkage.AVERAGE, Linkage.WARD):
        (seconds, tree), peak = isolated(_lone_tree, 50_000, 200, linkage)
        report.time(linkage.label, seconds)
        report.memory(f"{linkage.label}: peak of the process", peak, 2e9)
        unit = _unit_rows(inputs.measurements(50_000, 200).dense(), centred=True)
        merges = np.r_[0:49_999:50, 49_950:49_999]
        defined = [_height_by_definition(unit, tree, merge, linkage) for merge in merges]
        job = f"{linkage.label}: largest difference in {len(merges):,} heights"
        _report_gap(report, job, "The definition", tree.height[merges], defined)


def _height_by_definition(unit, tree, merge, linkage):
    a, b = unit[tree.rows_under(tree.left[merge])], unit[tree.rows_under(tree.right[merge])]
    if linkage is Linkage.AVERAGE:
        return 1 - a.mean(axis=0) @ b.mean(axis=0)
    return np.sqrt(2 * len(a) * len(b) / (len(a) + len(b))) * np.linalg.norm(a.mean(axis=0) - b.mean(axis=0))


def awkward_tables(report):
    report.heading("Blanks, sparse and wide tables")
    blanks, ratings = inputs.measurements(5000, 500, blank_share=0.1), inputs.ratings()
    words = inputs.ratings(500, 20_000, 400_000)
    words = Table.from_matrix(words.rows, words.columns, words.by_row.copy(), Kind.COUNTS)
    for name, table, measure, linkage in (
        ("5,000 × 500, a tenth blank", blanks, Measure.PEARSON, Linkage.AVERAGE),
        ("5,000 × 500, a tenth blank", blanks, Measure.EUCLIDEAN, Linkage.WARD),
        ("1M ratings, 6,040 × 3,706", ratings, Measure.COSINE, Linkage.WARD),
        ("1M ratings, 6,040 × 3,706", ratings, Measure.PEARSON, Linkage.AVERAGE),
        ("1M ratings, 6,040 × 3,706", ratings, Measure.TANIMOTO, Linkage.AVERAGE),
        ("Counts, 500 × 20,000", words, Measure.PEARSON, Linkage.WARD),
        ("Counts, 500 × 20,000", words, Measure.PEARSON, Linkage.MIDPOINT),
    ):
        seconds, _ = timed(lambda: tree_of(table, measure, linkage))  # noqa: B023
        report.time(f"{name}: {measure.label} + {linkage}", seconds)


def k_means(report):
    from sklearn.cluster import KMeans

    report.heading("k-means, k = 20, 10 starts, 10,000 × 700")
    grouped, settings = inputs.measurements(10_000, 700), ClusterSettings(measure=Measure.EUCLIDEAN)
    noise = Table.from_dense(grouped.rows, grouped.columns, np.random.default_rng(0).random(grouped.shape))
    for name, table in (("20 groups", grouped), ("No groups", noise)):
        seconds, fit = timed(lambda: kmeans(prepare(table, settings), 20))  # noqa: B023
        peer_seconds, peer = timed(lambda: KMeans(20, n_init=10, random_state=0).fit(table.dense()))  # noqa: B023
        report.ratio(name, seconds, "scikit-learn", peer_seconds, 2)
        values = table.dense()
        inertia = sum(
            values[fit.groups == at].var(axis=0).sum() * np.sum(fit.groups == at) for at in range(20)
        )
        ours, theirs = f"{inertia:,.0f}", f"{peer.inertia_:,.0f}"
        report.row(f"{name}: inertia", ours, theirs, "within 1%", inertia <= 1.01 * peer.inertia_)
    prepared = prepare(grouped, settings)
    groups = kmeans(prepared, 20).groups
    report.time("Describe the groups", timed(lambda: describe_groups(prepared, groups), repeats=1)[0])


def maps(report):
    from sklearn.manifold import MDS

    report.heading("Map")
    table, settings = inputs.measurements(2000, 700), ClusterSettings(measure=Measure.EUCLIDEAN)
    wanted = pdist(table.dense())
    seconds, drawn = timed(lambda: scale_to_map(prepare(table, settings)))
    for start, target in (("random", 10), ("classical_mds", None)):
        model, peer = MDS(n_init=1, init=start, random_state=0), f"scikit-learn ({start} start)"
        peer_seconds, points = timed(lambda: model.fit_transform(table.dense()))  # noqa: B023
        report.ratio("2,000 × 700", seconds, peer, peer_seconds, target)
        ours, theirs = (
            np.linalg.norm(pdist(each) - wanted) / np.linalg.norm(wanted) for each in (drawn.points, points)
        )
        report.row("Stress", f"{ours:.5f}", f"{peer} {theirs:.5f}", "no higher", ours <= theirs)
    for rows, columns in ((10_000, 700), (50_000, 200)):
        table = inputs.measurements(rows, columns)
        seconds, _ = timed(lambda: scale_to_map(prepare(table, settings)), repeats=1)  # noqa: B023
        report.time(f"{rows:,} × {columns}, by landmarks", seconds)
