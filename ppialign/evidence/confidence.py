"""The probability that two proteins are counterparts, from their hit and from their place in the networks."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from ppialign.evidence.candidates import Candidates
from ppialign.evidence.neighbours import conserved_interactions
from ppialign.evidence.placement import Graphs, placement_probabilities
from ppialign.runtime.threads import Workers
from ppialign.solver.kergm.problem import Columns, as_matrix, matched_values

ENOUGH_EXAMPLES = 100  # known pairs, to find the proteins that lack a counterpart even in two versions of one network


def place_confidence(
    candidates: Candidates,
    frequencies: sparse.csr_array,
    graphs: Graphs,
    direct: Graphs,
    image: Columns,
    anchors: Columns,
    in_doubt: bool,
    workers: Workers,
) -> sparse.csr_array:
    """How far its place in the networks vouches for each pair.

    `frequencies` says how often each pair holds among equally good matchings. `direct` are the `graphs` without the
    edges that were copied between species. `in_doubt` says that a protein may hold its place without having a
    counterpart at all, which the pairs with a likely hit then have to settle.
    """
    real, settled = np.ones(len(image)), np.maximum(candidates.likely_in(image), anchors)
    if in_doubt or (settled >= 0).sum() >= ENOUGH_EXAMPLES:
        steadiness, has_hit = matched_values(frequencies, image), matched_values(candidates.probabilities, image) > 0
        real = placement_probabilities(direct, settled, image, steadiness, has_hit, in_doubt, workers)
    if any(own is not whole for own, whole in zip(direct, graphs, strict=True)):
        first, second, matching = direct[0].matrix(), direct[1].matrix(), as_matrix(image, frequencies.shape[1])
        real *= conserved_interactions(first, second, matching, np.arange(len(image)), image) > 0
    return sparse.csr_array(sparse.diags_array(real) @ frequencies)


def pair_confidence(by_hit: sparse.csr_array, by_place: sparse.csr_array, anchors: Columns) -> sparse.csr_array:
    """The confidence of every pair that has any. Either its hit or its place can vouch for a pair."""
    either = by_hit + by_place - by_hit.multiply(by_place)
    return sparse.csr_array(either.maximum(as_matrix(anchors, by_hit.shape[1]))).sorted_indices()
