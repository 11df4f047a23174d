"""The features of the two logistic models. `scripts/transfer/fit.py` fits their weights."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ppialign.inference.interactions.sources import Source
from ppialign.inference.interactions.wiring import Wiring, nearest
from ppialign.inference.neighbourhoods import unit_neighbourhoods
from ppialign.inference.products import Positions, entries, largest_in_rows, product_entries
from ppialign.runtime.row_products import row_products
from ppialign.runtime.threads import workers
from ppialign.runtime.types import Doubles

LEAST_SUPPORT = 0.01  # pairs with less are right less than once in a hundred
PARALOG_SUPPORT = 0.1  # of two proteins with one counterpart, which may stand in for each other in its complex
LOOKALIKES = 30  # the proteins with the most similar neighbourhoods, whose partners are suggested for a protein
MOST_SUGGESTED = 30  # partners for one protein, by each of the two ways in which its own network suggests some
FAINT_SUGGESTION = 0.01
UNSUPPORTED = 0.002  # the probability of a pair of which the sources say nothing
EXPECTED = 0.2  # from this probability up, the network is asked whether it has a pair

Features = dict[str, Doubles]


class Weights(NamedTuple):
    """By the features' names."""

    sources: Mapping[str, float]
    network: Mapping[str, float]


@dataclass(frozen=True, eq=False)
class Examples:
    """Pairs of the target's proteins, with `a` < `b`, and what is known of each."""

    a: Positions
    b: Positions
    features: Features

    def log_odds(self, weights: Mapping[str, float]) -> Doubles:
        return sum((weight * self.features[name] for name, weight in weights.items()), np.zeros(len(self.a)))


def from_sources(sources: Sequence[Source], size: int, threads: int | None = None) -> Examples:
    """The pairs whose counterparts are close in any source."""
    closeness = direct = edges = partners = paralogs = sparse.csr_array((size, size), dtype=np.float32)
    with workers(threads) as pool:
        for source in sources:
            wiring = source.wiring
            by_partners, _ = pool.map(partial(getattr, wiring), ["close_by_partners", "close_by_affinity"])
            connected = sparse.diags_array(np.sign(wiring.degrees), dtype=np.float32, format="csr")
            lent = pool.map(source.lend, [wiring.closeness, by_partners, wiring.adjacency, connected])
            closeness, partners, edges, paralogs = map(either, (closeness, partners, edges, paralogs), lent)
            if not source.network.hides_transfer:
                direct = either(direct, lent[0])
    a, b = sparse.triu(closeness + PARALOG_SUPPORT * paralogs >= LEAST_SUPPORT, 1).coords

    support = entries(closeness, a, b)
    agreement = row_products(unit_neighbourhoods(closeness), a, b)
    crowds = np.log(closeness.sum(axis=1) + 0.1)
    features = {
        "constant": np.ones(len(a)),
        "closeness": np.sqrt(support),
        "partners_in_source": np.log(entries(partners, a, b) + 0.02),
        # Two proteins that are lent the same partners belong together even where the sources did not join them.
        "same_company": -agreement * np.log(support + 0.01),
        "shared_interologs": np.log(row_products(edges, a, b) + 0.02),
        # In a large family or a sticky assembly, any two proteins are close.
        "crowding": np.maximum(crowds[a] + crowds[b], 0) ** 2,
        "paralogs": entries(paralogs, a, b),
        # The share of the support that comes from files of STRING's which do not mark their transferred evidence.
        "perhaps_transferred": 1 - (entries(direct, a, b) + 1e-9) / (support + 1e-9),
    }
    return Examples(a, b, features)


def from_own_network(own: Wiring, lent: sparse.csr_array) -> Examples:
    """The pairs that the network lacks, and that the sources lend or that share a neighbour.

    `lent` has the probabilities by the sources alone.
    """
    edges = own.adjacency
    specific = sparse.csr_array(edges @ sparse.diags_array((own.degrees + 1.0) ** -0.5))
    lookalikes = nearest(unit_neighbourhoods(edges), own.degrees > 0, LOOKALIKES).power(2)
    suggested = largest_in_rows(lookalikes, edges, MOST_SUGGESTED, FAINT_SUGGESTION)
    suggested += largest_in_rows(specific, sparse.csr_array(specific.T), MOST_SUGGESTED, FAINT_SUGGESTION)
    a, b = sparse.triu((lent + suggested + suggested.T).sign() > edges, 1).coords
    by_sources, shared = entries(lent, a, b), row_products(specific, a, b)
    has_reason = by_sources + shared > 0
    a, b, by_sources, shared = a[has_reason], b[has_reason], by_sources[has_reason], shared[has_reason]

    def among_partners(ties: sparse.csr_array) -> Doubles:
        """How much each protein is tied to the other's partners."""
        return product_entries(ties, edges, a, b) + product_entries(ties, edges, b, a)

    expected = sparse.csr_array(lent.multiply(lent >= EXPECTED))
    unconfirmed = np.log1p((expected - expected.multiply(edges)).sum(axis=1))
    features = {
        "constant": np.ones(len(a)),
        "sources": np.log((by_sources + UNSUPPORTED) / (1 - by_sources + UNSUPPORTED)),
        "shared_neighbours": np.log1p(shared / 0.02),
        "partners_of_lookalikes": np.log1p(among_partners(lookalikes) / 0.01),
        "partners_of_lent_partners": np.log1p(among_partners(lent.power(2)) / 0.03),
        # If the network has few of the partners that a protein is lent, the next one is doubtful too.
        "unconfirmed": unconfirmed[a] + unconfirmed[b],
    }
    return Examples(a, b, features)


def either(one: sparse.csr_array, other: sparse.csr_array) -> sparse.csr_array:
    """Combine values as probabilities of independent causes: a further source only adds, and less each time."""
    return sparse.csr_array(one + other - one.multiply(other)) if one.nnz else other
