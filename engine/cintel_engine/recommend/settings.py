"""How to recommend."""

from dataclasses import dataclass
from enum import StrEnum

from cintel_engine.errors import CintelError
from cintel_engine.similarity.measures import Measure


class Method(StrEnum):
    BEST = "best"
    PEOPLE = "people"
    ITEMS = "items"

    @property
    def label(self) -> str:
        return self.capitalize()


@dataclass(frozen=True)
class Settings:
    """All but the method apply to the classic formulas only."""

    method: Method = Method.BEST
    measure: Measure | None = None
    """None is the table's default."""
    neighbours: int | None = None
    """None is all of them."""
    min_shared: int = 0

    def __post_init__(self) -> None:
        if self.neighbours is not None and self.neighbours < 1:
            raise CintelError("The number of neighbours must be at least 1.")
