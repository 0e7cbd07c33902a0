"""From distances to a tree: choose how to merge, then number and order the result."""

import numpy as np

from cintel_engine.arrays import Floats, Ints
from cintel_engine.cluster.chain import TooRough, merge_by_chain
from cintel_engine.cluster.distances import Distances
from cintel_engine.cluster.means import BYTES_A_CELL, merge_by_means
from cintel_engine.cluster.midpoint import merge_by_midpoint
from cintel_engine.cluster.ordering import with_alike_neighbours
from cintel_engine.cluster.settings import Linkage
from cintel_engine.cluster.tree import Tree
from cintel_engine.kernels import interpreted_when_tiny, kernel
from cintel_engine.memory import require_memory, usable_memory
from cintel_engine.progress import Progress
from cintel_engine.similarity.measures import Measure

LARGEST_MATRIX = 1.5e9
"""In bytes. Past this size the matrix is avoided where the linkage allows."""
ROUGH_FROM_CELLS = 1_000_000
WIDE = 200
"""Beyond this many columns the matrix is ever more the quicker way, and may be larger in proportion."""


def grow_tree(distances: Distances, linkage: Linkage, progress: Progress) -> Tree:
    if distances.count == 1:
        return Tree.from_linkage(np.empty((0, 4)))
    euclidean, ward = distances.measure is Measure.EUCLIDEAN, linkage is Linkage.WARD
    squared = euclidean and linkage in (Linkage.WARD, Linkage.MIDPOINT)
    notices: tuple[str, ...] = ()
    if _goes_by_means(distances, linkage):
        progress.update(0, "Merging clusters")
        gone, kept, heights = merge_by_means(distances.points, ward, progress)
    elif merges := _from_rough_matrix(distances, linkage, progress):
        gone, kept, heights = merges
    else:
        progress.update(0, "Measuring distances")
        measured = distances.square(progress.part(0, 0.7), squared)
        progress.update(0.7, "Merging clusters")
        notices, merging = measured.notices, progress.part(0.7, 1)
        if linkage is Linkage.MIDPOINT:
            gone, kept, heights = merge_by_midpoint(distances, measured.lines, measured.unrelated, merging)
        else:
            gone, kept, heights = merge_by_chain(measured.lines, linkage, merging)
    if squared or ward:
        heights = np.sqrt(heights if euclidean else 2 * heights)
    tree = _numbered(gone, kept, heights, linkage is not Linkage.MIDPOINT, notices)
    return with_alike_neighbours(tree, distances.points)


def _goes_by_means(distances: Distances, linkage: Linkage) -> bool:
    """Whether to do without the matrix. Refuses a table that would not fit even then."""
    (count, width), points = distances.table.shape, distances.points
    possible = points.is_exact and (
        linkage is Linkage.WARD or (linkage is Linkage.AVERAGE and points.is_unit)
    )
    if not possible or BYTES_A_CELL * width > 8 * count:
        return False
    limit = min(LARGEST_MATRIX * max(1, width / WIDE), usable_memory())
    if 8 * count * count <= limit:
        return False
    require_memory(
        "Clustering", count, distances.table.row_noun.plural, lambda rows: BYTES_A_CELL * rows * width
    )
    return True


def _from_rough_matrix(
    distances: Distances, linkage: Linkage, progress: Progress
) -> tuple[Ints, Ints, Floats] | None:
    """The exact merges, where a single-precision matrix is enough to find them."""
    count, width = distances.table.shape
    # A wide table's rounding, and the cost of settling a doubt, grow with its width.
    if linkage is not Linkage.AVERAGE or count * width < ROUGH_FROM_CELLS or width > count:
        return None
    progress.update(0, "Measuring distances")
    matrix = distances.rough_square(progress.part(0, 0.6))
    if matrix is None:
        return None
    progress.update(0.6, "Merging clusters")
    try:
        return merge_by_chain(matrix, linkage, progress.part(0.6, 1), distances.points.dense)
    except TooRough:
        return None


def _numbered(gone: Ints, kept: Ints, heights: Floats, by_height: bool, notices: tuple[str, ...]) -> Tree:
    count = len(gone) + 1
    a, b, size, node_height = _name_children(gone, kept, heights, by_height)
    heights = node_height[count:]
    order = np.argsort(heights, kind="stable") if by_height else np.arange(count - 1)
    number = np.arange(2 * count - 1)
    number[count + order] = count + np.arange(count - 1)
    a, b = number[a[order]], number[b[order]]
    return Tree(np.minimum(a, b), np.maximum(a, b), heights[order], size[count:][order], notices)


@interpreted_when_tiny
@kernel
def _name_children(gone: Ints, kept: Ints, heights: Floats, rising: bool) -> tuple[Ints, Ints, Ints, Floats]:
    """Each merge's two nodes, and every node's size and height."""
    count = len(gone) + 1
    a, b, node = np.empty(count - 1, np.int64), np.empty(count - 1, np.int64), np.arange(count)
    size, height = np.ones(2 * count - 1, np.int64), np.zeros(2 * count - 1)
    for merge in range(count - 1):
        x, y, made = node[gone[merge]], node[kept[merge]], count + merge
        a[merge], b[merge], node[kept[merge]], size[made] = x, y, made, size[x] + size[y]
        # Rounding must not sort a parent before its child.
        height[made] = max(heights[merge], height[x], height[y]) if rising else heights[merge]
    return a, b, size, height
