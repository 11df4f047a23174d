"""Any comparison as groups that do not overlap, along which its networks can be laid over each other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from ppialign.model.arrays import membership
from ppialign.model.comparison import Comparison
from ppialign.model.groups import Groups
from ppialign.model.hits import group_maxima
from ppialign.model.levels import LIKELY
from ppialign.model.network import Network
from ppialign.model.one_to_one import Matching
from ppialign.model.pair_evidence import fillers
from ppialign.naming.readable import readable

TITLE_NAMES = 3  # more would not fit in a cell or beside a node


def counterpart_groups(comparison: Comparison) -> Groups:
    """The comparison's own groups without their fillers, or else the sets of proteins that likely pairs connect.

    Two proteins without a likely counterpart are a group if the alignment pairs them, and not only to fill a place.
    """
    if comparison.groups is not None:
        return comparison.groups.without_fillers
    networks = list(comparison.networks.values())
    starts = np.cumsum([0, *(network.n_nodes for network in networks)])
    links, confidences = [], []
    for s, t in combinations(range(len(networks)), 2):
        likely = comparison.between(s, t).confident(LIKELY)
        links.append([starts[s] + likely.nodes1, starts[t] + likely.nodes2])
        confidences.append(np.asarray(likely.confidence))
    ends, confidence = np.hstack(links), np.concatenate(confidences)
    if isinstance(alignment := comparison.alignment, Matching) and alignment.confidence is not None:
        paired = np.array([alignment.nodes1, starts[1] + alignment.nodes2])
        kept = ~fillers(alignment) & ~np.isin(paired, ends).any(axis=0)
        ends, confidence = np.hstack([ends, paired[:, kept]]), np.append(confidence, alignment.confidence[kept])

    component = connected_components(membership(ends[0], ends[1], (starts[-1], starts[-1])), directed=False)[1]
    network = np.repeat(np.arange(len(networks)), np.diff(starts))
    node = np.concatenate([own.name_order for own in networks])
    proteins = starts[network] + node
    best = group_maxima(ends.ravel(), np.tile(confidence, 2), starts[-1])[proteins]
    is_rated = alignment is None or alignment.confidence is not None
    group = _numbered_in_order(component[proteins])
    return Groups.spanning(comparison.networks, group, network, node, best if is_rated else None)


def pair_groups(matching: Matching, species: tuple[str, ...]) -> Groups:
    """A group for each pair, in their order."""
    networks = dict(zip(species, (matching.network1, matching.network2), strict=True))
    group, network = np.divmod(np.arange(2 * len(matching)), 2)
    node = np.column_stack([matching.nodes1, matching.nodes2]).ravel()
    return Groups(networks, group, network, node, None if matching.confidence is None else matching.confidence[group])


def with_singles(groups: Groups) -> Groups:
    """Follow the groups by a nameless one for each protein that is in none, so that every edge joins two groups."""
    sides = zip(groups.networks.values(), groups.of_nodes, strict=True)
    singles = [network.name_order[group[network.name_order] < 0] for network, group in sides]
    count = sum(map(len, singles))
    return replace(
        groups,
        group=np.append(groups.group, len(groups) + np.arange(count)),
        network=np.append(groups.network, np.repeat(np.arange(len(singles)), list(map(len, singles)))),
        node=np.concatenate([groups.node, *singles]),
        confidence=None if groups.confidence is None else np.append(groups.confidence, np.full(count, np.nan)),
        labels=groups.names + ("",) * count,
    )


def titles(networks: Sequence[Network], nodes: Sequence[NDArray[np.intp]]) -> NDArray[np.object_]:
    """What to call each row of counterparts: a few distinct names. `nodes` has a node or -1 a row for each network."""
    kind = np.zeros(len(nodes[0]), np.intp)
    for network, own in zip(networks, nodes, strict=True):
        _, example, kind = np.unique(kind * (network.n_nodes + 1) + own + 1, return_index=True, return_inverse=True)
    rows: list[dict[str, str]] = [{} for _ in example]
    for network, own in zip(networks, nodes, strict=True):
        present = np.flatnonzero(own[example] >= 0)
        for row, name in zip(present.tolist(), readable(network, own[example[present]]), strict=True):
            rows[row].setdefault(name.lower(), name)
    return np.array(["/".join(list(row.values())[:TITLE_NAMES]) for row in rows], np.object_)[kind]


def group_titles(groups: Groups) -> NDArray[np.object_]:
    """Call each group by its first member in each network."""
    first = np.full(groups.sizes.shape, -1)
    _, members = np.unique(groups.group * len(groups.networks) + groups.network, return_index=True)
    first[groups.group[members], groups.network[members]] = groups.node[members]
    return titles(list(groups.networks.values()), list(first.T))


def _numbered_in_order(labels: NDArray[np.integer]) -> NDArray[np.intp]:
    """The same partition, numbered by first appearance."""
    _, first, position = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[position]
