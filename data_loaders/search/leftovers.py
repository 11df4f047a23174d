"""The second search: alignments without seeds or a cut-off, among the proteins that have no good hit.

An e-value judges a pair against a whole proteome of random sequences. Here each pair is judged against what its own two
proteins score with the other leftovers, which allows for their composition and repeats too. The pairs that stand out
get a second score, from all their alignments, and their z-score is the mean of the two.
"""

from __future__ import annotations

from bisect import bisect_left
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from data_loaders.search import scoring
from data_loaders.search.alignments import PairAligner
from data_loaders.search.corridors import corridor, corridor_scores
from data_loaders.search.forward import log_odds
from data_loaders.search.matches import Matches, among_best
from data_loaders.search.proteins import Proteins
from ppialign.runtime.progress import Progress
from ppialign.runtime.threads import Workers

GOOD_BITS = 60  # a search misses pairs of up to about 45 bits, which could hardly displace such a hit
LENGTH_RATIO, LENGTH_DIFFERENCE = 2.5, 400  # few of the orthologs that a search misses differ more in length
MAX_CELLS, MAX_PAIRS = 1e12, 16e6  # the budget: pairs of residues bound the time, and pairs of proteins the memory
MAX_LENGTH = 6000  # residues; one giant would hold up all the proteins that share its vector
CANDIDATES = 8  # for each protein, so that neighbours can promote one that is not the first
MIN_Z = 3.5  # about 1 unrelated pair in 150 reaches it by its best alignment

# The mean and variance of λS − ln(Kmn) between random sequences, which follows Gumbel's distribution.
CHANCE_MEAN, CHANCE_VARIANCE = np.euler_gamma, np.pi**2 / 6
CHANCE_LOG_ODDS = -7  # the origin of the log odds, set so that averaging with them keeps the meaning of a z-score
PRIOR_PAIRS = 30  # the weight of these against a protein's own scores, so that a few leftovers give the same scale
OUTLIER = 7  # nats above chance. Higher scores count as this in a mean or variance, or homologs would hide each other


class Leftovers(NamedTuple):
    """The candidates, and for each proteome how many proteins were left over, and how many of them were searched."""

    candidates: Matches
    left_over: list[int]
    searched: list[int]


def search_leftovers(first: Proteins, second: Proteins, hits: Matches, pool: Workers, progress: Progress) -> Leftovers:
    """The best partners of each protein that has no good hit among `hits`, those of the first search."""
    lengths, left_over = (first.lengths, second.lengths), []
    for own, with_hit in zip(lengths, hits.records, strict=True):
        by_length = np.argsort(own, kind="stable")
        left_over.append(by_length[~np.isin(by_length, with_hit[hits.bits >= GOOD_BITS])])
    limit = _length_limit(*(own[left] for own, left in zip(lengths, left_over, strict=True)))
    chosen = [left[own[left] <= limit] for own, left in zip(lengths, left_over, strict=True)]
    counts = list(map(len, left_over)), list(map(len, chosen))
    queries, targets = first.select(chosen[0]), second.select(chosen[1])
    shortest, longest = _like_lengths(queries.lengths[:, None])
    wanted = (shortest <= targets.lengths) & (targets.lengths <= longest)
    if not wanted.any():
        return Leftovers(hits.select(np.empty(0, np.intp)), *counts)

    report = partial(progress, "Searching the leftovers")
    z_scores = _z_scores(*corridor_scores(queries, targets, wanted, pool, report), wanted)
    pairs = np.array(np.nonzero(z_scores >= MIN_Z))
    pairs = pairs[:, among_best(pairs, z_scores[tuple(pairs)], CANDIDATES)]
    second_scores = (log_odds(queries, targets, pairs, pool) - CHANCE_LOG_ODDS) / CHANCE_VARIANCE**0.5
    means = (z_scores[tuple(pairs)] + second_scores) / 2
    pairs, means = pairs[:, means >= MIN_Z], means[means >= MIN_Z]
    aligner = PairAligner(queries, targets, pool, report)
    found = aligner.matches(aligner.align(pairs, np.array(corridor(*aligner.lengths(pairs)))))
    return Leftovers(found._replace(z_scores=means).renumbered(*chosen), *counts)


def _like_lengths(lengths: NDArray[np.intp]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The shortest and the longest protein that each is compared with."""
    shortest = np.maximum(lengths / LENGTH_RATIO, lengths - LENGTH_DIFFERENCE)
    return shortest, np.minimum(lengths * LENGTH_RATIO, lengths + LENGTH_DIFFERENCE)


def _length_limit(lengths1: NDArray[np.intp], lengths2: NDArray[np.intp]) -> int:
    """The length up to which all leftovers fit in the budget, given their lengths in rising order.

    Short proteins cost least, and are those that an e-value loses most often.
    """

    def is_too_much(limit: int) -> bool:
        first, second = lengths1[lengths1 <= limit], lengths2[lengths2 <= limit]
        residues = np.append(0, second.cumsum())
        shortest, longest = _like_lengths(first)
        partners = residues[second.searchsorted(longest, "right")] - residues[second.searchsorted(shortest)]
        return len(first) * len(second) > MAX_PAIRS or first @ partners > MAX_CELLS

    return bisect_left(range(MAX_LENGTH + 1), True, key=is_too_much) - 1


def _z_scores(scores: NDArray, areas: NDArray, wanted: NDArray[np.bool_]) -> NDArray[np.float32]:
    """Scores corrected for the room that chance has, then centred and scaled by the rest of their row and column."""
    excess = np.float32(scoring.LAMBDA) * scores
    excess -= np.log(scoring.K * areas) + CHANCE_MEAN
    excess *= wanted
    weights = [(wanted.sum(axis, keepdims=True) - 1 + PRIOR_PAIRS).astype(np.float32) for axis in (0, 1)]
    for axis, weight in enumerate(weights):
        capped = np.minimum(excess, OUTLIER)
        excess -= wanted * (capped.sum(axis, keepdims=True) - capped) / weight
    for axis, weight in enumerate(weights):
        squares = np.minimum(excess, OUTLIER) ** 2 / CHANCE_VARIANCE
        excess /= np.sqrt((squares.sum(axis, keepdims=True) - squares + PRIOR_PAIRS) / weight)
    return excess / CHANCE_VARIANCE**0.5
