"""Ready projects for trying every tab offline."""

import json
from typing import Any

from cintel_engine.feeds.model import Entry, Feed, Origin
from cintel_engine.project import Project
from cintel_engine.table import Kind, Table
from cintel_resources import SAMPLES


def critics() -> Project:
    """The film ratings from Toby Segaran's *Programming Collective Intelligence*."""
    return Project.of("Critics", Table.from_dict(_read("critics.json")))


def wish_list() -> Project:
    wishes = {
        person: dict.fromkeys(items, 1.0) for person, items in _read("wish-list.json")["people"].items()
    }
    return Project.of("Wish list (made up)", Table.from_dict(wishes, Kind.COUNTS))


def feeds() -> Project:
    """Twelve feeds on four topics, and their word table."""
    from cintel_engine.feeds.corpus import build_corpus
    from cintel_engine.feeds.in_project import with_word_table
    from cintel_engine.feeds.settings import DEFAULT_WORDS
    from cintel_engine.feeds.word_table import build_word_table

    made_up = tuple(
        Feed(feed["address"], Origin.SAMPLE, feed["title"], tuple(map(Entry._make, feed["entries"].items())))
        for feed in _read("feeds.json")["feeds"]
    )
    table = build_word_table(build_corpus(made_up)).table
    return with_word_table(Project({}, "", made_up), table, DEFAULT_WORDS, "Feed words (made up)")


def _read(name: str) -> Any:
    return json.loads((SAMPLES / name).read_text("utf-8"))
