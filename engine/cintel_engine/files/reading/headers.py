"""Whether a table's first row is a header, and what further rows belong to it."""

from itertools import pairwise

from cintel_engine.files.reading.columns import is_number, number_in
from cintel_engine.files.reading.vocabulary import Meaning, meaning

Row = list[str]
Rows = dict[int, Row]
"""By line."""
_JUDGED_COLUMNS = 200
_CLUSTER_ROWS = ("EWEIGHT", "EORDER")
_QUALTRICS_MARK = '{"ImportId'
_NO_ITEM = ("", "Response", "Open-Ended Response")


def filled_count(cells: Row) -> int:
    return len(cells) - cells.count("")


def extent(cells: Row) -> int:
    """How many cells there are up to the last filled one."""
    return next((len(cells) - at for at, cell in enumerate(reversed(cells)) if cell), 0)


def lacks_corner(top: Row, body: list[Row]) -> bool:
    """R's write.table gives the row names no heading."""
    if not body or not all(top) or any(len(cells) != len(top) + 1 or not cells[-1] for cells in body):
        return False
    names = [cells[0] for cells in body]
    is_labelled = meaning(top[0]) in (Meaning.PERSON, Meaning.NAME) and not all(map(str.isdecimal, names))
    return len(set(names)) == len(names) and not is_labelled


def is_header(top: Row, body: list[Row]) -> bool | None:
    """None if nothing tells."""
    under = (
        [cells[at] for cells in body if at < len(cells) and cells[at]]
        for at in range(len(top[:_JUDGED_COLUMNS]))
    )
    columns = [(cell, below) for cell, below in zip(top, under, strict=False) if cell or below]
    known = [meaning(cell) is not None and cell not in below for cell, below in columns]
    if not columns or not columns[0][0] or known[0] or sum(known) > 1:
        return True
    numeric = [(cell, below) for cell, below in columns if _is_mostly_numbers(below)]
    words_over_numbers = sum(number_in(cell) is None for cell, _ in numeric)
    recurs = any(number_in(cell) is None and cell in below for cell, below in columns)
    if words_over_numbers > recurs:
        return True
    if recurs or not body:
        return False
    if not numeric:
        return True if len(columns) > 2 and not any(map(is_number, top)) else None
    return _are_numbered_headings(numeric)


def _is_mostly_numbers(cells: list[str]) -> bool:
    numbers = sum(map(is_number, cells))
    return numbers > sum(number_in(cell) is None for cell in cells)


def _are_numbered_headings(columns: list[tuple[str, list[str]]]) -> bool | None:
    """Years, doses and item ids rise from column to column, and are unlike the values under them."""
    top = [number_in(cell) or 0.0 for cell, _ in columns if is_number(cell)]
    if len(top) < max(len(columns), 2) or any(one >= following for one, following in pairwise(top)):
        return False
    if len(top) > 7 or all(1900 <= number <= 2100 and number.is_integer() for number in top):
        return True
    values = [number_in(cell) or 0.0 for _, below in columns for cell in below if is_number(cell)]
    is_far_above = top[-1] > 2 * max(values) - min(values)
    return None if is_far_above and len(values) > len(top) else False


def further_headers(headings: Row, rows: list[Row]) -> tuple[Row, int]:
    """Better headings, and how many of `rows` belong to the header.

    Units, Cluster 3.0's weights, and the second header rows of pandas, SurveyMonkey and Qualtrics do.
    """
    for at, cells in enumerate(rows[:4]):
        later = rows[at + 1 : at + 40]
        is_qualtrics = any(row[0].startswith(_QUALTRICS_MARK) for row in (cells, *later[:1]))
        if (cells[0] in _CLUSTER_ROWS and later) or cells[0].startswith(_QUALTRICS_MARK):
            continue
        if (
            meaning(headings[0]) is Meaning.ITEM
            and meaning(cells[0]) is Meaning.PERSON
            and not any(cells[1:])
        ):
            headings = [cells[0], *headings[1:]]
        elif is_qualtrics or (not cells[0] and _has_words_over_numbers(cells, later)):
            if is_qualtrics or not all(headings[1:]):
                headings = [old if new in _NO_ITEM else new for old, new in zip(headings, cells, strict=True)]
        else:
            return headings, at
    return headings, len(rows[:4])


def _has_words_over_numbers(cells: Row, later: list[Row]) -> bool:
    over = [cell for at, cell in enumerate(cells) if cell and any(is_number(row[at]) for row in later)]
    return bool(over) and not any(map(is_number, over))
