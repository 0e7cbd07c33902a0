"""Predicted ratings: a mean, a bias for each person and item, and a few factors of taste.

Fitted by variational Bayes. Each person and item has a Gaussian belief instead of a point, and the priors and
the noise are estimated from the table, so there is nothing to tune and sparse tables fall back on the biases.

A belief is held as the moments E[zzᵀ] of z = (1, factors, bias): their upper triangle, whose first row is
the mean.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from cintel_engine.arrays import Floats, Ints
from cintel_engine.kernels import subroutine, summing_kernel
from cintel_engine.parallel import even_runs, map_parallel
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.sparse import Parts, parts

FACTORS = 10
_UNKNOWNS = FACTORS + 1
_SIDE = FACTORS + 2
_UPPER = np.triu_indices(_SIDE)
_AREA = len(_UPPER[0])
_PLACE = np.zeros((_SIDE, _SIDE), np.uint8)
_PLACE[_UPPER] = _PLACE[_UPPER[::-1]] = np.arange(_AREA)
_MULTIPLIER = np.roll(np.arange(_UNKNOWNS, dtype=np.uint8), -1)
"""Factor i multiplies the other side's z[i + 1], and the bias its z[0], which is 1."""
_RATINGS_A_PIECE = 50_000
_WARM_UP_SWEEPS = 3
_LEAST_NOISE = 0.01
_LARGE = 500_000
_SAMPLED_RATINGS = 80
_FULL_SWEEPS = 2
"""Until these last sweeps, a large table's people and items are each judged by a sample of their ratings."""
_ALL = 1 << 30


@dataclass(frozen=True)
class Prior:
    """Of (factors, bias)."""

    mean: Floats
    precision: Floats

    @staticmethod
    def of(beliefs: Floats) -> Prior:
        average = beliefs.mean(axis=0, dtype=np.float64)[_PLACE]
        mean = average[0, 1:].copy()
        covariance = average[1:, 1:] - np.outer(mean, mean) + 1e-4 * np.eye(_UNKNOWNS)
        return Prior(mean, np.linalg.inv(covariance))


@dataclass(frozen=True)
class Factors:
    mean: float
    spread: float
    noise: float
    person_prior: Prior
    items: Floats

    def tastes(self, ratings: csr_array) -> Floats:
        """The mean z of people with these ratings, who need not be those of the fit."""
        people, _ = _solve(ratings, self.items, self.person_prior, (self.mean, self.spread, self.noise))
        return people[:, :_SIDE]

    def ratings(self, tastes: Floats, items: Ints) -> Floats:
        """Each taste's rating of the item beside it."""
        standard: Floats = np.vecdot(tastes, self._item_means[items])
        return self.mean + self.spread * standard.astype(np.float64)

    def standard_ratings(self, ratings: csr_array) -> Floats:
        """People × items, in standard deviations from the mean."""
        standard: Floats = np.einsum("pk,ik->pi", self.tastes(ratings), self._item_means)
        return standard

    @cached_property
    def _item_means(self) -> Floats:
        """What each entry of a person's z multiplies."""
        return np.ascontiguousarray(self.items[:, [_SIDE - 1, *range(1, _SIDE - 1), 0]])


