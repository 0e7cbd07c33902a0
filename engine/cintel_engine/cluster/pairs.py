"""Distances measured cell by cell, for what no matrix product gives: blanks, Manhattan and Tanimoto."""

import numpy as np
from numpy.typing import NDArray

from cintel_engine.arrays import Floats, Ints
from cintel_engine.kernels import interpreted_when_tiny, kernel, subroutine, summing_kernel
from cintel_engine.memory import require_memory
from cintel_engine.similarity.measures import Measure
from cintel_engine.table import Table

# A spread this small beside its terms has lost too many digits.
CANCELLATION = 1e-4


def cells_of(table: Table, measure: Measure) -> Floats:
    """What `measure_pairs` reads: the dense table or, for Tanimoto, each row's set as bits."""
    height, width = table.shape
    words = -(-width // 64) if measure is Measure.TANIMOTO else 2 * width
    require_memory("Comparing", height, table.row_noun.plural, lambda rows: 8 * rows * words)
    if measure is not Measure.TANIMOTO:
        return table.dense()
    bits = np.zeros((height, words), np.uint64)
    _set_bits(table.by_row.indptr, table.by_row.indices, bits)
    return bits.view(np.float64)


def measure_pairs(measure: Measure, lines: Floats, cells: Floats, others: Ints, out: Floats) -> None:
    """Set `out[i, j]` to the distance from `lines[i]` to `cells[others[j]]`.

    Euclidean is squared. NaN is undefined.
    """
    if measure is Measure.TANIMOTO:
        _tanimoto(lines.view(np.uint64), cells.view(np.uint64), others, out)
    elif measure.is_distance:
        _differences(lines, cells, others, measure is Measure.EUCLIDEAN, out)
    else:
        (_pearson if measure is Measure.PEARSON else _cosine)(lines, cells, others, out)


def midpoint(measure: Measure, a: Floats, b: Floats) -> Floats:
    """Of two lines of cells. Where one is blank the other counts alone, so sets unite."""
    if measure is Measure.TANIMOTO:
        return (a.view(np.uint64) | b.view(np.uint64)).view(np.float64)
    mean: Floats = (np.fmin(a, b) + np.fmax(a, b)) / 2
    return mean


@kernel
def _set_bits(starts: Ints, columns: Ints, bits: NDArray[np.uint64]) -> None:
    for row in range(len(bits)):
        for column in columns[starts[row] : starts[row + 1]]:
            bits[row, column >> 6] |= np.uint64(1) << np.uint64(column & 63)


@subroutine
def _count_bits(word: np.uint64) -> np.uint64:
    """The compiler knows this pattern, and emits one instruction."""
    twos, fours = np.uint64(0x5555555555555555), np.uint64(0x3333333333333333)
    word -= (word >> np.uint64(1)) & twos
    word = (word & fours) + ((word >> np.uint64(2)) & fours)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return (word * np.uint64(0x0101010101010101)) >> np.uint64(56)


@kernel
def _tanimoto(lines: NDArray[np.uint64], cells: NDArray[np.uint64], others: Ints, out: Floats) -> None:
    for place in range(len(others)):
        other = np.uintp(others[place])
        for line in range(len(lines)):
            one_only = either = np.uint64(0)
            for at in range(cells.shape[1]):
                one_only += _count_bits(lines[line, at] ^ cells[other, at])
                either += _count_bits(lines[line, at] | cells[other, at])
            out[line, place] = one_only / either if either else 1.0


@summing_kernel
def _differences(lines: Floats, cells: Floats, others: Ints, squared: bool, out: Floats) -> None:
    width = cells.shape[1]
    for place in range(len(others)):
        y = cells[others[place]]
        for line in range(len(lines)):
            x = lines[line]
            total, shared = 0.0, 0
            for at in range(width):
                gap = abs(x[at] - y[at])
                filled = gap == gap
                gap = gap if filled else 0.0
                total += gap * (gap if squared else 1.0)
                shared += filled
            out[line, place] = total * (width / shared) if shared else np.nan


@summing_kernel
def _cosine(lines: Floats, cells: Floats, others: Ints, out: Floats) -> None:
    for place in range(len(others)):
        for line in range(len(lines)):
            xs, ys = lines[line], cells[others[place]]
            xx = yy = xy = 0.0
            for at in range(len(xs)):
                x = xs[at] if xs[at] == xs[at] else 0.0
                y = ys[at] if ys[at] == ys[at] else 0.0
                xx, yy, xy = xx + x * x, yy + y * y, xy + x * y
            out[line, place] = max(1 - xy / np.sqrt(xx * yy), 0.0) if xx * yy > 0 else 1.0


@subroutine
def _spreads(xs: Floats, ys: Floats, x0: float, y0: float) -> tuple[float, float, float, bool]:
    """Covariance and both variances over shared cells, up to one factor, and whether they can be trusted."""
    count = sum_x = sum_y = xx = yy = xy = 0.0
    for at in range(len(xs)):
        filled = (xs[at] == xs[at]) & (ys[at] == ys[at])
        x, y = xs[at] - x0, ys[at] - y0
        x, y = (x if filled else 0.0), (y if filled else 0.0)
        count += 1.0 if filled else 0.0
        sum_x, sum_y, xx, yy, xy = sum_x + x, sum_y + y, xx + x * x, yy + y * y, xy + x * y
    spread_x, spread_y = count * xx - sum_x * sum_x, count * yy - sum_y * sum_y
    sound = spread_x >= CANCELLATION * count * xx and spread_y >= CANCELLATION * count * yy
    return count * xy - sum_x * sum_y, spread_x, spread_y, sound


@interpreted_when_tiny
@summing_kernel
def _pearson(lines: Floats, cells: Floats, others: Ints, out: Floats) -> None:
    for place in range(len(others)):
        for line in range(len(lines)):
            xs, ys = lines[line], cells[others[place]]
            both, spread_x, spread_y, sound = _spreads(xs, ys, 0.0, 0.0)
            if not sound:  # Measured from a shared cell, an offset vanishes and a constant row is exactly 0.
                at = 0
                while np.isnan(xs[at] + ys[at]):
                    at += 1
                both, spread_x, spread_y, sound = _spreads(xs, ys, xs[at], ys[at])
            distance = 1 - both / np.sqrt(spread_x * spread_y)
            varied = spread_x > 0 and spread_y > 0
            out[line, place] = (min(distance, 2.0) if distance > 1e-12 else 0.0) if varied else np.nan
