"""Rows as points in space, placed so that near points are alike under a measure."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from cintel_engine.arrays import Flags, Floats, Ints
from cintel_engine.kernels import interpreted_when_tiny, summing_kernel
from cintel_engine.memory import require_memory
from cintel_engine.similarity.measures import Measure
from cintel_engine.sparse import column_sums, with_values
from cintel_engine.table import Kind, Table

SAMPLED_ROWS = 101


@dataclass(frozen=True, eq=False)
class Points:
    """Row i is `matrix[i] - shift[i]`, which keeps a sparse table sparse even when its rows are centred.

    Under Pearson, cosine and Tanimoto every row has length 1, or 0 if it has no direction.
    """

    matrix: csr_array
    shift: Floats
    lengths: Floats
    """Of each row, before it was made 1."""
    is_unit: bool
    is_exact: bool
    """Whether the measure itself follows from the distance between two points."""

    @property
    def height(self) -> int:
        return len(self.shift)

    @property
    def width(self) -> int:
        return int(self.matrix.shape[1])

    @property
    def density(self) -> float:
        return int(self.matrix.nnz) / (self.height * self.width)

    @cached_property
    def directionless(self) -> Flags:
        flags: Flags = (self.lengths == 0) & self.is_unit
        return flags

    @cached_property
    def squares(self) -> Floats:
        """Each point's squared length."""
        return (self.lengths > 0).astype(np.float64) if self.is_unit else self.lengths**2

    @cached_property
    def dense(self) -> Floats:
        """Shared: never write to it."""
        if self.density == 1:
            return np.reshape(self.matrix.data, (self.height, self.width))
        require_memory("Comparing", self.height, "rows", lambda rows: 8 * rows * self.width)
        grid: Floats = self.matrix.toarray()
        grid -= self.shift[:, None]
        return grid

    def take(self, rows: Ints) -> Floats:
        grid: Floats = self.matrix[rows].toarray() - self.shift[rows, None]
        return grid

    def sums(self, groups: Ints, count: int) -> Floats:
        """Of each group's points; a row whose group is not in `range(count)` is skipped."""
        sums = np.zeros((count, self.width))
        self.move(sums, np.full(self.height, -1), np.where(groups < count, groups, -1))
        return sums

    def move(self, sums: Floats, before: Ints, after: Ints) -> None:
        """Update groups' `sums` for the rows that changed group. A negative group is none."""
        _move(self.matrix.indptr, self.matrix.indices, self.matrix.data, self.shift, sums, before, after)


def has_blanks(table: Table) -> bool:
    return table.kind is Kind.RATINGS and table.by_row.nnz < len(table.rows) * len(table.columns)


def points_of(table: Table, measure: Measure) -> Points:
    """A blank counts as its row's mean under Pearson, and as its column's mean under a distance."""
    matrix, blanks = table.by_row, has_blanks(table)
    if measure is Measure.TANIMOTO:
        values = np.ones(matrix.nnz)
    elif measure.is_distance:
        values = _around_column_centres(matrix, blanks)
    else:
        values = matrix.data.copy()
    zeros_up_to = matrix.shape[1] if table.kind is Kind.COUNTS else 0
    is_unit = not measure.is_distance
    shift, lengths = _normalise(matrix.indptr, values, zeros_up_to, measure is Measure.PEARSON, is_unit)
    is_exact = measure is Measure.COSINE or (measure in (Measure.PEARSON, Measure.EUCLIDEAN) and not blanks)
    return Points(with_values(matrix, values), shift, lengths, is_unit, is_exact)


def _around_column_centres(matrix: csr_array, blanks: bool) -> Floats:
    """Products of points far from the origin lose the digits that tell them apart."""
    height, width = matrix.shape
    if blanks:
        centres = column_sums(matrix, matrix.data) / np.maximum(column_sums(matrix), 1)
    else:
        # A median is one of the values, so whole numbers stay whole and ties stay tied.
        sample = matrix[:: max(1, height // SAMPLED_ROWS)].toarray()
        centres = np.quantile(sample, 0.5, axis=0, method="lower")
        if matrix.nnz == height * width:
            return np.ravel(matrix.data.reshape(height, width) - centres)
        centres[column_sums(matrix) < height] = 0  # Its zeros must stay unstored.
    values: Floats = matrix.data - centres[matrix.indices]
    return values


@interpreted_when_tiny
@summing_kernel
def _normalise(
    starts: Ints, values: Floats, zeros_up_to: int, centre: bool, unit: bool
) -> tuple[Floats, Floats]:
    shift, lengths = np.zeros(len(starts) - 1), np.zeros(len(starts) - 1)
    for row in range(len(shift)):
        line = values[starts[row] : starts[row + 1]]
        size = len(line)
        zeros = max(zeros_up_to - size, 0)
        mean = squares = 0.0
        if centre and size:
            # Measured first from one of its own values, a constant row is exactly 0 at any offset.
            for attempt in range(1 if zeros else 2):
                taken = 0.0 if zeros else mean if attempt else line[0]
                total = 0.0
                for at in range(size):
                    line[at] -= taken
                    total += line[at]
                mean = total / (size + zeros)
            mean = mean if zeros else 0.0
        for at in range(size):
            squares += (line[at] - mean) ** 2
        lengths[row] = np.sqrt(squares + zeros * mean * mean)
        if unit and lengths[row] > 0:
            scale = 1 / lengths[row]
            shift[row] = mean * scale
            for at in range(size):
                line[at] *= scale
    return shift, lengths


@interpreted_when_tiny
@summing_kernel
def _move(
    starts: Ints, columns: Ints, values: Floats, shift: Floats, sums: Floats, before: Ints, after: Ints
) -> None:
    width = sums.shape[1]
    shifts = np.zeros(len(sums))
    for row in range(len(before)):
        if before[row] == after[row]:
            continue
        line, places = values[starts[row] : starts[row + 1]], columns[starts[row] : starts[row + 1]]
        for group, sign in ((before[row], -1.0), (after[row], 1.0)):
            if group < 0:
                continue
            shifts[group] += sign * shift[row]
            total = sums[group]
            if len(line) == width:
                for at in range(width):
                    total[at] += sign * line[at]
            else:
                for at in range(len(line)):
                    total[places[at]] += sign * line[at]
    for group in range(len(sums)):
        for at in range(width):
            sums[group, at] -= shifts[group]
