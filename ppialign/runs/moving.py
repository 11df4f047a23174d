"""A stored result over its networks as they are read now, with their weights and perhaps with other filters."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ppialign.model.alignment import Alignment
from ppialign.model.comparison import Comparison
from ppialign.model.groups import Groups
from ppialign.model.network import Network
from ppialign.model.one_to_one import Matching, as_matching


def moved(stored: Comparison, named: Mapping[str, Network], same_sizes: bool) -> Matching | Groups:
    """The result keeps its counterparts if the networks are those that were aligned."""
    networks = list(named.values())
    is_same = same_sizes and all(stored[k].names[: own.n_nodes] == own.names for k, own in enumerate(networks))
    if stored.groups is not None:
        return _same_groups(stored.groups, named) if is_same else _remaining_groups(stored.groups, named)
    first, second = networks
    assert isinstance(stored.alignment, Alignment)
    if not is_same:
        return as_matching(stored.alignment, first, second, skip_unknown=True)
    counterparts = replace(stored.alignment.counterparts, network1=first, network2=second)
    return replace(stored.alignment, counterparts=counterparts, network1=first, network2=second)


def _same_groups(groups: Groups, named: Mapping[str, Network]) -> Groups:
    networks, pairs = list(named.values()), groups.counterparts.items()
    counterparts = {(s, t): replace(own, network1=networks[s], network2=networks[t]) for (s, t), own in pairs}
    return replace(groups, networks=named, counterparts=counterparts)


def _remaining_groups(groups: Groups, named: Mapping[str, Network]) -> Groups:
    nodes = np.empty_like(groups.node)
    for k, (before, now) in enumerate(zip(groups.networks.values(), named.values(), strict=True)):
        nodes[groups.network == k] = now.locate(before.names)[groups.node[groups.network == k]]
    kept = nodes >= 0
    confidence = np.asarray(groups.confidence)[kept]
    return Groups.spanning(named, groups.group[kept], groups.network[kept], nodes[kept], confidence, groups.names)
