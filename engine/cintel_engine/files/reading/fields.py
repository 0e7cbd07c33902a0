"""Split delimited text into fields, forgiving what people and programs get wrong."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from cintel_engine.files.reading.limits import CELL_CHARACTERS

_QUOTED_TEXT = re.compile(r'"(?<![^\n\t,;| ]")(?:[^"]|"")*+"(?![^\n\t,;| ])')
_REST_WITHOUT_QUOTES = re.compile(r'([^"\n]*+)(?:\n|\Z)')
_DECIMAL_COMMA = re.compile(r"(?<!\S)-?\d+,\d+(?!\S)")


def records(text: str, separator: str, stop: int | None = None) -> Iterator[tuple[list[str], int, int]]:
    """Each record that starts before `stop`: its fields, the lines it takes, and where the next starts.

    A quote opens a field only if a matching one closes it, so a stray quote never swallows other lines.
    """
    at, stop = 0, len(text) if stop is None else stop
    while at < stop:
        end = text.find("\n", at)
        line = text[at:] if end < 0 else text[at:end]
        if '"' in line:
            cells, after = _quoted_record(text, at, separator)
            yield cells, max(text.count("\n", at, after), 1), after
        else:
            after = at + len(line) + 1
            yield _split(line, separator), 1, after
        at = after


def _split(line: str, separator: str) -> list[str]:
    return line.split() if separator == " " else line.split(separator)


def _quoted_record(text: str, at: int, separator: str) -> tuple[list[str], int]:
    pattern, cells = _field(separator), []
    while match := pattern.match(text, at):
        quoted, bare, ending = match.groups()
        cells.append(bare if quoted is None else quoted.replace('""', '"'))
        at = match.end()
        if ending is None:
            break
        # Often only the name is quoted.
        if quoted is not None and (rest := _REST_WITHOUT_QUOTES.match(text, at)):
            return cells + _split(rest[1], separator), rest.end()
    return cells, at


@cache
def _field(separator: str) -> re.Pattern[str]:
    between = " +(?![ \n]|\\Z)" if separator == " " else re.escape(separator)
    quoted = f'"((?:[^"]|""){{0,{CELL_CHARACTERS}}}+)"'
    return re.compile(
        f" *?(?:(?: *{quoted} *?)|{' *+' if separator == ' ' else ''}(.*?))(?:({between})| *(?:\n|\\Z))"
    )


def guess_separator(text: str) -> str:
    """The one that splits the most lines, and most evenly. Of equals, the one least likely in a name."""
    lines = [line for line in _QUOTED_TEXT.sub("x", text).split("\n") if line.strip(" ")][:200]
    body = [line for line in lines if not line.startswith("# ")] or lines
    candidates = ["\t", "::", ";", ",", "|"]
    if all(" " in line.strip() and "," not in _DECIMAL_COMMA.sub("", line) for line in body):
        candidates.remove(",")
    scores = {each: _evenness([line.count(each) for line in body]) for each in candidates}
    best = max(scores, key=scores.__getitem__)
    spaces = _evenness([len(line.split()) - 1 for line in body])
    return " " if scores[best] < 0.9 and spaces > max(scores[best], 1.2) else best if scores[best] else ","


def _evenness(counts: list[int]) -> float:
    split = Counter(count for count in counts if count > 0)
    return (split.total() + max(split.values())) / len(counts) if split else 0.0
