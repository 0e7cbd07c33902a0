"""Multidimensional scaling: points in a plane whose distances match the rows' as well as they can.

Stress majorisation (SMACOF) with momentum, from the classical solution. In a large table a sample of rows is
mapped in this way, and every other row is then placed by its distances to those landmarks.
"""

import numpy as np

from cintel_engine.arrays import Floats, Ints
from cintel_engine.blas import serial_blas
from cintel_engine.cluster.distances import Distances
from cintel_engine.cluster.results import Map
from cintel_engine.kernels import summing_kernel
from cintel_engine.parallel import map_parallel, spans
from cintel_engine.progress import Progress

MOST_STEPS = 400
SETTLED = 2e-6
"""Stop when a step lowers the squared stress by less than this share."""
PLACING_STEPS = 30
RESTART_CELLS, MOST_RESTARTS = 200_000, 7
PIECE_CELLS = 1_000_000


def draw_map(distances: Distances, seed: int, progress: Progress) -> Map:
    progress.update(0, "Measuring distances")
    sample = distances.sample(progress.part(0, 0.3))
    scale, marks = float(sample.lines.max()), sample.rows
    if scale == 0:
        return Map(np.zeros((distances.count, 2)), 0.0, sample.notices)
    progress.update(0.3, "Drawing the map")
    wanted = np.empty((distances.count, len(marks)), np.float32)
    for start, stop in spans(distances.count, 256):
        progress.check()
        wanted[start:stop] = sample.lines[:, start:stop].T / scale
    notices, random = sample.notices, np.random.default_rng(seed)
    if len(marks) == distances.count:
        places = anchors = _best_layout(wanted, random, progress.part(0.3, 1))
    else:
        anchors = _best_layout(wanted[marks], random, progress.part(0.3, 0.7))
        places = _placed(wanted, anchors, marks, progress.part(0.7, 1))
        notices += (
            f"The map places each {distances.table.row_noun} by its distances to a random {len(marks):,} of "
            "them, and the stress is over those pairs.",
        )
    error = _step(wanted, places, anchors, 1, progress.part(1, 1))[1]
    total = float(np.einsum("ij,ij->i", wanted, wanted).sum(dtype=np.float64))
    return Map(_upright(places.astype(np.float64)) * scale, (error / total) ** 0.5, notices)


def _best_layout(wanted: Floats, random: np.random.Generator, progress: Progress) -> Floats:
    """Small maps are cheap and have many local minima, so they also get random starts."""
    restarts = min(RESTART_CELLS // wanted.size, MOST_RESTARTS)
    starts = [_classical(wanted, random), *random.normal(size=(restarts, len(wanted), 2))]
    layouts = [
        _relaxed(wanted, start.astype(np.float32), progress.part(at / len(starts), (at + 1) / len(starts)))
        for at, start in enumerate(starts)
    ]
    return min(layouts, key=lambda layout: layout[1])[0]


def _classical(wanted: Floats, random: np.random.Generator) -> Floats:
    """Torgerson's solution, with the leading eigenvectors found by subspace iteration."""
    squares = wanted**2

    def times_gram(vectors: Floats) -> Floats:
        product = squares @ (vectors - vectors.mean(axis=0)).astype(np.float32)
        centred: Floats = (product.mean(axis=0) - product) / 2
        return centred

    basis: Floats = random.normal(size=(len(wanted), min(16, len(wanted))))
    with serial_blas():
        for _ in range(6):
            basis = np.linalg.qr(times_gram(basis))[0]
        values, vectors = np.linalg.eigh(basis.T @ times_gram(basis))
    # The jitter parts different rows that start on one spot, which majorisation alone never would.
    jitter = 1e-5 * random.normal(size=(len(wanted), 2))
    places: Floats = basis @ vectors[:, -2:] * np.sqrt(np.maximum(values[-2:], 0)) + jitter
    return places


def _relaxed(wanted: Floats, places: Floats, progress: Progress) -> tuple[Floats, float]:
    ahead, error, run = places, np.inf, 0
    for step in range(MOST_STEPS):
        done = step / (step + 50)
        progress.update(done)
        moved, found = _step(wanted, ahead, ahead, 1, progress.part(done, done))
        if found > error and run > 1:  # Overshot: go on from the last good layout, without momentum.
            ahead, run = places, 0
            continue
        settled = found > error * (1 - SETTLED) or found == 0
        ahead = moved + run / (run + 3) * (moved - places)
        places, error, run = moved, found, run + 1
        if settled:
            break
    return places, error


def _placed(wanted: Floats, anchors: Floats, marks: Ints, progress: Progress) -> Floats:
    nearest = wanted.argmin(axis=1)
    places = _step(wanted, anchors[nearest], anchors, PLACING_STEPS, progress)[0]
    same = wanted[np.arange(len(wanted)), nearest] == 0
    places[same] = anchors[nearest[same]]
    places[marks] = anchors
    return places


def _step(
    wanted: Floats, places: Floats, anchors: Floats, steps: int, progress: Progress
) -> tuple[Floats, float]:
    """`places` pulled towards their wanted distances from `anchors`, and their squared error before that."""
    moved, (xs, ys) = places.copy(), np.ascontiguousarray(anchors.T)
    pieces = [slice(*span) for span in spans(len(places), PIECE_CELLS // len(anchors))]
    errors = map_parallel(lambda rows: _pull(wanted[rows], moved[rows], xs, ys, steps), pieces, progress)
    return moved, sum(errors)


def _upright(places: Floats) -> Floats:
    """Centred, with the widest spread along x, and mirrored the same way on every run."""
    centred = places - places.mean(axis=0)
    turned: Floats = centred @ np.linalg.eigh(centred.T @ centred)[1][:, ::-1]
    turned[:, (turned**3).sum(axis=0) < 0] *= -1
    return turned


@summing_kernel
def _pull(wanted: Floats, places: Floats, xs: Floats, ys: Floats, steps: int) -> float:
    zero, tiny, error = np.float32(0), np.float32(1e-20), 0.0
    middle_x = middle_y = 0.0
    for at in range(len(xs)):
        middle_x, middle_y = middle_x + xs[at], middle_y + ys[at]
    for row in range(len(places)):
        line = wanted[row]
        for step in range(steps):
            x, y, push_x, push_y, misfit = places[row, 0], places[row, 1], zero, zero, zero
            for at in range(len(line)):
                across, down = x - xs[at], y - ys[at]
                apart = np.sqrt(across * across + down * down)
                ratio = line[at] / (apart + tiny)
                push_x, push_y = push_x + ratio * across, push_y + ratio * down
                misfit += (apart - line[at]) * (apart - line[at])
            places[row, 0], places[row, 1] = (middle_x + push_x) / len(xs), (middle_y + push_y) / len(xs)
            error += float(misfit) if step == 0 else 0.0
    return error
