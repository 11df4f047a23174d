"""Score groups across several networks. docs/many-species.md defines each score."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from evaluation.scores.metrics import Metric, show
from ppialign.errors import InputError
from ppialign.many.species import named_networks
from ppialign.model.annotations import Ontology
from ppialign.model.arrays import Scores, membership, ratio, row_sizes
from ppialign.model.functions import SPECIFIC_TERM, Functions, join_annotations
from ppialign.model.groups import Groups
from ppialign.model.membership import Members
from ppialign.model.network import Network
from ppialign.model.truth import as_truth

METRICS = {
    "precision": Metric("Precision", "Share of the pairs in a group, from different species, that are true", "Truth"),
    "recall": Metric("Recall", "Share of the true pairs that share a group", "Truth"),
    "f1": Metric("F1", "Harmonic mean of precision and recall", "Truth"),
    "spe": Metric("SPE", "Share of the groups whose members are all of one true group", "Truth"),
    "cn": Metric("CN", "Proteins in those groups", "Truth"),
    "mne": Metric("MNE", "Mean normalised entropy of the true groups in a group; lower is better", "Truth"),
    "groups": Metric("Groups", "With members in two species or more", "Coverage"),
    "coverage": Metric("Coverage", "Share of all proteins that are in a group", "Coverage"),
    "conserved_interactions": Metric(
        "Conserved interactions", "Pairs of groups that interact in two species", "Topology"
    ),
    "conserved_directly": Metric("On direct evidence", "Without interactions copied from other species", "Topology"),
    "ciq": Metric("CIQ", "Mean share of the species that have an interaction, or 0 if only one has", "Topology"),
    "go_consistency": Metric("GO consistency", "Share of the groups whose annotated members share a term", "Function"),
}


@dataclass(frozen=True, eq=False)
class GroupFunctions:
    """The specific terms of the networks that have annotations."""

    functions: Functions
    positions: list[int]  # of those networks

    @property
    def specific(self) -> NDArray[np.bool_]:
        """Terms on as few proteins for each network as make one specific between two."""
        return self.functions.uses <= SPECIFIC_TERM * len(self.positions) / 2

    def tally(self, groups: Groups) -> tuple[sparse.csr_array, NDArray[np.intp]]:
        """How many members of each group have each specific term, and how many in each network have any term."""
        counts, annotated = [], np.zeros(groups.sizes.shape, np.intp)
        for position, terms in zip(self.positions, self.functions.implied, strict=True):
            own = groups.network == position
            members = membership(groups.group[own], groups.node[own], (len(groups), terms.shape[0])).astype(np.intp)
            counts.append(members @ terms)
            annotated[:, position] = members @ (row_sizes(terms) > 0)
        total = sparse.csr_array(sum(counts[1:], counts[0]).multiply(self.specific))
        total.eliminate_zeros()
        return total, annotated


@dataclass(frozen=True, eq=False, repr=False)
class GroupScores:
    """The scores of one set of groups. `scores["f1"]` gives one, which is None where it is undefined.

    Args:
        groups, name: what was scored.
        values: by the names that docs/many-species.md defines.
        functions: the annotations, joined to the networks.

    >>> from ppialign import align_many
    >>> from ppialign.simulation import simulate_many
    >>> clade = simulate_many(3, 100)
    >>> evaluate_groups(align_many(clade.networks, clade.similarity)).summary().split()[0]
    'Coverage:'
    """

    groups: Groups
    name: str
    values: Scores
    functions: GroupFunctions | None = None

    def __getitem__(self, name: str) -> float | None:
        return self.values[name]

    def __repr__(self) -> str:
        return self.summary()

    def as_dict(self) -> dict[str, Any]:
        """The scores by name."""
        return dict(self.values)

    def as_row(self) -> dict[str, Any]:
        """The name and the scores, as `ppialign evaluate` writes them."""
        return {"alignment": self.name, **self.values}

    def summary(self) -> str:
        """A line for each kind of score."""
        kinds: dict[str, list[str]] = {}
        for name, metric in METRICS.items():
            if name in self.values:
                kinds.setdefault(metric.kind, []).append(f"{metric.label} {show(self.values[name])}")
        return "\n".join(f"{kind}: {', '.join(parts)}" for kind, parts in kinds.items())


class GroupScorer:
    """Joins a truth and annotations to the networks once, to score several sets of groups.

    Args:
        networks: as for `align_many`.
        truth, annotations, ontology: as for `evaluate_groups`.

    >>> from ppialign import align_many
    >>> from ppialign.simulation import simulate_many
    >>> clade = simulate_many(3, 100)
    >>> scorer = GroupScorer(clade.networks, truth=clade.truth)
    >>> scorer.score(align_many(clade.networks, clade.similarity))["precision"] > 0.9
    True
    """

    def __init__(
        self,
        networks: Mapping[Any, Any] | Sequence[Any],
        *,
        truth: Any = None,
        annotations: Mapping[str, Any] | Sequence[Any] | None = None,
        ontology: Ontology | None = None,
    ) -> None:
        self.networks = named_networks(networks)
        self.truth = None if truth is None else Members.find(as_truth(truth).tables, self.networks)
        self.functions = None if annotations is None else _join(annotations, ontology, self.networks)

    def score(self, groups: Groups, name: str = "groups") -> GroupScores:
        """Score groups over this scorer's networks, which `name` calls them in a report."""
        if [own.names for own in groups.networks.values()] != [own.names for own in self.networks.values()]:
            raise InputError("the groups are over other networks than the scorer's, or in another order")
        values = (_truth_scores(groups, self.truth) if self.truth else {}) | _coverage(groups) | _topology(groups)
        if self.functions:
            counts, annotated = self.functions.tally(groups)
            judged = np.count_nonzero(annotated, axis=1) > 1
            unanimous = counts.max(axis=1).toarray().ravel() == annotated.sum(axis=1)
            values |= {
                "annotated_groups": int(judged.sum()),
                "go_consistency": ratio(unanimous[judged].sum(), judged.sum()),
            }
        return GroupScores(groups, name, values, self.functions)


