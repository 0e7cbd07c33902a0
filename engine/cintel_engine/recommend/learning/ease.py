"""Item-to-item weights by ridge regression: EASE (Steck 2019).

With X the people × items matrix of liking and P = (XᵀX + λI)⁻¹, liking item j adds −P[j, i] / P[i, i] to the
score of item i. The cost is cubic, so this covers the most rated items, the head; `links` covers the rest.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cintel_engine.arrays import Floats, Ints
from cintel_engine.kernels import kernel, summing_kernel
from cintel_engine.parallel import even_runs, map_parallel, spans
from cintel_engine.progress import UNWATCHED, Progress

SMALLEST_HEAD = 2000
LARGEST_HEAD = 4000
HEAD_COVERS = 0.85
_STEP_OPERATIONS = 8e9
_DIRECT_SIZE = 64
_DENSE_ADVANTAGE = 25
_BANDS = 16
_PAIRS_A_ROUND = 1e9


def choose_head(raters: Ints) -> Ints:
    """The most rated items, most first: enough to hold most of the ratings."""
    order = np.argsort(-raters, kind="stable")
    covering = np.searchsorted(np.cumsum(raters[order]), HEAD_COVERS * raters.sum())
    return order[: np.clip(covering, SMALLEST_HEAD, LARGEST_HEAD)]


def gram_matrix(liking: csr_array, head: Ints, progress: Progress = UNWATCHED) -> Floats:
    """XᵀX over the head, by whichever of a dense and a sparse product takes fewer steps."""
    height = liking.shape[0]
    pairs = float(np.sum(np.diff(liking.indptr).astype(np.float64) ** 2))
    if pairs * _DENSE_ADVANTAGE < height * len(head) ** 2:
        return _sparse_gram(liking, head, progress)
    gram = np.zeros((len(head), len(head)), np.float32)
    for start, stop in spans(height, int(np.clip(_STEP_OPERATIONS / len(head) ** 2, 500, 5000))):
        progress.update(start / height)
        block = liking[start:stop][:, head].toarray()
        gram += block.T @ block
    return gram


def _sparse_gram(liking: csr_array, head: Ints, progress: Progress) -> Floats:
    # Items outside the head add into a spare last column, which is quicker than testing for them.
    places = np.full(liking.shape[1], len(head), np.uint16)
    places[head] = np.arange(len(head))
    half = np.zeros((len(head), len(head) + 1), np.float32)
    indptr, cell_places = liking.indptr.astype(np.int32, copy=False), places[liking.indices]
    bands = np.arange(len(head) + 1, dtype=np.int32) % _BANDS
    bands[-1] = -1
    lengths = np.diff(indptr).astype(np.float64)
    pieces = even_runs(np.cumsum(lengths**2), _PAIRS_A_ROUND)
    for number, people in enumerate(pieces):
        add = partial(_add_pairs, people, indptr, cell_places, liking.data, bands, half)
        map_parallel(add, range(_BANDS), progress.part(number / len(pieces), (number + 1) / len(pieces)))
    gram: Floats = half[:, :-1] + half[:, :-1].T
    np.fill_diagonal(gram, half.diagonal())
    return gram


@kernel
def _add_pairs(
    people: Ints,
    indptr: Ints,
    places: NDArray[np.uint16],
    liking: Floats,
    bands: Ints,
    half: Floats,
    band: int,
) -> None:
    """Add each pair of a person's items once. Each band has its own lines, so bands can run together."""
    for person in people:
        start = indptr[person]
        for at in range(start, indptr[person + 1]):
            if bands[places[at]] == band:
                line, liked = half[places[at]], liking[at]
                earlier, earlier_liking = places[start : at + 1], liking[start : at + 1]
                for other in range(len(earlier)):
                    line[earlier[other]] += liked * earlier_liking[other]


def item_weights(gram: Floats, ridge: float, progress: Progress = UNWATCHED) -> Floats:
    weights = gram.copy()
    weights[np.diag_indices_from(weights)] += ridge
    _invert(weights, progress)
    weights /= -weights.diagonal()
    np.fill_diagonal(weights, 0)
    return weights


def _invert(matrix: Floats, progress: Progress) -> None:
    """Invert a positive definite matrix in place, by halves.

    One LAPACK call could not be cancelled; these are short matrix products that release the GIL.
    """
    if len(matrix) <= _DIRECT_SIZE:
        matrix[:] = np.linalg.inv(matrix)
        return
    half = len(matrix) // 2
    first, across, second = matrix[:half, :half], matrix[:half, half:], matrix[half:, half:]
    _invert(first, progress)
    solved = first @ across
    progress.check()
    second -= across.T @ solved
    progress.check()
    _invert(second, progress)
    across[:] = -(solved @ second)
    progress.check()
    first -= across @ solved.T
    matrix[half:, :half] = across.T
    progress.check()


def add_head_scores(liking: csr_array, weights: Floats, head: Ints, scores: Floats) -> None:
    """`scores[:, head] += liking @ weights`, for liking of the head's items."""
    _add_rows(
        liking.indptr.astype(np.int32), liking.indices.astype(np.int32), liking.data, weights, head, scores
    )


@summing_kernel
def _add_rows(indptr: Ints, indices: Ints, factors: Floats, rows: Floats, head: Ints, scores: Floats) -> None:
    """Four rows at a time, which saves most of the reading and writing of the sums."""
    total = np.empty(len(head), np.float32)
    for person in range(len(scores)):
        total[:] = 0
        start, stop = indptr[person], indptr[person + 1]
        for at in range(start, stop - 3, 4):
            a, b, c, d = (
                rows[indices[at]],
                rows[indices[at + 1]],
                rows[indices[at + 2]],
                rows[indices[at + 3]],
            )
            p, q, r, s = factors[at], factors[at + 1], factors[at + 2], factors[at + 3]
            for column in range(len(total)):
                total[column] += p * a[column] + q * b[column] + r * c[column] + s * d[column]
        for at in range(stop - (stop - start) % 4, stop):
            a, p = rows[indices[at]], factors[at]
            for column in range(len(total)):
                total[column] += p * a[column]
        for column in range(len(total)):
            scores[person, head[column]] += total[column]
