import math
import random
from collections import Counter
from dataclasses import replace
from itertools import product

import pytest

from cintel_engine import samples
from cintel_engine.errors import CintelError
from cintel_engine.feeds.corpus import build_corpus
from cintel_engine.feeds.in_project import saved_word_settings, with_word_table
from cintel_engine.feeds.model import Entry, Feed
from cintel_engine.feeds.settings import ALL_WORDS, DEFAULT_WORDS, Rows, Weighting
from cintel_engine.feeds.word_table import build_word_table
from cintel_engine.project import Project
from tests.engine.feeds.groups import default_groups

MADE_UP = ["".join(letters) for letters in product("bdgkpz", "aeiou", "bdgkpz", "aeiou", "qxz", "aeiou")]


def table_of(texts, settings=DEFAULT_WORDS, **changes):
    feeds = [Feed(str(at), entries=(Entry("", text),)) for at, text in enumerate(texts)]
    return build_word_table(build_corpus(feeds), replace(settings, **changes)).table


def test_counts_and_the_share_filter_match_their_definitions():
    rng = random.Random(1)
    texts = [rng.choices(MADE_UP[:80], [1 / rank for rank in range(1, 81)], k=30) for _ in range(20)]
    users = Counter(word for text in texts for word in set(text))
    expected = {
        str(at): Counter(word for word in text if 2 <= users[word] <= 10) for at, text in enumerate(texts)
    }
    assert table_of(map(" ".join, texts), share=(10, 50)).to_dict() == expected


def test_tfidf():
    table = table_of(["pear pear plum", "plum"], weighting=Weighting.TFIDF)
    assert table.to_dict() == {
        "0": {"pear": pytest.approx(2 * (math.log(3 / 2) + 1)), "plum": 1},
        "1": {"plum": 1},
    }


def test_stop_words_follow_the_language():
    english, german = (
        "the roses die when they are not in the sun",
        "die Rosen sind nicht in der Sonne und Wärme",
    )
    assert set(table_of([english], own_stop_words="Sun,").columns) == {"roses", "die"}
    assert set(table_of([german]).columns) == {"rosen", "sonne", "wärme"}
    assert "the" in table_of([english], ALL_WORDS).columns


ENGLISH = "{} which would have been there with them because they could not"
GERMAN = "{} und nicht auch noch wird sich durch eine werden haben"
MIXED = [*map(ENGLISH.format, ("pear", "plum", "fig")), *map(GERMAN.format, ("Birne", "Pflaume"))]


def test_a_mixed_list_gets_a_column_for_each_language_in_place_of_its_stop_words():
    table = table_of(MIXED)
    assert table.columns == ("pear", "plum", "fig", "birne", "pflaume", "(English)", "(German)")
    assert default_groups(table, 2) == {frozenset("012"), frozenset("34")}
    assert table_of(MIXED, most_words=4).shape == (5, 4)


@pytest.mark.parametrize(
    "texts, changes",
    [
        (MIXED[:3], {}),
        ([*MIXED[:3], "Birne und Pflaume"], {}),
        (MIXED, {"mark_languages": False}),
        (MIXED, {"rows": Rows.ENTRIES}),
        (MIXED, {"most_words": 2}),
    ],
)
def test_other_tables_hold_only_words(texts, changes):
    assert all(map(str.isalpha, table_of(texts, **changes).columns))


def test_japanese_verb_endings_are_stop_words():
    assert set(table_of(["猫が走っていました。犬を見たんですが。"]).columns) <= set("猫犬走見") | {
        "走っ",
        "見た",
    }


def test_korean_particles_come_off_only_where_the_bare_word_is_known():
    assert table_of(["학교 학교에서 학교를 고양이"], ALL_WORDS).to_dict() == {"0": {"학교": 3, "고양이": 1}}


def test_the_cap_leaves_words_for_a_small_language():
    rng = random.Random(2)
    large = [" ".join(rng.sample(MADE_UP[:500], 100) * 5) for _ in range(40)]
    table = table_of([*large, "кошка собака", "кошка лошадь", "γάτα"], most_words=100)
    assert table.shape == (43, 100)
    assert {"кошка", "γάτα"} <= set(table.columns)


def test_entries_as_rows_stay_apart():
    feed = Feed("s", title="Blog", entries=(Entry("Pear", "plum"), Entry("Pear", ""), Entry("", "fig")))
    table = build_word_table(build_corpus([feed]), replace(DEFAULT_WORDS, rows=Rows.ENTRIES)).table
    assert table.to_dict() == {
        "Blog: Pear": {"pear": 1, "plum": 1},
        "Blog: Pear (2)": {"pear": 1},
        "Blog: fig": {"fig": 1},
    }


@pytest.mark.parametrize(
    ("texts", "cause"), [([], "any words"), (["123"], "any words"), (["the"], "No word passes")]
)
def test_no_words(texts, cause):
    with pytest.raises(CintelError, match=cause):
        table_of(texts)


def test_defaults_group_any_three_feeds():
    feeds = samples.feeds().feeds
    for first, other in product(range(8), range(12)):
        if first % 4 != other % 4:
            table = build_word_table(build_corpus([feeds[first], feeds[other], feeds[first + 4]])).table
            assert frozenset({feeds[other].name}) in default_groups(table, 2)


def test_defaults_group_500_feeds_on_25_small_topics():
    rng = random.Random(3)
    zipf = [1 / rank for rank in range(1, 2001)]
    topics = [MADE_UP[2000 + 60 * topic :][:60] for topic in range(25)]
    texts = [
        rng.choices(MADE_UP[:2000], zipf, k=400) + rng.choices(topics[at % 25], k=60) for at in range(500)
    ]
    groups = default_groups(table_of(map(" ".join, texts)), 25)
    assert groups == {frozenset(map(str, range(topic, 500, 25))) for topic in range(25)}


def test_a_rebuild_replaces_the_word_table_under_any_name_and_no_other(critics):
    settings = replace(DEFAULT_WORDS, share=(5, 60), rows=Rows.ENTRIES)
    project = with_word_table(Project.of("Feed words", critics), table_of(["pear"]), DEFAULT_WORDS)
    project = with_word_table(
        project.with_table_renamed("Feed words (2)", "Mine"), table_of(["plum"]), settings
    )
    assert {name: table.columns for name, table in project.tables.items()} == {
        "Feed words": critics.columns,
        "Mine": ("plum",),
    }
    assert saved_word_settings(project) == settings
