"""Hiding some ratings, and scoring lists by how many of the hidden favourites they find."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from cintel_engine.arrays import Flags, Floats, Ints

HIDDEN_SHARE = 0.2
LIST_LENGTH = 10
_DISCOUNTS = 1 / np.log2(np.arange(LIST_LENGTH) + 2)


@dataclass(frozen=True)
class Split:
    known: csr_array
    hidden: csr_array


def keep_cells(matrix: csr_array, kept: Flags) -> csr_array:
    """The stored cells that `kept` marks, zeros included."""
    indptr = np.append(0, np.cumsum(kept))[matrix.indptr].astype(np.int32)
    return csr_array((matrix.data[kept], matrix.indices[kept], indptr), shape=matrix.shape)


def split(matrix: csr_array, random: np.random.Generator) -> Split:
    hide = random.random(matrix.nnz) < HIDDEN_SHARE
    return Split(keep_cells(matrix, ~hide), keep_cells(matrix, hide))


def ndcg(hits: Flags, favourites: Ints) -> Floats:
    """Each person's normalised discounted gain, from which places of their list hold a hidden favourite."""
    ideal = np.cumsum(_DISCOUNTS)[np.minimum(favourites, LIST_LENGTH) - 1]
    gains: Floats = (hits * _DISCOUNTS[: hits.shape[1]]).sum(axis=1) / ideal
    return gains


def leads(first: Floats, second: Floats, standard_errors: float) -> bool:
    """Whether the first gains beat the second, person by person, by more than chance would give."""
    lead = first - second
    return len(lead) > 1 and bool(lead.mean() > standard_errors * lead.std() / np.sqrt(len(lead)))
