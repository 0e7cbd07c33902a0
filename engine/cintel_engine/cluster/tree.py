"""The result of hierarchical clustering. Nothing here recurses, so any depth is safe.

Nodes are numbered as in SciPy: with n leaves, node i < n is row i, and merge i makes node n + i.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cintel_engine.arrays import Floats, Ints

MOST_SUGGESTED = 20


@dataclass(frozen=True, eq=False)
class Tree:
    """Immutable. The four arrays hold one entry a merge, in merge order. Heights may fall."""

    left: Ints
    """The child whose leaves come first."""
    right: Ints
    height: Floats
    size: Ints
    notices: tuple[str, ...] = ()
    """What the user should know that came to light only while the tree was built."""

    @staticmethod
    def from_linkage(merges: Floats) -> Tree:
        """From the rows (left, right, height, size) of a SciPy linkage matrix."""
        left, right, size = (merges[:, at].astype(np.int64) for at in (0, 1, 3))
        return Tree(left, right, merges[:, 2].copy(), size)

    @property
    def leaf_count(self) -> int:
        return len(self.left) + 1

    @property
    def root(self) -> int:
        return 2 * len(self.left)

    @cached_property
    def node_size(self) -> Ints:
        """For every node, leaves included."""
        return np.concatenate([np.ones(self.leaf_count, np.int64), self.size])

    @cached_property
    def node_height(self) -> Floats:
        """For every node; a leaf's is 0."""
        return np.concatenate([np.zeros(self.leaf_count), self.height])

    @cached_property
    def parent(self) -> Ints:
        """For every node; the root is its own parent."""
        parent = np.full(self.root + 1, self.root)
        parent[self.left] = parent[self.right] = np.arange(self.leaf_count, self.root + 1)
        return parent

    @cached_property
    def start(self) -> Ints:
        """For every node, the place of its first leaf: its rows are `order[start[node]:stop[node]]`."""
        leaves_before = np.zeros(self.root + 1, np.int64)
        leaves_before[self.right] = self.node_size[self.left]
        return self.summed_from_root(leaves_before)

    @cached_property
    def stop(self) -> Ints:
        return self.start + self.node_size

    @cached_property
    def depth(self) -> Ints:
        """For every node, the number of merges above it."""
        return self.summed_from_root(np.ones(self.root + 1, np.int64))

    @cached_property
    def order(self) -> Ints:
        """The rows from the first leaf to the last."""
        order = np.empty(self.leaf_count, np.int64)
        order[self.start[: self.leaf_count]] = np.arange(self.leaf_count)
        return order

    @cached_property
    def level(self) -> Floats:
        """For each merge, the greatest height so far: the heights that a cut goes by."""
        return np.maximum.accumulate(self.height)

    def summed_from_root(self, values: Ints) -> Ints:
        """For every node, the sum of `values` over it and its ancestors below the root."""
        sums, above = values.copy(), self.parent
        sums[self.root] = 0
        while (above != self.root).any():  # Each pass doubles the reach.
            sums, above = sums + sums[above], above[above]
        return sums

    def rows_under(self, node: int) -> Ints:
        """In leaf order."""
        return self.order[self.start[node] : self.stop[node]]

    def group_nodes(self, count: int) -> Ints:
        """The top node of each group of `cut(count)`, in leaf order."""
        kept = self.leaf_count - min(max(count, 1), self.leaf_count)
        nodes = np.concatenate([self.left[kept:], self.right[kept:], [self.root]])
        nodes = nodes[nodes < self.leaf_count + kept]
        return nodes[np.argsort(self.start[nodes])]

    def cut(self, count: int) -> Ints:
        """Each row's group, from 0 in leaf order, with the last `count` - 1 merges undone."""
        sizes = self.node_size[self.group_nodes(count)]
        return np.repeat(np.arange(len(sizes)), sizes)[self.start[: self.leaf_count]]

    def count_at(self, height: float) -> int:
        """The groups left when merging stops at the first merge above `height`."""
        return self.leaf_count - int(np.searchsorted(self.level, height, side="right"))

    def height_for(self, count: int) -> float:
        """Where to draw the cut into `count` groups.

        `count_at` gives `count` back, unless tied or falling heights leave no height that does.
        """
        if self.leaf_count == 1:
            return 0.0
        kept = self.leaf_count - min(max(count, 1), self.leaf_count)
        below = self.level[kept - 1] if kept else 0.0
        above = self.level[kept] if kept < len(self.level) else below * 1.04
        return float(below + above) / 2

    @cached_property
    def suggested_count(self) -> int:
        """A cut through a wide gap between merges that leaves groups of comparable size."""
        if self.leaf_count < 3 or self.level[-1] == 0:
            return 1
        # Pairs can be groups in a small table. In a larger one, a gap that low is an accident.
        most = min(MOST_SUGGESTED, max(2, min(self.leaf_count // 2, 6), self.leaf_count // 4))
        return max(range(2, most + 1), key=self._merit)

    def _merit(self, count: int) -> tuple[float, float]:
        below, above = self.level[-count], self.level[1 - count]
        sizes = self.node_size[self.group_nodes(count)]
        outside_largest = 1 - sizes.max() / self.leaf_count
        not_strays = np.mean(sizes > max(1, self.leaf_count / 100))
        balance = float(outside_largest * not_strays) ** 2
        return (float(1 - below / above) * balance if above else 0.0), balance

    def flipped(self, node: int) -> Tree:
        """The same tree with this node's two children swapped."""
        swap = np.arange(self.leaf_count, self.root + 1) == node
        return replace(
            self, left=np.where(swap, self.right, self.left), right=np.where(swap, self.left, self.right)
        )
