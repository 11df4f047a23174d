"""Scores of any kind on the scale of bits, and how far they stand out from chance."""

from __future__ import annotations

import numpy as np

from ppialign.model.hit_scores import CANDIDATES, SEARCH_SPACE
from ppialign.model.hits import Hits
from ppialign.runtime.types import Doubles

TYPICAL_BITS = 360.0  # half of the summed score of reciprocal best hits comes from hits above this
USUAL_SPREAD = 0.75, 1.6  # log of the ratio of their 90th percentile to their median
LARGEST_STRETCH = 100.0  # scores that differ by less than a hundredth are rounding
CHANCE_RANKS = 8, 32  # among a protein's hits, if every pair has one
EVEN_ODDS_NATS = 3.0  # chance gives one protein in twenty a best hit that stands out so far


def first_search_bits(hits: Hits) -> Doubles:
    """Each score on the scale of bits, or 0 for a hit of the second search, which does not show homology by itself."""
    found = np.zeros(len(hits))
    if hits.ordinary.any():
        found[hits.ordinary] = as_bits(hits.select(hits.ordinary))
    return found


def as_bits(hits: Hits) -> Doubles:
    return np.clip(hits.scores if hits.are_bits else _on_the_scale_of_bits(hits), 1e-3, 1e6)


def log_odds_against_chance(hits: Hits) -> Doubles:
    """Infinite where nothing tells what chance reaches. Bits tell it by their e-value.

    If all pairs were scored on another scale, every protein has a best hit, real or not, and its poorer hits tell.
    The best of many chance scores thin out exponentially, so two ranks give their level and their scale.
    """
    if hits.are_bits:
        return hits.scores * np.log(2) - np.log(SEARCH_SPACE) - EVEN_ODDS_NATS
    nats = []
    for ends in hits.ends:
        counts = np.bincount(ends)
        if np.count_nonzero(full := counts >= CANDIDATES) > np.count_nonzero(counts) / 2:
            ranked, starts = hits.scores[np.lexsort((-hits.scores, ends))], np.cumsum(counts) - counts
            high, low = (
                ranked[np.minimum(starts + np.minimum(rank, counts) - 1, len(ranked) - 1)] for rank in CHANCE_RANKS
            )
            scale = np.median((high - low)[full]) / np.log(CHANCE_RANKS[1] / CHANCE_RANKS[0])
            nats.append((hits.scores - low[ends] * full[ends]) / max(scale, 1e-12) - np.log(CHANCE_RANKS[1]))
    return np.mean(nats, axis=0) - EVEN_ODDS_NATS if nats else np.full(len(hits), np.inf)


def _on_the_scale_of_bits(hits: Hits) -> Doubles:
    """Give the reciprocal best hits the usual size and spread of bit scores.

    Any multiple of bit scores is thus read alike, and a narrow scale, such as identities or cosines, is stretched.
    """
    best = np.sort(hits.scores[hits.relative_scores > 1 - 1e-9])
    median, high = np.log(np.quantile(best, [0.5, 0.9]))
    stretch = min(np.clip(high - median, *USUAL_SPREAD) / (high - median), LARGEST_STRETCH) if high > median else 1.0
    best = (best / best[-1]) ** stretch
    typical = best[np.searchsorted(np.cumsum(best), best.sum() / 2)]
    return TYPICAL_BITS / typical * (hits.scores / hits.scores.max()) ** stretch
