"""Trees and groups as text and listings."""

import re
from collections.abc import Sequence

import numpy as np

from cintel_engine.arrays import Ints
from cintel_engine.cluster.results import Group
from cintel_engine.cluster.tree import Tree
from cintel_engine.listing import Listing
from cintel_engine.phrases import format_value

MOST_TYPICAL = 5
DEEPEST_INDENT = 100
"""Deeper lines give their depth as a number: indenting a long chain would take gigabytes."""

# Unquoted, an underscore would be read as a space, and a number as a support value.
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9.-]*")


def newick(tree: Tree, names: Sequence[str]) -> str:
    """A branch's length is its parent's height less its own, so it is negative where heights fall."""
    lengths = (tree.node_height[tree.parent] - tree.node_height).tolist()
    left, right, leaves = tree.left.tolist(), tree.right.tolist(), tree.leaf_count
    parts: list[str] = []
    waiting: list[int | str] = [tree.root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            parts.append(node)
            continue
        length = "" if node == tree.root else f":{format_value(lengths[node])}"
        if node < leaves:
            parts.append(_quoted(names[node]) + length)
        else:
            waiting += [")" + length, right[node - leaves], ",", left[node - leaves], "("]
    return "".join(parts) + ";\n"


def indented_text(tree: Tree, names: Sequence[str]) -> str:
    """One line a node: a merge is a dash and its height, with its children indented below it."""
    depths, heights = tree.depth.tolist(), tree.node_height.tolist()
    lines = []
    for node in np.lexsort((tree.depth, tree.start)).tolist():
        depth = depths[node]
        indent = "  " * min(depth, DEEPEST_INDENT) + (f"[{depth}] " if depth > DEEPEST_INDENT else "")
        text = _one_line(names[node]) if node < tree.leaf_count else f"- {heights[node]:.6g}"
        lines.append(f"{indent}{text}\n")
    return "".join(lines)


def merges_listing(tree: Tree) -> Listing:
    """A SciPy linkage matrix."""
    return {"left": tree.left, "right": tree.right, "height": tree.height, "size": tree.size}


def groups_listing(
    names: Sequence[str], groups: Ints, order: Ints, group_names: Sequence[str] | None = None
) -> Listing:
    """The rows at `order`, with groups numbered from 1."""
    listing = {"name": [names[row] for row in order.tolist()], "group": (groups[order] + 1).tolist()}
    if group_names is not None:
        listing["group name"] = [group_names[group] for group in groups[order].tolist()]
    return listing


def summary_listing(names: Sequence[str], groups: Sequence[Group]) -> Listing:
    """One line a group."""
    return {
        "group": list(range(1, len(groups) + 1)),
        "name": [group.name for group in groups],
        "size": [group.size for group in groups],
        "silhouette": [group.silhouette for group in groups],
        "most typical": ["; ".join(names[row] for row in group.members[:MOST_TYPICAL]) for group in groups],
        "set apart by": ["; ".join(group.features) for group in groups],
    }


def _quoted(name: str) -> str:
    return name if _PLAIN_NAME.fullmatch(name) else "'" + _one_line(name).replace("'", "''") + "'"


def _one_line(name: str) -> str:
    return " ".join(name.splitlines())
