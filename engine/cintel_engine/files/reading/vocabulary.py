"""What headings and worded answers usually mean."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache


class Meaning(Enum):
    PERSON = auto()
    ITEM = auto()
    NAME = auto()
    """Of a person or of anything else."""
    FEED = auto()
    RATING = auto()
    COUNT = auto()
    VALUE = auto()
    ID = auto()
    TIME = auto()
    YEAR = auto()
    TOTAL = auto()


VALUE_MEANINGS = (Meaning.RATING, Meaning.COUNT, Meaning.VALUE)
SAVED_CORNERS = ("", "Blog")
"""Cintel saves a grid with one of these top left cells, and all that it saved must come back."""

_HEADINGS = {
    Meaning.PERSON: (
        "user username person people critic member customer reviewer rater respondent viewer "
        "reader student participant listener voter visitor client who uid email emailaddress "
        "benutzer nutzer kunde mitglied utilisateur personne usuario persona utente gebruiker "
        "пользователь ユーザー 用户 사용자"
    ),
    Meaning.ITEM: (
        "item movie film title movietitle filmtitle booktitle book product song track artist "
        "album game anime joke isbn asin sku iid mid wish restaurant business recipe show "
        "column word term titel titre titulo título titolo buch livre libro película pelicula "
        "filme artikel produkt фильм 映画 作品 电影 영화"
    ),
    Meaning.NAME: (
        "name fullname firstname nickname row label document doc nom nombre nome naam navn "
        "namn имя 名前 氏名 姓名 이름"
    ),
    Meaning.FEED: "blog feed",
    Meaning.RATING: (
        "rating ratings bookrating userrating score stars star rate grade mark vote overall "
        "preference note bewertung wertung punkte nota voto puntuación valoración "
        "calificación cijfer betyg оценка 評価 点数 评分 평점 점수"
    ),
    Meaning.COUNT: (
        "count counts plays playcount listencount quantity qty frequency freq clicks views anzahl"
    ),
    Meaning.VALUE: "value values weight amount measurement wert valeur valor",
    Meaning.ID: "id no nr index unnamed0 responseid uniqid yorf gid",
    Meaning.TIME: (
        "timestamp time date datetime starttime completiontime lastmodifiedtime startdate "
        "enddate createdat updatedat ratedat daterated unixreviewtime ts zeitstempel datum "
        "horodateur fecha タイムスタンプ"
    ),
    Meaning.YEAR: "year jahr année año",
    Meaning.TOTAL: (
        "total totals grandtotal sum average avg mean averagerating summe gesamt durchschnitt "
        "mittelwert moyenne promedio media 合計 平均"
    ),
}
_MEANINGS = {word: meaning for meaning, words in _HEADINGS.items() for word in words.split()}
_QUESTIONS = {
    Meaning.NAME: r"(what('s| is) |please (enter|type|write) |enter )?your (full |first )?name",
    Meaning.ITEM: r"(which|what) \w+ (did you (watch|see|read|play)|are you (rating|reviewing))",
    Meaning.RATING: r"how (would|do|did) you rate (it|(this|the) (film|movie|book|game))",
}
_ASKS = re.compile("|".join(rf"(?P<{asked.name}>{question})\W*" for asked, question in _QUESTIONS.items()))
_SIGNS = re.compile(r"[\W_]+")
_AROUND_A_RATING = re.compile(r"^(my|your)|(outof|stars)?\d+(to\d+)?$")
_ID_ENDING = re.compile(r"([ _.-](id|ID|Id)|[a-z](Id|ID))$")
_NUMBERED_ANSWER = re.compile(
    r"(\d+(?:\.\d+)?) ?(?:[-–=:.)] ?[^\d\s].*|\(\D+\)|stars?|/ ?(?:5|10|100))|\D+\((\d+)\)"
)

_SCALES = (
    "strongly disagree|disagree|neutral|agree|strongly agree",
    "completely disagree|somewhat disagree|neither agree nor disagree|somewhat agree|completely agree",
    "very dissatisfied|dissatisfied|neither satisfied nor dissatisfied|satisfied|very satisfied",
    "very poor|poor|fair|good|excellent",
    "terrible|bad|ok|very good|great",
    "hate it|dislike it|it's ok|like it|love it",
    "hated it|disliked it|okay|liked it|loved it",
    "awful|didn't like it|it was ok|really liked it|amazing",
    "hate|dislike|average|like|love",
    "never|rarely|sometimes|often|always",
    "very unlikely|unlikely|meh|likely|very likely",
    "one|two|three|four|five|six|seven|eight|nine|ten",
)
_ANSWERS = {
    **{word: float(at) for scale in _SCALES for at, word in enumerate(scale.split("|"), 1)},
    **dict.fromkeys(["yes", "y", "true", "x", "✓", "✔", "ja", "oui"], 1.0),
    **dict.fromkeys(["no", "n", "false", "nein", "non", "zero"], 0.0),
    "very good": 4.5,
}


def key(heading: str) -> str:
    """Letters and digits alone, in one case."""
    return _SIGNS.sub("", unicodedata.normalize("NFKC", heading).casefold())


@lru_cache(maxsize=4096)
def meaning(heading: str) -> Meaning | None:
    if asks := _ASKS.fullmatch(heading.casefold()):
        return Meaning[asks.lastgroup or ""]
    word = key(heading)
    if word in _MEANINGS:
        return _MEANINGS[word]
    for stem in (word.removesuffix("id"), word.removesuffix("name")):
        if _MEANINGS.get(stem) in (Meaning.PERSON, Meaning.ITEM, Meaning.FEED):
            return _MEANINGS[stem]
    # As in "My rating" and "Rating (1-5)".
    if _MEANINGS.get(_AROUND_A_RATING.sub("", word)) is Meaning.RATING and (
        not heading[-1].isdigit() or re.search(r"\d\D+\d|of \d", heading)
    ):
        return Meaning.RATING
    return Meaning.ID if _ID_ENDING.search(heading) else None


def suggested_number(answer: str) -> float | None:
    """What a worded answer probably stands for; the user confirms it."""
    answer = answer.strip().casefold().replace("’", "'")
    if numbered := _NUMBERED_ANSWER.fullmatch(answer):
        return float(numbered[1] or numbered[2])
    if answer and not answer.strip("★⭐*☆½\ufe0f"):
        return sum(map(answer.count, "★⭐*")) + answer.count("½") / 2
    return _ANSWERS.get(answer)
