"""What modules are made of. A unit is a pair of counterparts, or a group of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ppialign.inference.clustering import RESOLUTION, Nodes, cluster_graph
from ppialign.model.arrays import membership, row_sizes
from ppialign.model.comparison import Comparison
from ppialign.model.groups import Groups
from ppialign.model.levels import LIKELY, PLAUSIBLE
from ppialign.model.network import Network
from ppialign.model.pair_evidence import shares, supported
from ppialign.model.pairs import Pairs
from ppialign.runtime.types import Doubles

MOST_UNLIKELY = 10_000  # pairs; more would multiply the work, and the lightest hardly move a cluster


@dataclass(frozen=True, eq=False)
class Units:
    """Every array has an entry, and every matrix a row, for each unit. A protein may be in several pairs."""

    members: tuple[sparse.csr_array, ...]  # for each species, the units by its nodes
    confidence: Doubles
    sizes: Doubles  # the confidence, less where a protein has to be shared
    origin: Nodes  # the unit's position among the pairs or groups

    @classmethod
    def of(cls, comparison: Comparison) -> Units:
        """The groups if there are any, and else the pairs of two species."""
        networks = list(comparison.networks.values())
        if comparison.groups is None:
            units = cls.of_pairs(_heaviest(supported(comparison.between(0, 1))))
        else:
            units = cls._of_groups(comparison.groups, networks)
        names = [list[str]() for _ in range(len(units))]
        for network, members in zip(networks, units.members, strict=True):
            for unit, node in np.column_stack(members.nonzero()).tolist():
                names[unit].append(network.names[node])
        order = sorted(range(len(units)), key=lambda unit: sorted(names[unit]))  # so that no order of the input counts
        return units.select(np.array(order, np.intp))

    @classmethod
    def of_pairs(cls, pairs: Pairs) -> Units:
        rows, sides = np.arange(len(pairs)), ((pairs.network1, pairs.nodes1), (pairs.network2, pairs.nodes2))
        members = tuple(membership(rows, nodes, (len(pairs), network.n_nodes)) for network, nodes in sides)
        return cls(members, np.ones(len(pairs)) if pairs.confidence is None else pairs.confidence, shares(pairs), rows)

    @classmethod
    def _of_groups(cls, groups: Groups, networks: Sequence[Network]) -> Units:
        members = []
        for species, network in enumerate(networks):
            own = groups.network == species
            if groups.confidence is not None:
                own &= groups.confidence >= PLAUSIBLE
            members.append(membership(groups.group[own], groups.node[own], (len(groups), network.n_nodes)))
        units = cls(tuple(members), groups.mean_confidence, groups.mean_confidence, np.arange(len(groups)))
        return units.select(np.flatnonzero(np.count_nonzero([row_sizes(own) for own in members], axis=0) > 1))

    def __len__(self) -> int:
        return len(self.sizes)

    def select(self, kept: Nodes) -> Units:
        members = tuple(own[kept] for own in self.members)
        return Units(members, self.confidence[kept], self.sizes[kept], self.origin[kept])

    def representatives(self, comparison: Comparison) -> list[Nodes]:
        """For each species, one member of each unit that shares no protein with a likelier one."""
        chosen: list[list[int]] = [[] for _ in self.members]
        rows = [np.split(members.indices, members.indptr[1:-1]) for members in self.members]
        for unit in np.argsort(-self.confidence, kind="stable").tolist():
            firsts = {
                species: min(own[unit].tolist(), key=comparison[species].names.__getitem__)
                for species, own in enumerate(rows)
                if len(own[unit])
            }
            if not any(node in chosen[species] for species, node in firsts.items()):
                for species, node in firsts.items():
                    chosen[species].append(node)
        return [np.array(nodes, np.intp) for nodes in chosen]

    def clusters(self, affinities: Sequence[sparse.csr_array], seed: int = 0) -> Nodes:
        """Each unit's cluster. Two units attract each other by their mean affinity in the two species where it is
        highest, so that a complex of one clade holds together however many other species lack it.
        """
        best = second = shared = sparse.csr_array((len(self), len(self)))
        for members, own in zip(self.members, affinities, strict=True):
            strongest = _strongest(members, own)
            best, second = best.maximum(strongest), second.maximum(best.minimum(strongest))
            shared = shared + members @ members.T
        # Two pairs with a protein in common are paralogs, which should cost each other nothing.
        scale = sparse.diags_array(self.sizes)
        graph = sparse.csr_array(scale @ ((best + second) / 2 + RESOLUTION * shared) @ scale)
        graph.setdiag(0)
        graph.eliminate_zeros()
        return cluster_graph(graph, self.sizes, seed)


def _strongest(members: sparse.csr_array, affinities: sparse.csr_array) -> sparse.csr_array:
    """For each two units, the highest affinity between their members in one species."""
    if row_sizes(members).max(initial=0) <= 1:
        return members @ affinities @ members.T
    (units, nodes), count = members.nonzero(), members.shape[0]
    found = affinities[nodes][:, nodes].tocoo()
    keys, position = np.unique(units[found.row].astype(np.int64) * count + units[found.col], return_inverse=True)
    highest = np.zeros(len(keys))
    np.maximum.at(highest, position, found.data)
    return sparse.csr_array((highest, np.divmod(keys, count)), shape=(count, count))


def _heaviest(pairs: Pairs) -> Pairs:
    unlikely = np.flatnonzero(np.asarray(pairs.confidence) < LIKELY)
    lightest = unlikely[np.argsort(-shares(pairs)[unlikely], kind="stable")[MOST_UNLIKELY:]]
    return pairs.select(np.delete(np.arange(len(pairs)), lightest))
