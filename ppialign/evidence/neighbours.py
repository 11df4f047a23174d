"""What the neighbours say about a hit, and how much that is worth in the networks at hand.

A pair's support is the root of the cosine of its two neighbourhoods. It is at most 1, so neither a hub's
hundreds of unconserved edges nor the dozens that any member of a complex conserves can overrule a clear hit. The
support of its rivals counts against it. Both weights are fitted anew for each pair of networks, from how much better
the likely hits are supported than the unlikely ones.
"""

from __future__ import annotations

import numpy as np
from scipy import sparse

from ppialign.evidence.logistic import likelihood_ratio_weights, probability
from ppialign.model.shares import at_most_one_each
from ppialign.runtime.threads import Workers
from ppialign.runtime.types import Doubles
from ppialign.solver.kergm.problem import Graph, Problem, row_of_entries, with_values
from ppialign.solver.kergm.product import Product
from ppialign.solver.kergm.support import Support

CONTENDER = 0.02  # less likely hits would teach only that distant paralogs have other neighbours
GRID = 256  # multiples of 1/256 add up exactly, so the order of the nodes has no effect


def neighbour_log_ratios(graphs: tuple[Graph, Graph], log_odds: sparse.csr_array, workers: Workers) -> Doubles:
    """The log likelihood ratio of each hit's support. `log_odds` holds what the scores alone say about it."""
    sides, belief = (row_of_entries(log_odds), log_odds.indices), probability(log_odds.data)
    mass = np.round(at_most_one_each(*sides, belief) * GRID) / GRID
    first, second = (
        (graph.matrix() @ np.bincount(ends, mass, graph.size))[ends] for graph, ends in zip(graphs, sides, strict=True)
    )
    support = np.sqrt(_conserved(graphs, with_values(log_odds, mass), workers) / np.sqrt((first + 1) * (second + 1)))
    features = np.array([support, -sum(_mean_of_rivals(ends, support, belief) for ends in sides) / 2])
    contenders = belief > CONTENDER
    weights, offset = likelihood_ratio_weights(features[:, contenders], belief[contenders])
    return np.einsum("k,kn->n", weights, features) + offset


def conserved_interactions(
    first: sparse.csr_array, second: sparse.csr_array, partners: sparse.csr_array, rows: np.ndarray, columns: np.ndarray
) -> np.ndarray:
    """For each pair, its first protein's neighbours that have one of their `partners` among the second's neighbours."""
    reached = sparse.csr_array(second @ partners.T)
    return np.diff(sparse.csr_array(first[rows].multiply(reached[columns])).indptr).astype(np.intp)


def _conserved(graphs: tuple[Graph, Graph], x: sparse.csr_array, workers: Workers) -> Doubles:
    """`A X B` on the entries of X, which is minus half of the relaxation's gradient."""
    gradient = np.empty(x.nnz, np.float32)
    Product(Problem(*graphs, x), 0.5, Support.candidates(x))(x.data.astype(np.float32), gradient, workers)
    return gradient.astype(np.float64) / -2


def _mean_of_rivals(ends: np.ndarray, support: Doubles, belief: Doubles) -> Doubles:
    """The support of the protein's other hits, weighted by their probability. It is 0 without a likely rival."""
    return (np.bincount(ends, belief * support)[ends] - belief * support) / (
        np.bincount(ends, belief)[ends] - belief + 0.1
    )
