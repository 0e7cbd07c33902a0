"""Item-to-item weights by ridge regression: EASE (Steck 2019).

With X the people × items matrix of liking and P = (XᵀX + λI)⁻¹, liking item j adds −P[j, i] / P[i, i] to the
score of item i. The cost is cubic, so this covers the most rated items, the head; `links` covers the rest.
"""

import numpy as np
from scipy.sparse import csr_array

from cintel_engine.arrays import Floats, Ints
from cintel_engine.kernels import summing_kernel
from cintel_engine.parallel import spans
from cintel_engine.progress import UNWATCHED, Progress

SMALLEST_HEAD = 2000
LARGEST_HEAD = 4000
HEAD_COVERS = 0.9
_STEP_OPERATIONS = 8e9
_DIRECT_SIZE = 64


def choose_head(raters: Ints) -> Ints:
    """The most rated items, most first: enough to hold most of the ratings."""
    order = np.argsort(-raters, kind="stable")
    covering = np.searchsorted(np.cumsum(raters[order]), HEAD_COVERS * raters.sum())
    return order[: np.clip(covering, SMALLEST_HEAD, LARGEST_HEAD)]


def gram_matrix(liking: csr_array, head: Ints, progress: Progress = UNWATCHED) -> Floats:
    gram = np.zeros((len(head), len(head)), np.float32)
    height = liking.shape[0]
    for start, stop in spans(height, int(np.clip(_STEP_OPERATIONS / len(head) ** 2, 1000, 5000))):
        progress.update(start / height)
        block = liking[start:stop][:, head].toarray()
        gram += block.T @ block
    return gram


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


def head_scores(liking: csr_array, weights: Floats) -> Floats:
    """`liking @ weights`, for liking of the head's items."""
    scores = np.zeros((liking.shape[0], len(weights)), np.float32)
    _add_rows(liking.indptr.astype(np.int32), liking.indices.astype(np.int32), liking.data, weights, scores)
    return scores


@summing_kernel
def _add_rows(indptr: Ints, indices: Ints, factors: Floats, rows: Floats, sums: Floats) -> None:
    for person in range(len(sums)):
        total = sums[person]
        for at in range(indptr[person], indptr[person + 1]):
            factor, row = factors[at], rows[indices[at]]
            for column in range(len(total)):
                total[column] += factor * row[column]
