"""Real feeds in many languages and encodings."""

import re
from pathlib import Path

import pytest

from cintel_engine.feeds.corpus import build_corpus
from cintel_engine.feeds.model import with_updated
from cintel_engine.feeds.refresh import refresh
from cintel_engine.feeds.sources import feeds_in_file
from cintel_engine.feeds.word_table import build_word_table
from tests.engine.feeds.groups import default_groups

LANGUAGES = {
    "euc-jp|shift_jis": "[ぁ-ん]",
    "euc-kr": "[가-힣]",
    "big5|gb2312|kc0011": "[的元]",
    "koi8|russian|iconv": "[а-я]{5}",
    "hungarian|anitabee|pihgy": "[őűéá]",
    "tis-620": "[ก-ฮ]",
}
"""By file name: letters that the text must have."""
OTHERS = {
    "greek": "[α-ω]{5}",
    "hebrew": "[א-ת]{4}",
    "no_encoding": "é",
    "big5": "[這個們]",
    "gb2312": "[这个们]",
}


@pytest.fixture(scope="module")
def captured(shared_data):
    feeds = [
        feed for path in sorted((shared_data / "feeds/captured").iterdir()) for feed in feeds_in_file(path)
    ]
    outcomes = refresh(feeds)
    feeds = with_updated(feeds, [outcome.feed for outcome in outcomes])
    return feeds, build_corpus(feeds, {feed.entries: counts for feed, counts in outcomes if counts})


def named(feeds, pattern):
    return [feed for feed in feeds if re.search(pattern, Path(feed.source).name)]


def text_of(feed):
    return " ".join(text for entry in feed.entries for text in entry)


def test_each_is_read_whole_or_fails_for_a_true_reason(captured):
    feeds, _ = captured
    assert {Path(feed.source).name: feed.error for feed in feeds if not feed.entries} == {
        "cp932--hardsoft.at.webry.info.xml": "This is a web page, not a feed.",
        "netnewswire--ScriptingNews.json": "This is JSON, but not a JSON Feed.",
    }
    assert not [feed.source for feed in feeds if re.search("[\ufffd\x80-\x9f]|Ã.|â€", text_of(feed))]
    for pattern, letters in (LANGUAGES | OTHERS).items():
        assert all(re.search(letters, text_of(feed)) for feed in named(feeds, pattern)), pattern


def test_with_default_settings_feeds_of_one_language_cluster_together(captured):
    feeds, corpus = captured
    table = build_word_table(corpus).table
    groups, finer = default_groups(table), default_groups(table, 11)
    for pattern in (*LANGUAGES, "hebrew", "miniflux--encoding|3960"):
        names = {feed.name for feed in named(feeds, pattern)}
        assert any(names <= group for group in groups), pattern
        assert names in finer, pattern
    english = {feed.name for feed in named(feeds, "feedjira|tpm|medscape|expertopinion")}
    foreign = {feed.name for feed in named(feeds, "greek|no_encoding|pappacoda")}
    assert not [group for group in groups if group & english and group & foreign]
