"""What an analysis gives besides its tree. Rows are positions in the prepared table; groups count from 0."""

from dataclasses import dataclass

import numpy as np

from cintel_engine.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class KMeans:
    groups: Ints
    """Each row's group, numbered from the largest. None is empty."""
    order: Ints
    """The rows group by group, nearest to the centre first."""
    total_distance: float
    """From rows to their centres: the sum of 1 - similarity, or of squared Euclidean distances."""
    notices: tuple[str, ...] = ()

    @property
    def count(self) -> int:
        return int(self.groups.max()) + 1


@dataclass(frozen=True, eq=False)
class KChart:
    counts: Ints
    """The values of k tried, rising from 1."""
    total_distance: Floats
    silhouette: Floats
    """The mean over rows; NaN for one group."""
    notices: tuple[str, ...] = ()

    @property
    def suggested_count(self) -> int:
        """The k with the best silhouette."""
        return int(self.counts[np.argmax(np.nan_to_num(self.silhouette, nan=-2))])


@dataclass(frozen=True, eq=False)
class Map:
    points: Floats
    """(x, y) for each row, in the units of the distance, with the widest spread along x."""
    stress: float
    """√(Σ (map distance - true distance)² / Σ true distance²): 0 is a perfect map."""
    notices: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    """Made from what sets it apart; no two groups have the same."""
    members: Ints
    """The most typical first: by mean distance to the others."""
    silhouette: float
    """From -1 to 1; NaN when it is the only group."""
    features: tuple[str, ...]
    """The columns that set it apart, strongest first; of measurements, as in "high Murder"."""
    is_estimate: bool = False
    """Whether the silhouette and the order of members rest on a sample of the rows."""

    @property
    def size(self) -> int:
        return len(self.members)
