"""Items whose names share a rare word, such as a series or a year, often go together.

Each such word acts as one more person, who likes exactly the items that have it.
"""

import re
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from cintel_engine.arrays import Floats

_COMMON_SHARE = 0.1


def word_matrix(names: Sequence[str]) -> csr_array:
    """Words × items. A word weighs less the more names have it, and nothing if one or very many do."""
    holders: dict[str, list[int]] = {}
    for item, name in enumerate(names):
        for word in dict.fromkeys(re.findall(r"\w+", name.casefold())):
            holders.setdefault(word, []).append(item)
    shared = [items for items in holders.values() if 1 < len(items) <= _COMMON_SHARE * len(names)]
    counts = np.array([len(items) for items in shared], np.int32)
    indices = np.array([item for items in shared for item in items], np.int32)
    weights = np.repeat(counts**-0.25, counts).astype(np.float32)
    return csr_array((weights, indices, np.append(0, np.cumsum(counts))), (len(shared), len(names)))


def with_words(gram: Floats, words: csr_array, weight: float) -> Floats:
    if not weight:
        return gram
    blended: Floats = gram + (words.T @ words * np.float32(weight)).toarray()
    return blended
