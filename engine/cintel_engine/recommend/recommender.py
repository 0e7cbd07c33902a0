"""What every method provides."""

from collections.abc import Callable, Mapping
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
    support: Ints
    """How many ratings the suggestion rests on."""
    predict: Callable[[Ints, Ints], Floats] | None = None
    """Where the rating is not the score. Few cells are ever shown, so it is worked out only for those."""

    def predicted(self, lines: Ints, items: Ints) -> Floats:
        """On the table's own scale. A wish list has no scale, and repeats the score."""
        predicted = self.predict(lines, items) if self.predict else self.score[lines, items]
        return predicted.astype(np.float64)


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
