"""Keep a name such as =1+1 as text when a spreadsheet opens a CSV file.

A name that starts like a formula is written with an apostrophe in front. So is one that starts with
apostrophes and then like a formula, which makes taking one off again an exact inverse. Only delimited text
needs this: the other formats mark their text as text.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

_FORMULA = r"('*[=+\-@\t\r])"


def guard(names: pl.Series) -> pl.Series:
    return names.str.replace(f"^{_FORMULA}", "'${1}")


def unguard(names: pl.Series) -> pl.Series:
    return names.str.replace(f"^'{_FORMULA}", "${1}")


def guard_name(name: str) -> str:
    return re.sub(f"^{_FORMULA}", r"'\1", name)


def unguard_name(name: str) -> str:
    return re.sub(f"^'{_FORMULA}", r"\1", name)
