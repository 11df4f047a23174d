"""From the evidence for each hit to its node affinity, in units of one conserved edge."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from ppialign.evidence.candidates import Candidates
from ppialign.evidence.logistic import probability
from ppialign.model.levels import SURE
from ppialign.solver.kergm.problem import Columns, Problem, row_of_entries, with_values
from ppialign.solver.kergm.rounding import assign

# Where neighbours know better, a hit is worth its log odds against a pair without one.
EDGES_PER_NAT = 0.13  # a conserved edge of a sparse network is worth about 7 nats
HOMOLOG_NATS = 20.0  # a hit with even odds leads a pair without one by this much
EVEN_ODDS_BITS, TWILIGHT_WIDTH = 29.0, 4.0  # hits go from chance to homology between 20 and 40 bits
ORDINARY_DEGREE, DEGREE_OFFSET = 10.0, 4.0  # chance conserves more of a hub's edges, so its hits count for more

# Where they do not, the matching with the most right pairs comes first, and then the one with the most homologs.
RIGHT_PAIR_EDGES = 15.0  # fewer lose pairs that share a function
EDGES_PER_DOUBLING, LEAST_BITS = 5.0, 25.0  # the closer a homolog, the more of its function it shares
SURE_PAIR_EDGES = 300.0  # more than a hub gains by moving, so that a protein with a sure counterpart takes one


def node_affinities(candidates: Candidates, problem: Problem, reliance: float) -> sparse.csr_array:
    homology = probability((candidates.bits - EVEN_ODDS_BITS) / TWILIGHT_WIDTH) * (candidates.bits > 0)
    lead = np.logaddexp(0, candidates.log_odds + HOMOLOG_NATS * homology)
    doublings = np.log2(np.maximum(candidates.bits / LEAST_BITS, 1))
    pattern = candidates.probabilities
    degrees = np.sqrt(problem.rows.degrees[row_of_entries(pattern)] * problem.columns.degrees[pattern.indices])
    by_odds = EDGES_PER_NAT * lead * np.sqrt((degrees + DEGREE_OFFSET) / ORDINARY_DEGREE)
    by_sequence = RIGHT_PAIR_EDGES * pattern.data + EDGES_PER_DOUBLING * doublings
    edges = (1 - reliance) * by_odds + reliance * by_sequence
    return with_values(pattern, edges.astype(np.float32))


def sure_affinities(candidates: Candidates, reliance: float) -> sparse.csr_array:
    """What the refinement adds, because it can also move a protein to a place without a hit."""
    sure = candidates.probabilities.data >= SURE
    return with_values(candidates.scores, (SURE_PAIR_EDGES * reliance**2 * sure).astype(np.float32))


def sequence_matching(scores: sparse.csr_array) -> Columns:
    """The column of each row, or -1, in the matching of hits that has the highest total score."""
    return assign(scores / max(scores.data.max(initial=0), 1e-300))
