"""Blocks of cells as spreadsheets copy and paste them: lines of tab-separated text."""

import csv
import io
import math
import re
from collections.abc import Iterable

from cintel_engine.phrases import format_value

_FORMULA = re.compile(r"^(?='*[=+\-@\t\r])")


def clipboard_text(lines: Iterable[Iterable[str | float]]) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(_field, line) for line in lines)
    return text.getvalue()


def _field(value: str | float) -> str:
    if isinstance(value, str):
        return _FORMULA.sub("'", value)
    return "" if math.isnan(value) else format_value(value)
