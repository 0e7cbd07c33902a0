"""Weights for the rarely rated items outside the head, so that liking one of them counts too.

Each is a regression on that item alone, (XᵀX)[j, i] / ((XᵀX)[j, j] + λ), and only the strongest are kept.
"""

import numpy as np
from scipy.sparse import csr_array

from cintel_engine.arrays import Floats, Ints
from cintel_engine.kernels import kernel
from cintel_engine.parallel import even_runs, map_parallel
from cintel_engine.progress import Progress
from cintel_engine.sparse import Parts, parts, with_values

LINKS_AN_ITEM = 40
_MOST_STEPS = 3e9
_STEPS_A_PIECE = 1e7


def link_strength(gram: Floats, weights: Floats, ridge: float) -> float:
    """How much smaller the joint weights are than the one-item ones, over the head's rarest items.

    Halved, since links know nothing of each other and so count the same evidence more than once.
    """
    rarest = slice(-max(len(gram) // 10, 1), None)
    alone = gram[rarest] / (gram.diagonal()[rarest, None] + ridge) * (weights[rarest] != 0)
    return float(np.clip(np.vdot(alone, weights[rarest]) / (np.vdot(alone, alone) + 1e-12), 0.01, 1)) / 2


def tail_links(liking: csr_array, tail: Ints, ridge: float, progress: Progress) -> csr_array:
    """Items × items, with rows filled for the `tail` only."""
    width = liking.shape[1]
    if not len(tail):
        return csr_array((width, width), dtype=np.float32)
    raters = _affordable_raters(liking, tail, progress)
    steps = with_values(raters, np.ones(raters.nnz)) @ np.diff(liking.indptr)
    pieces = even_runs(np.cumsum(steps), _STEPS_A_PIECE)
    targets = np.zeros((width, LINKS_AN_ITEM), np.int32)
    weights = np.zeros((width, LINKS_AN_ITEM), np.float32)

    def link(piece: Ints) -> None:
        _link(tail[piece], parts(raters[piece]), parts(liking), ridge, targets, weights)

    map_parallel(link, pieces, progress)
    indptr = np.arange(0, weights.size + 1, LINKS_AN_ITEM, dtype=np.int32)
    links = csr_array((weights.ravel(), targets.ravel(), indptr), shape=(width, width))
    links.eliminate_zeros()
    return links


def _affordable_raters(liking: csr_array, tail: Ints, progress: Progress) -> csr_array:
    """Tail items × people. The busiest people cost most and say least, so a huge table leaves them out."""
    in_tail = liking[:, tail]
    progress.check()
    lengths = np.diff(liking.indptr)
    order = np.argsort(lengths, kind="stable")
    steps = np.cumsum((np.diff(in_tail.indptr) * lengths.astype(np.float64))[order])
    for person in order[steps > _MOST_STEPS]:
        in_tail.data[in_tail.indptr[person] : in_tail.indptr[person + 1]] = 0
    in_tail.eliminate_zeros()
    progress.check()
    return in_tail.T.tocsr()


@kernel
def _link(
    items: Ints, by_item: Parts, by_person: Parts, ridge: float, targets: Ints, weights: Floats
) -> None:
    item_starts, raters, item_liking = by_item
    person_starts, rated, person_liking = by_person
    width = len(targets)
    sums, everything = np.zeros(width, np.float32), np.arange(width).astype(np.int32)
    touched = everything.copy()
    for place, item in enumerate(items):
        count = 0
        for at in range(item_starts[place], item_starts[place + 1]):
            liked, start, stop = item_liking[at], person_starts[raters[at]], person_starts[raters[at] + 1]
            others, others_liking = rated[start:stop], person_liking[start:stop]
            for other in range(len(others)):
                sums[np.uint32(others[other])] += liked * others_liking[other]
            for other in range(min(len(others), width - count)):
                touched[np.uint32(count + other)] = others[other]
            count += len(others)
        divisor, sums[item] = sums[item] + ridge, 0
        best, best_targets = weights[item], targets[item]
        # Whichever is shorter. Either leaves the sums at 0 for the next item.
        for target in touched[:count] if count < width else everything:
            total, slot = sums[np.uint32(target)], len(best) - 1
            sums[np.uint32(target)] = 0
            if total > best[slot]:
                while slot and total > best[slot - 1]:
                    best[slot], best_targets[slot] = best[slot - 1], best_targets[slot - 1]
                    slot -= 1
                best[slot], best_targets[slot] = total, target
        for slot in range(len(best)):
            best[slot] /= divisor
