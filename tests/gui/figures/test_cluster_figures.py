from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from scipy.cluster.hierarchy import dendrogram, linkage

from cintel_engine.cluster.tree import Tree
from cintel_engine.similarity.matches import Pair
from cintel_engine.similarity.measures import Measure
from cintel_engine.table import Table
from cintel_gui.figures.axes import Scale
from cintel_gui.figures.clusters import heat
from cintel_gui.figures.clusters.dendrogram_layout import Span
from cintel_gui.figures.clusters.kinds import FigureKind
from cintel_gui.figures.clusters.labels import Labels
from cintel_gui.figures.clusters.marks import Marks
from cintel_gui.figures.clusters.outline import Outline
from cintel_gui.figures.scatter import Scatter
from cintel_gui.figures.style import DARK, LIGHT
from tests.gui.figures.drawn import AWKWARD, blobs, chain, draw, figure_of, scene_of

AREA = QRectF(0, 0, 900, 520)
OF_ROWS = [kind for kind in FigureKind if kind is not FigureKind.KCHART]


def same_rows(count):
    return Table.from_dense([f"Row {row}" for row in range(count)], "abc", np.tile([1.0, 2, 4], (count, 1)))


EDGES = {
    "one row": lambda: scene_of(blobs(1)),
    "two rows": lambda: scene_of(blobs(2)),
    "identical rows": lambda: scene_of(same_rows(1500)),
    "constant rows": lambda: scene_of(
        Table.from_dense(["Row 0", "Row 1", "Row 2"], "abc", [[3, 3, 3], [0, 0, 0], [1, 2, 4]]),
        measure=Measure.PEARSON,
    ),
    "many rows": lambda: scene_of(blobs(400, 90)),
    "awkward names": lambda: scene_of(blobs(names=["Row 0", *AWKWARD])),
}


@pytest.mark.parametrize("kind", OF_ROWS)
@pytest.mark.parametrize("case", EDGES)
def test_labels_show_and_never_touch(case, kind):
    drawing = draw(figure_of(EDGES[case](), kind, column_tree=True))
    assert any(text.startswith("Row ") for text in drawing.texts)
    assert drawing.collisions == []


@pytest.mark.parametrize("kind", [FigureKind.DENDROGRAM, FigureKind.HEATMAP, FigureKind.CIRCULAR])
def test_a_chain_20000_deep_is_drawn_in_one_window(kind):
    drawing = draw(figure_of(scene_of(blobs(20_001, 3), chain(20_001), 2), kind))
    assert len(drawing.where(LIGHT.group(0))) > 500
    assert 10 < len(drawing.texts) < 200


def test_branches_lie_where_scipy_puts_them():
    merges = linkage(np.random.default_rng(1).normal(size=(80, 3)), "single")
    tree, theirs = Tree.from_linkage(merges), dendrogram(merges, no_plot=True)
    places = Outline.of(Labels(["x"] * 80), tree).branches.place
    expected = {
        top[1]: (xs[0] + xs[3]) / 20 for xs, top in zip(theirs["icoord"], theirs["dcoord"], strict=True)
    }
    assert places[80:] == pytest.approx([expected[height] for height in tree.height], abs=0.01)


def test_a_child_higher_than_its_parent_stays_on_the_axis():
    tree = Tree.from_linkage(np.array([[0, 1, 5.0, 2], [3, 2, 2.0, 3]]))
    figure = replace(scene_of(blobs(3), tree, 1).figure(FigureKind.DENDROGRAM), cut=None)
    leftmost = draw(figure).where(LIGHT.group(0))[:, 1].min()
    assert figure.layout(AREA).heights.value(leftmost) == pytest.approx(5, abs=0.03)
    assert leftmost > 10


@pytest.mark.parametrize("style", [LIGHT, DARK])
def test_each_leaf_has_the_colour_of_its_group(style):
    scene = scene_of(blobs(30), count=3)
    figure = scene.figure(FigureKind.DENDROGRAM)
    layout, drawing = figure.layout(AREA), draw(figure, style=style)
    colours = [drawing.colour(layout.heights.start + 6, layout.lines.at(line + 0.5)) for line in range(30)]
    assert colours == [style.group(group) for group in scene.marks.groups[scene.result.order]]


