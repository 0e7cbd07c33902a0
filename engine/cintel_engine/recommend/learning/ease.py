"""Item-to-item weights by ridge regression: EASE (Steck 2019).

With X the people × items matrix of interest and P = (XᵀX + λI)⁻¹, liking item j adds −P[j, i] / P[i, i] to
the score of item i. The cost is cubic, so this covers the most rated items, the head; `links` has the rest.
"""

import numpy as np
from scipy.sparse import csr_array

from cintel_engine.arrays import Floats, Ints
from cintel_engine.blas import serial_blas
from cintel_engine.parallel import CORES, map_parallel, spans
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.sparse import for_each_cell, with_values

SMALLEST_HEAD = 2000
LARGEST_HEAD = 4000
HEAD_COVERS = 0.85
_LIKING_WEIGHT, _TRYING_WEIGHT = 0.6, 0.25
_DIRECT_SIZE = 64
_FEWEST_SHARED_ROWS = 400
"""The small inverses of tuning already run side by side, and more threads would only slow them."""


def choose_head(raters: Ints) -> Ints:
    """The most rated items, most first: enough to hold most of the ratings."""
    order = np.argsort(-raters, kind="stable")
    covering = np.searchsorted(np.cumsum(raters[order]), HEAD_COVERS * raters.sum())
    return order[: np.clip(covering, SMALLEST_HEAD, LARGEST_HEAD)]


def popularity_of(liking: csr_array) -> Floats:
    popularity: Floats = liking.T @ np.full(liking.shape[0], 1 / max(liking.shape[0], 1), np.float32)
    return popularity


def interest(liking: csr_array, lengths: Ints) -> csr_array:
    """The X to learn from. Choosing to try an item shows some interest in its kind, whatever the verdict.

    In XᵀX, a person with n ratings weighs in proportion to n ** −¼. Their pairs of items grow with n²,
    so undamped a few busy people can drown out the rest.
    """
    say = np.maximum(lengths, 1) ** -0.25
    factors = np.sqrt(say / np.average(say, weights=lengths)).astype(np.float32)
    values = liking.data * np.float32(_LIKING_WEIGHT)
    values += _TRYING_WEIGHT
    values *= for_each_cell(liking, factors)
    return with_values(liking, values)


def item_weights(gram: Floats, ridge: float, progress: Progress = UNWATCHED) -> Floats:
    weights = gram.copy()
    weights[np.diag_indices_from(weights)] += ridge
    with serial_blas():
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
    solved = _multiply(first, across, progress)
    second -= _multiply(across.T, solved, progress)
    _invert(second, progress)
    np.negative(_multiply(solved, second, progress), out=across)
    first -= _multiply(across, solved.T, progress)
    matrix[half:, :half] = across.T


def _multiply(left: Floats, right: Floats, progress: Progress) -> Floats:
    """BLAS's own threads would wait for each other by spinning, which is slow when a core is busy."""
    result = np.empty((len(left), right.shape[1]), left.dtype)
    size = max(len(left) // CORES + 1, _FEWEST_SHARED_ROWS)
    pieces = [slice(*span) for span in spans(len(left), size)]
    map_parallel(lambda rows: np.matmul(left[rows], right, out=result[rows]), pieces, progress)
    return result
