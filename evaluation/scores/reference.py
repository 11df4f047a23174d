"""What a result is judged against: the networks with their truth, hits and annotations."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from evaluation.scores.function import function_scores, group_function_scores
from evaluation.scores.sequence import describe_hits, sequence_scores
from evaluation.scores.topology import coverage_scores, direct_scores, group_topology_scores, topology_scores
from evaluation.scores.truth import TrueGroups
from ppialign.model.arrays import Scores
from ppialign.model.functions import Functions
from ppialign.model.groups import Groups
from ppialign.model.hits import Hits
from ppialign.model.network import Network
from ppialign.model.one_to_one import Matching
from ppialign.model.pairs import Pairs


@dataclass(eq=False, repr=False)
class Reference:
    species: tuple[str, ...]
    networks: tuple[Network, ...]
    truth: TrueGroups | None
    hits: Hits | None  # if there are two networks
    functions: Functions | None
    seed: int
    given_hits: int = 0  # rows of the table of hits, with those that could not be joined

    def scores(self, pairs: Pairs) -> Scores:
        """Conservation is defined for one-to-one pairs only."""
        if not isinstance(pairs, Matching):
            return {"pairs": len(pairs)} | self.pair_scores(pairs)
        direct = direct_scores(pairs, self.direct_parts) if self.direct_parts else {}
        return topology_scores(pairs) | direct | self.pair_scores(pairs)

    def pair_scores(self, pairs: Pairs) -> Scores:
        """The scores that ignore the interactions."""
        scores: Scores = self.truth.scores({(0, 1): pairs}) if self.truth else {"nc": None}
        scores |= function_scores(self._comparable_terms, pairs) if self._comparable_terms else {}
        return scores | (sequence_scores(self.hits, pairs) if self.hits else {})

    def group_scores(self, groups: Groups) -> Scores:
        scores: Scores = self.truth.group_scores(groups) if self.truth else {}
        scores |= coverage_scores(groups) | group_topology_scores(groups, bool(self.direct_parts))
        return scores | (group_function_scores(self._comparable_terms, groups) if self._comparable_terms else {})

    @cached_property
    def inputs(self) -> dict[str, Any]:
        """How much of the truth, the similarity and the annotations met the networks."""
        inputs: dict[str, Any] = {}
        if self.truth:
            inputs["truth"] = {"used": len(self.truth.found.spanning), "unused": self.truth.found.unused}
        if self.hits:
            inputs["similarity"] = describe_hits(self.hits, self.given_hits)
        if self.functions:
            inputs["annotations"] = list(self.functions.inputs)
        return inputs

    @cached_property
    def direct_parts(self) -> list[Network]:
        """The networks on direct evidence, if any file can tell."""
        can_tell = any("direct" in network.edge_attributes for network in self.networks)
        return [network.direct_part for network in self.networks] if can_tell else []

    @property
    def _comparable_terms(self) -> Functions | None:
        """The terms of one species alone can name modules, but say nothing about a pair."""
        return self.functions if self.functions and len(self.functions.annotated) > 1 else None
