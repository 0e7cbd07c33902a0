"""What is needed of HTML: its text, and the feed that a page advertises."""

import re

from selectolax.lexbor import LexborHTMLParser

_INLINE = "a|abbr|b|big|del|em|font|i|ins|mark|rb|ruby|s|small|span|strike|strong|sub|sup|tt|u|wbr"
_WORD_ENDING_TAG = re.compile(rf"<(?!/?(?:{_INLINE})[\s/>])(?=/?[a-z])", re.IGNORECASE)
_NOT_PROSE = ["script", "style", "noscript", "template", "iframe", "svg", "annotation", "rt", "rp"]
_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/rdf+xml", "application/feed+json")


def html_text(html: str) -> str:
    """`<p>salt</p><p>pepper</p>` is two words, and `<b>S</b>alt` is one."""
    if "<" not in html and "&" not in html:
        return html
    page = LexborHTMLParser(_WORD_ENDING_TAG.sub(" <", html))
    page.strip_tags(_NOT_PROSE, recursive=True)
    return page.body.text() if page.body else ""


def advertised_feed(html: str) -> str:
    """The first feed that the page links to, which by custom is its main one. May be relative or empty."""
    for link in LexborHTMLParser(html).css("link[rel~=alternate i][href][type]"):
        if (link.attributes["type"] or "").partition(";")[0].strip().lower() in _FEED_TYPES:
            return (link.attributes["href"] or "").strip()
    return ""
