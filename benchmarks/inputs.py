"""Seeded inputs of any size."""

from functools import cache
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from cintel_engine.table import Table

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@cache
def ratings(people=6040, items=3706, count=1_000_000, seed=0):
    """About `count` ratings of 1 to 5, with hidden tastes and the long tails of MovieLens."""
    random = np.random.default_rng(seed)
    activity = random.lognormal(0, 1, people)
    lengths = np.clip(activity * count / activity.sum(), 3, items * 0.6)
    lengths = np.minimum(np.rint(lengths * count / lengths.sum()), items).astype(int)
    popularity = 1 / (np.arange(items) + 100.0) ** 1.2
    cumulative = np.cumsum(random.permutation(popularity / popularity.sum()))
    tastes, traits = random.normal(0, 0.5, (people, 6)), random.normal(0, 0.5, (items, 6))
    quality = random.normal(3.5, 0.4, items)
    columns, values = [], []
    for taste, length in zip(tastes, lengths, strict=True):
        seen = np.empty(0, np.int32)
        while len(seen) < length:
            drawn = np.searchsorted(cumulative[:-1], random.random(length - len(seen)))
            seen = np.union1d(seen, drawn).astype(np.int32)
        columns.append(seen)
        values.append(
            np.clip(np.rint(quality[seen] + traits[seen] @ taste + random.normal(0, 0.8, length)), 1, 5)
        )
    parts = (np.concatenate(values), np.concatenate(columns), np.append(0, np.cumsum(lengths)))
    return Table.from_matrix(names("Person", people), names("Film", items), csr_array(parts, (people, items)))


def measurements(rows, columns, seed=0, blank_share=0.0):
    """A dense table with 20 loose groups."""
    random = np.random.default_rng(seed)
    values = random.normal(size=(20, columns))[random.integers(20, size=rows)]
    values += random.normal(scale=2, size=values.shape)
    values[random.random(values.shape) < blank_share] = np.nan
    return Table.from_dense(names("Row", rows), names("Column", columns), values)


def names(word, count):
    return [f"{word} {number + 1}" for number in range(count)]


def write_pairs(table, path):
    """Save as person,item,rating rows, without using the code under test."""
    import polars as pl

    cells = table.by_row.tocoo()
    people, items = pl.Series(table.rows).gather(cells.row), pl.Series(table.columns).gather(cells.col)
    pl.DataFrame({"person": people, "item": items, "rating": cells.data}).write_csv(path)
    return path
