import gzip
import multiprocessing
import os
import socket
import threading
import time
from email.utils import formatdate

import pytest

from cintel_engine.errors import Cancelled
from cintel_engine.feeds.limits import Limits
from cintel_engine.feeds.model import Feed, FeedError, Origin
from cintel_engine.feeds.refresh import refresh
from cintel_engine.feeds.workers import Workers
from cintel_engine.progress import Progress
from tests.engine.feeds.server import HOSTILE, QUICK, rss


def read(*feeds, limits=QUICK):
    feeds = [Feed(feed) if isinstance(feed, str) else feed for feed in feeds]
    return [outcome.feed for outcome in refresh(feeds, limits)]


def test_each_failure_names_its_cause_and_spares_the_others(server):
    good = server.add("/good", gzip.compress(rss("Good", "text")), headers={"Content-Encoding": "gzip"})
    server.add("/bad-gzip", b"not gzip", headers={"Content-Encoding": "gzip"})
    server.add("/bad-redirect", b"", 302, {"Location": "http://127.0.0.1:99999/"})
    server.add("/no-location", b"", 302)
    server.routes["/long-redirect"] = lambda reply: reply.send_for_ever(
        b" ", 0.01, 302, {"Location": "/good"}
    )
    causes = HOSTILE | {"/bad-gzip": "damaged", "/bad-redirect": "not valid", "/no-location": "HTTP 302"}
    *bad, first, second = read(*map(server.address, causes), good, server.address("/long-redirect"))
    for feed, cause in zip(bad, causes.values(), strict=True):
        assert cause in feed.error
    assert first.entries[0].text == second.entries[0].text == "text"
    assert len(server.asked("/loop")) == QUICK.redirects + 1


def test_connection_failures(server):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        closed = f"http://127.0.0.1:{deaf.getsockname()[1]}/"
        refused, not_secure = read(closed, server.address("/").replace("http", "https"))
    assert "refuses the connection" in refused.error
    assert "secure connection" in not_secure.error


def test_nothing_from_the_web_leads_to_a_local_file(server, tmp_path):
    (local := tmp_path / "local.xml").write_bytes(rss("Private", "secret"))
    page = f'<html><link rel="alternate" type="application/rss+xml" href="{local.as_uri()}">'
    moved = server.add("/moved", b"", 302, {"Location": local.as_uri()})
    feeds = read(
        moved,
        server.add("/home", page.encode()),
        server.add("/path", bytes(local)),
        local.as_uri(),
        str(local),
    )
    assert all(feed.error and not feed.entries for feed in feeds)
    assert read(Feed(str(local), Origin.FILE))[0].title == "Private"


def test_a_home_page_leads_to_its_feed_and_is_not_asked_again(server):
    server.add("/blog/feed", rss("Blog", "text"))
    server.add("/blog/", b'<html><link rel="alternate" type="application/rss+xml" href="feed"></html>')
    (feed,) = read(*read(server.add("/", b"", 301, {"Location": "/blog/"})))
    assert (feed.title, feed.address) == ("Blog", server.address("/blog/feed"))
    assert len(server.asked("/blog/")) == 1


def test_an_unchanged_feed_and_a_failed_refresh_keep_the_text(server):
    date = formatdate(0, usegmt=True)
    (first,) = read(server.add("/feed", rss("T", "text"), headers={"ETag": '"1"', "Last-Modified": date}))
    server.add("/feed", b"", 304)
    (unchanged,) = read(first)
    sent = server.asked("/feed")[1]
    assert (sent["If-None-Match"], sent["If-Modified-Since"]) == ('"1"', date)
    assert (unchanged.entries, unchanged.error) == (first.entries, "")
    server.add("/feed", b"<html>Log in</html>", headers={"ETag": '"2"'})
    (failed,) = read(unchanged)
    assert (failed.entries, failed.etag, failed.error) == (
        first.entries,
        '"1"',
        "This is a web page, not a feed.",
    )


def test_a_short_retry_after_is_waited_for_and_a_long_one_is_remembered(server):
    times = []

    def busy_once(reply):
        times.append(time.monotonic())
        reply.send(*((b"", 503, {"Retry-After": "1"}) if len(times) == 1 else (rss("T", "text"),)))

    server.routes["/soon"] = busy_once
    later = server.add("/later", b"", 429, {"Retry-After": formatdate(time.time() + 600, usegmt=True)})
    soon, later = read(server.address("/soon"), later)
    assert soon.entries
    assert times[1] - times[0] >= 1
    assert read(later) == [later]
    assert len(server.asked("/later")) == 1


def test_a_host_gets_a_few_requests_at_once(server):
    running, seen = [], []

    def slow(reply):
        running.append(reply)
        seen.append(len(running))
        time.sleep(0.1)
        running.remove(reply)
        reply.send(rss("T", "text"))

    server.routes |= {f"/{number}": slow for number in range(16)}
    feeds = read(
        *(server.address(f"/{number}") for number in range(16)),
        limits=Limits(first_per_host=2, most_per_host=4),
    )
    assert all(feed.entries for feed in feeds)
    assert 2 < max(seen) <= 4


def test_cancel_does_not_wait_for_a_silent_server_and_leaves_no_process(server):
    progress, arrived = Progress(), []
    feeds = [Feed(server.address("/silent")), Feed(server.add("/good", rss("Good", "text")))]
    with pytest.raises(Cancelled):
        refresh(
            feeds,
            Limits(seconds=3600),
            progress,
            lambda outcome: (arrived.append(outcome), progress.cancel()),
        )
    assert [outcome.feed.title for outcome in arrived] == ["Good"]
    assert not multiprocessing.active_children()


def test_a_worker_that_hangs_or_dies_fails_one_task_only():
    with Workers(time.sleep, 1, seconds_per_task=1.5) as workers:
        with pytest.raises(FeedError, match="still not read"):
            workers.submit(3600).result()
        assert workers.submit(0).result() is None
    with Workers(os._exit, 1) as workers, pytest.raises(FeedError, match="stopped unexpectedly"):
        workers.submit(1).result()


def test_leaving_the_workers_stops_a_running_task():
    threads = threading.active_count()
    with Workers(time.sleep, 1) as workers:
        futures = [workers.submit(3600) for _ in range(3)]
    assert all(future.done() for future in futures)
    assert threading.active_count() <= threads
