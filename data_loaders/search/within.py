"""The hits within a species that bear on its hits in another: they tell a recent duplicate from an old paralog.

They need no search. A protein is aligned to itself, and to the best hit of each of its own strong hits.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from data_loaders.search.alignments import PairAligner
from data_loaders.search.matches import Matches, pair_keys, ranks
from ppialign.model.hits import group_maxima

STRONG_SHARE = 0.5  # of the best score of either protein; a weaker hit is no counterpart, whatever the paralogs say


def rival_pairs(hits: Matches) -> NDArray[np.intp]:
    """Pairs of the first species' records, once each: a record with itself, and with its rivals for a partner."""
    own, other = hits.records
    best_own, best_other = (group_maxima(side, hits.bits)[side] for side in hits.records)
    is_strong = hits.bits >= STRONG_SHARE * np.minimum(best_own, best_other)
    is_first = ranks(other, hits.bits) == 0
    owner = np.zeros(other.max(initial=0) + 1, np.intp)
    owner[other[is_first]] = own[is_first]
    pairs = np.sort(np.hstack([[own, own], [own[is_strong], owner[other[is_strong]]]]), axis=0)
    return pairs[:, np.unique(pair_keys(pairs), return_index=True)[1]]


def align_within(aligner: PairAligner, pairs: NDArray[np.intp]) -> Matches:
    return aligner.matches(pairs, aligner.all_diagonals(pairs) * (pairs[0] != pairs[1]))
