import io

import numpy as np
import pytest
from Bio import Phylo
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy

from cintel_engine.cluster.export import groups_listing, indented_text, merges_listing, newick
from cintel_engine.cluster.tree import Tree
from tests.engine.cluster.oracles import blobs, merged_rows, same_groups, tree_of

FALLING = Tree.from_linkage(np.array([[0, 1, 2.0, 2], [2, 4, 1.5, 3], [3, 5, 4.0, 4]]))


def as_matrix(tree):
    return np.column_stack(list(merges_listing(tree).values()))


@given(st.integers(2, 40), st.integers(0, 99), st.sampled_from(["average", "single", "median"]))
def test_cuts_undo_the_last_merges(rows, seed, method):
    merges = hierarchy.linkage(blobs(rows, 3, 2, seed)[0], method)
    tree = Tree.from_linkage(merges)
    assert tree.order.tolist() == hierarchy.leaves_list(merges).tolist()
    expected = np.arange(rows)
    for count, members in zip(range(rows - 1, 0, -1), merged_rows(tree), strict=True):
        expected[list(members)] = rows + count
        groups = tree.cut(count)
        assert same_groups(groups, expected)
        assert list(dict.fromkeys(groups[tree.order])) == list(range(count))


def test_heights_and_counts_convert_both_ways():
    tree = tree_of(blobs(30, 3, 3)[0], "euclidean", "ward")
    assert [tree.count_at(tree.height_for(count)) for count in range(1, 31)] == list(range(1, 31))


def test_a_falling_merge_waits_for_the_one_before():
    assert [FALLING.count_at(height) for height in (1, 1.7, 2, 3, 4)] == [4, 4, 2, 2, 1]
    assert FALLING.cut(3).tolist() == [2, 2, 1, 0]


@pytest.mark.parametrize("groups", [2, 3, 5, 8])
@pytest.mark.parametrize("linkage", ["ward", "average"])
def test_the_suggested_count_finds_clear_groups(groups, linkage):
    assert tree_of(blobs(120, 30, groups)[0], "euclidean", linkage).suggested_count == groups


def test_the_suggested_count_looks_past_an_outlier():
    values = np.vstack([blobs(90, 30, 3)[0], np.full(30, 50)])
    assert tree_of(values, "euclidean", "average").suggested_count == 4


def test_flipping_swaps_one_nodes_children():
    assert (FALLING.order.tolist(), FALLING.flipped(5).order.tolist()) == ([3, 2, 0, 1], [3, 0, 1, 2])


def test_a_branch_lists_its_rows_in_leaf_order():
    assert FALLING.rows_under(5).tolist() == [2, 0, 1]


def test_a_chain_20000_deep():
    leaves = 20_000
    merges = np.arange(leaves - 1)
    tree = Tree(np.append(0, leaves + merges[:-1]), merges + 1, merges + 1.0, merges + 2)
    names = [f"n{row}" for row in range(leaves)]
    assert (tree.order.tolist(), tree.depth[0]) == (list(range(leaves)), leaves - 1)
    assert np.bincount(tree.cut(3)).tolist() == [leaves - 2, 1, 1]
    assert tree.flipped(tree.root).order[0] == leaves - 1
    assert newick(tree, names).startswith("(" * (leaves - 1) + "n0:1,n1:1):1,n2:2)")
    lines = indented_text(tree, names).splitlines()
    assert (len(lines), lines[leaves - 1].strip()) == (2 * leaves - 1, "[19999] n0")


def test_scipy_reads_the_merges():
    tree = tree_of(blobs(40, 5, 3)[0], "cosine", "complete")
    assert hierarchy.is_valid_linkage(as_matrix(tree))
    assert hierarchy.leaves_list(as_matrix(tree)).tolist() == tree.order.tolist()


def test_biopython_reads_the_newick_back():
    names = [
        "a b",
        "f(x)",
        "[note]",
        "x, y",
        "k: v",
        "end;",
        "it's",
        "a_b",
        "007",
        "<b>東京</b>",
        "x" * 300,
        "Plain",
    ]
    tree = tree_of(blobs(len(names), 4, 3)[0], "euclidean", "average")
    read = Phylo.read(io.StringIO(newick(tree, names)), "newick")
    assert [leaf.name for leaf in read.get_terminals()] == [names[row] for row in tree.order]
    clades = {frozenset(leaf.name for leaf in clade.get_terminals()) for clade in read.get_nonterminals()}
    assert clades == {frozenset(names[row] for row in rows) for rows in merged_rows(tree)}
    assert [read.distance(leaf) for leaf in read.get_terminals()] == pytest.approx(
        [tree.height[-1]] * len(names)
    )


def test_text_keeps_each_name_on_one_line():
    names = ["A", "two\nlines", "C", "D"]
    assert indented_text(FALLING, names) == "- 4\n  D\n  - 1.5\n    C\n    - 2\n      A\n      two lines\n"
    assert newick(FALLING, names) == "(D:4,(C:1.5,(A:2,'two lines':2):-0.5):2.5);\n"


def test_groups_are_listed_in_leaf_order_from_1():
    listing = groups_listing("ABCD", FALLING.cut(2), FALLING.order, ["lone", "rest"])
    assert listing == {
        "name": [*"DCAB"],
        "group": [1, 2, 2, 2],
        "group name": ["lone", "rest", "rest", "rest"],
    }
