"""From the user's table to the one that is clustered, with a word on each thing done to it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cintel_engine.arrays import Ints
from cintel_engine.cluster.distances import Distances
from cintel_engine.cluster.scaling import scaled
from cintel_engine.cluster.settings import ClusterSettings, Scaling
from cintel_engine.errors import CintelError
from cintel_engine.phrases import listed
from cintel_engine.progress import UNWATCHED, Progress
from cintel_engine.similarity.measures import Measure
from cintel_engine.table import Kind, Table

_SCALING_NOTICES = {
    Scaling.STANDARD: "Values were standardised, so that every {column} weighs the same whatever its unit.",
    Scaling.LOG: "Values were replaced by ln(1 + value).",
    Scaling.TFIDF: "Values were weighted by TF-IDF, so that rare {columns} weigh more.",
}


@dataclass(frozen=True, eq=False)
class Prepared:
    settings: ClusterSettings
    table: Table
    """What is clustered: transposed if asked, filtered and scaled. Every result's rows are its rows."""
    unscaled: Table
    """The same rows and columns with the user's own values."""
    kept: Ints
    """Where each row was before filtering."""
    notices: tuple[str, ...]
    """What was applied, what was left out, and which rows have no distance."""
    distances: Distances


def prepare(table: Table, settings: ClusterSettings, progress: Progress = UNWATCHED) -> Prepared:
    progress.update(0, "Preparing the table")
    table = table.transposed() if settings.columns else table
    if 0 in table.shape:
        missing = table.column_noun if table.rows else table.row_noun
        raise CintelError(f"There is nothing to cluster: the table has no {missing.plural}.")
    notices: list[str] = []
    if settings.min_column_filled:
        table = _filtered(table.transposed(), settings.min_column_filled, notices)[0].transposed()
    unscaled, kept = _filtered(table, settings.min_filled, notices)
    progress.update(0.3)
    table = unscaled
    if settings.scaling is not Scaling.NONE and settings.measure is Measure.TANIMOTO:
        notices.append("Scaling was not applied: Tanimoto looks only at which cells are filled.")
    elif settings.scaling is not Scaling.NONE:
        table, noun = scaled(unscaled, settings.scaling, progress), table.column_noun
        notices.append(_SCALING_NOTICES[settings.scaling].format(column=noun, columns=noun.plural))
    progress.update(0.7)
    distances = Distances(table, settings.measure)
    notices += _unmeasurable_notices(distances)
    return Prepared(settings, table, unscaled, kept, tuple(notices), distances)


def _filtered(table: Table, minimum: int, notices: list[str]) -> tuple[Table, Ints]:
    enough = np.diff(table.by_row.indptr) >= minimum
    kept = np.flatnonzero(enough)
    if enough.all():
        return table, kept
    values = "values" if table.kind is Kind.RATINGS else "non-zero values"
    lack = f"no {values}" if minimum == 1 else f"fewer than {minimum:,} {values}"
    if not len(kept):
        raise CintelError(f"There is nothing to cluster: every {table.row_noun} has {lack}.")
    left_out = np.flatnonzero(~enough)
    names = f": {_names(table, left_out)}" if len(left_out) <= 5 else ""
    notices.append(
        f"Left out {len(left_out):,} of {table.row_noun.counted(len(enough))}, with {lack}{names}."
    )
    return table.take_rows(kept), kept


def _unmeasurable_notices(distances: Distances) -> Iterator[str]:
    rows, measure = np.flatnonzero(distances.unmeasurable), distances.measure
    if len(rows) and distances.count > 1:
        cause = {Measure.PEARSON: "no variation", Measure.COSINE: "no value but 0"}.get(measure, "no values")
        yield (
            f"There is no {measure.label} distance from {distances.table.row_noun.counted(len(rows))} with "
            f"{cause} to any other: {_names(distances.table, rows)}. {distances.rule}"
        )


def _names(table: Table, rows: Ints) -> str:
    return listed([f"“{table.rows[row]}”" for row in rows.tolist()])
