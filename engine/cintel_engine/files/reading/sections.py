"""Lines such as "Juniors:" that name a part of a grid. Someone with no ratings stands alone too."""

import re
from itertools import pairwise

from cintel_engine.files.reading.columns import number_in
from cintel_engine.files.reading.headers import Row, Rows, extent, filled_count

_SET_OFF = re.compile(r".*:|([-=*#_—–]).*\1|(--|==|\*\*|#+ ).*|\[.*\]")


def section_labels(rows: Rows, after_gaps: set[int], gaps_only: bool) -> list[int]:
    """Those set off by an empty line above them or, unless `gaps_only`, by capitals or signs."""
    names = {line: _name(cells) for line, cells in rows.items() if filled_count(cells) > 1}
    alone = {
        line: "".join(rows[line])
        for line, below in pairwise(rows)
        if line not in names and names.get(below) and rows[below][extent(rows[line]) - 1] == names[below]
    }
    # Where every row follows a gap, or every name is in capitals, that sets nothing off.
    is_spaced_out = 2 * len(after_gaps & names.keys()) > len(names)
    labels = set() if is_spaced_out else after_gaps & alone.keys()
    if labels:  # The first section needs no gap above its label.
        labels |= alone.keys() & {min(rows)}
    for is_set_off in () if gaps_only else (_SET_OFF.fullmatch, _is_in_capitals):
        if 10 * sum(bool(is_set_off(name)) for name in names.values()) <= len(names):
            labels |= {line for line, text in alone.items() if is_set_off(text)}
    return sorted(labels)


def _name(cells: Row) -> str:
    return next((cell for cell in cells if number_in(cell) is None), cells[0])


def _is_in_capitals(text: str) -> bool:
    """Initials are not."""
    return text.isupper() and sum(map(str.isupper, text)) > 3
