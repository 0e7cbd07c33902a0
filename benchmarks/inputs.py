"""Seeded inputs of any size."""

import os
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from cintel_engine.table import Kind, Table

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"
SEED = int(os.environ.get("SEED", 7))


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


def counts(rows, columns, seed=0):
    """Word counts on 20 topics: mostly zeros, with a few common words."""
    random = np.random.default_rng(seed)
    rates = random.gamma(0.3, 1, (20, columns)) * 100 / (np.arange(columns) + 20.0) ** 0.7
    values = random.poisson(rates[random.integers(20, size=rows)])
    return Table.from_dense(names("Feed", rows), names("Word", columns), values, Kind.COUNTS)


def names(word, count):
    return [f"{word} {number + 1}" for number in range(count)]


def with_cjk_names(table, seed=0):
    """Names of 40 characters in Chinese, Japanese and Korean script, then a number."""
    random = np.random.default_rng(seed)
    letters = np.r_[0x4E00:0x5600, 0x3041:0x3097, 0xAC00:0xAE00].astype(np.uint32)
    rows, columns = (
        tuple(map("{} {}".format, random.choice(letters, (count, 40)).view("U40").ravel(), range(count)))
        for count in table.shape
    )
    return replace(table, rows=rows, columns=columns)


def write_pairs(table, path):
    """Save as person,item,rating rows, without using the code under test."""
    import polars as pl

    cells = table.by_row.tocoo()
    people, items = pl.Series(table.rows).gather(cells.row), pl.Series(table.columns).gather(cells.col)
    pl.DataFrame({"person": people, "item": items, "rating": cells.data}).write_csv(path)
    return path


def write_grid(table, path):
    """Save with a column for each column, without using the code under test."""
    import polars as pl

    grid = pl.DataFrame(table.dense(), list(table.columns), orient="row").fill_nan(None)
    grid = grid.cast(pl.Int64) if table.kind is Kind.COUNTS else grid
    grid.insert_column(0, pl.Series("name", table.rows)).write_csv(path, float_precision=4)
    return path


FILES = {
    "100k": lambda path: write_pairs(ratings(600, 9_000, 100_000, SEED), path),
    "1M": lambda path: write_pairs(ratings(6_040, 3_706, 1_000_000, SEED), path),
    "10M": lambda path: write_pairs(ratings(70_000, 10_000, 10_000_000, SEED), path),
    "32M": lambda path: write_pairs(ratings(200_000, 85_000, 32_000_000, SEED), path),
    "CJK": lambda path: write_pairs(with_cjk_names(ratings(20_000, 10_000, 1_000_000, SEED)), path),
    "Blanks": lambda path: write_grid(measurements(10_000, 700, SEED, blank_share=0.1), path),
    "Tall": lambda path: write_grid(measurements(50_000, 200, SEED), path),
    "Wide": lambda path: write_grid(with_cjk_names(counts(500, 20_000, SEED)), path),
}
"""The CSV files that the window and the commands are timed on."""


def chosen_files(*usual):
    return os.environ.get("FILES", "").split() or usual


def write_file(name, folder):
    return FILES[name](folder / f"{name}.csv")
