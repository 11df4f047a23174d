"""Whether neighbours alone can tell a counterpart in the networks at hand, and so vouch for a pair without a hit.

The pairs that hits have settled are the test. Hide such a pair's hit: how well does its true partner fit, and how well
does the best impostor, the free protein that would take the place if there were no counterpart? A pair without a hit is
believed as far as it resembles the former and not the latter. Both are judged against all other proteins, because any
member of a complex fits the place of any other.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.evidence.logistic import likelihood_ratio_weights
from ppialign.runtime.compilation import lean_kernel
from ppialign.runtime.threads import Workers
from ppialign.runtime.types import Doubles
from ppialign.solver.kergm.problem import Columns, Graph, Indices

FEATURE_SCALE = 10.0  # a tenth of a full fit is a difference that a weight of 1 should reflect
PRIOR_PAIRS = 3.0  # imagined pairs that speak against the neighbours, so that a handful of real ones proves nothing
# Where under half of the known pairs are singled out, an optimiser does as well with impostors.
CEILING_WITHOUT_HIT = (0.45, 0.7), (0.7, 1.0)
LARGEST_SHARE = 0.995
LARGEST_RATIO = 8.0  # the aligner picks the best of many impostors, and some of those fit as well as any true partner
MOST_ROUNDS, LEAST_CHANGE = 10, 0.01  # the pairs that one round believes serve as neighbours in the next
CLEAR_MARGIN, LOOK_ALIKE = 0.05, 0.7  # the members of a complex fit each other's places this closely and this well
# Real species conserve a tenth of the edges between their orthologs at most, and an edge is no reason to leave a hit.
# From about a third, the neighbours know better than the scores.
CONSERVATION_RANGE = 0.15, 0.35
BLOCK_ROWS = 500

Graphs = tuple[Graph, Graph]


@dataclass(frozen=True)
class Fits:
    """For some rows: the Jaccard index of their neighbourhood with that of columns, over the trusted pairs."""

    own: Doubles  # with the row's own column
    best: Doubles  # the highest with any other column
    second: Doubles
    impostor: Doubles  # the highest with a free column

    @property
    def as_given(self) -> Doubles:
        return _features(self.own, self.best)

    @property
    def of_impostors(self) -> Doubles:
        rival = np.where(self.impostor == self.best, self.second, self.best)
        return _features(self.impostor, rival)


def reliance_on_sequence(graphs: Graphs, settled: Columns, workers: Workers) -> float:
    """From 1, where the settled pairs conserve few of their edges, down to the share of them that has a look-alike.

    `settled` has the column of each row that a likely hit or an anchor places, and -1 for the others.
    """
    rows = np.flatnonzero(settled >= 0)
    s3 = settled_s3(graphs[0].matrix(), graphs[1].matrix(), settled)
    if s3 <= CONSERVATION_RANGE[0]:
        return 1.0
    fits = neighbourhood_fits(graphs, rows, settled, settled, settled, workers)
    return float(np.interp(s3, CONSERVATION_RANGE, (1, float(np.mean(np.minimum(fits.own, fits.best) > LOOK_ALIKE)))))


def settled_s3(first: sparse.csr_array, second: sparse.csr_array, settled: Columns) -> float:
    """The share of the edges among the settled pairs, in either network, that both have."""
    rows = np.flatnonzero(settled >= 0)
    first, second = first[rows][:, rows], second[settled[rows]][:, settled[rows]]
    conserved = first.multiply(second).nnz
    return conserved / (first.nnz + second.nnz - conserved + 2 * PRIOR_PAIRS)


def placement_probabilities(
    graphs: Graphs,
    settled: Columns,
    image: Columns,
    steadiness: Doubles,
    has_hit: NDArray[np.bool_],
    in_doubt: bool,
    workers: Workers,
) -> Doubles:
    """For each row, the probability that it has a counterpart where it stands and is no impostor.

    `steadiness` is how often each pair holds among equally good matchings. Trust spreads from the settled pairs, unless
    the matching as a whole is not `in_doubt`: then it starts from all steady pairs, and is withdrawn.
    """
    known = np.flatnonzero(settled >= 0)
    trusted = settled if in_doubt else np.where(steadiness > 0.5, image, settled)
    for done in range(MOST_ROUNDS):
        fits = neighbourhood_fits(graphs, np.arange(len(image)), image, trusted, settled, workers)
        examples = np.hstack([fits.as_given[:, known], fits.of_impostors[:, known]])
        weights, offset = likelihood_ratio_weights(examples, np.repeat([1.0, 0.0], len(known)))
        log_ratios = np.clip(np.einsum("k,kn->n", weights, fits.as_given) + offset, -30, np.log(LARGEST_RATIO))
        true, placed, false = _rates_singled_out(fits, settled >= 0, steadiness)
        found = _posterior((placed - false) / (true - false) if true > false else 0, log_ratios)
        # Among few trusted pairs an impostor is singled out as often as a true partner, so begin as if there were none.
        believed = (found if done else _posterior(placed / true, log_ratios)) * np.sqrt(steadiness) > 0.5
        before, trusted = trusted, np.where(believed, image, settled)
        if np.mean(trusted != before) <= LEAST_CHANGE:
            break
    return np.where(has_hit, found, np.minimum(found, np.interp(true, *CEILING_WITHOUT_HIT)))


def _posterior(share: float, log_ratios: Doubles) -> Doubles:
    share = float(np.clip(share, 0, LARGEST_SHARE))
    return share / (share + (1 - share) * np.exp(-log_ratios))


def neighbourhood_fits(
    graphs: Graphs, rows: NDArray[np.intp], image: Columns, trusted: Columns, settled: Columns, workers: Workers
) -> Fits:
    """How well `rows` fit their columns in `image` and the others. A column is free unless `settled` has it."""
    first, second = graphs
    used, taken = (np.bincount(own[own >= 0], minlength=second.size) > 0 for own in (trusted, settled))
    covered = (second.matrix() @ used).astype(np.float64)
    arrays = image, trusted, first.starts, first.neighbours, second.starts, second.neighbours, covered, ~taken

    def fit(block: NDArray[np.intp]) -> Doubles:
        _fit(block, *arrays, np.zeros((2, second.size + 1), np.uint32), out := np.zeros((len(block), 4)))
        return out

    return Fits(*np.concatenate(workers.map(fit, np.split(rows, range(BLOCK_ROWS, len(rows), BLOCK_ROWS)))).T)


def _features(fit: Doubles, rival: Doubles) -> Doubles:
    return FEATURE_SCALE * np.array([fit**2, np.maximum(fit - rival, 0), np.minimum(fit - rival, 0)])


def _rates_singled_out(fits: Fits, is_settled: NDArray[np.bool_], steadiness: Doubles) -> tuple[float, float, float]:
    """How often a pair fits clearly best: a settled one, one of the others, and an impostor.

    The others are a mixture of true pairs and impostors, so their rate tells the shares.
    """
    own, impostors = (features[1] > FEATURE_SCALE * CLEAR_MARGIN for features in (fits.as_given, fits.of_impostors))
    weights = steadiness**2 * ~is_settled
    true, false = (
        (found[is_settled].sum() + PRIOR_PAIRS) / (is_settled.sum() + PRIOR_PAIRS) for found in (own, impostors)
    )
    return true, (weights * own).sum() / max(weights.sum(), 1), false


@lean_kernel
def _fit(
    rows: NDArray[np.intp],
    image: Columns,
    trusted: Columns,
    starts1: Indices,
    neighbours1: Indices,
    starts2: Indices,
    neighbours2: Indices,
    covered: Doubles,
    free: NDArray[np.bool_],
    tally: Indices,
    out: Doubles,
) -> None:
    """Fill a row of `out` with the four values of `Fits` for each of `rows`."""
    for position in range(len(rows)):
        i, degree, count = rows[position], 0, 0
        for entry1 in range(starts1[i], starts1[i + 1]):
            b = trusted[neighbours1[entry1]]
            if b >= 0:
                degree += 1
                for entry2 in range(starts2[b], starts2[b + 1]):
                    a = tally[1, count] = neighbours2[entry2]
                    tally[0, a] += 1
                    count += tally[0, a] == 1
        own = best = second = impostor = 0.0
        for k in range(count):
            a = tally[1, k]
            fit = tally[0, a] / (degree + covered[a] - tally[0, a] + 1)
            tally[0, a] = 0
            if a == image[i]:
                own = fit
                continue
            second, best = max(second, min(best, fit)), max(best, fit)
            impostor = max(impostor, fit * free[a])
        out[position, 0], out[position, 1], out[position, 2], out[position, 3] = own, best, second, impostor
