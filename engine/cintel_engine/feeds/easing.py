"""Rewrite a feed's XML to give the same text in a form that feedparser reads quickly and without raising."""

import html
import re
import sys
from functools import lru_cache

_LARGE_REFERENCE = re.compile(r"&#(?:[xX]([0-9a-fA-F]{4,})|(\d{5,}));")
_SURROGATES = range(0xD800, 0xE000)
_REFERENCE = re.compile(r"&#?\w{1,32};")
_UNUSED = (
    "pubDate|published|updated|issued|modified|created|category|comments|author|name|uri|email"
    r"|dc:(?:date|creator|subject)|(?:wfw|slash|thr|feedburner):\w+"
)
_PART = re.compile(
    rf"""<(?: !\[CDATA\[.*?(?:\]\]>|\Z) | !--.*?(?:-->|\Z)
        | (?P<opening>(?:description|summary|content)\b[^<>]*(?<!/)>) (?P<text>[^<]+)
        | (?P<unused>{_UNUSED}) (?:\s[^<>]*)? (?: /> | >(?:[^<]*|<!\[CDATA\[[^\]<]*\]\]>)</(?P=unused)> )
    )""",
    re.VERBOSE,
)
"""CDATA and comments are matched only so that nothing inside them is."""


def eased(xml: str) -> str:
    """Without dates, authors and tags, and with each text in one piece.

    The XML parser calls into Python for each line and each entity of a text, but once for a CDATA.
    """
    possible = _LARGE_REFERENCE.sub(_possible_reference, xml)
    return _PART.sub(_eased_part, possible.replace("\r", " ").replace("\n", " "))


def unescaped(text: str) -> str:
    """Only references that end in a semicolon: in an address, "&copy=1" is a parameter."""
    # The commonest go first, without a call for each.
    plainer = text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", '"')
    return _REFERENCE.sub(lambda reference: _character(reference[0]), plainer)


_character = lru_cache(maxsize=1024)(html.unescape)


def _possible_reference(reference: re.Match[str]) -> str:
    code = int(reference[1], 16) if reference[1] else int(reference[2].lstrip("0")[:9] or 0)
    return " " if code in _SURROGATES or code > sys.maxunicode else f"&#{code};"


def _eased_part(part: re.Match[str]) -> str:
    if part["unused"]:
        return " "
    if "&" not in (part["text"] or ""):
        return part[0]
    return f"<{part['opening']}<![CDATA[{unescaped(part['text']).replace(']]>', ']]]]><![CDATA[>')}]]>"
