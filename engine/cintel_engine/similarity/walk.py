"""The kernels behind every similarity.

To score one row against all others, walk its columns through the transposed table and add up a few sums for
each other row met on the way. Only cells that two rows share cost time, and memory is linear.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cintel_engine.arrays import Floats, Ints
from cintel_engine.kernels import add_to, interpreted_when_tiny, kernel, lean_subroutine, subroutine

PEARSON, EUCLIDEAN, MANHATTAN, COSINE, TANIMOTO = range(5)

# A difference this small beside its terms has lost too many digits, and the pair is measured directly.
CANCELLATION = 1e-4

Candidates: TypeAlias = NDArray[np.complex128]
"""NumPy orders complex numbers by the real part, the score, and then by the imaginary, which breaks ties:
shared × rows + rows − 1 − position."""


class Walk(NamedTuple):
    """A table and a measure, as kernels take them."""

    row_starts: Ints
    row_columns: Ints
    row_values: Floats
    column_starts: Ints
    column_rows: Ints
    column_values: Floats
    totals: Floats
    """For each row, Σx (Σ|x| for Manhattan) and Σx²."""
    measure: int
    absent_is_zero: bool


@interpreted_when_tiny
@kernel
def row_totals(starts: Ints, values: Floats, absolute: bool) -> Floats:
    totals = np.zeros((len(starts) - 1, 2))
    for row in range(len(totals)):
        total = squares = 0.0
        for value in values[starts[row] : starts[row + 1]]:
            total += abs(value) if absolute else value
            squares += value * value
        totals[row, 0], totals[row, 1] = total, squares
    return totals


@interpreted_when_tiny
@kernel
def count_steps(walk: Walk) -> Ints:
    """How many cells each row's walk visits."""
    steps = np.zeros(len(walk.row_starts) - 1, np.int64)
    for row in range(len(steps)):
        for column in walk.row_columns[walk.row_starts[row] : walk.row_starts[row + 1]]:
            steps[row] += walk.column_starts[column + 1] - walk.column_starts[column]
    return steps


@lean_subroutine
def _sums_for_each_row(walk: Walk) -> int:
    return 8 if walk.measure == PEARSON and not walk.absent_is_zero else 2


