"""A feed as the project keeps it: where it comes from, and the text last read from there."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from typing import Any, NamedTuple

from cintel_engine.errors import CintelError


class FeedError(CintelError):
    """One feed cannot be read. The others are not affected."""


class WebPageError(FeedError):
    """Its one argument is the address of the feed that the page advertises, or empty."""

    def __str__(self) -> str:
        return "This is a web page, not a feed."


class Origin(StrEnum):
    WEB = "web"
    FILE = "file"
    SAMPLE = "sample"
    """Lives in the project alone, so there is nothing to refresh."""


class Entry(NamedTuple):
    """Plain text, without markup."""

    title: str
    text: str


@dataclass(frozen=True)
class Feed:
    source: str
    """The address or path as the user gave it. It tells the feeds of a list apart."""
    origin: Origin = Origin.WEB
    title: str = ""
    """Set once, by an imported list or the first reading, so that a table's rows keep matching the list."""
    entries: tuple[Entry, ...] = ()
    error: str = ""
    """Why the last attempt failed. The entries are then those of the last success."""
    advertised: str = ""
    """The feed's own address, where `source` is a web page that points to it or a file that names it."""
    etag: str = ""
    last_modified: str = ""
    read_at: float = 0.0
    """The last success in seconds since the epoch, or 0."""
    retry_at: float = 0.0
    """The server asked not to be called before this time."""

    @property
    def name(self) -> str:
        return self.title or self.source

    @property
    def address(self) -> str:
        return self.advertised or self.source

    @property
    def untried(self) -> bool:
        return not (self.read_at or self.entries or self.error)

    def to_json(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return values | {"origin": self.origin.value, "entries": [list(entry) for entry in self.entries]}

    @staticmethod
    def from_json(data: Mapping[str, Any]) -> Feed:
        """Raises `KeyError`, `TypeError` or `ValueError` for what `to_json` cannot have written."""
        texts = ("source", "title", "error", "advertised", "etag", "last_modified")
        values: dict[str, Any] = {key: _text(data[key]) for key in texts}
        return Feed(
            origin=Origin(data["origin"]),
            entries=tuple(Entry(_text(title), _text(text)) for title, text in data["entries"]),
            read_at=float(data["read_at"]),
            retry_at=float(data["retry_at"]),
            **values,
        )


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"Expected text, found {type(value).__name__}")
    return value


def with_added(feeds: Iterable[Feed], added: Iterable[Feed]) -> tuple[Feed, ...]:
    """The list, then each added feed that it does not have yet."""
    result = {feed.source: feed for feed in feeds}
    advertised = {feed.advertised for feed in result.values() if feed.origin is Origin.WEB}
    fresh: dict[str, Feed] = {}
    for feed in added:
        if feed.source not in result and feed.source not in advertised:
            fresh.setdefault(feed.source, feed)
    return (*result.values(), *_titled_apart(fresh.values(), result.values()))


def with_updated(feeds: Iterable[Feed], updated: Iterable[Feed]) -> tuple[Feed, ...]:
    """The list with newer readings of its feeds. A feed that has left the list stays out."""
    result = {feed.source: feed for feed in feeds}
    newer = [feed for feed in updated if feed.source in result]
    retitled = [feed for feed in newer if feed.title != result[feed.source].title]
    apart = _titled_apart(retitled, result.values())
    return tuple((result | {feed.source: feed for feed in [*newer, *apart]}).values())


def _titled_apart(feeds: Iterable[Feed], others: Iterable[Feed]) -> list[Feed]:
    """Number each title that one of `others`, or an earlier feed, has already."""
    # Imported here: parsing processes load this module, and should start without NumPy and SciPy.
    from cintel_engine.table import unique_names

    feeds, taken = list(feeds), [other.title for other in others]
    titles = unique_names([*taken, *(feed.title for feed in feeds)])[len(taken) :]
    return [replace(feed, title=feed.title and title) for feed, title in zip(feeds, titles, strict=True)]
