"""One row's ranked matches, and the cells behind one match."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cintel_engine.arrays import Floats, Ints
from cintel_engine.similarity.measures import Measure
from cintel_engine.similarity.neighbours import best_first, default_min_shared_by_row
from cintel_engine.similarity.scorer import Scorer
from cintel_engine.table import Kind, Table


@dataclass(frozen=True)
class Matches:
    """The rows that share enough with `row`, best first. Undefined scores are NaN and come last."""

    table: Table
    row: int
    measure: Measure
    min_shared: int
    index: Ints
    names: NDArray[np.object_]
    score: Floats
    shared: Ints

    @property
    def left_out(self) -> int:
        return len(self.table.rows) - 1 - len(self.index)

    def why_undefined(self, place: int) -> str:
        if self.shared[place] == 0 and self.table.kind is Kind.RATINGS:
            return "Nothing in common"
        if self.measure is not Measure.PEARSON:
            return "Nothing but zeros"
        if self.shared[place] == 1 and self.table.kind is Kind.RATINGS:
            return "Only one value in common"
        return "No variation to compare"


@dataclass(frozen=True)
class Pair:
    """Two rows' values, side by side."""

    names: tuple[str, str]
    labels: list[str]
    x: Floats
    y: Floats
    line: tuple[float, float] | None
    """Slope and intercept of the least-squares line, unless x is constant."""


def matches(table: Table, row: int, measure: Measure, min_shared: int | None = None) -> Matches:
    least = int(default_min_shared_by_row(table)[row]) if min_shared is None else min_shared
    (scores,), (shared,) = Scorer(table, measure).block(np.array([row]))
    enough = np.flatnonzero((shared >= least) & (np.arange(len(shared)) != row))
    order = enough[best_first(scores[enough], shared[enough])]
    names = np.array(table.rows, dtype=object)[order]
    return Matches(table, row, measure, least, order, names, scores[order], shared[order])


def pair(table: Table, row: int, other: int) -> Pair:
    """The cells that both rows have. In counts that is all of them, but 0 against 0 is not listed."""
    x, y = table.take_rows([row, other]).dense()
    both = ~np.isnan(x + y)
    line = None
    if both.any() and np.ptp(x[both]) > 0:
        mean_x, mean_y = x[both].mean(), y[both].mean()
        slope = np.dot(x[both] - mean_x, y[both] - mean_y) / np.sum((x[both] - mean_x) ** 2)
        line = float(slope), float(mean_y - slope * mean_x)
    shown = np.flatnonzero((x != 0) | (y != 0) if table.kind is Kind.COUNTS else both)
    labels = [table.columns[column] for column in shown]
    return Pair((table.rows[row], table.rows[other]), labels, x[shown], y[shown], line)
