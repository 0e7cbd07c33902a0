"""Read many feeds at once, from the web and from disk. Each succeeds or fails by itself."""

import asyncio
import time
from asyncio import Semaphore
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urljoin

from cintel_engine.feeds.addresses import host_of
from cintel_engine.feeds.download import BusyError, Downloader
from cintel_engine.feeds.limits import DEFAULT_LIMITS, Limits
from cintel_engine.feeds.model import Feed, FeedError, Origin, WebPageError
from cintel_engine.feeds.parsing import Parsed, parse_and_count
from cintel_engine.feeds.words import WordCounts
from cintel_engine.feeds.workers import Workers
from cintel_engine.progress import UNWATCHED, Progress

LONGEST_TITLE = 200


class Outcome(NamedTuple):
    feed: Feed
    counts: WordCounts | None = None
    """Of its entries, if they are new."""


def refresh(
    feeds: Sequence[Feed],
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = UNWATCHED,
    arrived: Callable[[Outcome], object] | None = None,
) -> list[Outcome]:
    """The outcomes in the order of `feeds`. `arrived` gets each one at once, so Cancel need not lose it."""
    # In a thread of its own, where Ctrl+C cannot strike in the middle of a download.
    with Workers(parse_and_count, len(feeds)) as workers, ThreadPoolExecutor(1) as thread:
        reader = _Reader(limits, Downloader(limits), workers, Semaphore(limits.feeds_at_once), arrived)
        try:
            reading = thread.submit(reader.run, feeds, progress)
            while wait([reading], timeout=0.1).not_done:
                pass  # Ctrl+C is heard only between waits.
            return reading.result()
        finally:
            reader.stop.cancel()


@dataclass(frozen=True)
class _Reader:
    limits: Limits
    downloader: Downloader
    workers: Workers[tuple[Parsed, WordCounts]]
    places: Semaphore
    arrived: Callable[[Outcome], object] | None
    stop: Progress = field(default_factory=Progress)

    def run(self, feeds: Sequence[Feed], progress: Progress) -> list[Outcome]:
        # Not `asyncio.run`, which on Cancel would wait for name look-ups that cannot be interrupted.
        with closing(asyncio.new_event_loop()) as loop:
            loop.set_default_executor(ThreadPoolExecutor(self.limits.feeds_at_once))
            try:
                return loop.run_until_complete(self._read_all(feeds, progress))
            finally:
                loop.run_until_complete(loop.shutdown_asyncgens())

    async def _read_all(self, feeds: Sequence[Feed], progress: Progress) -> list[Outcome]:
        tasks = {at: asyncio.create_task(self._read(feeds[at])) for at in _hosts_in_turn(feeds)}
        waiting = set(tasks.values())
        try:
            while waiting:
                self.stop.check()
                done = len(feeds) - len(waiting)
                progress.update(done / len(feeds), f"{done:,} of {len(feeds):,}")
                _, waiting = await asyncio.wait(waiting, timeout=0.1)
            return [tasks[at].result() for at in range(len(feeds))]
        finally:
            # More than once: a connection that is just being made can swallow a cancellation.
            while waiting:
                for task in waiting:
                    task.cancel()
                _, waiting = await asyncio.wait(waiting, timeout=0.05)
            await self.downloader.close()

    async def _read(self, feed: Feed) -> Outcome:
        async with self.places:
            try:
                outcome = await self._attempt(feed)
            except BusyError as busy:
                outcome = Outcome(replace(feed, error=str(busy), retry_at=busy.until))
            except FeedError as error:
                outcome = Outcome(replace(feed, error=str(error)))
        if self.arrived:
            self.arrived(outcome)
        return outcome

    async def _attempt(self, feed: Feed) -> Outcome:
        if feed.origin is Origin.SAMPLE or feed.retry_at > time.time():
            return Outcome(feed)
        if feed.origin is Origin.FILE:
            return await self._parse(feed, self.limits.read_file(Path(feed.source)))
        return await self._download(feed, may_follow_page=not feed.advertised)

    async def _download(self, feed: Feed, may_follow_page: bool) -> Outcome:
        validators = {"If-None-Match": feed.etag, "If-Modified-Since": feed.last_modified}
        download = await self.downloader.get(feed.address, {k: v for k, v in validators.items() if v})
        if download.response.status_code == 304 and any(validators.values()):
            return Outcome(replace(feed, error="", read_at=time.time()))
        newer = replace(
            feed, etag=download.validator("etag"), last_modified=download.validator("last-modified")
        )
        try:
            return await self._parse(newer, download.body, download.response.charset_encoding or "")
        except WebPageError as page:
            link = _web_link(str(download.response.url), page.args[0])
            if not (link and may_follow_page):
                raise
        return await self._download(replace(feed, advertised=link, etag="", last_modified=""), False)

    async def _parse(self, feed: Feed, body: bytes, charset: str = "") -> Outcome:
        parsed, counts = await asyncio.wrap_future(self.workers.submit(body, charset))
        if feed.entries and not parsed.entries:
            raise FeedError("This feed has no entries now.")
        if feed.origin is Origin.FILE and host_of(parsed.own_address):
            feed = replace(feed, advertised=parsed.own_address)
        # Never the whole address or path: rows are shown in figures, and addresses can hold private keys.
        title = feed.title or parsed.title[:LONGEST_TITLE] or host_of(feed.source) or Path(feed.source).stem
        return Outcome(
            replace(feed, title=title, entries=parsed.entries, error="", read_at=time.time()), counts
        )


def _web_link(page: str, link: str) -> str:
    try:
        address = urljoin(page, link)
    except ValueError:
        return ""
    return address if link and host_of(address) else ""


def _hosts_in_turn(feeds: Sequence[Feed]) -> list[int]:
    """An order in which a host with many feeds does not keep the others waiting."""
    turns: defaultdict[str, count[int]] = defaultdict(count)
    return sorted(range(len(feeds)), key=lambda at: next(turns[host_of(feeds[at].address)]))
