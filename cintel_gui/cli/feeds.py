"""`cintel feeds`"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from cintel_engine.errors import CintelError, FileError
from cintel_engine.feeds.corpus import build_corpus
from cintel_engine.feeds.limits import DEFAULT_LIMITS, Limits
from cintel_engine.feeds.model import Feed, with_added, with_updated
from cintel_engine.feeds.refresh import refresh
from cintel_engine.feeds.settings import ALL_WORDS, DEFAULT_WORDS, Rows, Weighting, WordSettings
from cintel_engine.feeds.sources import feeds_in_file, web_feed
from cintel_engine.feeds.word_table import build_word_table
from cintel_engine.files.formats import TABLE_FORMATS, require_format
from cintel_engine.files.writing import write_table
from cintel_engine.phrases import counted
from cintel_gui.cli.common import non_negative_int, notice, positive_int


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sources", nargs="+", metavar="SOURCE", help="an address, a feed file, an OPML file or a text list")
    add("--out", required=True, type=Path, metavar="TABLE", help=".txt has the layout of blogdata.txt")
    add("--all-words", action="store_true", help="turn the word filters off, except any given below")
    add("--rows", choices=[*map(str, Rows)], default=Rows.FEEDS, help="default: feeds")
    add("--weighting", choices=[*map(str, Weighting)], default=Weighting.COUNTS, help="default: counts")
    add(
        "--share",
        nargs=2,
        type=float,
        metavar=("MIN", "MAX"),
        help="keep words used by MIN to MAX per cent of the rows (default: suited to the list)",
    )
    add("--keep-stop-words", action="store_true", help="keep words such as “the” and “und”")
    add("--no-languages", action="store_true", help="add no column for each language of a mixed list")
    add("--ignore", default="", metavar="WORDS", help="stop words of your own, separated by spaces")
    add(
        "--most-words",
        type=non_negative_int,
        metavar="N",
        help=f"the vocabulary cap, 0 for none (default: {DEFAULT_WORDS.most_words})",
    )
    add(
        "--timeout",
        type=positive_int,
        default=DEFAULT_LIMITS.seconds,
        metavar="SECONDS",
        help="for a whole response (default: %(default)s)",
    )


def run(arguments: argparse.Namespace) -> None:
    settings = _settings(arguments)
    _require_usable_output(arguments.out, arguments.sources)
    feeds = with_added((), (feed for source in arguments.sources for feed in _feeds_of(source)))
    notice(f"Reading {counted(len(feeds), 'feed')}…")
    outcomes = refresh(feeds, Limits(seconds=arguments.timeout))
    feeds = with_updated(feeds, (outcome.feed for outcome in outcomes))
    for feed in feeds:
        if not feed.entries:
            notice(f"{feed.source}: {feed.error or 'This feed has no entries.'}")
    corpus = build_corpus(feeds, {feed.entries: counts for feed, counts in outcomes if counts})
    if not corpus.feeds:
        raise CintelError("No feed gave any entries, so no table was written.")
    built = build_word_table(corpus, settings)
    write_table(built.table, arguments.out)
    height, width = built.table.shape
    size = f"{built.table.row_noun.counted(height)} × {counted(width, 'word')}"
    for text in (*built.notices, f"Wrote {size} to {arguments.out}."):
        notice(text)


def _settings(arguments: argparse.Namespace) -> WordSettings:
    given: dict[str, Any] = {
        "rows": Rows(arguments.rows),
        "weighting": Weighting(arguments.weighting),
        "share": arguments.share and tuple(arguments.share),
        "drop_stop_words": False if arguments.keep_stop_words else None,
        "mark_languages": False if arguments.no_languages else None,
        "own_stop_words": arguments.ignore,
        "most_words": arguments.most_words,
    }
    chosen = {name: value for name, value in given.items() if value is not None}
    return replace(ALL_WORDS if arguments.all_words else DEFAULT_WORDS, **chosen)


def _require_usable_output(out: Path, sources: list[str]) -> None:
    """Known before any server is troubled."""
    require_format(out, TABLE_FORMATS)
    if not out.parent.is_dir():
        raise FileError(f"There is no folder “{out.parent}”.")
    if any(out.resolve() == Path(source).resolve() for source in sources):
        raise FileError(f"“{out}” is one of the sources. Give the table another name.")


def _feeds_of(source: str) -> list[Feed]:
    return [web_feed(source)] if "://" in source else feeds_in_file(Path(source))
