"""Where each leaf and branch lies, in lines and heights: geometry without drawing."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cintel_engine.arrays import Flags, Floats, Ints
from cintel_engine.cluster.tree import Tree
from cintel_engine.phrases import counted
from cintel_gui.figures.clusters.labels import Labels
from cintel_gui.figures.clusters.marks import Marks

OTHERS_WIDTH = 90
"""Room for the "and 12 others" of a collapsed branch."""
PLACING_PASSES = 30


@dataclass(frozen=True, eq=False)
class Elbows:
    """One for each node drawn: from its parent along to `place`, then down from `start` to `end`."""

    node: Ints
    parent_place: Floats
    place: Floats
    start: Floats
    end: Floats


@dataclass(frozen=True, eq=False)
class Branches:
    """The tree's open part. The arrays are by node, and line i covers the places from i to i + 1."""

    tree: Tree
    top: int
    nodes: Ints
    """Those under `top` and outside any collapsed branch."""
    first: Ints
    stop: Ints
    place: Floats

    @cached_property
    def tallest(self) -> float:
        """The end of the height axis, with room to drag the cut above the root."""
        return float(self.tree.node_height[self.nodes].max()) * 1.04 or 1.0

    @cached_property
    def collapsed(self) -> Ints:
        forks = self.nodes[self.nodes >= self.tree.leaf_count]
        return np.extract(self.stop[forks] - self.first[forks] == 1, forks)

    @cached_property
    def _parent_spans(self) -> Ints:
        return (self.stop - self.first)[self.tree.parent[self.nodes]]

    def elbows(self, first: float, stop: float, grain: float) -> Elbows:
        """What shows of these lines. A branch of fewer than `grain` lines becomes a single stroke."""
        nodes = self.nodes[self._parent_spans >= math.ceil(grain)]
        parents = self.tree.parent[nodes]
        seen = (self.stop[parents] > first) & (self.first[parents] < stop)
        nodes, parents = nodes[seen], parents[seen]
        parents = np.where(nodes == self.top, nodes, parents)
        heights = self.tree.node_height
        ends = np.where(self.stop[nodes] - self.first[nodes] < grain, 0.0, heights[nodes])
        return Elbows(nodes, self.place[parents], self.place[nodes], heights[parents], ends)

    def group_of(self, nodes: Ints, marks: Marks) -> Ints:
        """-1 for a node above the cut."""
        below_cut = nodes <= self.tree.root + 1 - marks.count
        return np.where(below_cut, marks.groups[self.tree.order[self.tree.start[nodes]]], -1)

    def node_at(self, place: float, height: float) -> int | None:
        """The largest branch that covers this place and reaches no higher."""
        nodes = self.nodes[(self.first[self.nodes] <= place) & (place < self.stop[self.nodes])]
        low = nodes[self.tree.node_height[nodes] <= height]
        return int(low.max()) if len(low) else int(nodes.min()) if len(nodes) else None


@dataclass(frozen=True, eq=False)
class Outline:
    """Rows in order, one to a line, except that a collapsed branch takes a single line."""

    labels: Labels
    order: Ints
    starts: Ints
    """Where each line begins in `order`, and then where the last ends."""
    branches: Branches | None = None

    @staticmethod
    def flat(labels: Labels, order: Ints) -> Outline:
        return Outline(labels, order, np.arange(len(order) + 1))

    @staticmethod
    def of(labels: Labels, tree: Tree, top: int | None = None, collapsed: Collection[int] = ()) -> Outline:
        top = tree.root if top is None else top
        begins = np.zeros(tree.leaf_count + 1, bool)
        begins[tree.start[top] : tree.stop[top] + 1] = True
        for node in collapsed:
            if node < top:
                begins[tree.start[node] + 1 : tree.stop[node]] = False
        nodes = np.flatnonzero(begins[tree.start] & begins[tree.stop])
        line = np.cumsum(begins) - 1
        first, stop = line[tree.start], line[tree.stop]
        branches = Branches(tree, top, nodes, first, stop, _places(tree, nodes, first, stop))
        return Outline(labels, tree.rows_under(top), np.flatnonzero(begins) - tree.start[top], branches)

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def leading(self) -> Ints:
        """Each line's first row."""
        return self.order[self.starts[:-1]]

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.starts)

    @cached_property
    def label_width(self) -> float:
        return self.labels.widest(self.leading) + (OTHERS_WIDTH if len(self) < len(self.order) else 0)

    @property
    def rough_widths(self) -> Floats:
        """Of each line's label."""
        widths = self.labels.rough_widths[self.leading] + OTHERS_WIDTH * (self.sizes > 1)
        return np.asarray(np.minimum(widths, self.label_width))

    def rows_on(self, first: int, stop: int) -> Ints:
        return self.order[self.starts[first] : self.starts[stop]]

    def line_of(self, row: int) -> int | None:
        found = np.flatnonzero(self.order == row)
        return int(np.searchsorted(self.starts, found[0], "right")) - 1 if len(found) else None

    def label(self, line: int) -> str:
        name, others = self.labels.names[self.leading[line]], int(self.sizes[line]) - 1
        return f"{name} and {counted(others, 'other')}" if others else name

    def groups(self, marks: Marks, lines: Ints) -> Ints:
        """-1 for a collapsed branch that holds several."""
        first = marks.groups[self.leading[lines]]
        return np.where(first == marks.groups[self.order[self.starts[lines + 1] - 1]], first, -1)

    def selected(self, marks: Marks) -> Flags:
        """For each line."""
        flags = marks.selected[self.order] if marks.selected.any() else np.zeros(len(self.order), bool)
        return flags if len(self) == len(self.order) else np.logical_or.reduceat(flags, self.starts[:-1])


def runs(values: Ints | Flags) -> tuple[Ints, Ints]:
    """The starts and stops of the stretches of equal values."""
    edges = np.concatenate([[0], np.flatnonzero(values[1:] != values[:-1]) + 1, [len(values)]])
    return edges[:-1], edges[1:]


def _places(tree: Tree, nodes: Ints, first: Ints, stop: Ints) -> Floats:
    """Each node midway between its children. A pass halves the error, so a few do for any depth."""
    places = (first + stop) / 2
    forks, lines = nodes, stop - first
    for settled in range(2, PLACING_PASSES):  # By then, a branch of this many lines has its exact place.
        forks = forks[lines[forks] > settled]
        merges = forks - tree.leaf_count
        places[forks] = (places[tree.left[merges]] + places[tree.right[merges]]) / 2
    return places