def fit_factors(by_row: csr_array, by_column: csr_array, progress: Progress = UNWATCHED) -> Factors:
    values = by_row.data[:: by_row.nnz // 1_000_000 + 1]
    mean, spread, noise = float(values.mean()), float(values.std()) or 1.0, 0.4
    person_prior = item_prior = Prior(np.zeros(_UNKNOWNS), np.diag([8.0] * FACTORS + [5.0]))
    items = _random_moments(by_row.shape[1])
    sweeps = int(np.clip(6e6 / (by_row.nnz + 10 * sum(by_row.shape)), 8, 20))
    is_large = by_row.nnz > _LARGE
    rough_sweeps = sweeps - _FULL_SWEEPS if is_large else _WARM_UP_SWEEPS
    for sweep in range(sweeps):
        step = progress.part(sweep / sweeps, (sweep + 1) / sweeps)
        is_rough = sweep < rough_sweeps
        scaling, sample = (mean, spread, noise), (_SAMPLED_RATINGS if is_rough and is_large else _ALL, sweep)
        people, _ = _solve(by_row, items, person_prior, scaling, sample, step.part(0, 0.5))
        items, error = _solve(by_column, people, item_prior, scaling, sample, step.part(0.5, 1))
        # Estimated any sooner, the priors would shrink the factors away before they had found anything.
        if not is_rough:
            noise = max(error, _LEAST_NOISE)
            person_prior, item_prior = Prior.of(people), Prior.of(items)
    return Factors(mean, spread, noise, person_prior, items)


def _random_moments(count: int) -> Floats:
    means = np.random.default_rng(0).normal(0, 0.3, (count, _SIDE)).astype(np.float32)
    means[:, 0], means[:, -1] = 1, 0
    return np.ascontiguousarray(means[:, _UPPER[0]] * means[:, _UPPER[1]])


def _solve(
    ratings: csr_array,
    others: Floats,
    prior: Prior,
    scaling: tuple[float, float, float],
    sample: tuple[int, int] = (_ALL, 0),
    progress: Progress = UNWATCHED,
) -> tuple[Floats, float]:
    """Each row's belief given those of the columns, and the expected squared error of a rating.

    `scaling` is the mean, spread and noise. `sample` is the most ratings to use of a row, and picks which.
    """
    beliefs = np.empty((ratings.shape[0], _AREA), np.float32)
    cells, pull = parts(ratings), prior.precision @ prior.mean

    def solve(rows: Ints) -> tuple[float, int]:
        return _update(rows, cells, scaling, sample, others, prior.precision, pull, beliefs)

    cost = np.cumsum(np.minimum(np.diff(ratings.indptr), sample[0]) + 50)
    error, count = np.sum(map_parallel(solve, even_runs(cost, _RATINGS_A_PIECE), progress), axis=0)
    return beliefs, float(error / max(count, 1))


@summing_kernel
def _update(
    rows: Ints,
    cells: Parts,
    scaling: tuple[float, float, float],
    sample: tuple[int, int],
    others: Floats,
    prior_precision: Floats,
    prior_pull: Floats,
    beliefs: Floats,
) -> tuple[float, int]:
    indptr, indices, values = cells
    centre, shrink, trust = scaling[0], 1 / scaling[1], 1 / scaling[2]
    moments, rated = np.empty(_AREA, np.float32), np.empty(_SIDE)
    covariance, pull, mean = np.empty((_UNKNOWNS, _UNKNOWNS)), np.empty(_UNKNOWNS), np.empty(_UNKNOWNS)
    error, count = 0.0, 0
    for row in rows:
        moments[:] = 0
        rated[:] = 0
        stride = (indptr[row + 1] - indptr[row]) // sample[0] + 1
        for at in range(indptr[row] + sample[1] % stride, indptr[row + 1], stride):
            other, value = indices[at], (values[at] - centre) * shrink
            error, count = error + value * value, count + 1
            for k in range(others.shape[1]):
                moments[k] += others[other, k]
            for k in range(_SIDE):
                rated[k] += value * others[other, k]
        for i in range(_UNKNOWNS):
            a = _MULTIPLIER[i]
            pull[i] = rated[a] - moments[_PLACE[a, _SIDE - 1]]
            for j in range(_UNKNOWNS):
                covariance[i, j] = prior_precision[i, j] + moments[_PLACE[a, _MULTIPLIER[j]]] * trust
        _invert(covariance)
        for i in range(_UNKNOWNS):
            mean[i] = 0
            for j in range(_UNKNOWNS):
                mean[i] += covariance[i, j] * (prior_pull[j] + pull[j] * trust)
        error += moments[_AREA - 1] - 2 * rated[_SIDE - 1]
        belief = beliefs[row]
        belief[0] = 1
        for i in range(_UNKNOWNS):
            belief[i + 1] = mean[i]
            error -= 2 * mean[i] * pull[i]
            for j in range(_UNKNOWNS):
                moment = covariance[i, j] + mean[i] * mean[j]
                belief[_PLACE[i + 1, j + 1]] = moment
                error += moment * moments[_PLACE[_MULTIPLIER[i], _MULTIPLIER[j]]]
    return error, count


@subroutine
def _invert(matrix: Floats) -> None:
    """Gauss-Jordan in place; a positive definite matrix needs no pivoting."""
    for pivot in range(_UNKNOWNS):
        scale = 1 / matrix[pivot, pivot]
        matrix[pivot, pivot] = 1
        for j in range(_UNKNOWNS):
            matrix[pivot, j] *= scale
        for i in range(_UNKNOWNS):
            if i != pivot:
                factor = matrix[i, pivot]
                matrix[i, pivot] = 0
                for j in range(_UNKNOWNS):
                    matrix[i, j] -= factor * matrix[pivot, j]
