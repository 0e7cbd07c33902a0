"""The choices behind one analysis, which of them go together, and which suit a table."""

from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from cintel_engine.errors import CintelError
from cintel_engine.phrases import listed
from cintel_engine.similarity.measures import Measure, is_wish_list
from cintel_engine.table import Kind, Table

SPARSE_BELOW = 0.4
"""Ratings with a smaller share of their cells filled overlap too little for Pearson."""
MOST_DEFAULT_ROWS = 5000
"""The default minimum for sparse ratings rises until no more rows than this are left."""


class Linkage(StrEnum):
    WARD = "ward"
    AVERAGE = "average"
    COMPLETE = "complete"
    SINGLE = "single"
    MIDPOINT = "midpoint"

    @property
    def label(self) -> str:
        return self.capitalize()


class Scaling(StrEnum):
    NONE = "none"
    STANDARD = "standard"
    LOG = "log"
    TFIDF = "tfidf"

    @property
    def label(self) -> str:
        return {"none": "None", "standard": "Standardise columns", "log": "Log", "tfidf": "TF-IDF"}[self]


MEASURES_WITH_MEANS = (Measure.PEARSON, Measure.COSINE, Measure.EUCLIDEAN)
"""Those under which a group's mean is its centre, as Ward and k-means need."""


def linkages_for(measure: Measure) -> tuple[Linkage, ...]:
    """The valid ones, the default first."""
    return tuple(each for each in Linkage if each is not Linkage.WARD or measure in MEASURES_WITH_MEANS)


@dataclass(frozen=True)
class ClusterSettings:
    columns: bool = False
    """Cluster the columns: the table is transposed before anything else applies."""
    measure: Measure = Measure.PEARSON
    scaling: Scaling = Scaling.NONE
    min_filled: int = 0
    """Leave out rows with fewer filled cells (non-zero cells, in counts)."""
    min_column_filled: int = 0
    """The same for columns, such as the rare items of a wish list. Applied first."""
    linkage: Linkage = Linkage.AVERAGE
    kmeans: bool = False
    """Groups come from k-means instead of a cut through the tree."""
    seed: int = 0

    def __post_init__(self) -> None:
        if self.measure not in MEASURES_WITH_MEANS and (self.kmeans or self.linkage is Linkage.WARD):
            method = "k-means" if self.kmeans else "Ward linkage"
            valid = listed([measure.label for measure in MEASURES_WITH_MEANS])
            raise CintelError(f"{self.measure.label} does not go with {method}, which works with {valid}.")
        if self.seed < 0:
            raise CintelError("The seed cannot be negative.")

    def with_measure(self, measure: Measure) -> "ClusterSettings":
        """Change the measure, and with it any choice that it rules out."""
        valid = linkages_for(measure)
        linkage = self.linkage if self.linkage in valid else valid[0]
        kmeans = self.kmeans and measure in MEASURES_WITH_MEANS
        return replace(self, measure=measure, linkage=linkage, kmeans=kmeans)


def default_settings(table: Table, columns: bool = False) -> ClusterSettings:
    """What gives meaningful groups of this table's rows, or columns. Reads every cell: run it in a job."""
    table = table.transposed() if columns else table
    height, width = table.shape
    settings = ClusterSettings(columns=columns, linkage=Linkage.WARD, min_filled=1)
    if is_wish_list(table):
        return replace(settings.with_measure(Measure.TANIMOTO), min_filled=_enough_filled(table))
    if table.kind is Kind.COUNTS:
        return settings if width > 3 else replace(settings, measure=Measure.COSINE)
    if table.by_row.nnz < SPARSE_BELOW * height * width:
        return replace(settings, measure=Measure.COSINE, min_filled=_enough_filled(table))
    if _has_mixed_units(table):
        return replace(settings, measure=Measure.EUCLIDEAN, scaling=Scaling.STANDARD)
    # A correlation over two or three cells says next to nothing.
    return settings if width > 3 else replace(settings, measure=Measure.EUCLIDEAN)


def _enough_filled(table: Table) -> int:
    """A minimum that leaves out the rows about which too little is known, and none of a small table."""
    filled = np.sort(np.diff(table.by_row.indptr))[::-1]
    if len(filled) <= 100:
        return 1
    wanted = 2 if table.kind is Kind.COUNTS else 10
    if len(filled) > MOST_DEFAULT_ROWS and table.kind is Kind.RATINGS:
        too_many = int(filled[MOST_DEFAULT_ROWS])
        wanted = max(wanted, too_many + int(filled[MOST_DEFAULT_ROWS // 2] > too_many))
    return max(1, min(wanted, int(filled[min(len(filled) // 2, 500)])))


def _has_mixed_units(table: Table) -> bool:
    """Whether columns differ far more in spread or level than answers on one scale would."""
    height, width = table.shape
    if height < 3 or width < 2:
        return False
    sample = table.take_rows(np.arange(0, height, max(1, height // 500))).dense()
    values = sample[~np.isnan(sample)]
    if np.all((values >= 0) & (values <= 10) & (values * 2 % 1 == 0)):
        return False  # Stars, or marks out of ten.
    return _unevenness(sample) > max(1.0, _unevenness(sample.T))


def _unevenness(grid: np.ndarray) -> float:
    """Above 1 where one column spreads four times as far as another, or columns lie far apart."""
    grid = grid[:, (~np.isnan(grid)).sum(axis=0) > 1]
    spreads, levels = np.nanstd(grid, axis=0), np.nanmean(grid, axis=0)
    varied = spreads > 1e-12 * np.abs(levels)
    if varied.sum() < 2:
        return 0.0
    spreads, levels = spreads[varied], levels[varied]
    # Among many columns of few values, some spread little by chance.
    narrow = np.quantile(spreads, 0.1, method="lower")
    return float(max(spreads.max() / narrow / 4, levels.std() / np.median(spreads) / 2))