def test_zooming_in_shows_every_label_in_view_and_keeps_the_axis():
    scene = scene_of(blobs(300))
    texts = draw(replace(scene.figure(FigureKind.DENDROGRAM), lines=Span(200, 25))).texts
    assert [text for text in texts if text.startswith("Row")] == [
        f"Row {row}" for row in scene.result.order[200:225]
    ]
    assert {scene.axis_title, "0"} <= set(texts)


def test_a_shortened_label_keeps_its_ending_and_has_its_full_text_in_the_tip():
    scene = scene_of(blobs(names=AWKWARD))
    figure = replace(scene.figure(FigureKind.DENDROGRAM), on_screen=True)
    (shown,) = [text for text in draw(figure).texts if text.startswith("long")]
    layout = figure.layout(AREA)
    point = QPointF(layout.labels_left + 5, layout.lines.at(scene.outline.line_of(2) + 0.5))
    assert "…" in shown and shown.endswith("tail.")
    assert figure.tip(point, AREA).startswith(AWKWARD[2])


@pytest.mark.parametrize("kind", [FigureKind.DENDROGRAM, FigureKind.HEATMAP, FigureKind.CIRCULAR])
def test_the_natural_size_holds_every_label_in_full(kind):
    figure = figure_of(scene_of(blobs(names=AWKWARD)), kind)
    assert {"two lines", *AWKWARD[1:5]} <= set(draw(figure, figure.natural_size()).texts)
    assert figure.omissions(figure.natural_size()) == ""


@pytest.mark.parametrize("values", [[[0, 5, np.nan], [1, 2, 3]], [[0, -5, np.nan], [1, 2, 5]]])
@pytest.mark.parametrize("style", [LIGHT, DARK])
def test_a_blank_looks_like_no_value_and_says_so(values, style):
    scene = scene_of(Table.from_dense(["Ann", "Bo"], "xyz", values))
    figure = figure_of(scene, FigureKind.HEATMAP)
    layout, drawing = figure.layout(AREA), draw(figure, style=style)
    zero, _, blank = (
        QPointF(layout.columns.at(at + 0.5), layout.lines.at(scene.outline.line_of(0) + 0.5))
        for at in range(3)
    )
    colours = heat.colour_table(figure.heat.values.ramp, style)
    assert drawing.image.pixel(blank.toPoint()) not in colours[1:]
    assert drawing.image.pixel(zero.toPoint()) in colours[1:]
    assert (figure.tip(blank, AREA), figure.tip(zero, AREA)) == ("Ann\nz: blank", "Ann\nx: 0")
    assert "Blank" in drawing.texts


def test_cells_follow_both_trees():
    table = blobs(12, 7)
    figure = figure_of(scene_of(table), FigureKind.HEATMAP, column_tree=True)
    layout, image, values = figure.layout(AREA), draw(figure).image, figure.heat.values
    colours = heat.colour_table(values.ramp, LIGHT)
    assert figure.heat.columns.order.tolist() != list(range(7))
    for line, row in enumerate(figure.outline.order):
        for place, column in enumerate(figure.heat.columns.order):
            share = (table.dense()[row, column] - values.low) / (values.high - values.low)
            pixel = image.pixel(int(layout.columns.at(place + 0.5)), int(layout.lines.at(line + 0.5)))
            assert pixel == colours[1 + round(share * 254)]


def test_rows_that_share_a_pixel_are_averaged_over_their_filled_cells():
    values = np.column_stack([np.arange(2048) % 2 * 10.0, np.tile([10, np.nan], 1024)])
    table = Table.from_dense(map(str, range(2048)), "ab", values)
    shades = figure_of(scene_of(table, chain(2048)), FigureKind.HEATMAP).heat.shades(np.arange(0, 2048, 8), 8)
    assert np.unique(shades, axis=0).tolist() == [[128, 255]]


def test_a_very_wide_heat_map_says_what_it_leaves_out(monkeypatch):
    monkeypatch.setattr(heat, "MOST_COLUMNS", 2)
    table = Table.from_dense("ab", "xyz", [[1, np.nan, 3], [2, 5, 4]])
    shown = figure_of(scene_of(table), FigureKind.HEATMAP, column_tree=True).heat
    assert sorted(shown.describe(1, column) for column in range(2)) == ["x: 2", "z: 4"]
    assert "2 fullest of 3" in shown.notice


