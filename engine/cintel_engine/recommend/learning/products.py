"""Products of sparse matrices that SciPy would take a few times as long over, in single precision."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array

from cintel_engine.arrays import Floats, Ints
from cintel_engine.kernels import kernel, summing_kernel
from cintel_engine.parallel import map_parallel, spans
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.sparse import Parts, parts

_STRIP = 256
_PEOPLE_A_BLOCK = 2048


def product(sparse: csr_array, dense: Floats) -> Floats:
    sums = np.zeros((sparse.shape[0], dense.shape[1]), np.float32)
    _add_product(parts(sparse), dense, sums)
    return sums


def evidence(liking: csr_array, head: Ints, head_weights: Floats, links: csr_array) -> Floats:
    """`liking @ weights`, where those are `links` plus `head_weights` in the rows and columns of `head`."""
    sums = np.zeros(liking.shape, np.float32)
    _add_evidence(parts(liking), parts(links), head, product(liking[:, head], head_weights), sums)
    return sums


def gram_matrix(liking: csr_array, items: Ints, progress: Progress = UNWATCHED) -> Floats:
    """XᵀX over `items`, built in strips of its lower triangle.

    A rating costs as many steps as there are items before its own, so the most rated should come first.
    """
    size, height = len(items), liking.shape[0]
    strips = {
        first: np.zeros((size - first, last - first), np.float32) for first, last in spans(size, _STRIP)
    }

    def add(by_item: csr_array, first: int) -> None:
        starts, people, values = parts(by_item)
        dense = by_item[first : first + _STRIP].T.toarray(order="C")
        _add_product((starts[first:], people, values), dense, strips[first])

    for start, stop in spans(height, _PEOPLE_A_BLOCK):
        by_item = liking[start:stop].T.tocsr()[items]
        map_parallel(partial(add, by_item), list(strips), progress.part(start / height, stop / height))
    gram = np.empty((size, size), np.float32)
    for first, strip in strips.items():
        gram[first:, first : first + _STRIP], gram[first : first + _STRIP, first:] = strip, strip.T
    return gram


@summing_kernel
def _add_product(sparse: Parts, dense: Floats, sums: Floats) -> None:
    """Four cells at a time, which saves most of the reading and writing of the sums."""
    starts, columns, values = sparse
    for row in range(len(sums)):
        start, stop = starts[row], starts[row + 1]
        for at in range(start, stop - 3, 4):
            a, b, c, d = columns[at], columns[at + 1], columns[at + 2], columns[at + 3]
            p, q, r, s = values[at], values[at + 1], values[at + 2], values[at + 3]
            for k in range(sums.shape[1]):
                sums[row, k] += p * dense[a, k] + q * dense[b, k] + r * dense[c, k] + s * dense[d, k]
        for at in range(stop - (stop - start) % 4, stop):
            a, p = columns[at], values[at]
            for k in range(sums.shape[1]):
                sums[row, k] += p * dense[a, k]


@kernel
def _add_evidence(liking: Parts, links: Parts, head: Ints, head_sums: Floats, sums: Floats) -> None:
    starts, rated, liked = liking
    link_starts, targets, weights = links
    for row in range(len(sums)):
        for place in range(len(head)):
            sums[row, head[place]] = head_sums[row, place]
        for at in range(starts[row], starts[row + 1]):
            for link in range(link_starts[rated[at]], link_starts[rated[at] + 1]):
                sums[row, targets[link]] += liked[at] * weights[link]
