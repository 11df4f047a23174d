"""The odds that two proteins are related along their length, summed over all their alignments (the Forward algorithm).

Distant orthologs seldom have one alignment that stands out. They have many fair ones that span both proteins, whereas
chance and a shared domain give one short stretch. The constants were chosen on budding and fission yeast.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from data_loaders.search.corridors import corridor
from data_loaders.search.proteins import Proteins
from data_loaders.search.scoring import BLOSUM62, UNKNOWN
from ppialign.runtime.compilation import kernel
from ppialign.runtime.threads import Workers

SCORE_NATS = 0.28  # for a unit of BLOSUM62; under its own 0.32, because these proteins are more distant than it expects
GAP_START, GAP_GOES_ON = 0.015, 0.75  # probabilities
UNALIGNED_NATS = 18  # the cost of leaving all of one protein out of the alignment; a part costs its share
MAX_NATS = 700  # near the end of the range of floats
PAIRS_PER_TASK = 50

_ODDS = np.exp(SCORE_NATS * BLOSUM62[:UNKNOWN, :UNKNOWN])
_NO_GAP = 1 - 2 * GAP_START / (1 - GAP_GOES_ON)  # so that all ways from one aligned pair to the next weigh 1


def log_odds(first: Proteins, second: Proteins, records: NDArray[np.intp], pool: Workers) -> NDArray[np.float64]:
    """The natural log of the odds for each pair of records."""
    totals = np.empty(records.shape[1])
    lengths = np.union1d(first.lengths[records[0]], second.lengths[records[1]]).tolist()
    ends = {length: np.exp(-UNALIGNED_NATS * np.arange(length) / length) for length in lengths}
    starts = {length: weights.sum() for length, weights in ends.items()}
    low, high = corridor(first.lengths[records[0]], second.lengths[records[1]])

    def score(start: int) -> None:
        rows, columns = records[:, start : start + PAIRS_PER_TASK]
        odds = _NO_GAP * _balanced_odds(first.shares[rows], second.shares[columns])
        for k, (row, column, own) in enumerate(zip(rows, columns, odds, strict=True), start):
            a, b = first[row], second[column]
            total = _sum_alignments(a, b, own, ends[len(a)], ends[len(b)], low[k], high[k], np.zeros((len(b), 2)))
            totals[k] = total / (starts[len(a)] * starts[len(b)])

    pool.map(score, range(0, len(totals), PAIRS_PER_TASK))
    return np.minimum(np.log(totals), MAX_NATS)


def _balanced_odds(shares1: NDArray[np.float64], shares2: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each pair, the odds of all letters, scaled so that any letter averages 1 against the other protein."""
    columns = np.ones_like(shares2)
    for _ in range(2):
        rows = 1 / ((columns * shares2) @ _ODDS)
        columns = 1 / ((rows * shares1) @ _ODDS)
    return np.pad(rows[:, :, None] * _ODDS * columns[:, None], ((0, 0), (0, 1), (0, 1)), constant_values=1)


@kernel
def _sum_alignments(
    a: NDArray, b: NDArray, odds: NDArray, ends_a: NDArray, ends_b: NDArray, low: int, high: int, last: NDArray
) -> float:
    """Sum over the diagonals from `low` to `high`. `ends[n]` weighs an alignment that leaves n residues out at an end.

    `last[j]` sums the alignments that reach column j of the last row, and those that go on from there in a gap.
    """
    total = 0.0
    for i in range(len(a)):
        first, end = max(i + low, 0), min(i + high + 1, len(b))
        start, diagonal = ends_a[i], last[first - 1, 0] if first else 0.0
        across = ending = 0.0
        for j in range(np.uint64(first), np.uint64(end)):
            match = odds[a[i], b[j]] * (diagonal + start * ends_b[j])
            diagonal, down = last[j, 0], last[j, 1]
            last[j, 0], last[j, 1] = match + down + across, GAP_START * match + GAP_GOES_ON * down
            across = GAP_START * match + GAP_GOES_ON * across
            ending += match * ends_b[np.uint64(len(b) - 1) - j]
        total += ending * ends_a[len(a) - 1 - i]
    return total
