"""Groups of counterparts across several networks, from any tool."""

from __future__ import annotations

import html
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import IO, TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.errors import InputError
from ppialign.model.arrays import membership
from ppialign.model.counterparts import Counterparts
from ppialign.model.hits import Hits
from ppialign.model.levels import PLAUSIBLE
from ppialign.model.network import Network
from ppialign.naming.identifiers import examples
from ppialign.runtime.output import FilePath
from ppialign.tables import join_list, write_columns

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

SHOWN_GROUPS = 10


@dataclass(frozen=True)
class PairReport:
    """What `align_many` had for two networks, and made of it.

    Args:
        network1, network2: their names.
        hits: between their proteins, or None if the pair had no table.
        counterparts: the plausible pairs.
        solved: whether the solver aligned them, which it does where neighbours can place proteins without a hit.

    >>> PairReport("yeast", "fly").hits is None
    True
    """

    network1: str
    network2: str
    hits: int | None = None
    counterparts: int = 0
    solved: bool = False


@dataclass(frozen=True)
class GroupInteractions:
    """The pairs of groups whose members interact in some network.

    Args:
        ends: the two groups, the lower first.
        edges: the interactions between their members, in all networks together.
        present: whether a member of one interacts with a member of the other.
        direct: whether they do on evidence that was not copied from another species.
        possible: whether both groups have a member in the network.
        of_edges: for each network, the pair that each of its edges joins, or -1.

    The others have a row for each pair, and the Boolean ones a column for each network.

    >>> from ppialign import align_many
    >>> from ppialign.simulation import simulate_many
    >>> clade = simulate_many(3, 100)
    >>> groups = align_many(clade.networks, clade.similarity)
    >>> groups.interactions.present.shape[1]
    3
    """

    ends: NDArray[np.intp]
    edges: NDArray[np.intp]
    present: NDArray[np.bool_]
    direct: NDArray[np.bool_]
    possible: NDArray[np.bool_]
    of_edges: tuple[NDArray[np.intp], ...]


