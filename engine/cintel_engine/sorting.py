"""Sorting a table's rows. Equal rows keep their order."""

import numpy as np

from cintel_engine.edits import arrange_rows
from cintel_engine.table import Kind, Table


def sort_by_name(table: Table) -> Table:
    """Whatever the case and accents, and with 9 before 10."""
    import polars as pl

    names = pl.Series(table.rows, dtype=pl.String).str.normalize("NFKD").str.replace_all(r"\p{Mn}", "")
    padded = names.str.replace_all("[0-9]+", "0" * 20 + "$0").str.replace_all("0*([0-9]{20})", "$1")
    order = padded.str.to_lowercase().rank("ordinal").arg_sort()
    return arrange_rows(table, order.to_numpy().astype(np.intp))


def sort_by_count(table: Table) -> Table:
    """The rows with the most filled cells first."""
    return arrange_rows(table, np.argsort(-np.diff(table.by_row.indptr), kind="stable"))


def sort_by_column(table: Table, column: int, descending: bool) -> Table:
    """Blanks come last either way."""
    keys = np.full(len(table.rows), 0.0 if table.kind is Kind.COUNTS else np.nan)
    rows, values = table.transposed().row(column)
    keys[rows] = values
    return arrange_rows(table, np.argsort(-keys if descending else keys, kind="stable"))
