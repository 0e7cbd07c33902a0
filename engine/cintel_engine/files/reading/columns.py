"""What the first cells of a column show it to be."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

from cintel_engine.errors import CintelError
from cintel_engine.files.reading.numbers import parse_number
from cintel_engine.files.reading.vocabulary import Meaning, meaning

_DATE = re.compile(r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d\d?:\d\d)\b.{0,30}")
_ONLY_FIGURES = re.compile(r"[-.0-9]*")
_PLAIN = re.compile(r"-?[0-9]{1,20}\.?[0-9]*")


@lru_cache(maxsize=4096)
def number_in(text: str) -> float | None:
    """NaN for a blank, None for text. Only a guide: the decimal mark is not known yet."""
    try:
        return float(text) if _PLAIN.fullmatch(text) else parse_number(text, ".")
    except CintelError:
        return None


def is_number(text: str) -> bool:
    number = number_in(text)
    return number is not None and not math.isnan(number)


class Column:
    def __init__(
        self, position: int, heading: str, cells: Sequence[str], words: Mapping[str, float | None]
    ) -> None:
        """`words` are the user's, by text in one case."""
        self.position, self.heading, self.cells, self.words = position, heading, cells, words
        self.meaning = meaning(heading)
        self._filled = list(filter(None, cells))
        self.is_empty = not self._filled
        self.numbers, texts = _sorted_out(self._filled, words)
        self.texts = Counter(texts)
        """The cells that are no number, blank or mapped word."""
        self.is_text = len(texts) > len(self.numbers)
        """A few words among numbers are bad cells, and do not make a text column."""

    @cached_property
    def distinct(self) -> list[str]:
        return list(dict.fromkeys(self._filled))

    @property
    def is_padding(self) -> bool:
        return self.is_empty and not self.heading

    @cached_property
    def is_whole(self) -> bool:
        """Full of digits, as a column of ids is."""
        return bool(self.cells) and all(map(str.isdecimal, self.cells))

    @property
    def is_counter(self) -> bool:
        """Rising from about 0, as the row numbers that R and pandas write."""
        numbers = self.numbers if self.is_whole else []
        return (
            bool(numbers) and numbers[0] <= 1 and numbers == [numbers[0] + at for at in range(len(numbers))]
        )

    @cached_property
    def is_time(self) -> bool:
        if self.meaning not in (None, Meaning.TIME):
            return False
        if self.is_text:
            dates = sum(count for text, count in self.texts.items() if _DATE.fullmatch(text))
            return self.meaning is Meaning.TIME or dates > 0.8 * self.texts.total()
        if self.heading and self.meaning is not Meaning.TIME:
            return False
        # Seconds or milliseconds since 1970.
        return bool(self.numbers) and all(6e8 < value < 4e9 or 6e11 < value < 4e12 for value in self.numbers)

    @property
    def fits_a_rating_scale(self) -> bool:
        return all(0 <= number <= 10 and number % 0.5 == 0 for number in self.numbers)

    @property
    def variety(self) -> float:
        """The share of cells that bring a new name."""
        return len(self.distinct) / max(len(self.cells), 1)

    @property
    def repeats(self) -> bool:
        return len(self.distinct) < len(self._filled)


def _sorted_out(cells: list[str], words: Mapping[str, float | None]) -> tuple[list[float], list[str]]:
    """The numbers and the texts."""
    if not words and _ONLY_FIGURES.fullmatch("".join(cells)):
        with suppress(ValueError):  # The quick way, for a table with many thousand columns.
            return list(map(float, cells)), []
    numbers, texts = [], []
    for text in cells:
        is_mapped = text.casefold() in words
        number = words[text.casefold()] if is_mapped else number_in(text)
        if number is None and not is_mapped:
            texts.append(text)
        elif number is not None and not math.isnan(number):
            numbers.append(number)
    return numbers, texts
