"""How much a feed may take of the user's time and memory, and how hard a server may be pressed."""

from dataclasses import dataclass
from pathlib import Path

from cintel_engine.feeds.model import FeedError
from cintel_engine.phrases import format_bytes


@dataclass(frozen=True)
class Limits:
    seconds: float = 20
    """For a whole response, redirects included."""
    size: int = 20_000_000
    """In bytes, after decompression."""
    redirects: int = 10
    longest_wait: float = 5
    """A Retry-After up to this long is waited for, once."""
    feeds_at_once: int = 48
    first_per_host: int = 6
    most_per_host: int = 16

    def require_size(self, size: int) -> None:
        if size > self.size:
            raise FeedError(f"This is larger than the limit of {format_bytes(self.size)}.")

    def read_file(self, path: Path) -> bytes:
        try:
            if not path.is_file():
                raise FeedError("This is not a file." if path.exists() else "There is no such file.")
            self.require_size(path.stat().st_size)
            return path.read_bytes()
        except OSError as error:
            raise FeedError(f"This file cannot be read: {error.strerror}.") from None


DEFAULT_LIMITS = Limits()