@dataclass(frozen=True, eq=False, repr=False)
class Groups:
    """Groups that each span two networks or more. Every array has one entry a member, in the order of the groups.

    Args:
        networks: by their names.
        group: the member's group, from 0. Tables call group 0 "G1".
        network, node: the position of its network, and its own there.
        confidence: for orthologs, its mean probability of being a counterpart of the members from other species.
        level, pairs: as `align_many` was asked, and a `PairReport` for each two networks.
        labels, skipped: of groups from a file, their names and the ids that are in no network.
        counterparts, hits: what `align_many` made the groups from, by the positions of two networks.

    Iterating gives each group as `lookup` does.

    >>> from ppialign import align_many
    >>> from ppialign.simulation import simulate_many
    >>> clade = simulate_many(3, 100)
    >>> groups = align_many(clade.networks, clade.similarity)
    >>> list(next(iter(groups)))
    ['species1', 'species2', 'species3']
    """

    networks: Mapping[str, Network]
    group: NDArray[np.intp]
    network: NDArray[np.intp]
    node: NDArray[np.intp]
    confidence: NDArray[np.float64] | None = None
    level: str | None = None
    pairs: tuple[PairReport, ...] = ()
    labels: tuple[str, ...] | None = None
    skipped: tuple[Hashable, ...] = ()
    counterparts: Mapping[tuple[int, int], Counterparts] = field(default_factory=dict)
    hits: Mapping[tuple[int, int], Hits] = field(default_factory=dict)

    @classmethod
    def spanning(
        cls,
        networks: Mapping[str, Network],
        group: NDArray[np.intp],
        network: NDArray[np.intp],
        node: NDArray[np.intp],
        confidence: NDArray[np.float64] | None = None,
        labels: tuple[str, ...] | None = None,
    ) -> Groups:
        """Keep the groups that span two networks or more, in their order. A group's members go by network."""
        spread = np.bincount(np.unique(group * len(networks) + network) // len(networks))
        order = np.lexsort((network, group))
        kept = order[spread[group[order]] > 1]
        used, group = np.unique(group[kept], return_inverse=True)
        names = labels and tuple(labels[k] for k in used.tolist())
        return cls(
            networks, group, network[kept], node[kept], None if confidence is None else confidence[kept], labels=names
        )

    def __len__(self) -> int:
        return int(self.group.max(initial=-1)) + 1

    def __iter__(self) -> Iterator[dict[str, list[Hashable]]]:
        return map(self._members, range(len(self)))

    def __repr__(self) -> str:
        return f"Groups({len(self)} groups, {len(self.group)} proteins, {len(self.networks)} networks)"

    def _repr_html_(self) -> str:
        rows = [["group", *self.networks], *zip(self.names[:SHOWN_GROUPS], *self.listed().values(), strict=False)]
        cells = ("".join(f"<{'td' if k else 'th'}>{html.escape(text)}" for text in row) for k, row in enumerate(rows))
        everywhere = np.count_nonzero(self.spread == len(self.networks))
        size = f"{len(self):,} groups of {len(self.group):,} proteins, {everywhere:,}"
        return f"<b>Groups</b>: {size} in all {len(self.networks)} networks<table><tr>{'<tr>'.join(cells)}</table>"

    @cached_property
    def names(self) -> tuple[str, ...]:
        """What tables call each group."""
        return self.labels or tuple(f"G{k + 1}" for k in range(len(self)))

    @cached_property
    def sizes(self) -> NDArray[np.intp]:
        """The number of members, with a row for each group and a column for each network."""
        count = len(self.networks)
        return np.bincount(self.group * count + self.network, minlength=len(self) * count).reshape(-1, count)

    @cached_property
    def spread(self) -> NDArray[np.intp]:
        """In how many networks each group has a member."""
        return np.count_nonzero(self.sizes, axis=1)

    @cached_property
    def mean_confidence(self) -> NDArray[np.float64]:
        """Of each group's members, or 1 where the groups have no confidence."""
        return np.bincount(self.group, self.confidence) / np.bincount(self.group)

    @cached_property
    def of_nodes(self) -> list[NDArray[np.intp]]:
        """For each network, the group of each node, or -1."""
        found = [np.full(network.n_nodes, -1) for network in self.networks.values()]
        for position, own in enumerate(found):
            own[self.node[self.network == position]] = self.group[self.network == position]
        return found

    def members(self, species: int) -> sparse.csr_array:
        """A Boolean matrix of the groups by the nodes of one network."""
        own, network = self.network == species, list(self.networks.values())[species]
        return membership(self.group[own], self.node[own], (len(self), network.n_nodes))

    @cached_property
    def without_fillers(self) -> Groups:
        """Without the members that only fill a place."""
        if self.confidence is None or self.confidence.min(initial=1) >= PLAUSIBLE:
            return self
        return self.confident(PLAUSIBLE)

    @cached_property
    def interactions(self) -> GroupInteractions:
        """Those between two different groups."""
        return self.find_interactions(within_groups=False)

    def find_interactions(self, within_groups: bool) -> GroupInteractions:
        """With `within_groups`, a group whose members interact with each other is a pair with itself."""
        keys = []
        for network, group in zip(self.networks.values(), self.of_nodes, strict=True):
            low, high = np.sort(group[network.edges], axis=1).T
            keys.append(np.where((low >= 0) & ((low != high) | within_groups), low * len(self) + high, -1))
        distinct, rows = np.unique(np.concatenate([*keys, [-1]]), return_inverse=True)
        distinct, rows = distinct[1:], rows[:-1] - 1
        of_edges = tuple(np.split(rows, np.cumsum(list(map(len, keys)))[:-1]))
        present, direct = np.zeros((2, len(distinct), len(keys)), np.bool_)
        for species, (network, own) in enumerate(zip(self.networks.values(), of_edges, strict=True)):
            present[own[own >= 0], species] = True
            direct[own[(own >= 0) & network.is_direct], species] = True
        ends = np.column_stack(np.divmod(distinct, max(len(self), 1)))
        possible = (self.sizes > 0)[ends].all(axis=1)
        return GroupInteractions(ends, np.bincount(rows[rows >= 0]), present, direct, possible, of_edges)

    def lookup(self, protein: Hashable, network: str | None = None) -> dict[str, list[Hashable]]:
        """The group of one protein.

        Args:
            protein: an id, an alias or a readable name.
            network: the name of its network, if several have such a protein and they are in different groups.

        Returns:
            The ids of the members by network, without the networks that have none. It is empty if it is in no group.

        >>> from ppialign import align_many
        >>> from ppialign.simulation import simulate_many
        >>> clade = simulate_many(3, 100)
        >>> groups = align_many(clade.networks, clade.similarity)
        >>> "a001" in groups.lookup("a001")["species1"]
        True
        """
        if network not in (None, *self.networks):
            raise InputError(f"there is no network {network!r}; choose from {', '.join(self.networks)}")
        homes = {name: own for name, own in self.networks.items() if network in (None, name) and protein in own}
        homes = {name: own for name, own in homes.items() if str(protein) in (*own.names, *(own.labels or ()))} or homes
        of_nodes = dict(zip(self.networks, self.of_nodes, strict=True))
        found = {int(of_nodes[name][own.index(protein)]) for name, own in homes.items()}
        if len(found) != 1:
            where = (
                f"is in {' and '.join(homes)}; say which network" if found else "names no one protein of the networks"
            )
            raise InputError(f"{examples([protein])} {where}")
        return self._members(found.pop())

    def confident(self, min_confidence: float) -> Groups:
        """Leave out the doubtful members, and the groups that then no longer span two networks.

        Args:
            min_confidence: the lowest to keep.

        Returns:
            The remaining groups, under the names that they had.

        >>> from ppialign import align_many
        >>> from ppialign.simulation import simulate_many
        >>> clade = simulate_many(3, 100)
        >>> groups = align_many(clade.networks, clade.similarity)
        >>> bool(groups.confident(0.9).confidence.min() >= 0.9)
        True
        """
        if self.confidence is None:
            raise InputError("these groups have no confidence")
        kept = self.confidence >= min_confidence
        members = self.group[kept], self.network[kept], self.node[kept], self.confidence[kept]
        left = self.spanning(self.networks, *members, self.names)
        return replace(left, level=self.level, pairs=self.pairs, counterparts=self.counterparts, hits=self.hits)

    def table(self) -> dict[str, list[Any]]:
        """The columns of groups.tsv by name."""
        names, networks = list(self.networks), list(self.networks.values())
        members = list(zip(self.network.tolist(), self.node.tolist(), strict=True))
        return {
            "group": [self.names[k] for k in self.group.tolist()],
            "network": [names[s] for s, _ in members],
            "protein": [networks[s].names[node] for s, node in members],
            "confidence": [None] * len(members) if self.confidence is None else self.confidence.tolist(),
            "name": [labels[node] if (labels := networks[s].labels) else "" for s, node in members],
            "species_in_group": self.spread[self.group].tolist(),
            "description": [texts[node] if (texts := networks[s].descriptions) else "" for s, node in members],
        }

    def member_names(self, readable: bool = True) -> dict[str, list[list[str]]]:
        """For each network, the members of each group: their readable names, or their ids."""
        found = {}
        for position, (species, network) in enumerate(self.networks.items()):
            labels = network.labels if readable and network.labels else network.names
            own, found[species] = self.network == position, [list[str]() for _ in range(len(self))]
            for group, node in zip(self.group[own].tolist(), self.node[own].tolist(), strict=True):
                found[species][group].append(labels[node] or network.names[node])
        return found

    def listed(self, readable: bool = True) -> dict[str, list[str]]:
        """`member_names` as the cells of a table."""
        return {species: list(map(join_list, own)) for species, own in self.member_names(readable).items()}

    def to_frame(self) -> pd.DataFrame:
        """The table that `ppialign align-many` writes.

        Returns:
            One row a member.

        >>> from ppialign import align_many
        >>> from ppialign.simulation import simulate_many
        >>> clade = simulate_many(3, 100)
        >>> groups = align_many(clade.networks, clade.similarity)
        >>> list(groups.to_frame().columns[:4])
        ['group', 'network', 'protein', 'confidence']
        """
        import pandas as pd

        return pd.DataFrame(self.table())

    def to_networkx(self) -> nx.Graph:
        """The graph of the groups.

        Returns:
            A node for each group, with its `members` as `lookup` gives them and their mean `confidence`. An edge
            lists the `networks` that have the interaction.

        >>> from ppialign import align_many
        >>> from ppialign.simulation import simulate_many
        >>> clade = simulate_many(3, 100)
        >>> groups = align_many(clade.networks, clade.similarity)
        >>> sorted(groups.to_networkx().nodes["G1"])
        ['confidence', 'members']
        """
        import networkx as nx

        graph, links = nx.Graph(), self.interactions
        for name, members, confidence in zip(self.names, self, self.mean_confidence.tolist(), strict=True):
            graph.add_node(name, members=members, **{} if self.confidence is None else {"confidence": confidence})
        for (g, h), present in zip(links.ends.tolist(), links.present.tolist(), strict=True):
            graph.add_edge(self.names[g], self.names[h], networks=list(compress(self.networks, present)))
        return graph

    def _members(self, group: int) -> dict[str, list[Hashable]]:
        names = list(self.networks)
        found: dict[str, list[Hashable]] = {}
        for k in range(*np.searchsorted(self.group, [group, group + 1])):
            name = names[self.network[k]]
            found.setdefault(name, []).append(self.networks[name].nodes[self.node[k]])
        return found


def write_groups(groups: Groups, target: FilePath | IO[str]) -> None:
    """Write the table that `ppialign align-many` writes, whole or not at all.

    Args:
        groups: what `align_many` or `read_groups` returns.
        target: a path, "-" for standard output, or an open text file.

    >>> from ppialign import align_many
    >>> from ppialign.simulation import simulate_many
    >>> clade = simulate_many(3, 100)
    >>> groups = align_many(clade.networks, clade.similarity)
    >>> write_groups(groups, "groups.tsv")
    >>> open("groups.tsv").readlines()[1].split()[:2]
    ['G1', 'species1']
    """
    write_columns(target, groups.table())
