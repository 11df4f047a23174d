"""What each pair of networks knows by itself: the evidence model on all, and the solver where it adds to that."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import minimum_spanning_tree

from ppialign.aligner import align, find_counterparts
from ppialign.evidence.affinities import EVEN_ODDS_BITS
from ppialign.evidence.placement import CONSERVATION_RANGE, settled_s3
from ppialign.many.species import Species
from ppialign.model.comparison import SpeciesPair
from ppialign.model.counterparts import Counterparts
from ppialign.model.hits import Hits
from ppialign.model.levels import LIKELY
from ppialign.runtime.progress import Progress
from ppialign.runtime.threads import workers
from ppialign.settings import Settings
from ppialign.solver.kergm.rounding import assign

# The solver costs thirty times as much as the model. One spanning tree of pairs reaches every species, and a second
# checks it.
SOLVED_TREES = {"low": 1, "normal": 2, "high": 10}


@dataclass(frozen=True)
class Pairwise:
    species: Species
    hits: Mapping[SpeciesPair, Hits]  # by two positions in `species`, the lower first
    settings: Settings
    progress: Progress

    def weigh(self) -> dict[SpeciesPair, Counterparts]:
        return self._each("Weighing the hits", list(self.hits), find_counterparts)

    def solve(self, weighed: Mapping[SpeciesPair, Counterparts]) -> dict[SpeciesPair, Counterparts]:
        """Align the closest pairs, if they agree so well that neighbours can place a protein without a hit."""
        interactions, costs = self.species.interactions(), np.zeros((len(self.species), len(self.species)))
        for (s, t), pairs in weighed.items():
            conserved = self._conservation(interactions, (s, t), pairs)
            costs[s, t] = (2 - conserved) * (conserved > CONSERVATION_RANGE[0])
        left = costs.copy()
        for _ in range(SOLVED_TREES[self.settings.effort]):
            left[minimum_spanning_tree(left).nonzero()] = 0
        chosen = [pair for pair in weighed if (costs != left)[pair]]
        return self._each("Aligning pairs", chosen, lambda *given, **how: align(*given, **how).counterparts)

    def strengths(self, weighed: Mapping[SpeciesPair, Counterparts]) -> sparse.csr_array:
        """Each hit's score relative to its proteins' best, or its probability if that is likely and higher.

        Bit scores show which hits are chance, and those are left out.
        """
        relative = {}
        for pair, hits in self.hits.items():
            hits = hits.candidates()
            kept = hits.inside & (hits.scores >= EVEN_ODDS_BITS * hits.are_bits) & hits.ordinary
            relative[pair] = hits.rows[kept], hits.columns[kept], hits.relative_scores[kept]
        likely = self.probabilities({pair: own.confident(LIKELY) for pair, own in weighed.items()})
        return self.species.matrix(relative).maximum(likely)

    def probabilities(self, found: Mapping[SpeciesPair, Counterparts]) -> sparse.csr_array:
        blocks: dict[SpeciesPair, Any] = {pair: (own.nodes1, own.nodes2, own.confidence) for pair, own in found.items()}
        return self.species.matrix(blocks)

    def likely_scores(self, found: Mapping[SpeciesPair, Counterparts]) -> sparse.csr_array:
        likely = {pair: own.confident(LIKELY) for pair, own in found.items()}
        blocks: dict[SpeciesPair, Any] = {  # known orthologs have no scores, and all tie
            pair: (own.nodes1, own.nodes2, np.nan_to_num(np.asarray(own.bit_score), nan=1))
            for pair, own in likely.items()
        }
        return self.species.matrix(blocks)

    def have_hit(self, weighed: Mapping[SpeciesPair, Counterparts]) -> NDArray[np.bool_]:
        """Whether each protein has a hit in any table. One of the second search counts if it is plausible."""
        found = self.probabilities(weighed).sum(axis=1) > 0
        for pair, hits in self.hits.items():
            for s, ends, size in zip(pair, (hits.rows, hits.columns), hits.shape, strict=True):
                found[self.species.numbers[s][ends[hits.ordinary & (ends < size)]]] = True
        return found

    def _each(
        self, task: str, pairs: list[SpeciesPair], method: Callable[..., Counterparts]
    ) -> dict[SpeciesPair, Counterparts]:
        """Pairs run side by side, and share out the threads that are left over."""
        with workers(self.settings.threads) as pool:
            settings = replace(self.settings, threads=max(pool.count // max(len(pairs), 1), 1))
            done: list[SpeciesPair] = []

            def run(pair: SpeciesPair) -> Counterparts:
                self.progress(task, len(done), len(pairs))
                found = method(*(self.species.networks[s] for s in pair), self.hits[pair], settings=settings)
                done.append(pair)
                return found

            return dict(zip(pairs, pool.map(run, pairs), strict=True))

    def _conservation(self, interactions: sparse.csr_array, pair: SpeciesPair, found: Counterparts) -> float:
        """S3 among the likely pairs, one-to-one."""
        likely, (s, t) = found.confident(LIKELY), pair
        ends = self.species.numbers[s][likely.nodes1], self.species.numbers[t][likely.nodes2]
        weights = sparse.csr_array((likely.confidence, ends), shape=interactions.shape)
        first, second = map(self.species.span, pair)
        return settled_s3(interactions[first, first], interactions[second, second], assign(weights[first, second]))