def test_the_map_has_one_scale_for_both_axes_and_states_its_stress():
    figure = figure_of(scene_of(blobs(30)), FigureKind.MAP)
    rows, points = figure.spots(AREA)
    ratios = np.hypot(*np.diff(points, axis=0).T) / np.hypot(*np.diff(figure.map.points[rows], axis=0).T)
    assert ratios == pytest.approx(ratios[0])
    assert any(f"Stress {figure.map.stress:.3f}" in text for text in draw(figure).texts)


@pytest.mark.parametrize(
    ("kind", "noun"),
    [(FigureKind.DENDROGRAM, "row"), (FigureKind.CIRCULAR, "row"), (FigureKind.HEATMAP, "column")],
)
@pytest.mark.parametrize("size", [6, 300])
def test_a_figure_says_when_only_some_are_labelled(kind, noun, size):
    texts = draw(figure_of(scene_of(blobs(size, size)), kind)).texts
    assert any(text.startswith(f"One {noun} in") for text in texts) == (size == 300)


def test_an_exported_circle_is_cropped_to_its_labels():
    figure = figure_of(scene_of(blobs(names=AWKWARD)), FigureKind.CIRCULAR)
    size = figure.natural_size()
    field = figure.field(QRectF(QPointF(), size))
    inks = [ink.boundingRect() for text, ink in draw(figure, size).placed if text in AWKWARD]
    assert len(inks) == 4 and all(map(field.contains, inks))
    assert size.height() < 2 * figure.outline.label_width


def test_a_collapsed_branch_shows_the_mean_of_its_filled_cells():
    values = [[1, 2, 0], [3, np.nan, 0], [2, 2, 9], [-9, 9, -9]]
    scene = scene_of(Table.from_dense("abcd", "xyz", values))
    outline = Outline.of(scene.outline.labels, scene.result, collapsed=[4])
    figure = figure_of(replace(scene, outline=outline), FigureKind.HEATMAP)
    layout, drawing = figure.layout(AREA), draw(figure)
    a_and_b, c = (
        [
            drawing.colour(layout.columns.at(x), layout.lines.at(outline.line_of(row) + 0.5))
            for x in (0.5, 1.5, 2.5)
        ]
        for row in (0, 2)
    )
    assert a_and_b[:2] == c[:2] and a_and_b[2] != c[2]


@pytest.mark.parametrize("count", [12, 13])
def test_map_labels_give_the_group_once_colours_repeat(count):
    figure = figure_of(scene_of(blobs(20), count=count), FigureKind.MAP)
    label = next(figure.placed_labels(AREA))
    number = f"{figure.marks.groups[label.row] + 1}. " if count == 13 else ""
    assert label.text == f"{number}Row {label.row}"


def test_a_group_selected_in_a_crowded_map_gets_labels():
    points = np.random.default_rng(0).uniform(-1, 1, (3000, 2))
    figure = figure_of(scene_of(blobs(30)), FigureKind.MAP)
    marks = Marks(np.zeros(3000, int), 1, np.hypot(*points.T) < 0.7)
    crowded = replace(
        figure,
        marks=marks,
        labels=Labels(["A long name"] * 3000),
        rows=np.arange(3000),
        map=replace(figure.map, points=points),
    )
    assert sum(marks.selected[label.row] for label in crowded.placed_labels(AREA)) > 5


def test_scatter_labels_keep_off_the_fitted_line():
    values = np.array([1.0, 2, 4])
    drawing = draw(
        Scatter(
            Pair(("x", "y"), ["Ann Example", "Bo Example", "Cy Example"], values, values + 0.03, (1.0, 0.0))
        )
    )
    line = drawing.where(LIGHT.group(1))
    boxes = [ink.boundingRect() for text, ink in drawing.placed if text.endswith("Example")]
    assert len(boxes) == 3 and len(line) > 100
    assert not any(box.contains(x, y) for box in boxes for y, x in line.tolist())


@pytest.mark.parametrize("rows", [1, 30])
def test_the_k_chart_names_both_curves(rows):
    texts = draw(figure_of(scene_of(blobs(rows)), FigureKind.KCHART)).texts
    assert {"Total distance", "Mean silhouette", "1"} <= set(texts)


@pytest.mark.parametrize(("low", "high"), [(0, 1), (-3, 47), (1e9, 1e9 + 1), (0, 1e-12), (0, 1e50)])
def test_ticks_are_distinct_and_on_the_axis(low, high):
    places, texts = zip(*Scale(low, high, 0, 400).ticks(), strict=True)
    assert 2 < len(set(texts)) == len(texts) < 10
    assert min(places) > -0.01 and max(places) < 400.01
