"""Reading files: beside Surprise, at ten and thirty-two times the size, and in each format."""

import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks import inputs
from benchmarks.harness import duration, isolated, timed
from cintel_engine.files.reading.read import read_table
from cintel_engine.files.writing import write_table


def run(report):
    report.heading("Loading")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _beside_surprise(report, folder)
        _growth(report, folder)
        _formats(report, folder)


def write_movielens(path, people, items, count):
    """As MovieLens ships its ratings: numeric ids, sorted by person, with timestamps."""
    cells = inputs.ratings(people, items, count).by_row.tocoo()
    stamps = np.random.default_rng(0).integers(900_000_000, 1_700_000_000, cells.nnz)
    columns = {"userId": cells.row + 1, "movieId": cells.col + 1, "rating": cells.data, "timestamp": stamps}
    pl.DataFrame(columns).write_csv(path)
    return path


def load(path):
    return timed(lambda: read_table(path))[0]


def _beside_surprise(report, folder):
    from surprise import Dataset, Reader

    path = write_movielens(folder / "1m.csv", 6040, 3706, 1_000_000)
    reader = Reader(line_format="user item rating timestamp", sep=",", skip_lines=1)
    theirs, trainset = timed(lambda: Dataset.load_from_file(str(path), reader).build_full_trainset())
    ours, reading = timed(lambda: read_table(path), repeats=7)
    assert reading.table.to_dict() == {
        trainset.to_raw_uid(person): {trainset.to_raw_iid(item): value for item, value in rated}
        for person, rated in trainset.ur.items()
    }
    report.ratio("1M ratings, CSV to a table", ours, "Surprise", theirs, at_least=8)
    parsing, _ = timed(lambda: Dataset.load_from_file(str(path), reader))
    report.ratio("The same, with Surprise building no table", ours, "Surprise", parsing)


def _growth(report, folder):
    seconds, peak = isolated(load, folder / "1m.csv")
    more_seconds, higher_peak = isolated(
        load, write_movielens(folder / "10m.csv", 70_000, 10_700, 10_000_000)
    )
    slower, larger = more_seconds / seconds, higher_peak / peak
    report.row("10M ratings, time", f"{duration(more_seconds)} ({slower:.1f}× 1M)", "", "12×", slower <= 12)
    report.row("10M ratings, peak", f"{higher_peak / 1e9:.2f} GB ({larger:.1f}× 1M)", "", "12×", larger <= 12)
    seconds, peak = isolated(load, write_movielens(folder / "32m.csv", 200_000, 85_000, 32_000_000))
    report.time("32M ratings", seconds)
    report.memory("32M ratings, peak", peak, at_most=2.5e9)


def _formats(report, folder):
    for job, table, name in (
        ("1M ratings with names, CSV", inputs.ratings(), "names.csv"),
        ("1M ratings, Parquet", inputs.ratings(), "ratings.parquet"),
        ("1M ratings, JSON", inputs.ratings(), "ratings.json"),
        ("Grid of 10,000 × 700, CSV", inputs.measurements(10_000, 700), "grid.csv"),
        ("Grid of 100 × 20,000, CSV", inputs.measurements(100, 20_000), "wide.csv"),
        ("Grid of 2,000 × 100, xlsx", inputs.measurements(2000, 100), "grid.xlsx"),
    ):
        write_table(table, folder / name)
        seconds, reading = timed(lambda name=name: read_table(folder / name))
        assert reading.table.by_row.nnz == table.by_row.nnz
        report.time(job, seconds)
