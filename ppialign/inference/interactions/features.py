"""The features of the two logistic models. `scripts/transfer/fit.py` fits their weights."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ppialign.inference.interactions.sources import Source
from ppialign.inference.interactions.wiring import Wiring, nearest
from ppialign.inference.neighbourhoods import unit_neighbourhoods
from ppialign.inference.products import Positions, entries, largest_in_rows, product_entries
from ppialign.runtime.row_products import row_products
from ppialign.runtime.types import Doubles

LEAST_SUPPORT = 0.02  # pairs with less are right less than once in a hundred
PARALOG_SUPPORT = 0.05  # of two proteins with one counterpart, which may stand in for each other in its complex
LOOKALIKES = 30  # the proteins of the target's network whose partners are suggested for a protein
MOST_SUGGESTED = 100  # partners for one protein, from its lookalikes
FAINT_SUGGESTION = 0.01

Features = dict[str, Doubles]


@dataclass(frozen=True, eq=False)
class Examples:
    """Pairs of the target's proteins, with `a` < `b`, and what is known of each."""

    a: Positions
    b: Positions
    features: Features

    def log_odds(self, weights: dict[str, float]) -> Doubles:
        return sum((weight * self.features[name] for name, weight in weights.items()), np.zeros(len(self.a)))


def from_sources(sources: Sequence[Source], size: int) -> Examples:
    """The pairs whose counterparts are close in any source."""
    closeness = _any_of((source.lend(source.wiring.closeness) for source in sources), size)
    edges = _any_of((source.lend(source.wiring.adjacency) for source in sources), size)
    partners = _any_of((source.lend(source.wiring.close_by_partners) for source in sources), size)
    paralogs = _any_of((source.lend(_connected(source.wiring)) for source in sources), size)
    a, b = sparse.triu(closeness + PARALOG_SUPPORT * paralogs >= LEAST_SUPPORT, 1).coords

    support = entries(closeness, a, b)
    agreement = row_products(unit_neighbourhoods(closeness), a, b)
    crowds = np.log(closeness.sum(axis=1) + 0.1)
    features = {
        "constant": np.ones(len(a)),
        "closeness": np.sqrt(support),
        "log_closeness": np.log(support + 0.01),
        "partners_in_source": np.log(entries(partners, a, b) + 0.02),
        "agreement_makes_up": -agreement * np.log(support + 0.01),
        "shared_interologs": np.log(row_products(edges, a, b) + 0.02),
        "crowding": np.maximum(crowds[a] + crowds[b], 0) ** 2,
        "paralogs": entries(paralogs, a, b),
    }
    return Examples(a, b, features)


def from_own_network(own: Wiring, lent: sparse.csr_array) -> Examples:
    """The pairs that the sources or the target's network suggest. `lent` has the probabilities by the sources alone.

    All features but the first vanish for a protein without edges.
    """
    lookalikes = nearest(unit_neighbourhoods(own.adjacency), own.degrees > 0, LOOKALIKES).power(2)
    suggested = largest_in_rows(lookalikes, own.adjacency, MOST_SUGGESTED, FAINT_SUGGESTION)
    a, b = sparse.triu(lent + suggested + suggested.T, 1).coords
    by_sources = np.log((entries(lent, a, b) + 0.002) / (1.002 - entries(lent, a, b)))
    votes = product_entries(lookalikes, own.adjacency, a, b) + product_entries(lookalikes, own.adjacency, b, a)
    studied = own.degrees / (own.degrees + 1)
    features = {
        "sources": by_sources,
        "studied": studied[a] * studied[b],
        "sources_if_studied": by_sources * studied[a] * studied[b],
        "partners_of_lookalikes": np.log1p(votes / 0.01),
    }
    return Examples(a, b, features)


def _any_of(supports: Iterable[sparse.csr_array], size: int) -> sparse.csr_array:
    """Combine values as probabilities of independent causes: a further source only adds, and less each time."""
    total = sparse.csr_array((size, size))
    for support in supports:
        total = total + support - total.multiply(support)
    return total


def _connected(wiring: Wiring) -> sparse.csr_array:
    return sparse.csr_array(sparse.diags_array(np.sign(wiring.degrees), dtype=np.float64))
