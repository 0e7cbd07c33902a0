"""Predicted ratings: a mean, a bias for each person and item, and a few factors of taste.

Fitted by variational Bayes. Each person and item has a Gaussian belief instead of a point, and the priors and
the noise are estimated from the table, so there is nothing to tune and sparse tables fall back on the biases.

A belief is held as the moments E[zzᵀ] of z = (1, factors, bias); its first row is the mean.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from cintel_engine.arrays import Floats, Ints
from cintel_engine.kernels import subroutine, summing_kernel
from cintel_engine.parallel import map_parallel
from cintel_engine.progress import UNWATCHED, Progress

FACTORS = 10
_UNKNOWNS = FACTORS + 1
_SIDE = FACTORS + 2
_AREA = _SIDE * _SIDE
_RATINGS_A_PIECE = 50_000
_WARM_UP_SWEEPS = 3
_LEAST_NOISE = 0.01


@dataclass(frozen=True)
class Prior:
    """Of (factors, bias)."""

    mean: Floats
    precision: Floats

    @staticmethod
    def of(average_moments: Floats) -> Prior:
        mean = average_moments[0, 1:].copy()
        covariance = average_moments[1:, 1:] - np.outer(mean, mean) + 1e-4 * np.eye(_UNKNOWNS)
        return Prior(mean, np.linalg.inv(covariance))


@dataclass(frozen=True)
class Factors:
    mean: float
    spread: float
    noise: float
    person_prior: Prior
    items: Floats

    def predict(self, ratings: csr_array) -> Floats:
        """For people with these ratings, who need not be those of the fit."""
        people, _ = _solve(ratings, self.items, self.person_prior, self.mean, self.spread, self.noise)
        tastes, means = people[:, 0], self.items[:, 0]
        standard = tastes[:, :-1] @ np.roll(means[:, 1:], 1, axis=1).T + tastes[:, -1:]
        predicted: Floats = standard * np.float64(self.spread)
        predicted += self.mean
        return predicted


def fit_factors(by_row: csr_array, by_column: csr_array, progress: Progress = UNWATCHED) -> Factors:
    sample = by_row.data[:: by_row.nnz // 1_000_000 + 1]
    mean, spread, noise = float(sample.mean()), float(sample.std()) or 1.0, 0.4
    person_prior = item_prior = Prior(np.zeros(_UNKNOWNS), np.diag([8.0] * FACTORS + [5.0]))
    items = _random_moments(by_row.shape[1])
    sweeps = int(np.clip(3e6 / by_row.nnz, 8, 30))
    for sweep in range(sweeps):
        step = progress.part(sweep / sweeps, (sweep + 1) / sweeps)
        people, _ = _solve(by_row, items, person_prior, mean, spread, noise, step.part(0, 0.5))
        items, error = _solve(by_column, people, item_prior, mean, spread, noise, step.part(0.5, 1))
        # Estimated any sooner, the priors would shrink the factors away before they had found anything.
        if sweep >= _WARM_UP_SWEEPS:
            noise = max(error / by_row.nnz, _LEAST_NOISE)
            person_prior, item_prior = Prior.of(_average(people)), Prior.of(_average(items))
    return Factors(mean, spread, noise, person_prior, items)


def _average(moments: Floats) -> Floats:
    average: Floats = moments.mean(axis=0, dtype=np.float64)
    return average


def _random_moments(count: int) -> Floats:
    means = np.random.default_rng(0).normal(0, 0.3, (count, _SIDE)).astype(np.float32)
    means[:, 0], means[:, -1] = 1, 0
    return means[:, :, None] * means[:, None, :]


def _solve(
    ratings: csr_array,
    others: Floats,
    prior: Prior,
    mean: float,
    spread: float,
    noise: float,
    progress: Progress = UNWATCHED,
) -> tuple[Floats, float]:
    """Each row's belief given those of the columns, and the expected sum of squared errors."""
    beliefs = np.empty((ratings.shape[0], _SIDE, _SIDE), np.float32)
    indptr, indices = (part.astype(np.int32, copy=False) for part in (ratings.indptr, ratings.indices))
    flat, pull = others.reshape(-1, _AREA), prior.precision @ prior.mean

    def solve(rows: Ints) -> float:
        cells = (indptr, indices, ratings.data)
        return _update(rows, cells, (mean, spread, noise), flat, prior.precision, pull, beliefs)

    cost = indptr[1:] + 50 * np.arange(len(beliefs))
    pieces = np.split(np.arange(len(beliefs)), np.flatnonzero(np.diff(cost // _RATINGS_A_PIECE)) + 1)
    return beliefs, sum(map_parallel(solve, pieces, progress))


@summing_kernel
def _update(
    rows: Ints,
    cells: tuple[Ints, Ints, Floats],
    scaling: tuple[float, float, float],
    others: Floats,
    prior_precision: Floats,
    prior_pull: Floats,
    beliefs: Floats,
) -> float:
    indptr, indices, values = cells
    centre, spread, noise = scaling
    moments, rated = np.empty(_AREA, np.float32), np.empty(_SIDE)
    covariance, pull, mean = np.empty((_UNKNOWNS, _UNKNOWNS)), np.empty(_UNKNOWNS), np.empty(_UNKNOWNS)
    error = 0.0
    for row in rows:
        moments[:] = 0
        rated[:] = 0
        for at in range(indptr[row], indptr[row + 1]):
            other, value = others[indices[at]], (values[at] - centre) / spread
            error += value * value
            for k in range(len(other)):
                moments[k] += other[k]
            for k in range(_SIDE):
                rated[k] += value * other[k]
        # Factor i multiplies the other side's z[i + 1], and the bias its z[0], which is 1.
        for i in range(_UNKNOWNS):
            a = (i + 1) % _UNKNOWNS
            pull[i] = rated[a] - moments[a * _SIDE + _SIDE - 1]
            for j in range(_UNKNOWNS):
                covariance[i, j] = prior_precision[i, j] + moments[a * _SIDE + (j + 1) % _UNKNOWNS] / noise
        _invert(covariance)
        for i in range(_UNKNOWNS):
            mean[i] = 0
            for j in range(_UNKNOWNS):
                mean[i] += covariance[i, j] * (prior_pull[j] + pull[j] / noise)
        error += moments[_AREA - 1] - 2 * rated[_SIDE - 1]
        belief = beliefs[row]
        belief[0, 0] = 1
        for i in range(_UNKNOWNS):
            belief[0, i + 1] = belief[i + 1, 0] = mean[i]
            error -= 2 * mean[i] * pull[i]
            for j in range(_UNKNOWNS):
                moment = covariance[i, j] + mean[i] * mean[j]
                belief[i + 1, j + 1] = moment
                error += moment * moments[(i + 1) % _UNKNOWNS * _SIDE + (j + 1) % _UNKNOWNS]
    return error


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
