import json
from collections import Counter
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cintel_engine.feeds.model import Entry, FeedError
from cintel_engine.feeds.parsing import parse_feed
from cintel_engine.feeds.words import words_of
from tests.engine.feeds.server import rss

INPUTS = Path(__file__).parent / "inputs"


def words_in(body, charset=""):
    return words_of(" ".join(text for entry in parse_feed(body, charset).entries for text in entry))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("bad-character-reference.xml", "tomato tomato basil"),
        ("one-bad-byte.xml", "böreği böreği crème"),
        ("markup.xml", "salt pepper café"),
        ("content-only.atom", "walnut"),
    ],
)
def test_awkward_files(name, words):
    assert words_in((INPUTS / name).read_bytes()) == Counter(["notes", *words.split()])


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ((INPUTS / "login-page.xml").read_bytes(), "a web page, not a feed"),
        (b"<html><body><pre><rss version='2.0'></pre></body></html>", "a web page, not a feed"),
        (b" \n", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not an RSS, Atom or JSON feed"),
        (b"/etc/hostname", "not an RSS, Atom or JSON feed"),
        (b'<rss version="2.0"><channel><title>Cut', "cut short"),
        (b'{"rss": {}}', "not a JSON Feed"),
        (b'{"version": "https://jsonfeed.org/version/1", "items": 3}', "no list of items"),
        (b"[" * 5000, "damaged"),
    ],
    ids=range(9),
)
def test_what_is_not_a_feed_says_what_it_is(body, cause):
    with pytest.raises(FeedError, match=cause):
        parse_feed(body)


@pytest.mark.parametrize(
    ("declared", "codec", "text"),
    [
        ("Shift_JIS", "cp932", "①髙橋さん"),
        ("EUC-KR", "cp949", "똠방각하"),
        ("gb2312", "gb18030", "朱镕基 𠮷"),
        ("ISO-8859-1", "cp1252", "cœur “crème”"),
        ("TIS-620", "cp874", "ภาษาไทย…"),
        ("UTF-16", "utf-16", "Привет"),
        ("UTF-16", "utf-8", "Привет"),
    ],
)
def test_encodings_are_read_as_a_browser_reads_them(declared, codec, text):
    body = f'<?xml version="1.0" encoding="{declared}"?>{rss("T", text).decode()}'.encode(codec)
    assert parse_feed(body).entries[0].text == text


def test_the_servers_charset_outranks_the_declaration():
    body = f'<?xml version="1.0" encoding="utf-8"?>{rss("T", "привет").decode()}'.encode("koi8-r")
    assert words_in(body, "koi8-r") == {"привет": 1}


@pytest.mark.parametrize("text", ["café", "naïve — yes", "日本"])
def test_undeclared_utf8_stays_utf8(text):
    assert parse_feed(rss("T", text)).entries[0].text == text


def test_the_fullest_text_is_taken_and_a_repeated_entry_counts_once():
    entry = """<entry><id>1</id><title>a &lt;b&gt;</title><summary>short</summary><content type="xhtml">
        <div xmlns="http://www.w3.org/1999/xhtml"><p><b>L</b>ong<br/>text</p><p>here</p></div></content></entry>"""
    body = f'<feed xmlns="http://www.w3.org/2005/Atom">{entry * 2}</feed>'
    assert parse_feed(body.encode()).entries == (Entry("a <b>", "Long text here"),)


def test_json_feed():
    items = [
        {"title": "One", "content_html": "<p>a &amp; b</p>", "summary": "a"},
        {"content_text": "x\ud800"},
        7,
    ]
    feed = {"version": "https://jsonfeed.org/version/1.1", "title": "J", "items": items}
    parsed = parse_feed(json.dumps(feed).encode())
    assert (parsed.title, parsed.entries) == ("J", (Entry("One", "a & b"), Entry("", "x")))


def test_entities_neither_read_files_nor_expand(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    doctype = f'<!DOCTYPE rss [\n<!ENTITY x SYSTEM "{secret.as_uri()}">\n<!ENTITY y "{"boom " * 99}">\n]>'
    words = words_in(doctype.encode() + rss("T", "plain @").replace(b"@", b"&x; &y;"))
    assert words["plain"] == 1
    assert not words.keys() & {"hidden", "boom"}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("CAFÉ cafe\u0301 Ｃａｆé", "café café café"),
        ("Straße STRASSE İzmir", "strasse strasse izmir"),
        ("Привет, МИР!", "привет мир"),
        ("ฉันรักภาษาไทย", "ฉัน รัก ภาษา ไทย"),
        ("東京の天気", "東京 の 天気"),
        ("我们喜欢音乐", "我们 喜欢 音乐"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("Anna’s l'eau don’t co\u00adop", "anna eau don't coop"),
        ("mp3 42 3.14 https://a.example/path?q=word 🙂 end. end", "mp3 end end"),
    ],
)
def test_words(text, words):
    assert words_of(text) == Counter(words.split())


@given(
    st.lists(st.sampled_from(["&", "&amp;", "&lt;", "<", ">", "]]>", "<name>n</name>", "<!--", "é", " a"]))
)
def test_plain_text_comes_back_as_it_was_however_it_is_wrapped(pieces):
    text = "".join(pieces).strip()
    for wrapped in (escape(text), f"<![CDATA[{text.replace(']]>', ']]]]><![CDATA[>')}]]>"):
        entry = f'<entry><author><name>Jo</name></author><content type="text">{wrapped}</content></entry>'
        body = (
            f'<?xml version="1.0" encoding="utf-8"?><feed xmlns="http://www.w3.org/2005/Atom">{entry}</feed>'
        )
        assert parse_feed(body.encode()).entries == (Entry("", text),)
