"""Hiding some ratings, and scoring lists by how many of the hidden favourites they find."""

import numpy as np
from scipy.sparse import csr_array

from cintel_engine.arrays import Flags, Floats, Ints
from cintel_engine.recommend.ranking import places_in_lines
from cintel_engine.sparse import cell_rows, keep_cells

HIDDEN_SHARE = 0.2
LIST_LENGTH = 10
_DISCOUNTS = 1 / np.log2(np.arange(LIST_LENGTH) + 2)


def split(matrix: csr_array, random: np.random.Generator) -> tuple[csr_array, csr_array]:
    """The cells that stay known, and those that are hidden."""
    hide = random.random(matrix.nnz) < HIDDEN_SHARE
    return keep_cells(matrix, ~hide), keep_cells(matrix, hide)


def find_hits(lines: Ints, items: Ints, favourites: csr_array) -> Flags:
    """Which places of each line's list hold one of its favourites. Entries are line by line, best first."""
    height, width = favourites.shape
    found = np.isin(lines * width + items, cell_rows(favourites) * width + favourites.indices)
    hits = np.zeros((height, LIST_LENGTH), bool)
    hits[lines, places_in_lines(lines)] = found
    return hits


def ndcg(hits: Flags, favourites: Ints) -> Floats:
    """Each person's normalised discounted gain, from their hits and their number of favourites."""
    ideal = np.cumsum(_DISCOUNTS)[np.minimum(favourites, LIST_LENGTH) - 1]
    gains: Floats = (hits * _DISCOUNTS).sum(axis=1) / ideal
    return gains


def leads(first: Floats, second: Floats, standard_errors: float) -> bool:
    """Whether the first gains beat the second, person by person, by more than chance would give."""
    lead = first - second
    return len(lead) > 1 and bool(lead.mean() > standard_errors * lead.std() / np.sqrt(len(lead)))
