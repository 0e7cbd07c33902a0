"""From a feed list to the word table, against a plain feedparser loop; and the window's stalls meanwhile."""

import multiprocessing
import re
import time
from collections import Counter
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import feedparser

from benchmarks.harness import isolated, timed
from cintel_engine.feeds.corpus import build_corpus
from cintel_engine.feeds.model import Feed, with_updated
from cintel_engine.feeds.refresh import refresh
from cintel_engine.feeds.sources import feeds_in_file
from cintel_engine.feeds.word_table import build_word_table

CAPTURED = Path(__file__).parents[2] / "shared/data/feeds/captured"
DELAY = 0.2


def run(report):
    if not CAPTURED.is_dir():
        report.row("Feeds", "skipped: needs the captured feeds in ../shared")
        return
    paths = sorted(CAPTURED.iterdir())
    files = [feed for path in paths for feed in feeds_in_file(path)]
    with _served(paths) as base:
        served = [Feed(f"{base}/{number}") for number in range(100)]
        for job, feeds, target in (
            (f"{len(files)} feed files", files, 2),
            ("100 feeds after 200 ms", served, 10),
        ):
            ours, _ = timed(lambda feeds=feeds: _word_table(feeds))
            theirs, _ = timed(lambda feeds=feeds: _plain_loop(feeds))
            report.ratio(f"List to word table, {job}", ours, "feedparser loop", theirs, target)
            stall, _ = isolated(_longest_stall, feeds)
            report.time(f"Longest stall of the window, {job}", stall, 0.05)


def _word_table(feeds):
    """Includes starting the parsing processes."""
    outcomes = refresh(feeds)
    assert sum(bool(outcome.feed.entries) for outcome in outcomes) > 0.9 * len(feeds)
    feeds = with_updated(feeds, [outcome.feed for outcome in outcomes])
    return build_word_table(
        build_corpus(feeds, {feed.entries: counts for feed, counts in outcomes if counts})
    )


def _plain_loop(feeds):
    counts = {}
    for feed in feeds:
        entries = feedparser.parse(feed.source).entries
        text = " ".join(f"{entry.get('title', '')} {entry.get('summary', '')}" for entry in entries)
        counts[feed.source] = Counter(re.findall(r"\w+", re.sub(r"<[^>]+>", " ", text).lower()))
    return counts


def _longest_stall(feeds):
    """From pressing Build Table until the groups show."""
    from benchmarks.driver import driven_window

    with driven_window("feeds") as driver:
        window = driver.window
        driver.step("Add", lambda: window.document.set_feeds("Add Feeds", feeds))
        build = window.tab("feeds").words.build.click
        return driver.step("Build", build, until=lambda: window.jobs.idle).stall


@contextmanager
def _served(paths):
    """The files in turn, from one port of another process."""
    context = multiprocessing.get_context("spawn")
    ports = context.SimpleQueue()
    process = context.Process(target=_serve, args=(paths, ports), daemon=True)
    process.start()
    try:
        yield f"http://127.0.0.1:{ports.get()}"
    finally:
        process.kill()


def _serve(paths, ports):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            time.sleep(DELAY)
            self.send_response(200)
            self.send_header("Content-Type", "application/xml")
            self.end_headers()
            self.wfile.write(paths[int(self.path[1:]) % len(paths)].read_bytes())

        def log_message(self, *_):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    server = Server(("127.0.0.1", 0), Handler)
    ports.put(server.server_port)
    server.serve_forever()
