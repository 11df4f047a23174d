"""Node correctness, precision and recall: how many pairs are known to be right."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import maximum_flow

from evaluation.scores.topology import smaller_side
from ppialign.model.arrays import Scores, in_common, ratio, row_sizes
from ppialign.model.comparison import SpeciesPair
from ppialign.model.groups import Groups
from ppialign.model.levels import LIKELY
from ppialign.model.membership import Members
from ppialign.model.network import Network
from ppialign.model.one_to_one import Matching
from ppialign.model.pairs import Pairs
from ppialign.model.truth import as_truth


@dataclass(frozen=True, eq=False)
class TrueGroups:
    """Two proteins of different species are a true pair if they share a group. A listed pair is a group of two."""

    found: Members

    @classmethod
    def of(cls, truth: Any, networks: Mapping[str, Network]) -> TrueGroups:
        """Take whatever `as_truth` does."""
        return cls(Members.find(as_truth(truth).tables, networks))

    @cached_property
    def members(self) -> tuple[sparse.csr_array, ...]:
        """For each network, its nodes by the groups that join two species."""
        return tuple(matrix[:, self.found.spanning] for matrix in self.found.matrices)

    @cached_property
    def findable(self) -> int:
        """The proteins of the smaller of two networks that have a true partner."""
        return int(np.count_nonzero(row_sizes(self.members[smaller_side(*self.found.networks.values())])))

    @property
    def known_pairs(self) -> int:
        """All true pairs, many-to-many."""
        return sum(self._known.values())

    @cached_property
    def _known(self) -> dict[SpeciesPair, int]:
        """The true pairs of each two species that have any. Nothing is known of the others, so they are not judged."""
        counts = {}
        for (s, first), (t, second) in combinations(enumerate(self.members), 2):
            counts[s, t] = int(first.sum(axis=0) @ second.sum(axis=0)) if self._disjoint else (first @ second.T).nnz
        return {species: count for species, count in counts.items() if count}

    @cached_property
    def _disjoint(self) -> bool:
        return max(row_sizes(side).max() for side in self.members) == 1

    def scores(self, by_species: Mapping[SpeciesPair, Pairs]) -> Scores:
        """Score the pairs of each two species."""
        listed = [by_species[species] for species in self._known]
        right, checked = np.hstack([self._judge(by_species[species], species) for species in self._known])
        correct = int(right.sum())
        nc = correct / self.findable if isinstance(listed[0], Matching) else None
        scores: Scores = {"correct_pairs": correct, "nc": nc, "nc_recall": nc}
        scores |= {"nc_precision": ratio(correct, checked.sum())} | self._shares(correct, len(right))
        if listed[0].confidence is None:
            return scores
        confidence = np.concatenate([np.asarray(pairs.confidence) for pairs in listed])
        likely = right[confidence >= LIKELY]
        return scores | {
            "likely_precision": ratio(likely.sum(), len(likely)),
            "likely_recall": int(likely.sum()) / self.known_pairs,
            "average_precision": _precision_sum(right, confidence) / self.known_pairs,
        }

    def group_scores(self, groups: Groups) -> Scores:
        """Score every two members of a group as a pair. If the truth is separate groups, add NAPAbench's scores."""
        correct = 0
        for s, t in self._known:
            first, second = (self.members[s] @ self.members[t].T).nonzero()
            own, other = groups.of_nodes[s][first], groups.of_nodes[t][second]
            correct += int(np.count_nonzero((own == other) & (own >= 0)))
        scores: Scores = {"correct_pairs": correct, **self._shares(correct, self._claimed(groups.sizes))}
        if len(self.found.repeated) or np.bincount(self.found.group).max() <= 2:
            return scores
        overlaps = [groups.members(species).astype(np.intp) @ own for species, own in enumerate(self.found.matrices)]
        judged = np.column_stack([own.sum(axis=1) for own in overlaps])
        shares = self._shares(correct, self._claimed(judged))
        scores |= {"judged_precision": shares["precision"], "judged_f1": shares["f1"]}
        spanning = np.flatnonzero(np.count_nonzero(judged, axis=1) > 1)
        return scores | _purity(sparse.csr_array(sum(overlaps[1:], overlaps[0]))[spanning])

    def _claimed(self, sizes: NDArray[np.intp]) -> int:
        """The pairs that groups make, from how many members each has in each species."""
        return sum(int(sizes[:, s] @ sizes[:, t]) for s, t in self._known)

    def _shares(self, correct: int, claimed: int) -> Scores:
        known = self.known_pairs
        return {"precision": ratio(correct, claimed), "recall": correct / known, "f1": 2 * correct / (claimed + known)}

    def verdicts(self, pairs: Pairs, species: SpeciesPair = (0, 1)) -> NDArray[np.str_]:
        """For each pair "right", "wrong", or "" if neither protein has a true partner."""
        return np.select(self._judge(pairs, species), ["right", "wrong"], "")

    def _judge(self, pairs: Pairs, species: SpeciesPair) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Which pairs are right, and which can be checked because one of their proteins has a true partner."""
        first, second = (self.members[own] for own in species)
        shared = np.flatnonzero((first.sum(axis=0) > 0) & (second.sum(axis=0) > 0))
        if len(shared) < first.shape[1]:
            first, second = first[:, shared], second[:, shared]
        checked = row_sizes(first)[pairs.nodes1] + row_sizes(second)[pairs.nodes2] > 0
        return row_sizes(in_common((first, second), pairs)) > 0, checked

    def max_nc(self) -> float:
        """The best NC of any one-to-one matching: the largest flow from one network through the groups to the other."""
        first, second = self.members
        if self._disjoint:
            return int(np.minimum(first.sum(axis=0), second.sum(axis=0)).sum()) / self.findable
        steps = [np.ones((1, first.shape[0])), first, second.T, np.ones((second.shape[0], 1))]
        layers = sparse.coo_array(sparse.block_diag(steps, dtype=np.int32))
        size = layers.shape[0] + 1
        ends = layers.row.astype(np.int32), (layers.col + 1).astype(np.int32)
        graph = sparse.csr_matrix((layers.data, ends), shape=(size, size))  # SciPy before 1.15 needs this type
        return int(maximum_flow(graph, 0, size - 1).flow_value) / self.findable


def _purity(overlaps: sparse.csr_array) -> Scores:
    """NAPAbench's scores, from how many members of each group are of each true group."""
    sizes, kinds = overlaps.sum(axis=1), row_sizes(overlaps)
    rows = np.repeat(np.arange(len(kinds)), kinds)
    shares = overlaps.data / sizes[rows]
    entropy = np.bincount(rows, -shares * np.log(shares), len(kinds)) / np.log(np.maximum(kinds, 2))
    pure = kinds == 1
    return {"spe": ratio(pure.sum(), len(kinds)), "cn": int(sizes[pure].sum()), "mne": ratio(entropy.sum(), len(kinds))}


def _precision_sum(right: NDArray[np.bool_], confidence: NDArray[np.float64]) -> float:
    """Over the right pairs, the precision of all pairs that are at least as confident. Ties enter together."""
    level = np.unique(-confidence, return_inverse=True)[1]
    found = np.bincount(level, right)
    return float(found @ (np.cumsum(found) / np.cumsum(np.bincount(level))))