@subroutine
def _new_sums(walk: Walk) -> Floats:
    """Zeros that start on a cache line, so that no row's sums straddle two; then a spare for each row."""
    sums = np.zeros(len(walk.row_starts) * (_sums_for_each_row(walk) + 1) + 8)
    return sums[-np.intp(sums.ctypes.data) % 64 // 8 :]


@lean_subroutine
def _first_at_least(rows: Ints, start: int, stop: int, first: int) -> int:
    while first and start < stop:
        middle = (start + stop) // 2
        start, stop = (middle + 1, stop) if rows[middle] < first else (start, middle)
    return start


@lean_subroutine
def _add_up(walk: Walk, row: int, first: int, sums: Floats) -> None:
    """Add to the sums of each row from `first` on. A row's first sum counts the cells shared."""
    rows, values = walk.column_rows, walk.column_values
    for cell in range(walk.row_starts[row], walk.row_starts[row + 1]):
        x, column = walk.row_values[cell], walk.row_columns[cell]
        start, stop = walk.column_starts[column], walk.column_starts[column + 1]
        # Unsigned indices spare a check for negative ones in the hottest loops.
        others = range(np.uintp(_first_at_least(rows, start, stop, first)), np.uintp(stop))
        if _sums_for_each_row(walk) == 8:
            for other in others:
                at, y = 8 * rows[other], values[other]
                add_to(sums, at, (1.0, x * y, x, x * x))
                add_to(sums, at + 4, (y, y * y))
        elif walk.measure == TANIMOTO:
            for other in others:
                add_to(sums, 2 * rows[other], (1.0,))
        elif walk.measure == MANHATTAN:
            whole = 1.0 if walk.absent_is_zero else 0.0
            for other in others:
                y = values[other]
                add_to(sums, 2 * rows[other], (1.0, abs(x - y) - whole * (abs(x) + abs(y))))
        elif walk.measure == EUCLIDEAN and not walk.absent_is_zero:
            for other in others:
                add_to(sums, 2 * rows[other], (1.0, (x - values[other]) ** 2))
        else:
            for other in others:
                add_to(sums, 2 * rows[other], (1.0, x * values[other]))


@lean_subroutine
def _take_sums(walk: Walk, ready: Floats, line: int, first: int, sums: Floats) -> None:
    stride = _sums_for_each_row(walk)
    for later in range(line + 1, ready.shape[2]):
        for which in range(len(ready)):
            sums[np.uintp((first + later) * stride + which)] = ready[which, line, later]


@lean_subroutine
def _correlation(covariance: float, spread_x: float, spread_y: float) -> float:
    if spread_x <= 0 or spread_y <= 0:
        return np.nan
    return min(max(covariance / np.sqrt(spread_x * spread_y), -1.0), 1.0)


@lean_subroutine
def _measure_directly(walk: Walk, row: int, other: int) -> float:
    """Pearson or a distance from the two rows' own values, free of cancellation."""
    a, a_stop = walk.row_starts[row], walk.row_starts[row + 1]
    b, b_stop = walk.row_starts[other], walk.row_starts[other + 1]
    width = len(walk.column_starts) - 1
    count = 0
    x0 = y0 = sum_x = sum_y = xx = yy = xy = distance = 0.0
    while a < a_stop or b < b_stop:
        column_a = walk.row_columns[a] if a < a_stop else width
        column_b = walk.row_columns[b] if b < b_stop else width
        if column_a == column_b or walk.absent_is_zero:
            x = walk.row_values[a] if column_a <= column_b else 0.0
            y = walk.row_values[b] if column_b <= column_a else 0.0
            distance += abs(x - y) if walk.measure == MANHATTAN else (x - y) * (x - y)
            if count == 0:  # Measured from the first pair, a constant row is exactly 0.
                x0, y0 = x, y
            x, y = x - x0, y - y0
            count, sum_x, sum_y, xx, yy, xy = (
                count + 1,
                sum_x + x,
                sum_y + y,
                xx + x * x,
                yy + y * y,
                xy + x * y,
            )
        a, b = a + (column_a <= column_b), b + (column_b <= column_a)
    if walk.measure != PEARSON:
        return distance
    if walk.absent_is_zero:
        zeros, count = width - count, width
        sum_x, sum_y = sum_x - zeros * x0, sum_y - zeros * y0
        xx, yy, xy = xx + zeros * x0 * x0, yy + zeros * y0 * y0, xy + zeros * x0 * y0
    return _correlation(count * xy - sum_x * sum_y, count * xx - sum_x * sum_x, count * yy - sum_y * sum_y)


@lean_subroutine
def _is_plainly_constant(spread: float, total: float, squares: float) -> bool:
    """Sums of small whole and half ratings are exact, so no spread means no variation."""
    return spread == 0 and squares < 1e9 and total * 4 == np.floor(total * 4)


@lean_subroutine
def _pearson(count: float, xy: float, x: float, y: float, xx: float, yy: float) -> float:
    """NaN if undefined, infinite if these sums cannot tell."""
    spread_x, spread_y = count * xx - x * x, count * yy - y * y
    if spread_x > CANCELLATION * count * xx and spread_y > CANCELLATION * count * yy:
        return _correlation(count * xy - x * y, spread_x, spread_y)
    if count < 2 or _is_plainly_constant(spread_x, x, xx) or _is_plainly_constant(spread_y, y, yy):
        return np.nan
    return np.inf


@lean_subroutine
def _finish_cosines(walk: Walk, row: int, others: Ints, sums: Floats, scores: Floats, shared: Ints) -> None:
    """In two loops, so that the square roots of the second are SIMD. No length gives 0 / 0, which is NaN."""
    own, needs_overlap, products = walk.totals[row, 1], not walk.absent_is_zero, sums[-len(scores) :]
    for place in range(len(others)):
        other = np.uintp(others[place])
        at = other + other
        count = sums[at]
        products[place], scores[place], shared[place] = sums[at + np.uintp(1)], walk.totals[other, 1], count
        sums[at] = sums[at + np.uintp(1)] = 0
    for place in range(len(others)):
        cosine = products[place] / np.sqrt(own * scores[place])
        cosine = 1.0 if cosine > 1 else -1.0 if cosine < -1 else cosine
        scores[place] = np.nan if needs_overlap & (shared[place] == 0) else cosine


@lean_subroutine
def _finish(walk: Walk, row: int, others: Ints, sums: Floats, scores: Floats, shared: Ints) -> None:
    """Turn the sums of `others` into scores (distances, for those measures), and zero the sums."""
    stride, measure, starts, totals = _sums_for_each_row(walk), walk.measure, walk.row_starts, walk.totals
    if measure == COSINE:
        _finish_cosines(walk, row, others, sums, scores, shared)
        return
    for place in range(len(others)):
        other = np.uintp(others[place])
        at = others[place] * stride
        count, total = sums[at], sums[at + 1]
        if count == 0 and not walk.absent_is_zero:
            score = np.nan
        elif stride == 8:
            score = _pearson(count, total, sums[at + 2], sums[at + 4], sums[at + 3], sums[at + 5])
            sums[at + 2] = sums[at + 3] = sums[at + 4] = sums[at + 5] = 0
        elif measure == TANIMOTO:
            union = starts[row + 1] - starts[row] + starts[others[place] + 1] - starts[other] - count
            score = count / union if union else np.nan
        elif measure == PEARSON:
            width = float(len(walk.column_starts) - 1)
            score = _pearson(width, total, totals[row, 0], totals[other, 0], totals[row, 1], totals[other, 1])
        elif walk.absent_is_zero:
            power = 1 if measure == EUCLIDEAN else 0
            apart = totals[row, power] + totals[other, power]
            score = apart + (-2 * total if measure == EUCLIDEAN else total)
            score = score if score >= CANCELLATION * apart else np.inf
        else:
            score = total
        sums[at] = sums[at + 1] = 0
        scores[place], shared[place] = score, count
    for place in range(len(others)):
        if scores[place] == np.inf:
            scores[place] = _measure_directly(walk, row, others[place])


@interpreted_when_tiny
@kernel
def score_rows(walk: Walk, rows: Ints, scores: Floats, shared: Ints) -> None:
    """Fill a line of `scores` and `shared` for each of `rows`."""
    everyone = np.arange(len(walk.row_starts) - 1)
    sums = _new_sums(walk)
    for line, row in enumerate(rows):
        _add_up(walk, row, 0, sums)
        _finish(walk, row, everyone, sums, scores[line], shared[line])
        scores[line, row] = np.nan


@subroutine
def _later_rows_met(walk: Walk, row: int, last_met_by: Ints, met: Ints) -> Ints:
    count = 0
    for column in walk.row_columns[walk.row_starts[row] : walk.row_starts[row + 1]]:
        for other in walk.column_rows[walk.column_starts[column] : walk.column_starts[column + 1]]:
            if other > row and last_met_by[other] != row:
                last_met_by[other], met[count] = row, other
                count += 1
    return met[:count]


@lean_subroutine
def _beats(a: complex, b: complex) -> bool:
    return (a.real > b.real) | ((a.real == b.real) & (a.imag > b.imag))


@lean_subroutine
def _move_best_to_front(matches: Candidates, row: int, count: int) -> None:
    """Quickselect: the best `count` of a row's candidates come first, the worst of them last."""
    low, high = 0, matches.shape[1] - 1
    while low < high:
        middle = (low + high) // 2
        pivot, matches[row, middle] = matches[row, middle], matches[row, high]
        better = low
        for at in range(low, high):
            match, matches[row, at] = matches[row, at], matches[row, better]
            matches[row, better] = match
            better += _beats(match, pivot)
        matches[row, high], matches[row, better] = matches[row, better], pivot
        if better == count - 1:
            return
        low, high = (better + 1, high) if better < count else (low, better - 1)


@lean_subroutine
def _offer(matches: Candidates, filled: Ints, worst: Floats, row: int, match: complex) -> None:
    """Note a candidate. When the row's line is full, keep the better half and raise its bar."""
    matches[row, filled[row]] = match
    filled[row] += 1
    if filled[row] == matches.shape[1]:
        filled[row] //= 2
        _move_best_to_front(matches, row, filled[row])
        worst[row] = max(worst[row], matches[row, filled[row] - 1].real)


@interpreted_when_tiny
@kernel
def keep_best(
    walk: Walk,
    rows: Ints,
    ready: Floats,
    steps: Ints,
    min_shared: Ints,
    worst: Floats,
    matches: Candidates,
    filled: Ints,
) -> None:
    """Score each of `rows` against the rows after it, and offer each score to both rows.

    Unless it is empty, `ready` holds the sums, as `DenseSums` gives them.
    Threads may share `worst`: whichever write wins, it is a score that enough matches reach.
    """
    height = len(matches)
    everyone, met, last_met_by = np.arange(height), np.empty(height, np.intp), np.full(height, -1)
    sums = _new_sums(walk)
    scores, shared = np.empty(height), np.empty(height, np.int32)
    strangers_count = walk.absent_is_zero and min_shared.min() == 0
    is_distance = walk.measure in (EUCLIDEAN, MANHATTAN)
    for row in rows:
        if len(ready):
            _take_sums(walk, ready, row - rows[0], rows[0], sums)
        else:
            _add_up(walk, row, row + 1, sums)
        meets_few = not strangers_count and steps[row] < height - row
        others = _later_rows_met(walk, row, last_met_by, met) if meets_few else everyone[row + 1 :]
        _finish(walk, row, others, sums, scores, shared)
        for place in range(len(others)):
            score = 1 / (1 + scores[place]) if is_distance else scores[place]
            other, count = others[place], shared[place]
            if (score >= worst[row]) & (count >= min_shared[row]):
                _offer(matches, filled, worst, row, complex(score, count * height + height - 1 - other))
            if (score >= worst[other]) & (count >= min_shared[other]):
                _offer(matches, filled, worst, other, complex(score, count * height + height - 1 - row))
