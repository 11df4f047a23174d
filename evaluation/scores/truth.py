"""Node correctness, precision and recall: how many pairs are known to be right."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import maximum_flow

from evaluation.scores.topology import smaller_side
from ppialign.evidence.levels import LIKELY
from ppialign.model.arrays import Scores, in_common, ratio, row_sizes
from ppialign.model.network import Network
from ppialign.model.one_to_one import Matching
from ppialign.model.pairs import Pairs
from ppialign.model.truth import as_truth


@dataclass(frozen=True, eq=False)
class TrueGroups:
    """A pair is right if its proteins share a group. A true pair is a group of two."""

    members: tuple[sparse.csr_array, sparse.csr_array]  # nodes by groups, for each network
    smaller: int
    unused: int  # pairs or groups without a protein in one of the networks

    @classmethod
    def of(cls, truth: Any, network1: Network, network2: Network) -> TrueGroups:
        """Take whatever `as_truth` does."""
        members, unused = as_truth(truth).groups(network1, network2)
        return cls(members, smaller_side(network1, network2), unused)

    @cached_property
    def findable(self) -> int:
        """The proteins of the smaller network that have a true partner."""
        return int(np.count_nonzero(row_sizes(self.members[self.smaller])))

    @cached_property
    def known_pairs(self) -> int:
        """All true pairs, many-to-many."""
        first, second = self.members
        return int(first.sum(axis=0) @ second.sum(axis=0)) if self._disjoint else (first @ second.T).nnz

    @cached_property
    def _disjoint(self) -> bool:
        return max(row_sizes(side).max() for side in self.members) == 1

    def scores(self, pairs: Pairs) -> Scores:
        right, judged = self._judge(pairs)
        correct = int(right.sum())
        nc = correct / self.findable if isinstance(pairs, Matching) else None
        scores: Scores = {"correct_pairs": correct, "nc": nc, "nc_recall": nc}
        scores |= {"nc_precision": ratio(correct, judged.sum()), "precision": ratio(correct, len(pairs))}
        scores |= {"recall": correct / self.known_pairs, "f1": 2 * correct / (len(pairs) + self.known_pairs)}
        if pairs.confidence is None:
            return scores
        likely = right[pairs.confidence >= LIKELY]
        return scores | {
            "likely_precision": ratio(likely.sum(), len(likely)),
            "likely_recall": int(likely.sum()) / self.known_pairs,
            "average_precision": _precision_sum(right, pairs.confidence) / self.known_pairs,
        }

    def verdicts(self, pairs: Pairs) -> NDArray[np.str_]:
        return np.select(self._judge(pairs), ["right", "wrong"], "")

    def _judge(self, pairs: Pairs) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Which pairs are right, and which can be checked because one of their proteins has a true partner."""
        first, second = map(row_sizes, self.members)
        return row_sizes(in_common(self.members, pairs)) > 0, first[pairs.nodes1] + second[pairs.nodes2] > 0

    def max_nc(self) -> float:
        """The best NC of any one-to-one matching: the largest flow from one network through the groups to the other."""
        first, second = self.members
        if self._disjoint:
            return int(np.minimum(first.sum(axis=0), second.sum(axis=0)).sum()) / self.findable
        steps = [np.ones((1, first.shape[0])), first, second.T, np.ones((second.shape[0], 1))]
        layers = sparse.coo_array(sparse.block_diag(steps, dtype=np.int32))
        size = layers.shape[0] + 1
        graph = sparse.csr_array((layers.data, (layers.row, layers.col + 1)), shape=(size, size))
        return int(maximum_flow(graph, 0, size - 1).flow_value) / self.findable


def _precision_sum(right: NDArray[np.bool_], confidence: NDArray[np.float64]) -> float:
    """Over the right pairs, the precision of all pairs that are at least as confident. Ties enter together."""
    level = np.unique(-confidence, return_inverse=True)[1]
    found = np.bincount(level, right)
    return float(found @ (np.cumsum(found) / np.cumsum(np.bincount(level))))
