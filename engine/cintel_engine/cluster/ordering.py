"""Turn branches so that neighbouring leaves are alike (Gruvaeus and Wainer's method).

At each merge, of the four ways to lay two branches end to end, take the one whose touching leaves are
nearest. That measures four pairs a merge, so it is cheap at any size.
"""

from dataclasses import replace

import numpy as np

from cintel_engine.arrays import Floats, Ints
from cintel_engine.cluster.points import Points
from cintel_engine.cluster.tree import Tree
from cintel_engine.kernels import interpreted_when_tiny, subroutine, summing_kernel


def with_alike_neighbours(tree: Tree, points: Points) -> Tree:
    matrix = points.matrix
    rows = (matrix.indptr, matrix.indices, matrix.data, points.shift, points.squares + points.directionless)
    reversals = tree.summed_from_root(_choose_reversals(tree.left, tree.right, *rows, points.width))
    swap = reversals[tree.leaf_count :] % 2 == 1
    return replace(
        tree, left=np.where(swap, tree.right, tree.left), right=np.where(swap, tree.left, tree.right)
    )


@subroutine
def _dot(starts: Ints, columns: Ints, values: Floats, a: int, b: int, scratch: Floats) -> float:
    x, y = values[starts[a] : starts[a + 1]], values[starts[b] : starts[b + 1]]
    total = 0.0
    if len(x) == len(y) == len(scratch):
        for at in range(len(x)):
            total += x[at] * y[at]
        return total
    x_columns, y_columns = columns[starts[a] :], columns[starts[b] :]
    for at in range(len(x)):
        scratch[x_columns[at]] = x[at]
    for at in range(len(y)):
        total += scratch[y_columns[at]] * y[at]
    for at in range(len(x)):
        scratch[x_columns[at]] = 0
    return total


@interpreted_when_tiny
@summing_kernel
def _choose_reversals(
    left: Ints,
    right: Ints,
    starts: Ints,
    columns: Ints,
    values: Floats,
    shift: Floats,
    squares: Floats,
    width: int,
) -> Ints:
    """1 for each node that is laid backwards within its parent."""
    count = len(left) + 1
    ends, backwards = np.empty((2 * count - 1, 2), np.int64), np.zeros(2 * count - 1, np.int64)
    for leaf in range(count):
        ends[leaf, 0] = ends[leaf, 1] = leaf
    scratch = np.zeros(width)
    for merge in range(count - 1):
        a, b, least = left[merge], right[merge], np.inf
        for turn_a in range(1 + (a >= count)):
            for turn_b in range(1 + (b >= count)):
                x, y = ends[a, 1 - turn_a], ends[b, turn_b]
                product = _dot(starts, columns, values, x, y, scratch) - width * shift[x] * shift[y]
                apart = squares[x] + squares[y] - 2 * product
                if apart < least:
                    least, backwards[a], backwards[b] = apart, turn_a, turn_b
        ends[count + merge, 0], ends[count + merge, 1] = ends[a, backwards[a]], ends[b, 1 - backwards[b]]
    return backwards
