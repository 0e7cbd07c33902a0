"""The five measures, and which suits a table."""

from enum import StrEnum

import numpy as np

from cintel_engine.table import Kind, Table


class Measure(StrEnum):
    PEARSON = "pearson"
    EUCLIDEAN = "euclidean"
    MANHATTAN = "manhattan"
    COSINE = "cosine"
    TANIMOTO = "tanimoto"

    @property
    def label(self) -> str:
        return self.capitalize()

    @property
    def is_distance(self) -> bool:
        """Whether it starts from a sum of differences, where less is more alike."""
        return self in (Measure.EUCLIDEAN, Measure.MANHATTAN)


def is_wish_list(table: Table) -> bool:
    """Whether the table only says who has what: counts that are all 0 or 1."""
    return table.kind is Kind.COUNTS and bool(np.all(table.by_row.data == 1))


def default_measure(table: Table) -> Measure:
    return Measure.TANIMOTO if is_wish_list(table) else Measure.PEARSON
