"""The hits that may join counterparts, each with the probability that it does."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from ppialign.evidence.logistic import probability
from ppialign.evidence.neighbours import neighbour_log_ratios
from ppialign.model.levels import LIKELY, PLAUSIBLE
from ppialign.runtime.threads import Workers
from ppialign.runtime.types import Doubles
from ppialign.solver.kergm.problem import Columns, Graph, matched_values, row_of_entries, with_values
from ppialign.solver.kergm.rounding import assign


@dataclass(frozen=True, eq=False)
class Candidates:
    """Each array has a value for each entry of `scores`."""

    scores: sparse.csr_array
    log_odds: Doubles
    bits: Doubles  # the score on the scale of bits; 0 for a hit of the second search

    @cached_property
    def probabilities(self) -> sparse.csr_array:
        return with_values(self.scores, probability(self.log_odds))

    def with_neighbours(self, graphs: tuple[Graph, Graph], workers: Workers, say: float = 1.0) -> Candidates:
        """Add `say` times the neighbours' evidence, and drop the hits of the second search that stay implausible."""
        log_odds = self.log_odds
        if say and len(log_odds):
            log_odds = log_odds + say * neighbour_log_ratios(graphs, with_values(self.scores, log_odds), workers)
        return replace(self, log_odds=log_odds).select((self.bits > 0) | (probability(log_odds) >= PLAUSIBLE))

    def select(self, kept: np.ndarray) -> Candidates:
        starts = np.append(0, np.cumsum(kept, dtype=np.int32))[self.scores.indptr].astype(np.int32)
        scores = sparse.csr_array((self.scores.data[kept], self.scores.indices[kept], starts), shape=self.scores.shape)
        return Candidates(scores, self.log_odds[kept], self.bits[kept])

    def without(self, anchors: Columns) -> Candidates:
        """The hits between proteins that no anchor has taken."""
        taken = np.bincount(anchors[anchors >= 0], minlength=self.scores.shape[1]) > 0
        return self.select((anchors < 0)[row_of_entries(self.scores)] & ~taken[self.scores.indices])

    def likely_in(self, image: Columns) -> Columns:
        """A matching without its pairs that are not likely."""
        return np.where(matched_values(self.probabilities, image) >= LIKELY, image, -1)

    @cached_property
    def likely(self) -> Columns:
        """The likely pairs of the matching that has the most right pairs to expect."""
        return self.likely_in(assign(self.probabilities))
