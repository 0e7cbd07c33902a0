"""OPML, the subscription list that feed readers exchange."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from cintel_engine.feeds.easing import unescaped
from cintel_engine.feeds.model import Feed, Origin
from cintel_engine.phrases import counted

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_OUTLINE = re.compile(r"<outline\b", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\b(xmlUrl|text|title)\s*=\s*(["'])(.*?)\2""", re.IGNORECASE | re.DOTALL)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def listed_in_opml(text: str) -> list[tuple[str, str]]:
    """The address and title of each feed, whatever folder it is in.

    Not through a parser: real lists hold raw quotes and tags in their descriptions, and those derail one.
    """
    listed = []
    for outline in _OUTLINE.split(_COMMENT.sub("", text))[1:]:
        found = {
            name.lower(): " ".join(unescaped(value).split()) for name, _, value in _ATTRIBUTE.findall(outline)
        }
        if found.get("xmlurl"):
            listed.append((found["xmlurl"], found.get("text") or found.get("title", "")))
    return listed


def feeds_as_opml(feeds: Iterable[Feed]) -> bytes:
    body = Element("body")
    body.extend(map(_outline, feeds))
    return _document("Feeds", body)


def rows_are_feeds(rows: Sequence[str], feeds: Iterable[Feed]) -> bool:
    """Whether groups of these rows can be exported with `groups_as_opml`."""
    return bool(rows) and {feed.name for feed in feeds}.issuperset(rows)


def groups_as_opml(groups: Mapping[str, Sequence[str]], feeds: Iterable[Feed]) -> bytes:
    """A folder for each group of row names. The feeds in no group follow, so that no subscription is lost."""
    ungrouped = {feed.name: feed for feed in feeds}
    body = Element("body")
    for group, rows in groups.items():
        folder = SubElement(body, "outline", text=_legal(group), title=_legal(group))
        folder.extend([_outline(ungrouped.pop(row)) for row in rows if row in ungrouped])
    body.extend(map(_outline, ungrouped.values()))
    return _document("Feeds in groups", body)


def local_remark(feeds: Iterable[Feed]) -> str:
    """What the user should know before giving the list to a feed reader."""
    if count := sum(map(_is_only_on_disk, feeds)):
        return f"It names the file on this computer for {counted(count, 'feed')} with no web address."
    return ""


def _is_only_on_disk(feed: Feed) -> bool:
    return feed.origin is Origin.FILE and not feed.advertised


def _outline(feed: Feed) -> Element:
    address = Path(feed.source).absolute().as_uri() if _is_only_on_disk(feed) else feed.address
    name = _legal(feed.name)
    return Element("outline", type="rss", text=name, title=name, xmlUrl=_legal(address))


def _document(title: str, body: Element) -> bytes:
    root = Element("opml", version="2.0")
    SubElement(SubElement(root, "head"), "title").text = title
    root.append(body)
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _legal(text: str) -> str:
    return _NOT_XML.sub("", text)
