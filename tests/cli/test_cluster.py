import csv
import subprocess
import sys

import numpy as np
import openpyxl
import pytest
from Bio import Phylo
from PIL import Image
from scipy.cluster import hierarchy

from tests.engine.cluster.oracles import blobs, same_groups

VALUES, TRUTH = blobs(18, 8, 3)


@pytest.fixture
def grid(tmp_path):
    path = tmp_path / "grid.csv"
    lines = [["name", *"abcdefgh"], *([f"r{row}", *line] for row, line in enumerate(VALUES.tolist()))]
    path.write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
    return path


def finds_the_groups(outcome):
    groups = {row["name"]: row["group"] for row in outcome.rows}
    return same_groups([groups[f"r{row}"] for row in range(18)], TRUTH)


@pytest.mark.parametrize(
    "words", [[], ["--kmeans"], ["--measure", "manhattan", "--cut", 6], ["--scale", "log"]]
)
def test_the_groups_are_found(cintel, grid, words):
    outcome = cintel("cluster", grid, *words)
    assert outcome.out.startswith("name,group\n")
    assert finds_the_groups(outcome)
    assert "in 3 groups" in outcome.err


def test_the_tree_files_agree_with_scipy_and_the_output(cintel, grid, tmp_path):
    merges, newick, text = (tmp_path / name for name in ("merges.csv", "tree.nwk", "tree.txt"))
    files = ("--merges", merges, "--newick", newick, "--text", text)
    outcome = cintel("cluster", grid, "--measure", "pearson", "--linkage", "average", "--groups", 5, *files)
    assert merges.read_text().startswith("left,right,height,size\n")
    ours, names = np.loadtxt(merges, delimiter=",", skiprows=1), [row["name"] for row in outcome.rows]
    np.testing.assert_allclose(ours[:, 2:], hierarchy.linkage(VALUES, "average", "correlation")[:, 2:])
    assert names == [f"r{row}" for row in hierarchy.leaves_list(ours)]
    assert names == [leaf.name for leaf in Phylo.read(newick, "newick").get_terminals()]
    assert names == [word for word in text.read_text().split() if word.startswith("r")]
    assert {row["group"] for row in outcome.rows} == set("12345")


def test_groups_are_saved_with_their_names(cintel, grid, tmp_path):
    outcome = cintel(
        "cluster", grid, "--out", tmp_path / "groups.xlsx", "--summary", tmp_path / "summary.csv"
    )
    saved = list(openpyxl.load_workbook(tmp_path / "groups.xlsx").active.values)[1:]
    summary = list(csv.DictReader((tmp_path / "summary.csv").read_text("utf-8-sig").splitlines()))
    assert [group["size"] for group in summary] == ["6"] * 3
    assert saved == [
        (row["name"], int(row["group"]), summary[int(row["group"]) - 1]["name"]) for row in outcome.rows
    ]


def test_columns_are_clustered_instead(cintel, grid):
    assert sorted(row["name"] for row in cintel("cluster", grid, "--columns").rows) == [*"abcdefgh"]


def test_an_explicit_measure_takes_the_table_as_it_is(cintel, tmp_path):
    path = tmp_path / "units.csv"
    path.write_text("name,metres,grams\na,1.1,5000\nb,1.2,5900\nc,9.1,5100\nd,9.2,6000\ne,,\n")
    by_default, as_it_is = cintel("cluster", path), cintel("cluster", path, "--measure", "euclidean")
    assert ("standardised" in by_default.err, len(by_default.rows)) == (True, 4)
    assert ("standardised" in as_it_is.err, len(as_it_is.rows)) == (False, 5)
    assert "“e”" in by_default.err
    assert "“e”" in as_it_is.err


def test_kmeans_on_a_wish_list_needs_no_measure(cintel, tmp_path):
    path = tmp_path / "wishes.csv"
    path.write_text("person,item\nA,tea\nA,jam\nB,tea\nC,saw\nD,saw\nD,axe\n")
    assert "Tanimoto" in cintel("cluster", path).err
    rows = cintel("cluster", path, "--kmeans", "--groups", 2).rows
    assert {row["name"] for row in rows if row["group"] == "1"} == {"A", "B"}


@pytest.mark.parametrize("figure", ["dendrogram", "circular", "heatmap", "map", "kchart"])
def test_each_figure_is_drawn_at_the_size_asked_for(cintel, qapp, grid, tmp_path, figure):
    size = ("--width", 12.7, "--height", 10.16, "--dpi", 100, "--title", "Groups", "--quality", 80)
    assert finds_the_groups(
        cintel("cluster", grid, "--figure", figure, "--image", tmp_path / "out.jpg", *size)
    )
    with Image.open(tmp_path / "out.jpg") as image:
        assert (image.format, image.size) == ("JPEG", (500, 400))
        assert np.asarray(image).min() < 100


def test_qt_is_loaded_only_for_an_image(grid):
    script = (
        "import sys; from cintel_gui.cli import main; main(sys.argv[1:]); sys.exit('PySide6' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, "cluster", grid], capture_output=True, text=True)
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 19)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--measure", "manhattan", "--linkage", "ward"], "Manhattan does not go with Ward"),
        (["--measure", "tanimoto", "--kmeans"], "does not go with k-means"),
        (["--kmeans", "--newick", "tree.nwk"], "--newick needs a tree"),
        (["--kmeans", "--image", "tree.png", "--figure", "dendrogram"], "no tree"),
        (["--min-filled", 9], "fewer than 9 values"),
        (["--dpi", 300], "need --image"),
        (["--image", "tree.bmp"], ".jpg"),
        (["--image", "tree.jpg", "--width", "nan"], "--width"),
        (["--out", "grid.csv"], "would overwrite"),
        (["--groups", 0], "--groups"),
    ],
)
def test_bad_options_are_refused_with_the_cause(cintel, grid, monkeypatch, words, cause):
    monkeypatch.chdir(grid.parent)
    outcome = cintel("cluster", grid, *words)
    assert (outcome.status != 0, outcome.out) == (True, "")
    assert cause in outcome.err
    assert list(grid.parent.iterdir()) == [grid]
