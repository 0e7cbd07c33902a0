"""The choices that shape a word table."""

from dataclasses import dataclass
from enum import StrEnum

from cintel_engine.errors import CintelError


class Rows(StrEnum):
    FEEDS = "feeds"
    ENTRIES = "entries"


class Weighting(StrEnum):
    COUNTS = "counts"
    TFIDF = "tfidf"


@dataclass(frozen=True)
class WordSettings:
    rows: Rows = Rows.FEEDS
    weighting: Weighting = Weighting.COUNTS
    share: tuple[float, float] | None = None
    """The least and most per cent of rows that may use a word. None suits the bounds to the list."""
    drop_stop_words: bool = True
    own_stop_words: str = ""
    most_words: int = 5000
    """0 for no cap."""
    mark_languages: bool = True
    """Give each language of a mixed list of feeds a column."""

    def __post_init__(self) -> None:
        if self.share is not None and not 0 <= self.share[0] <= self.share[1] <= 100:
            raise CintelError("The shares must be between 0 and 100 per cent, the smaller one first.")


DEFAULT_WORDS = WordSettings()
ALL_WORDS = WordSettings(share=(0, 100), drop_stop_words=False, most_words=0, mark_languages=False)
