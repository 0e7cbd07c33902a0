"""Made-up tables and projects for the tests of saving, and ways to compare them."""

import contextlib

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st

from cintel_engine import edits
from cintel_engine.feeds.model import Entry, Feed, Origin
from cintel_engine.project import Project
from cintel_engine.table import LARGEST_VALUE, Kind, Noun, Table

QUICK = settings(max_examples=15)

AWKWARD_NAMES = [
    *(
        "=1+1",
        "'=1+1",
        "''@x",
        "'quoted",
        "-5",
        "+1",
        "@Ben",
        "NA",
        "N/A",
        "null",
        "nan",
        "007",
        "7",
        "1e5",
        "3,5",
    ),
    *(
        "a,b",
        "a;b",
        "a::b",
        "a|b",
        "a\tb",
        'say "hi"',
        '"',
        "two\nlines",
        "#1",
        "sep=;",
        "back\\slash",
        "_x0041_",
    ),
    *(
        "Müller",
        "山田太郎",
        "🎬",
        "<b>Alien</b>",
        "A &lt; B",
        "rating",
        "item",
        "2020-01-01",
        "TRUE",
        "Ann",
        "ann",
    ),
]
any_names = st.one_of(st.sampled_from(AWKWARD_NAMES), st.text(max_size=6))
typed_names = (
    any_names.map(str.strip).filter(lambda name: name.isprintable() or name in AWKWARD_NAMES).filter(bool)
)
values = st.one_of(
    st.sampled_from([np.nan, np.nan, 0.0, 1.0, 3.5, 0.1 + 0.2]), st.floats(-LARGEST_VALUE, LARGEST_VALUE)
)


@st.composite
def tables(draw, names=any_names, smallest=0):
    rows, columns = (draw(st.lists(names, min_size=smallest, max_size=5, unique=True)) for _ in range(2))
    size = len(rows) * len(columns)
    grid = np.reshape(draw(st.lists(values, min_size=size, max_size=size)), (len(rows), len(columns)))
    table = Table.from_dense(rows, columns, grid, draw(st.sampled_from(Kind)))
    return table.transposed() if draw(st.booleans()) else table


@st.composite
def edited(draw, table):
    """`table` after one more edit."""
    table = table.transposed() if draw(st.booleans()) else table
    height, width = table.shape
    edit = draw(st.sampled_from(["set", "add", "delete", "arrange"])) if height and width else "add"
    if edit == "add":
        return edits.add_rows(table, [f"new {max(map(len, ('', *table.rows))) * 'x'}!"])
    row = draw(st.integers(0, height - 1))
    if edit == "set":
        return edits.set_cells(table, [row], [draw(st.integers(0, width - 1))], [draw(values)])
    if edit == "delete":
        return edits.delete_rows(table, [row])
    return edits.arrange_rows(table, np.array(draw(st.permutations(range(height)))))


@st.composite
def projects(draw):
    named = draw(st.dictionaries(any_names, tables(), min_size=1, max_size=3))
    nouns = st.sampled_from(Noun)
    named = {name: draw(edited(table)).with_nouns(draw(nouns), draw(nouns)) for name, table in named.items()}
    entries = st.lists(st.builds(Entry, any_names, st.text()), max_size=2).map(tuple)
    feeds = draw(
        st.lists(st.builds(Feed, any_names, st.sampled_from(Origin), any_names, entries), max_size=2)
    )
    setting = st.one_of(st.none(), st.integers(), st.floats(allow_nan=False), any_names)
    current = draw(st.sampled_from(list(named)))
    chosen = {current: {"section": draw(st.dictionaries(any_names, setting, max_size=3))}}
    return Project(named, current, tuple(feeds), chosen)


def club_project():
    """What each file in project_versions holds."""
    blank = np.nan
    films = Table.from_dense(
        ["Zoë", "=1+1", "Nobody"],
        ["Alien", "七人の侍", "Unseen"],
        [[4.5, 0, blank], [blank, 0.1, blank], [blank] * 3],
    )
    words = Table.from_dense(["Kitchen notes"], ["basil", "salt"], [[2, 0]], Kind.COUNTS)
    feed = Feed("kitchen.xml", Origin.FILE, "Kitchen notes", (Entry("Basil", "More basil"),))
    named = {"Films": films, "Words": words.with_nouns(Noun.FEED, Noun.WORD)}
    return Project(named, "Words", (feed,), {"Words": {"clustering": {"seed": 7}}})


def random_table(height, width, share=1.0):
    random = np.random.default_rng(0)
    grid = np.where(random.random((height, width)) < share, random.random((height, width)), np.nan)
    return Table.from_dense(map("r{}".format, range(height)), map("c{}".format, range(width)), grid)


def cells_of(table):
    """Every cell by its names, whatever the order of the lines. None is a blank."""
    return {
        (row, column): None if np.isnan(value) else value
        for row, line in zip(table.rows, table.dense().tolist(), strict=True)
        for column, value in zip(table.columns, line, strict=True)
    }


def contents(project):
    described = [
        (name, table.rows, table.columns, table.kind, table.row_noun, table.column_noun, table.to_dict())
        for name, table in project.tables.items()
    ]
    return described, project.current, project.feeds, project.settings


@contextlib.contextmanager
def disk_full_at(size):
    """The system refuses to let any file of this process grow past `size` bytes."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
