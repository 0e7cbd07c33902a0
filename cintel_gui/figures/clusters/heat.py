"""A table as shades, at every level of detail."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from enum import Enum
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor

from cintel_engine.arrays import Floats, Ints
from cintel_engine.cluster.analysis import Prepared, build_column_tree
from cintel_engine.cluster.settings import Scaling
from cintel_engine.parallel import spans
from cintel_engine.phrases import format_value
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.table import Kind, Table
from cintel_gui.figures.clusters.labels import Labels
from cintel_gui.figures.clusters.outline import Outline
from cintel_gui.figures.style import Style

Shades = NDArray[np.uint8]
BLANK = 0
"""Values have the shades 1 to 255."""
MOST_COLUMNS = 2000
MOST_CELLS = 60_000_000
BLOCK_CELLS = 500_000
MOST_AVERAGED = 500
OUTLIER_SHARE = 0.01


class Ramp(Enum):
    """Lightness carries the value in each, and none sets red against green."""

    AMOUNT = "fbfcfd c9e3ea 6fb3d2 2b73b4 10296b", "23282f 244a70 2f83ad 7cc7c9 f5f3c1"
    LEVEL = "f6e35a 7cc86a 27998c 35608d 3d1a62", "4b2a7b 35608d 27998c 7cc86a f6e35a"
    SIGNED = "1f4e9c 79aed6 f7f6f3 eda173 a8321c", "8fcbff 3a78b5 15171a b5642f ffc182"


@cache
def colour_table(ramp: Ramp, style: Style) -> NDArray[np.uint32]:
    """The colour of each shade. A blank is grey where the ramp itself passes through the background."""
    stops = np.array([list(bytes.fromhex(stop)) for stop in ramp.value[style.dark].split()])
    along = np.linspace(0, len(stops) - 1, 255)
    red, green, blue = (np.interp(along, range(len(stops)), part).round().astype(int) for part in stops.T)
    grey = "#70757c" if style.dark else "#b4b7bb"
    blank = QColor(grey if ramp is Ramp.SIGNED else style.background).rgb()
    return np.append(blank, 0xFF000000 | red << 16 | green << 8 | blue).astype(np.uint32)


@dataclass(frozen=True)
class ValueRange:
    ramp: Ramp
    low: float
    high: float
    has_lower: bool
    has_higher: bool

    @staticmethod
    def of(table: Table) -> ValueRange:
        """A few extreme values must not wash out the rest, so they take the colour of the nearest end."""
        values = table.by_row.data if table.by_row.nnz else np.zeros(1)
        least, most = float(values.min()), float(values.max())
        low, high = _bulk(values)
        if low < 0 < high:
            ramp, low, high = Ramp.SIGNED, -max(-low, high), max(-low, high)
        elif table.kind is Kind.COUNTS:
            ramp, low, high = Ramp.AMOUNT, min(low, 0.0), max(high, 0.0)
        else:
            ramp = Ramp.LEVEL
        high = high if high > low else low + max(1.0, abs(low))
        return ValueRange(ramp, low, high, least < low, most > high)

    def shades(self, table: Table) -> Shades:
        share = np.clip((table.dense() - self.low) / (self.high - self.low), 0, 1)
        return np.asarray(np.nan_to_num(share * 254 + 1.5, nan=BLANK), np.uint8)


@dataclass(frozen=True, eq=False)
class Heat:
    prepared: Prepared
    values: ValueRange
    columns: Outline
    source_columns: Ints
    """Where each of the columns is in the prepared table."""
    place: Ints
    """Where each row is in the first level."""
    levels: list[Shades]
    """Each has half the rows of the one before, as means of neighbouring rows' filled cells."""
    has_blanks: bool

    @staticmethod
    def of(prepared: Prepared, order: Ints, column_tree: bool, progress: Progress = UNWATCHED) -> Heat:
        kept = _fullest_columns(prepared.table)
        table = prepared.table
        if len(kept) < len(table.columns):
            table = table.transposed().take_rows(kept).transposed()
        labels = Labels(table.columns)
        columns = Outline.flat(labels, np.arange(len(kept)))
        if column_tree:
            columns = Outline.of(labels, build_column_tree(replace(prepared, table=table), progress))
        values, shades = ValueRange.of(table), np.empty(table.shape, np.uint8)
        for start, stop in spans(len(order), BLOCK_CELLS // len(kept)):
            progress.check()
            shades[start:stop] = values.shades(table.take_rows(order[start:stop]))[:, columns.order]
        levels = [shades]
        while len(levels[-1]) > 1:
            levels.append(_halved(levels[-1], progress))
        return Heat(
            prepared, values, columns, kept[columns.order], np.argsort(order), levels, not shades.all()
        )

    @property
    def title(self) -> str:
        scaling = self.prepared.settings.scaling
        if scaling is Scaling.NONE:
            return "Count" if self.prepared.table.kind is Kind.COUNTS else "Value"
        return {Scaling.STANDARD: "Standard score", Scaling.LOG: "Log value"}.get(scaling, scaling.label)

    @property
    def notice(self) -> str:
        shown, total = len(self.columns), len(self.prepared.table.columns)
        fewer = [f"The heat map shows the {shown:,} fullest of {total:,} columns."] * (shown < total)
        return " ".join([*fewer, *(self.columns.branches.tree.notices if self.columns.branches else ())])

    def shades(self, rows: Ints, rows_a_pixel: float) -> Shades:
        level = min(int(np.log2(max(rows_a_pixel, 1)) + 0.5), len(self.levels) - 1)
        return self.levels[level].take(self.place[rows] >> level, axis=0)

    def mean_shades(self, rows: Ints) -> Shades:
        """Over the filled cells of a collapsed branch, or of an even sample of a large one."""
        shades = self.shades(rows[:: len(rows) // MOST_AVERAGED + 1], 1)
        means = shades.sum(axis=0) / np.maximum(np.count_nonzero(shades, axis=0), 1)
        return np.asarray(np.rint(means), np.uint8)

    def describe(self, row: int, column: int) -> str:
        source = int(self.source_columns[column])
        own, scaled = (
            each.block([row], [source])[0, 0] for each in (self.prepared.unscaled, self.prepared.table)
        )
        value = "blank" if np.isnan(own) else format_value(own)
        if self.prepared.settings.scaling is not Scaling.NONE and not np.isnan(scaled):
            value += f" ({self.title}: {scaled:.3g})"
        return f"{self.columns.label(column)}: {value}"


def _bulk(values: Floats) -> tuple[float, float]:
    """Round numbers that enclose all of a few values, and all but the outliers of many."""
    share = OUTLIER_SHARE if len(values) > 500 else 0.0
    sample = np.random.default_rng(0).choice(values, 100_000) if len(values) > 100_000 else values
    low, high = np.quantile(sample, [share, 1 - share], method="nearest").tolist()
    if low == high:
        low, high = float(values.min()), float(values.max())
    if low == high:
        return low, high
    step = 10.0 ** math.floor(math.log10((high - low) / 4))
    return math.floor(low / step) * step, math.ceil(high / step) * step


def _fullest_columns(table: Table) -> Ints:
    height, width = table.shape
    most = min(MOST_COLUMNS, max(MOST_CELLS // height, 1))
    if width <= most:
        return np.arange(width)
    return np.sort(np.argsort(-np.diff(table.by_column.indptr), kind="stable")[:most])


def _halved(shades: Shades, progress: Progress) -> Shades:
    halved = shades[::2].copy()
    for start, stop in spans(len(shades) // 2, BLOCK_CELLS // shades.shape[1]):
        progress.check()
        upper, lower = halved[start:stop], shades[2 * start + 1 : 2 * stop : 2]
        total = upper.astype(np.uint16) + lower
        # Halves round to even: always rounding one way would drift over the levels.
        mean = (total + (total >> 1 & 1)) >> 1
        halved[start:stop] = np.where((upper == BLANK) | (lower == BLANK), total, mean)
    return halved
