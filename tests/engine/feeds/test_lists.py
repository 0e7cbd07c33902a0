import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from cintel_engine.errors import FileError
from cintel_engine.feeds.model import Entry, Feed, Origin, with_added, with_updated
from cintel_engine.feeds.opml import feeds_as_opml, groups_as_opml, rows_are_feeds
from cintel_engine.feeds.sources import feeds_in_file, feeds_in_text
from tests.engine.feeds.server import rss


def test_typed_addresses():
    text = "# mine\nhttp://a.example/1, https://b.example/2?x=1,2\n\nc.example/blog\nfeed://d.example\nE.org: http://e.example"
    assert [feed.source for feed in feeds_in_text(text)] == [
        "http://a.example/1",
        "https://b.example/2?x=1,2",
        "https://c.example/blog",
        "https://d.example",
        "http://e.example",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_never_names_a_file_to_read(tmp_path, encoding):
    (local := tmp_path / "local.xml").write_bytes(rss("Private", "secret"))
    sources = ["http://a.example/", str(local), local.as_uri()]
    outlines = "".join(f'<outline xmlUrl="{source}"/>' for source in sources)
    for name, text in (
        ("list.txt", "\n".join(sources)),
        ("list.xml", f"<opml><body>{outlines}</body></opml>"),
    ):
        (tmp_path / name).write_text(text, encoding)
        feeds = feeds_in_file(tmp_path / name)
        assert [(feed.origin, bool(feed.error)) for feed in feeds] == [
            (Origin.WEB, at > 0) for at in range(3)
        ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("just some prose", "no http"), ("http://a.example\n" * 10_001, "at most")],
    ids=[0, 1],
)
def test_unusable_lists(tmp_path, text, cause):
    (tmp_path / "list.txt").write_text(text)
    with pytest.raises(FileError, match=cause):
        feeds_in_file(tmp_path / "list.txt")


def test_untidy_opml(tmp_path):
    (path := tmp_path / "list.opml").write_text(
        """<opml><body><!-- <outline xmlUrl="http://old.example"/> --><outline text="Folder">
        <outline text="Tom &amp; Jo's" description="by <a href="x">me</a>" xmlurl='http://a.example/?a&copy=1'/>"""
    )
    assert feeds_in_file(path) == [Feed("http://a.example/?a&copy=1", title="Tom & Jo's")]


@pytest.mark.parametrize(("name", "count"), [("Japan.opml", 8), ("Programming.opml", 50), ("Subs.opml", 207)])
def test_real_opml_files_import_and_survive_export(shared_data, tmp_path, name, count):
    feeds = feeds_in_file(shared_data / "feeds" / name)
    assert len(feeds) == count
    assert all(feed.title and not feed.error for feed in feeds)
    (tmp_path / name).write_bytes(feeds_as_opml(feeds))
    assert feeds_in_file(tmp_path / name) == feeds


def test_groups_become_folders_and_no_feed_is_lost():
    home = Feed("http://b.example", title="B", advertised="http://b.example/feed")
    feeds = [Feed("http://a.example/?x&y", title='<A> & "a"\x01'), home, Feed("http://failed.example")]
    body = ElementTree.fromstring(groups_as_opml({"<one>": [feeds[0].name], "two": ["B"]}, feeds))[1]
    assert [(folder.get("text"), [feed.get("xmlUrl") for feed in folder]) for folder in body] == [
        ("<one>", ["http://a.example/?x&y"]),
        ("two", ["http://b.example/feed"]),
        ("http://failed.example", []),
    ]
    assert rows_are_feeds(["B"], feeds)
    assert not rows_are_feeds(["B", "Toby"], feeds)


def test_two_feeds_with_one_title_stay_two_and_keep_their_names():
    feeds = with_added((), map(Feed, ["a", "b", "a", "c"]))
    feeds = with_updated(feeds, [replace(feed, title="News") for feed in [*feeds[:2], Feed("removed")]])
    assert [feed.name for feed in feeds] == ["News", "News (2)", "c"]
    feeds = with_updated(feeds, [feeds[1], Feed("c", title="News")])
    assert [feed.name for feed in feeds] == ["News", "News (2)", "News (3)"]


def test_json_keeps_every_field():
    feed = Feed("s", Origin.FILE, "t", (Entry("a", "b"),), "error", "link", "tag", "date", 1.5, 2.5)
    assert Feed.from_json(json.loads(json.dumps(feed.to_json()))) == feed
    with pytest.raises(TypeError):
        Feed.from_json(feed.to_json() | {"title": 3})