def evaluate_groups(
    groups: Groups,
    *,
    truth: Any = None,
    annotations: Mapping[str, Any] | Sequence[Any] | None = None,
    ontology: Ontology | None = None,
) -> GroupScores:
    """Score groups by their coverage and conserved interactions, and by a truth and annotations if these are given.

    Args:
        groups: what `align_many` or `read_groups` returns.
        truth: true groups or pairs, as `read_truth` returns them or as lists of ids.
        annotations: what `read_annotations` returns, or terms by protein: for each network, or for some by name.
        ontology: lets a term count for its ancestors too.

    Returns:
        The scores.

    >>> from ppialign import align_many
    >>> from ppialign.simulation import simulate_many
    >>> clade = simulate_many(3, 100)
    >>> evaluate_groups(align_many(clade.networks, clade.similarity), truth=clade.truth)["f1"] > 0.8
    True
    """
    return GroupScorer(groups.networks, truth=truth, annotations=annotations, ontology=ontology).score(groups)


def _join(annotations: Any, ontology: Ontology | None, networks: Mapping[str, Network]) -> GroupFunctions:
    if not isinstance(annotations, Mapping) and len(annotations) == len(networks):
        annotations = dict(zip(networks, annotations, strict=True))
    if not isinstance(annotations, Mapping) or len(annotations) < 2 or not annotations.keys() <= networks.keys():
        raise InputError(f"annotations: expected a set for each network, or for two or more of {', '.join(networks)}")
    functions = join_annotations([*annotations.values()], ontology, *(networks[name] for name in annotations))
    return GroupFunctions(functions, [list(networks).index(name) for name in annotations])


def _coverage(groups: Groups) -> Scores:
    proteins = sum(network.n_nodes for network in groups.networks.values())
    scores: Scores = {"groups": len(groups), "proteins": len(groups.group), "coverage": len(groups.group) / proteins}
    for count in range(2, len(groups.networks) + 1):
        own = groups.sizes[groups.spread == count]
        scores |= {f"groups_in_{count}_species": len(own), f"proteins_in_{count}_species": int(own.sum())}
    return scores


def _topology(groups: Groups) -> Scores:
    links = groups.interactions
    have, could = links.present.sum(axis=1), links.possible.sum(axis=1)
    scores: Scores = {"conserved_interactions": int((have > 1).sum())}
    if any("direct" in network.edge_attributes for network in groups.networks.values()):
        scores["conserved_directly"] = int((links.direct.sum(axis=1) > 1).sum())
    return scores | {"ciq": ratio((links.edges * (have > 1) * have / could).sum(), links.edges.sum())}


def _truth_scores(groups: Groups, truth: Members) -> Scores:
    """A truth of separate groups judges only its own proteins. One of pairs judges the pairs of species that it has."""
    count, sizes = len(groups.networks), [network.n_nodes for network in groups.networks.values()]
    species, group = np.repeat(np.arange(count), sizes), np.concatenate(groups.of_nodes)
    proteins = np.cumsum([0, *sizes])[truth.network] + truth.node
    true_groups = membership(proteins, truth.group, (len(species), truth.group.max() + 1))
    first, second = (true_groups @ true_groups.T).nonzero()
    first, second = first[species[first] < species[second]], second[species[first] < species[second]]
    are_groups = not len(truth.repeated) and np.bincount(truth.group).max() > 2

    judged = (group >= 0) & (row_sizes(true_groups) > 0 if are_groups else True)
    members = np.bincount(group[judged] * count + species[judged], minlength=len(groups) * count).reshape(-1, count)
    known = membership(species[first], species[second], (count, count)).toarray()
    claimed = int((members.T @ members)[known].sum())
    right = int(((group[first] == group[second]) & (group[first] >= 0)).sum())
    scores: Scores = {"precision": ratio(right, claimed), "recall": ratio(right, len(first))}
    scores["f1"] = ratio(2 * right, claimed + len(first))
    if are_groups:
        spanning = np.flatnonzero(np.count_nonzero(members, axis=1) > 1)
        own = membership(group[judged], np.flatnonzero(judged), (len(groups), len(species))).astype(np.intp)
        scores |= _purity(sparse.csr_array(own[spanning] @ true_groups))
    return scores


def _purity(overlaps: sparse.csr_array) -> Scores:
    """NAPAbench's scores, from how many members of each group are of each true group."""
    sizes, kinds = overlaps.sum(axis=1), row_sizes(overlaps)
    rows = np.repeat(np.arange(len(kinds)), kinds)
    shares = overlaps.data / sizes[rows]
    entropy = np.bincount(rows, -shares * np.log(shares), len(kinds)) / np.log(np.maximum(kinds, 2))
    pure = kinds == 1
    return {"spe": ratio(pure.sum(), len(kinds)), "cn": int(sizes[pure].sum()), "mne": ratio(entropy.sum(), len(kinds))}
