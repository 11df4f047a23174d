"""From the solver's rows and columns to the results that callers get."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.evidence.neighbours import conserved_interactions
from ppialign.model.alignment import Alignment
from ppialign.model.conservation import conservation, conserved_edges
from ppialign.model.counterparts import Counterparts
from ppialign.model.hits import Hits
from ppialign.model.levels import LIKELY, PLAUSIBLE
from ppialign.model.one_to_one import Matching
from ppialign.model.stages import StageReport
from ppialign.solver.conversion.solver_order import SolverOrder
from ppialign.solver.kergm.problem import matched_values, row_of_entries
from ppialign.solver.strategies.run import Solution

PLACES = 4  # of a confidence


def describe_alignment(
    order: SolverOrder,
    hits: Hits,
    solution: Solution,
    anchored: NDArray[np.bool_],
    confidence: sparse.csr_array,
    stages: tuple[StageReport, ...],
) -> Alignment:
    """Add each pair's evidence, and sort by confidence and then by name."""
    pairs, own = order.matching(solution.image), matched_values(confidence, solution.image).round(PLACES)
    network1, ends = pairs.network1, (pairs.nodes1, pairs.nodes2)
    # The second search finds a best partner for any protein, so its hit is evidence only if it is plausible.
    bits = hits.at(hits.scores, *ends) * (hits.at(hits.ordinary, *ends) | (own >= PLAUSIBLE))
    is_conserved = conserved_edges(pairs)
    runner_up, runner_up_confidence = order.runners_up(confidence, solution.image)
    counterparts = describe_counterparts(order, hits, confidence, pairs)
    conserved = np.zeros(network1.n_nodes, np.intp)
    conserved[counterparts.nodes1[counterparts.aligned]] = np.asarray(counterparts.conserved)[counterparts.aligned]
    alignment = Alignment(
        *order.networks,
        *ends,
        confidence=own,
        evidence=np.select([anchored, own < PLAUSIBLE, bits > 0], ["anchor", "none", "sequence"], "topology"),
        bit_score=hits.shown_scores(bits),
        conserved=conserved[pairs.nodes1],
        matched=np.bincount(network1.edges[is_conserved].ravel(), minlength=network1.n_nodes)[pairs.nodes1],
        runner_up=runner_up,
        runner_up_confidence=runner_up_confidence.round(PLACES),
        counterparts=counterparts,
        mode=solution.mode,
        reason=solution.reason,
        stages=stages,
        before_refinement=conservation(order.matching(solution.rounding.image)),
        after_refinement=conservation(pairs, is_conserved),
        hits=hits or None,
    )
    return alignment.select(np.lexsort((network1.name_ranks[pairs.nodes1], -own)))


def describe_counterparts(
    order: SolverOrder, hits: Hits, confidence: sparse.csr_array, aligned: Matching | None = None
) -> Counterparts:
    """The plausible pairs, by confidence and then by name."""
    values = confidence.data.astype(np.float64).round(PLACES)
    kept, (network1, network2) = values >= PLAUSIBLE, order.networks
    nodes1, nodes2 = order.nodes(row_of_entries(confidence)[kept], confidence.indices[kept])
    values, shape = values[kept], (network1.n_nodes, network2.n_nodes)
    likely = values >= LIKELY
    partners = sparse.csr_array((np.ones(likely.sum(), np.float32), (nodes1[likely], nodes2[likely])), shape=shape)
    found = Counterparts(
        network1,
        network2,
        nodes1,
        nodes2,
        values,
        bit_score=hits.shown_scores(hits.at(hits.scores, nodes1, nodes2)),
        reciprocal_best=hits.at(hits.reciprocal_best, nodes1, nodes2),
        covered=hits.covered_at(nodes1, nodes2),
        conserved=conserved_interactions(network1.adjacency, network2.adjacency, partners, nodes1, nodes2),
        aligned=None if aligned is None else aligned.partners[nodes1] == nodes2,
    )
    return found.select(np.lexsort((network2.name_ranks[nodes2], network1.name_ranks[nodes1], -values)))
