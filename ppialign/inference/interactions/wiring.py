"""What one species' own network says about which of its proteins belong together."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.inference.neighbourhoods import NEGLIGIBLE, edge_cosines, symmetric, unit_neighbourhoods
from ppialign.inference.products import entries, largest_in_rows
from ppialign.model.comparison import Comparison
from ppialign.model.network import Network
from ppialign.runtime.row_products import row_products
from ppialign.runtime.types import Doubles

NEAREST = 80  # proteins that are kept as close to each; a ribosome has about as many
WEIGHT_POWER = 4  # an edge counts as its weight's quantile to this power; lower powers did worse on STRING's networks
LIGHTEST = 0.02  # is added to that, so that no edge is lost
HUB_DISCOUNT = 0.25  # a partner counts as its degree to minus this power, since a sticky one says little

# What a protein is taken to have beyond what is known, on the scale of each part. Without it, a few partners would
# make two proteins of a sparse network close, and such a source would make the result worse.
UNSEEN_AFFINITY, UNSEEN_PARTNERS, UNSEEN_EDGES = 0.4, 1.2, 2

# The parts of `closeness`, which add up to 1. Held-out figures change little with them.
CLOSE_BY_AFFINITY, CLOSE_BY_PARTNERS, TIGHT_EDGE, ANY_EDGE = 0.38, 0.2, 0.38, 0.04

_kept: WeakKeyDictionary[Comparison, dict[int, Wiring]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Wiring:
    """A network's direct edges, and what follows from them.

    Args:
        edges: symmetric, with weights whose mean is 1.
        has_counterpart: which proteins have one in any species. Only they can lend anything.
    """

    edges: sparse.csr_array
    has_counterpart: NDArray[np.bool_]

    @classmethod
    def of(cls, comparison: Comparison, species: int) -> Wiring:
        """It is kept as long as the comparison, because each species is a source for all the others."""
        kept, network = _kept.setdefault(comparison, {}), comparison[species]
        if species not in kept:
            has_counterpart = np.zeros(network.n_nodes, np.bool_)
            for other in set(range(len(comparison))) - {species}:
                has_counterpart[network.name_ranks[comparison.between(species, other).nodes1]] = True
            a, b = network.name_ranks[network.edges[network.is_direct]].T.astype(np.int32)
            kept[species] = cls(symmetric(a, b, _relative_weights(network), network.n_nodes), has_counterpart)
        return kept[species]

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        return self.edges.sign()

    @cached_property
    def degrees(self) -> NDArray[np.integer]:
        return np.diff(self.edges.indptr)

    @cached_property
    def affinities(self) -> sparse.csr_array:
        """One round is enough here, because `close_by_affinity` is the second."""
        return edge_cosines(self.edges)

    @cached_property
    def close_by_partners(self) -> sparse.csr_array:
        discount = sparse.diags_array((self.degrees + 1.0) ** -HUB_DISCOUNT)
        return nearest(unit_neighbourhoods(self.edges @ discount, UNSEEN_PARTNERS), self.has_counterpart, NEAREST)

    @cached_property
    def close_by_affinity(self) -> sparse.csr_array:
        return nearest(unit_neighbourhoods(self.affinities, UNSEEN_AFFINITY), self.has_counterpart, NEAREST)

    @cached_property
    def closeness(self) -> sparse.csr_array:
        """From 0 to about 1: how well the network bears out that two proteins belong together, edge or no edge."""
        seen = sparse.diags_array(np.sqrt(self.degrees / (self.degrees + UNSEEN_EDGES)))
        close = sparse.csr_array(
            CLOSE_BY_AFFINITY * self.close_by_affinity
            + CLOSE_BY_PARTNERS * self.close_by_partners
            + TIGHT_EDGE * seen @ self.affinities @ seen
            + ANY_EDGE * self.edges
        )
        a, b = sparse.triu(close, 1).coords
        # One shared partner is no reason: each bait would turn its preys into a complex.
        kept = (entries(self.edges, a, b) > 0) | (row_products(self.adjacency, a, b) > 1)
        return symmetric(a[kept], b[kept], entries(close, a[kept], b[kept]), len(self.degrees))


def nearest(neighbourhoods: sparse.csr_array, among: NDArray[np.bool_], most: int) -> sparse.csr_array:
    """The cosines of the pairs in which one protein is among the `most` nearest to the other."""
    chosen = sparse.csr_array(sparse.diags_array(among.astype(np.float64)) @ neighbourhoods)
    return as_pairs(largest_in_rows(chosen, sparse.csr_array(chosen.T), most + 1, NEGLIGIBLE))


def as_pairs(matrix: sparse.csr_array) -> sparse.csr_array:
    """Symmetric, without a diagonal, and at most 1."""
    pairs = sparse.csr_array(matrix.maximum(matrix.T) - sparse.diags_array(matrix.diagonal()))
    np.minimum(pairs.data, 1, out=pairs.data)
    return pairs


def _relative_weights(network: Network) -> Doubles:
    """Weights come on any scale, so only their rank among the network's direct edges counts."""
    weights = network.edge_attributes.get("direct_weight", network.edge_attributes.get("weight"))
    if weights is None or weights.ndim > 1:
        return np.ones(network.is_direct.sum())
    _, level, counts = np.unique(weights[network.is_direct], return_inverse=True, return_counts=True)
    quantiles = (counts.cumsum() - counts / 2) / max(len(level), 1)
    relative = LIGHTEST + quantiles[level] ** WEIGHT_POWER
    return relative * len(relative) / max(relative.sum(), LIGHTEST)
