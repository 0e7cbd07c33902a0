"""Turn what the user types or picks into feeds that are yet to be read. Nothing here uses the network."""

import re
from pathlib import Path

from cintel_engine.errors import FileError
from cintel_engine.feeds.addresses import NOT_AN_ADDRESS, completed, host_of
from cintel_engine.feeds.decoding import decoded
from cintel_engine.feeds.limits import DEFAULT_LIMITS
from cintel_engine.feeds.model import Feed, FeedError, Origin
from cintel_engine.feeds.opml import listed_in_opml

MOST_LISTED = 10_000
_OPML = re.compile(r"<opml[\s>]", re.IGNORECASE)
_SEPARATOR = re.compile(r"[,;]\s+|[,;](?=https?://)|\s+")
_LIST_SUFFIXES = (".txt", ".opml")


def web_feed(address: str, title: str = "") -> Feed:
    """Whatever a list names is a web address or a failure, never a file to be read."""
    source = completed(address)
    return Feed(source, title=title, error="" if host_of(source) else NOT_AN_ADDRESS)


def feeds_in_text(text: str) -> list[Feed]:
    """The addresses on each line but a # comment. A line with none becomes a failed feed, to be seen."""
    feeds: list[Feed] = []
    for line in map(str.strip, text.splitlines()):
        if line and not line.startswith("#"):
            words = [word.strip("<>\"'") for word in _SEPARATOR.split(line)]
            # Beside a full address, "Example.org" is its title.
            words = [word for word in words if "://" in word] or words
            feeds += [feed for feed in map(web_feed, words) if not feed.error] or [web_feed(line)]
            _require_few(len(feeds))
    return feeds


def feeds_in_file(path: Path) -> list[Feed]:
    """The feeds of an OPML file or a text list; any other file is taken for a feed itself."""
    is_list = path.suffix.lower() in _LIST_SUFFIXES
    try:
        body = DEFAULT_LIMITS.read_file(path)
        opening = body[:2000].replace(b"\0", b"").decode("ascii", "ignore").lstrip()
        if _OPML.search(opening):
            return _require_addresses([web_feed(*listed) for listed in listed_in_opml(decoded(body))])
        if not opening.startswith(("<", "{", "[")) and (is_list or re.match("https?://|#", opening)):
            return _require_addresses(feeds_in_text(decoded(body).lstrip("\ufeff")))
    except FeedError as error:
        if is_list:
            raise FileError(f"“{path.name}” cannot be imported. {error}") from None
    return [Feed(str(path.resolve()), Origin.FILE)]


def _require_addresses(feeds: list[Feed]) -> list[Feed]:
    if all(feed.error for feed in feeds):
        raise FeedError("It lists no http or https address.")
    _require_few(len(feeds))
    return feeds


def _require_few(count: int) -> None:
    if count > MOST_LISTED:
        raise FeedError(f"A list can have at most {MOST_LISTED:,} feeds.")
