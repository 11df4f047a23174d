"""One table of candidate interactions for a species, with the support from each other species."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.errors import InputError
from ppialign.evidence.logistic import probability
from ppialign.inference.interactions.features import PARALOG_SUPPORT, Weights, either, from_own_network, from_sources
from ppialign.inference.interactions.sources import Source, sources_of
from ppialign.inference.interactions.weights import NETWORK_WEIGHTS, SOURCE_WEIGHTS
from ppialign.inference.interactions.wiring import Wiring
from ppialign.inference.neighbourhoods import symmetric
from ppialign.inference.products import Positions, entries, largest_terms
from ppialign.model.comparison import Comparison
from ppialign.model.levels import LIKELY
from ppialign.model.network import Network
from ppialign.runtime.row_products import row_products
from ppialign.runtime.types import Doubles

LEAST_PROBABILITY = 0.01  # of a listed interaction
MOST_ROWS = 1_000_000
PLACES = 4  # of a probability
WELL_SEARCHED = 0.5  # the networks of the fit have more edges than this for each pair that the sources find likely
USUAL_AGREEMENT = 0.1  # and they hold more than this share of the likely pairs for which their degrees have room
UNTESTED_SHARE = 0.5  # of the interologs that a close network lacks; nothing tells the untested from the lost
PRIOR_INTEROLOGS = 20  # imagined ones that the network lacks, so that a handful proves nothing
EDGE_FIRST = 1.0  # added to the closeness of an edge, which is a plainer reason than any pair without one

FITTED = Weights(SOURCE_WEIGHTS, NETWORK_WEIGHTS)


@dataclass(frozen=True, eq=False)
class Ranking:
    """Pairs of one species' proteins, with `a` < `b`, best first."""

    a: Positions
    b: Positions
    scores: Doubles

    @classmethod
    def of(cls, a: Positions, b: Positions, scores: Doubles) -> Ranking:
        """Ties stay in their order."""
        return cls(a, b, scores).select(np.argsort(-scores, kind="stable"))

    def __len__(self) -> int:
        return len(self.a)

    def select(self, rows: NDArray[Any] | slice) -> Ranking:
        return replace(self, a=self.a[rows], b=self.b[rows], scores=self.scores[rows])

    def matrix(self, size: int) -> sparse.csr_array:
        return symmetric(self.a, self.b, self.scores, size)


class Support(NamedTuple):
    """What the sources say of some pairs. Each array has a row for each pair and a column for each source."""

    first: Positions  # the best pair in that source
    second: Positions
    strength: Doubles  # 0 if the source has no such pair
    interacts: NDArray[np.bool_]  # whether that pair is an edge
    confidence: Doubles  # in both counterparts

    def strongest(self, values: NDArray[Any]) -> NDArray[Any]:
        """From one of these arrays, each pair's value in the source that speaks most for it."""
        return values[np.arange(len(values)), self.strength.argmax(axis=1)]


@dataclass(frozen=True, eq=False)
class Candidates:
    """The interactions that a species may have. Each part is worked out when it is first asked for."""

    comparison: Comparison
    target: int
    threads: int | None = None
    weights: Weights = FITTED

    def __post_init__(self) -> None:
        if not 0 <= self.target < len(self.comparison):
            species = ", ".join(self.comparison.species)
            raise InputError(f"target must be the position of one of {species}, from 0; found {self.target}")

    @property
    def network(self) -> Network:
        return self.comparison[self.target]

    @property
    def own(self) -> Wiring:
        return Wiring.of(self.comparison, self.target)

    @cached_property
    def sources(self) -> Sequence[Source]:
        return sources_of(self.comparison, self.target)

    @cached_property
    def lent(self) -> Ranking:
        """By the sources alone, whether the target's network has the pair or not."""
        examples = from_sources(self.sources, self.network.n_nodes, self.threads)
        return Ranking.of(examples.a, examples.b, probability(examples.log_odds(self.weights.sources)))

    @cached_property
    def new(self) -> Ranking:
        """The pairs that the target's network lacks, by all the evidence."""
        found, network = self._with_own_network() if self.own.edges.nnz else self.lent, self.network
        found = found.select(found.scores >= LEAST_PROBABILITY)
        is_new = entries(network.adjacency, network.name_order[found.a], network.name_order[found.b]) == 0
        found = found.select(np.flatnonzero(is_new)[:MOST_ROWS])
        return replace(found, scores=found.scores.round(PLACES))

    def _with_own_network(self) -> Ranking:
        """A network with few edges has little say, and so have sources that the network contradicts."""
        size, likely = self.network.n_nodes, self.lent.select(self.lent.scores >= LIKELY)
        room = np.minimum(np.bincount(np.append(likely.a, likely.b), minlength=size), self.own.degrees).sum() / 2
        held = entries(self.own.adjacency, likely.a, likely.b).sum()
        say = min(self.own.edges.nnz / 2 / max(WELL_SEARCHED * len(likely), 1), 1)
        trust = min((held + 1) / (USUAL_AGREEMENT * room + 1), 1)
        lent = self.lent.matrix(size)
        examples = from_own_network(self.own, trust * lent)
        log_odds = say * examples.log_odds(self.weights.network) + (1 - say) * examples.features["sources"]
        found = Ranking.of(examples.a, examples.b, probability(log_odds))
        if (copied := self._beyond_the_fit(lent)) is None:
            return found
        either_cause = sparse.triu(either(found.matrix(size), copied), 1, format="csr").sorted_indices().tocoo()
        return Ranking.of(either_cause.row, either_cause.col, either_cause.data)

    def _beyond_the_fit(self, lent: sparse.csr_array) -> sparse.csr_array | None:
        """The probability of each interolog as such, if the network holds more of them than the model expects.

        The model is fitted on distant species, in which a loose contact is seldom conserved. Between close species,
        or two versions of one network, it is.
        """
        size, studied = self.network.n_nodes, sparse.diags_array(np.sign(self.own.degrees), dtype=np.float32)
        copies = (source.lend(source.wiring.adjacency) for source in self.sources)
        interologs = reduce(either, copies, sparse.csr_array((size, size), dtype=np.float32))
        tested = sparse.csr_array(studied @ interologs @ studied)
        held, expected = (tested.multiply(own).sum() for own in (self.own.adjacency, lent))
        excess = (held - expected) / (tested.sum() - expected + PRIOR_INTEROLOGS)
        return sparse.csr_array(UNTESTED_SHARE * excess * interologs) if excess > 0 else None

    def shared_neighbours(self, pairs: Ranking) -> NDArray[np.intp]:
        return row_products(self.own.adjacency, pairs.a, pairs.b).astype(np.intp)

    def support(self, pairs: Ranking) -> Support:
        """A pair's source may be one protein twice, if the two are paralogs."""
        shape = len(pairs), max(len(self.sources), 1)
        found = Support(*(np.zeros(shape, kind) for kind in (np.int32, np.int32, np.float64, np.bool_, np.float64)))
        for k, source in enumerate(self.sources):
            wiring = source.wiring
            reasons = (
                wiring.closeness
                + EDGE_FIRST * wiring.adjacency
                + PARALOG_SUPPORT * sparse.eye_array(len(wiring.degrees))
            )
            x, y, strength = largest_terms(source.shares, sparse.csr_array(reasons), pairs.a, pairs.b)
            found.first[:, k], found.second[:, k], found.strength[:, k] = x, y, strength
            found.interacts[:, k] = entries(wiring.edges, x, y) > 0
            found.confidence[:, k] = entries(source.confidence, pairs.a, x) * entries(source.confidence, pairs.b, y)
        return found
