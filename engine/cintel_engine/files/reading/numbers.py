"""Numbers as people type them."""

import re
import unicodedata
from collections.abc import Iterable
from math import nan

from cintel_engine.errors import CintelError
from cintel_engine.table import LARGEST_VALUE

BLANKS = frozenset(
    [
        *("", "na", "n/a", "n.a.", "#n/a", "#div/0!", "<na>", "nan", "null", "none", "\\n"),
        *("-", "--", "–", "—", ".", "?"),
    ]
)

_PLAIN = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?P<group>[,. '’])(\d{2,3}(?P=group))*\d{3}((?!(?P=group))[.,]\d*)?")
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_AND_A_HALF = re.compile(r"(\d{1,2})? ?½")
_UNIT = re.compile(r"^([+-]?)[$€£¥] ?| ?[$€£¥%]$")
_LONGEST = 400


class AmbiguousNumber(CintelError):
    """As "1,234" is, until the decimal mark is known."""


def parse_number(text: str, decimal: str | None = None) -> float:
    """The value of a cell, NaN for a blank. Raises `CintelError` with the reason.

    Both 3.5 and 3,5 are always understood. `decimal` settles only 1,234 and 1.234.
    """
    bare = _bare(text)
    if bare.casefold() in BLANKS:
        return nan
    if half := _AND_A_HALF.fullmatch(bare):
        return int(half[1] or 0) + 0.5
    if _EITHER.fullmatch(bare):
        if decimal is None and "," in bare:
            raise AmbiguousNumber(f"“{bare}” could be {bare.replace(',', '.')} or {bare.replace(',', '')}.")
        bare = bare.replace("." if decimal == "," else ",", "")
    elif grouped := _GROUPED.fullmatch(bare):
        bare = bare.replace(grouped["group"], "")
    if len(bare) > _LONGEST or not _PLAIN.fullmatch(bare):
        raise CintelError(f"“{shortened(text)}” is not a number.")
    value = float(bare.replace(",", "."))
    if abs(value) > LARGEST_VALUE:
        raise CintelError(f"“{shortened(text)}” is too large; the limit is {LARGEST_VALUE:g}.")
    return value


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The mark that these cells show beyond doubt to be the decimal one."""
    marks = set()
    for bare in map(_bare, texts):
        if len(bare) > _LONGEST or _EITHER.fullmatch(bare):
            continue
        if grouped := _GROUPED.fullmatch(bare):
            group = grouped["group"]
            marks |= {".", ","} - {group} if group in ".," else {".", ","} & set(bare)
        elif _PLAIN.fullmatch(bare):
            marks |= {".", ","} & set(bare)
    return marks.pop() if len(marks) == 1 else None


def reads_two_ways(text: str) -> bool:
    return bool(_EITHER.fullmatch(_bare(text)))


def shortened(text: str, most: int = 60) -> str:
    text = text.strip()
    return text if len(text) <= most else f"{text[: most - 1]}…"


def _bare(text: str) -> str:
    """Without units, and with full-width digits, no-break spaces and the minus sign made plain."""
    if not text.isascii() and not any(unicodedata.category(letter) == "No" for letter in text):
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
    return _UNIT.sub(r"\1", text.strip()) or text.strip()
