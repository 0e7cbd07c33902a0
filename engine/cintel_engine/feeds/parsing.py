"""From the bytes of an RSS, Atom or JSON feed to plain text. Slow and pure Python: run it in `Workers`."""

import io
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import feedparser

from cintel_engine.feeds.decoding import decoded
from cintel_engine.feeds.easing import eased
from cintel_engine.feeds.markup import advertised_feed, html_text
from cintel_engine.feeds.model import Entry, FeedError, WebPageError
from cintel_engine.feeds.words import WordCounts, count_words

_FEED_ROOT = r"(?:\w+:)?(?:rss|feed|rdf)"
_ROOT = re.compile(rf"<!--.*?(?:-->|\Z)|<(?:({_FEED_ROOT})|(html|head|body|!doctype html))[\s>]", re.I | re.S)
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class Parsed(NamedTuple):
    title: str
    own_address: str
    entries: tuple[Entry, ...]


def parse_and_count(body: bytes, charset: str) -> tuple[Parsed, WordCounts]:
    parsed = parse_feed(body, charset)
    return parsed, count_words(parsed.entries)


def parse_feed(body: bytes, charset: str = "") -> Parsed:
    text = decoded(body, charset).lstrip("\ufeff \t\r\n")
    if not text:
        raise FeedError("This is empty, not a feed.")
    if text.startswith(("{", "[")):
        return _parse_json(text)
    root = next((found for found in _ROOT.finditer(text) if found.lastindex), None)
    if root and root[1]:
        # Leaving out what comes before the root leaves out entity definitions, which can expand without end.
        return _parse_xml(text[root.start() :])
    link = advertised_feed(text)
    if root or link:
        raise WebPageError(link)
    raise FeedError("This is not an RSS, Atom or JSON feed.")


def _parse_xml(text: str) -> Parsed:
    body = eased(text).encode()
    # The sanitiser and the link resolver take most of feedparser's time, and only the text is kept.
    result = feedparser.parse(io.BytesIO(body), sanitize_html=False, resolve_relative_uris=False)
    if not result.entries and (result.bozo or not result.get("version")):
        raise FeedError("This feed is damaged or cut short: no entry can be read.")
    own = (link.get("href", "") for link in result.feed.get("links", ()) if link.get("rel") == "self")
    entries = ((item.get("id") or item.get("link"), _xml_entry(item)) for item in result.entries)
    return Parsed(_detail_text(result.feed.get("title_detail")), next(own, ""), _each_once(entries))


def _xml_entry(item: Mapping[str, Any]) -> Entry:
    versions = [*item.get("content", ()), item.get("summary_detail")]
    distinct = {version["value"]: version for version in versions if version}
    fullest = max(map(_detail_text, distinct.values()), key=len, default="")
    return Entry(_detail_text(item.get("title_detail")), fullest)


def _detail_text(detail: Mapping[str, str] | None) -> str:
    if not detail:
        return ""
    return _tidy(detail["value"] if detail["type"] == "text/plain" else html_text(detail["value"]))


def _parse_json(text: str) -> Parsed:
    try:
        feed = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        raise FeedError("This is damaged or cut-short JSON, not a feed.") from None
    if not isinstance(feed, dict) or "jsonfeed.org" not in _field(feed, "version"):
        raise FeedError("This is JSON, but not a JSON Feed.")
    if not isinstance(items := feed.get("items"), list):
        raise FeedError("This JSON Feed has no list of items.")
    entries = ((_field(item, "id"), _json_entry(item)) for item in items if isinstance(item, dict))
    return Parsed(_tidy(_field(feed, "title")), _field(feed, "feed_url"), _each_once(entries))


def _json_entry(item: Mapping[str, Any]) -> Entry:
    versions = html_text(_field(item, "content_html")), _field(item, "content_text"), _field(item, "summary")
    return Entry(_tidy(_field(item, "title")), max(map(_tidy, versions), key=len))


def _field(item: Mapping[str, Any], key: str) -> str:
    value = item.get(key)
    return _LONE_SURROGATE.sub(" ", value) if isinstance(value, str) else ""


def _each_once(entries: Iterable[tuple[str | None, Entry]]) -> tuple[Entry, ...]:
    """Without the entries that repeat an earlier one, id and all."""
    return tuple({(key or at, entry): entry for at, (key, entry) in enumerate(entries)}.values())


def _tidy(text: str) -> str:
    return " ".join(text.split())
