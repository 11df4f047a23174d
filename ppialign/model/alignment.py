"""What `align` returns: the pairs, the evidence for each, and how they were found."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ppialign.model.conservation import Conservation
from ppialign.model.counterparts import Counterparts
from ppialign.model.hits import Hits
from ppialign.model.one_to_one import Matching
from ppialign.model.pairs import pick
from ppialign.model.stages import StageReport


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Alignment(Matching):
    """What `align` returns: one-to-one pairs in falling order of confidence. Every array has one entry a pair.

    Args:
        confidence: the probability that the two are orthologs, or one protein in two versions of a network.
        evidence: "anchor", "sequence", "topology", or "none" for a pair that only fills a place.
        bit_score: the pair's best hit, or 0; NaN with known orthologs.
        conserved: the first protein's interactions that the second has with a likely counterpart; 0 for a filler.
        matched: those that the one-to-one pairs map onto an interaction, fillers included, as EC and S3 count them.
        runner_up, runner_up_confidence: the position in `network2` of the next most likely partner, or -1.
        counterparts: every plausible pair, many-to-many.
        hits: those that it was given, with the proteins outside the networks, or None.
        mode, reason: "sequence", "correspondence", "conservation", "relaxation" or "paper", and why.
        stages: the name, seconds and objective values of each part of the run.
        before_refinement, after_refinement: `ec`, `ics`, `s3` and `conserved_edges`.

    `confident(c)` keeps the pairs from confidence c. The last four still describe the whole run then.

    >>> import networkx as nx
    >>> from ppialign import align
    >>> alignment = align(nx.path_graph("abc"), nx.path_graph("xyz"))
    >>> alignment.pairs[0], alignment.confidence.tolist(), alignment.after_refinement.conserved_edges
    (('b', 'y'), [1.0, 0.5, 0.5], 2)
    """

    confidence: NDArray[np.float64]
    evidence: NDArray[np.str_]
    bit_score: NDArray[np.float64]
    conserved: NDArray[np.intp]
    matched: NDArray[np.intp]
    runner_up: NDArray[np.intp]
    runner_up_confidence: NDArray[np.float64]
    counterparts: Counterparts
    mode: str
    reason: str
    stages: tuple[StageReport, ...]
    before_refinement: Conservation
    after_refinement: Conservation
    hits: Hits | None = None

    def _completed(self, columns: dict[str, Any]) -> dict[str, Any]:
        return super()._completed(columns) | {
            "evidence": self.evidence,
            "bit_score": self.bit_score,
            "conserved_interactions": self.conserved,
            "runner_up": pick(self.network2.names, self.runner_up),
            "runner_up_name": pick(self.network2.labels, self.runner_up),
            "runner_up_confidence": self.runner_up_confidence,
            "matched_edges": self.matched,
        }
