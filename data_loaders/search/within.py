"""The hits within a species that bear on its hits in another: they tell a recent duplicate from an old paralog.

They need no search. A protein is aligned to itself, to its longest isoform, and to its rivals: the best hits of its own
strong hits. Where the two align to their common partner tells where they align to each other.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from data_loaders.search.alignments import PairAligner
from data_loaders.search.isoforms import Isoforms
from data_loaders.search.matches import Matches, pair_keys, ranks
from ppialign.runtime.threads import Workers

MIN_STRENGTH = 0.5  # of the best score of either protein; a weaker hit is no counterpart, whatever the paralogs say


def hits_within(species: Isoforms, hits: Matches, pool: Workers, report: Callable[[int, int], None]) -> Matches:
    """The matches within the first species of `hits`."""
    own, partners = hits.records
    is_best = ranks(partners, hits.bits) == 0
    best_hit = np.zeros(partners.max(initial=0) + 1, np.intp)
    best_hit[partners[is_best]] = np.flatnonzero(is_best)
    strong = np.flatnonzero(~is_best & (hits.strengths() >= MIN_STRENGTH))
    strong = strong[np.argsort(-hits.bits[strong], kind="stable")]
    rival = best_hit[partners[strong]]
    pairs, diagonals = np.array([own[strong], own[rival]]), hits.diagonals()
    once = np.unique(pair_keys(np.sort(pairs, axis=0)), return_index=True)[1]
    aligner = PairAligner(species.proteins, species.proteins, pool, report)
    rivals = aligner.along(pairs[:, once], diagonals[:, strong[once]] - diagonals[::-1, rival[once]])
    return Matches.joined([rivals, species.matches.select(np.isin(species.matches.records[0], own))])
