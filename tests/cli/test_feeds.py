import json

import pytest

from tests.engine.feeds.server import rss, serving


@pytest.fixture
def feed_file(tmp_path):
    (path := tmp_path / "feed.xml").write_bytes(rss("News", "the pear and the plum"))
    return path


def test_every_kind_of_source_gives_the_layout_of_blogdata(cintel, tmp_path, feed_file):
    with serving() as server:
        first, second, third = (server.add(f"/{word}", rss("News", word)) for word in ("pear", "plum", "fig"))
        (tmp_path / "list.txt").write_text(f"{second}\n{server.address('/missing')}\n")
        (tmp_path / "list.opml").write_text(f'<opml><outline text="Figs" xmlUrl="{third}"/></opml>')
        outcome = cintel(
            "feeds", first, feed_file, *sorted(tmp_path.glob("list.*")), "--out", tmp_path / "out.txt"
        )
    assert (outcome.status, outcome.out) == (0, "")
    assert "/missing: There is nothing at this address" in outcome.err
    assert (tmp_path / "out.txt").read_text("utf-8").splitlines() == [
        "Blog\tpear\tplum\tfig",
        "News\t1\t0\t0",
        "News (2)\t1\t1\t0",
        "Figs\t0\t0\t1",
        "News (3)\t0\t1\t0",
    ]


def test_all_words(cintel, tmp_path, feed_file):
    cintel("feeds", feed_file, "--out", tmp_path / "out.json", "--all-words", "--ignore", "plum")
    assert json.loads((tmp_path / "out.json").read_text()) == {"News": {"the": 2, "pear": 1, "and": 1}}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("gone.xml --out out.txt", "no such file"),
        ("feed.xml --out out.doc", "formats are .csv"),
        ("feed.xml --out nowhere/out.txt", "no folder"),
        ("feed.xml out.txt --out out.txt", "one of the sources"),
        ("feed.xml --out out.txt --share 60 10", "smaller one first"),
    ],
)
def test_refusals_write_nothing(cintel, tmp_path, feed_file, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    outcome = cintel("feeds", *words.split())
    assert outcome.status == 1
    assert cause in outcome.err
    assert list(tmp_path.iterdir()) == [feed_file]
