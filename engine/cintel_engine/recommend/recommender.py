"""What every method provides."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from cintel_engine.arrays import Floats, Ints
from cintel_engine.listing import Listing
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.table import Table


@dataclass(frozen=True)
class Scores:
    """People × items, including the items that they have rated."""

    score: Floats
    """What the list is ordered by; NaN where the method has nothing to go on."""
    predicted: Floats
    """On the table's own scale. A wish list has no scale, and repeats the score."""
    support: Ints
    """How many ratings the suggestion rests on."""


@dataclass(frozen=True)
class Explanation:
    """The working behind one score. Its last column holds the terms that are added up."""

    introduction: str
    lines: Listing
    totals: Mapping[str, float]
    """By heading, for the columns that are summed."""
    score: float
    conclusion: str

    def with_totals(self) -> Listing:
        (first, names), *others = self.lines.items()
        lines: dict[str, list[str] | Floats] = {first: [*names, "Total"]}
        for heading, values in others:
            if isinstance(values, np.ndarray):
                lines[heading] = np.append(values, self.totals.get(heading, np.nan))
            else:
                lines[heading] = [*values, ""]
        return lines


class Recommender(Protocol):
    table: Table
    predicts_ratings: bool
    ranks_by_rating: bool
    """Whether the score is the predicted rating itself."""

    def scores(self, rows: Ints, progress: Progress = UNWATCHED) -> Scores: ...

    def explain(self, row: int, item: int, progress: Progress = UNWATCHED) -> Explanation: ...

    def describe(self, row: int) -> str:
        """A sentence on what this row's list is."""

    def why_empty(self, row: int) -> str:
        """Why a row that has something left to rate gets no suggestion."""
