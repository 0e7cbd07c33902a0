"""Keep a name such as =1+1 as text when a spreadsheet opens a CSV file.

A name that starts like a formula is written with an apostrophe in front. So is one that starts with
apostrophes and then like a formula, which makes taking one off again an exact inverse. Only delimited text
needs this: the other formats mark their text as text.
"""

from typing import TypeVar

import polars as pl

Names = TypeVar("Names", pl.Series, pl.Expr)

_FORMULA = r"('*[=+\-@\t\r])"


def guard(names: Names) -> Names:
    return names.str.replace(f"^{_FORMULA}", "'${1}")


def unguard(names: Names) -> Names:
    return names.str.replace(f"^'{_FORMULA}", "${1}")
