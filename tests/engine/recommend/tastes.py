"""Made-up tables with a known structure."""

import numpy as np

from cintel_engine.edits import add_rows, set_cells
from cintel_engine.table import Kind, Table

GENRES = ("space", "love", "crime")


def genre_table(people=150, per_genre=20, shift=0.0, kind=Kind.RATINGS):
    """Each person tries and likes one genre, and tries a little of the others without liking it."""
    random = np.random.default_rng(1)
    own = (np.arange(people) % 3)[:, None] == np.arange(3 * per_genre) // per_genre
    values = np.where(own, random.integers(4, 6, own.shape), random.integers(1, 4, own.shape)) + shift
    tried = random.random(own.shape) < np.where(own, 0.5, 0.06)
    grid = tried if kind is Kind.COUNTS else np.where(tried, values, np.nan)
    items = [f"{genre} {number}" for genre in GENRES for number in range(per_genre)]
    return Table.from_dense([f"person {number}" for number in range(people)], items, grid, kind)


def with_newcomer(table, ratings):
    """`table` with a last row, "New", that has these ratings by item name."""
    columns = [table.columns.index(name) for name in ratings]
    return set_cells(add_rows(table, ["New"]), [len(table.rows)] * len(columns), columns, [*ratings.values()])


def genres_of(names):
    return {name.split()[0] for name in names}
