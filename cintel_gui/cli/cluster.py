"""`cintel cluster`: each row's group, and the tree or a figure as files."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from cintel_engine.arrays import Ints
from cintel_engine.cluster import export
from cintel_engine.cluster.analysis import (
    Group,
    KMeans,
    Prepared,
    build_tree,
    describe_groups,
    kmeans,
    prepare,
)
from cintel_engine.cluster.settings import ClusterSettings, Linkage, Scaling, default_settings, linkages_for
from cintel_engine.cluster.tree import Tree
from cintel_engine.errors import CintelError
from cintel_engine.files.atomic import atomic_write
from cintel_engine.files.listings import write_listing
from cintel_engine.phrases import counted
from cintel_engine.progress import UNWATCHED
from cintel_engine.similarity.measures import Measure
from cintel_engine.table import Table
from cintel_gui.cli.common import non_negative_int, notice, positive_int, print_listing
from cintel_gui.cli.table_options import add_table_arguments, load_table
from cintel_gui.figures.clusters.kinds import FigureKind

Described = Callable[[], list[Group]]

_FIGURES = [kind.name.lower() for kind in FigureKind]
_TREE_FILES = ("merges", "newick", "text")
_OUTPUTS = (*_TREE_FILES, "out", "summary", "image")
_FIGURE_OPTIONS = ("width_cm", "height_cm", "dpi", "title", "quality", "one_page")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    method = parser.add_argument_group(
        "method", "Chosen to suit the table. With --measure, nothing is scaled or left out unless asked for."
    )
    method.add_argument("--measure", type=Measure, choices=list(Measure))
    method.add_argument("--scale", type=Scaling, choices=list(Scaling))
    grouping = method.add_mutually_exclusive_group()
    grouping.add_argument("--linkage", type=Linkage, choices=list(Linkage))
    grouping.add_argument("--kmeans", action="store_true", help="k-means instead of a tree")
    cut = method.add_mutually_exclusive_group()
    cut.add_argument("--groups", type=positive_int, metavar="K", help="how many; suggested unless given")
    cut.add_argument("--cut", type=_number(0, float("inf")), metavar="HEIGHT", help="cut the tree here")
    add = method.add_argument
    add("--min-filled", type=non_negative_int, metavar="N", help="leave out rows with fewer values")
    add("--min-column-filled", type=non_negative_int, metavar="N", help="leave out columns with fewer values")
    add("--seed", type=non_negative_int, metavar="N", help="for k-means and the map")

    add = parser.add_argument_group("files").add_argument
    add("--out", type=Path, metavar="OUT", help="each row's group and its name, as .csv or .xlsx")
    add("--summary", type=Path, metavar="OUT", help="one line for each group, as .csv or .xlsx")
    add("--merges", type=Path, metavar="OUT", help="the tree as a SciPy merge table, .csv or .xlsx")
    add("--newick", type=Path, metavar="OUT", help="the tree in Newick format")
    add("--text", type=Path, metavar="OUT", help="the tree as indented text")

    add = parser.add_argument_group("figure").add_argument
    add("--image", type=Path, metavar="OUT", help="a .jpg, .png, .svg or .pdf file")
    add("--figure", choices=_FIGURES, help="the dendrogram unless given; with --kmeans, the map")
    add("--column-tree", action="store_true", help="order the heat map's columns by their own tree")
    add("--width", dest="width_cm", type=_number(2, 10_000), metavar="CM")
    add("--height", dest="height_cm", type=_number(2, 10_000), metavar="CM")
    add("--dpi", type=_number(10, 2400, int), metavar="N")
    add("--title", metavar="TEXT")
    add("--quality", type=_number(1, 100, int), metavar="N", help="of a JPEG, from 1 to 100")
    add("--one-page", action="store_true", help="thin a PDF's labels rather than add pages")


def run(arguments: argparse.Namespace) -> None:
    _check(arguments)
    table = load_table(arguments)
    prepared = prepare(table, _settings(arguments, table))
    result = kmeans(prepared, arguments.groups) if arguments.kmeans else build_tree(prepared)
    groups = result.groups if isinstance(result, KMeans) else _cut(result, arguments)
    count = int(groups.max()) + 1
    told = [*prepared.notices, *result.notices, _outcome(prepared, count, arguments)]
    for text in told:
        notice(text)
    if isinstance(result, Tree):
        _write_tree(result, prepared.table.rows, arguments)
    rows, described = prepared.table.rows, cache(partial(describe_groups, prepared, groups))
    if arguments.out:
        group_names = [group.name for group in described()]
        write_listing(export.groups_listing(rows, groups, result.order, group_names), arguments.out)
    if arguments.summary:
        write_listing(export.summary_listing(rows, described()), arguments.summary)
    if arguments.image:
        for text in _draw(prepared, result, count, described, arguments):
            if text not in told:
                notice(text)
    print_listing(export.groups_listing(rows, groups, result.order))


def _number(least: float, most: float, kind: type[float] | type[int] = float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= kind(text) <= most:
            raise argparse.ArgumentTypeError(f"“{text}” is not from {least:,} to {most:,}")
        return kind(text)

    return number


def _check(arguments: argparse.Namespace) -> None:
    """Refuse what cannot work before the long part starts."""
    given = {name for name, value in vars(arguments).items() if value is not None and value is not False}
    if arguments.kmeans:
        for name in given.intersection([*_TREE_FILES, "cut"]):
            raise CintelError(f"--{name} needs a tree, and k-means makes none.")
        if _figure_kind(arguments).needs_tree:
            raise CintelError("k-means makes no tree. Its figures are the heat map, the map and the k chart.")
    if not arguments.image and given.intersection([*_FIGURE_OPTIONS, "figure", "column_tree"]):
        raise CintelError("The figure options need --image, which names the file to draw.")
    if arguments.column_tree and arguments.figure != "heatmap":
        raise CintelError("--column-tree needs --figure heatmap.")
    taken = {arguments.file.resolve()}
    for name in filter(given.__contains__, _OUTPUTS):
        path = getattr(arguments, name)
        if path.resolve() in taken:
            raise CintelError(f"--{name} would overwrite “{path.name}”, which this command already uses.")
        taken.add(path.resolve())
    if arguments.image:
        from cintel_gui.figures.export import check_figure_path

        check_figure_path(arguments.image)


def _settings(arguments: argparse.Namespace, table: Table) -> ClusterSettings:
    if arguments.measure:
        settings = ClusterSettings(measure=arguments.measure, linkage=linkages_for(arguments.measure)[0])
    else:
        settings = default_settings(table)
        if settings.measure is Measure.TANIMOTO and (arguments.kmeans or arguments.linkage is Linkage.WARD):
            settings = settings.with_measure(Measure.COSINE)  # The nearest measure that has means.
    names = ("linkage", "kmeans", "min_filled", "min_column_filled", "seed")
    asked = {"scaling": arguments.scale, **{name: getattr(arguments, name) for name in names}}
    return replace(settings, **{name: value for name, value in asked.items() if value is not None})


def _cut(tree: Tree, arguments: argparse.Namespace) -> Ints:
    if arguments.cut is not None:
        return tree.cut(tree.count_at(arguments.cut))
    return tree.cut(arguments.groups or tree.suggested_count)


def _outcome(prepared: Prepared, count: int, arguments: argparse.Namespace) -> str:
    settings, table = prepared.settings, prepared.table
    method = "k-means" if settings.kmeans else f"{settings.linkage.label} linkage"
    suggested = " (suggested)" if arguments.groups is None and arguments.cut is None else ""
    too_many = f", not {arguments.groups:,}" if count < (arguments.groups or 0) else ""
    return (
        f"{settings.measure.label} distance, {method}: {table.row_noun.counted(len(table.rows))} in "
        f"{counted(count, 'group')}{suggested}{too_many}."
    )


def _write_tree(tree: Tree, names: tuple[str, ...], arguments: argparse.Namespace) -> None:
    if arguments.merges:
        write_listing(export.merges_listing(tree), arguments.merges)
    for path, as_text in ((arguments.newick, export.newick), (arguments.text, export.indented_text)):
        if path:
            with atomic_write(path) as file:
                file.write(as_text(tree, names).encode())


def _draw(
    prepared: Prepared, result: Tree | KMeans, count: int, described: Described, arguments: argparse.Namespace
) -> list[str]:
    """Returns notices for the user."""
    from cintel_gui.figures.clusters.scene import MOST_NAMED_GROUPS, Scene
    from cintel_gui.figures.export import save_figure, start_without_window
    from cintel_gui.figures.sheet import ExportOptions

    start_without_window()
    kind, scene = _figure_kind(arguments), Scene.of(prepared, result, count)
    if kind is not FigureKind.KCHART and 1 < count <= MOST_NAMED_GROUPS:
        scene = scene.marked(names=dict(enumerate(group.name for group in described())))
    if not kind.needs_tree:
        scene = scene.with_part(scene.missing_part(kind, arguments.column_tree, UNWATCHED))
    figure = scene.figure(kind)
    assert figure is not None
    asked = {name: getattr(arguments, name) for name in _FIGURE_OPTIONS}
    options = ExportOptions(**{name: value for name, value in asked.items() if value is not None})
    fitting = save_figure(figure, arguments.image, options)
    return [text for text in scene.notices(kind) if text not in fitting] + [fitting] * bool(fitting)


def _figure_kind(arguments: argparse.Namespace) -> FigureKind:
    return FigureKind[(arguments.figure or ("map" if arguments.kmeans else "dendrogram")).upper()]
