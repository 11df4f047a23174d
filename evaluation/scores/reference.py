"""What pairs are judged against: two networks with their truth, hits and annotations."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from evaluation.scores.function import function_scores
from evaluation.scores.sequence import describe_hits, sequence_scores
from evaluation.scores.topology import direct_scores, topology_scores
from evaluation.scores.truth import TrueGroups
from ppialign.model.arrays import Scores
from ppialign.model.functions import Functions
from ppialign.model.hits import Hits
from ppialign.model.network import Network
from ppialign.model.one_to_one import Matching
from ppialign.model.pairs import Pairs


@dataclass(eq=False, repr=False)
class Reference:
    networks: tuple[Network, Network]
    truth: TrueGroups | None
    hits: Hits | None
    functions: Functions | None
    seed: int
    given_hits: int = 0  # rows of the table of hits, with those that could not be joined

    def scores(self, pairs: Pairs) -> Scores:
        """Conservation is defined for one-to-one pairs only."""
        if not isinstance(pairs, Matching):
            return {"pairs": len(pairs)} | self.pair_scores(pairs)
        direct = direct_scores(pairs, self._direct) if self._direct else {}
        return topology_scores(pairs) | direct | self.pair_scores(pairs)

    def pair_scores(self, pairs: Pairs) -> Scores:
        """The scores that ignore the interactions."""
        scores: Scores = self.truth.scores(pairs) if self.truth else {"nc": None}
        scores |= function_scores(self.functions, pairs) if self.functions else {}
        return scores | (sequence_scores(self.hits, pairs) if self.hits else {})

    @cached_property
    def inputs(self) -> dict[str, Any]:
        """How much of the truth, the similarity and the annotations met the networks."""
        inputs: dict[str, Any] = {}
        if self.truth:
            inputs["truth"] = {"used": self.truth.members[0].shape[1], "unused": self.truth.unused}
        if self.hits:
            inputs["similarity"] = describe_hits(self.hits, self.given_hits)
        if self.functions:
            inputs["annotations"] = list(self.functions.inputs)
        return inputs

    @cached_property
    def _direct(self) -> list[Network]:
        """The networks on direct evidence, if either file can tell."""
        can_tell = any("direct" in network.edge_attributes for network in self.networks)
        return [network.direct_part for network in self.networks] if can_tell else []
