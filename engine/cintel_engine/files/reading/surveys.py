"""The habits of survey exports: a question repeated in each heading, and answers in words."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from os.path import commonprefix

from cintel_engine.files.reading.columns import Column
from cintel_engine.files.reading.vocabulary import suggested_number

_MOST_ANSWERS = 12
_BRACKETED = re.compile(r"(.+?) ?\[(.+)\]", re.DOTALL)
_ASKING = re.compile(
    r"\?|\b(rate|rating|how (much|do|would|did|well|often|likely)|please|do you)\b", re.IGNORECASE
)
_UP_TO_A_BREAK = re.compile(r".*[\s:?.]", re.DOTALL)
_UP_TO_THE_ITEM = re.compile(r".*(?:[:?] | [-–] |\?\.?)", re.DOTALL)
# A Mac's no-break space reads as Ê in the Windows code page, and the two are alike in all else.
_ODD_SPACE = re.compile(r"\xa0|(?<=[a-z])Ê(?=[A-Z]|[a-z]{2}|$)")


def question_groups(headings: Sequence[str]) -> list[dict[int, str]]:
    """For each question that several headings share: their positions, with the item that each asks about."""
    by_start: dict[str, dict[int, str]] = defaultdict(dict)
    for at, heading in enumerate(headings):
        heading = _ODD_SPACE.sub(" ", heading)
        bracketed = _BRACKETED.fullmatch(heading)
        by_start[bracketed[1] if bracketed else " ".join(heading.split()[:2])][at] = heading
    groups = (_items(group) for group in by_start.values() if len(group) > 1)
    return [group for group in groups if group]


def _items(headings: dict[int, str]) -> dict[int, str]:
    bracketed = {
        at: match[2].strip() for at, text in headings.items() if (match := _BRACKETED.fullmatch(text))
    }
    if len(bracketed) == len(headings):
        return bracketed
    shared = commonprefix(list(headings.values()))  # noqa: RUF071 - these are not paths
    prefix = _UP_TO_THE_ITEM.match(shared) or _UP_TO_A_BREAK.match(shared)
    if not prefix or not _ASKING.search(prefix[0]):
        return {}
    items = {at: text[prefix.end() :].strip() for at, text in headings.items()}
    if all(item.endswith((".", ":", "?")) for item in items.values()):
        items = {at: item[:-1].strip() for at, item in items.items()}
    return items if all(items.values()) else {}


def without_questions(headings: Sequence[str]) -> list[str]:
    """Headings stay whole where trimming would make two of them the same."""
    trimmed = list(headings)
    for group in question_groups(headings):
        for at, item in group.items():
            trimmed[at] = item
    counts = Counter(trimmed)
    return [new if counts[new] == 1 else old for old, new in zip(headings, trimmed, strict=True)]


def worded_columns(columns: Sequence[Column]) -> list[Column]:
    """Text columns that draw on one short list of answers."""
    short = [
        each for each in columns if each.is_text and len(each.texts) <= _MOST_ANSWERS and not each.is_time
    ]
    seen_in = Counter(text.casefold() for each in short for text in each.texts)

    def is_answer(text: str) -> bool:
        return seen_in[text.casefold()] > 1 or suggested_number(text) is not None

    found = [each for each in short if 2 * sum(map(is_answer, each.texts)) >= len(each.texts)]
    asked = [at for group in question_groups([each.heading for each in short]) for at in group]
    if asked:
        # Beside a question's own columns, a "No" under "Any comments?" is not on the scale.
        scale = {text.casefold() for at in asked for text in short[at].texts}
        found = [each for each in found if scale.intersection(map(str.casefold, each.texts))]
    found += [short[at] for at in asked if short[at] not in found]
    answers = {text.casefold() for each in found for text in each.texts}
    is_scale = any(suggested_number(text) is not None for text in answers) or len(found) > 2 or asked
    return found if len(found) > 1 and len(answers) <= 2 * _MOST_ANSWERS and is_scale else []


def suggested_words(columns: Sequence[Column]) -> dict[str, float | None]:
    """Each answer once, in the order of its suggested number."""
    spellings = {text.casefold(): text for each in columns for text in each.texts}
    # Among words, "None" is an answer and not a blank.
    if any(each.is_text and "None" in each.distinct and "none" not in each.words for each in columns):
        spellings["none"] = "None"
    words = {text: suggested_number(text) for text in list(spellings.values())[: 4 * _MOST_ANSWERS]}
    return dict(sorted(words.items(), key=lambda word: (word[1] is None, word[1] or 0)))
