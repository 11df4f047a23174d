"""Conserved modules: complexes that two or more species have.

Pairs or groups of counterparts are clustered by how tightly their proteins hold together in the networks. A cluster
with a conserved interaction is the core of a module, to which each species adds the further subunits that it has.
Interactions that were copied from another species lend no support.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.comparing import as_comparison
from ppialign.inference.clustering import RESOLUTION, Nodes
from ppialign.inference.grouping import counterpart_groups
from ppialign.inference.module_names import Namer
from ppialign.inference.neighbourhoods import affinities
from ppialign.inference.units import Units
from ppialign.model.arrays import membership, row_sizes
from ppialign.model.comparison import Comparison
from ppialign.model.counterparts import Counterparts
from ppialign.model.functions import Functions
from ppialign.model.groups import Groups
from ppialign.model.levels import LIKELY
from ppialign.model.network import Network
from ppialign.model.pairs import Pairs

MOST_GROWTH = 3  # times its size; a core to which more proteins hold is only a corner of something larger
MIN_PROTEINS = 3  # in each species; two are one interaction, not a module


@dataclass(frozen=True, eq=False, repr=False)
class Module:
    """A complex that two or more species have.

    Args:
        comparison: whose networks the nodes are of.
        clustered, rows: all the pairs or groups that were clustered, and the positions of those in its core.
        proteins: for each species, the nodes of the core and then those of its further subunits.
        species: the names of those that have the module. The others may still have some of its proteins.
        interactions: the conserved ones in the core. One that paralogs repeat counts once.
        name: the term or the words that its proteins have in common, or "".
        term, term_name: the term that fits it best, or "".

    >>> import networkx as nx
    >>> from ppialign import align
    >>> find_modules(align(nx.path_graph("abc"), nx.path_graph("xyz"), anchors=zip("abc", "xyz")))[0].core.pairs
    [('a', 'x'), ('b', 'y'), ('c', 'z')]
    """

    comparison: Comparison
    clustered: Units
    rows: Nodes
    proteins: tuple[Nodes, ...]
    species: tuple[str, ...]
    interactions: int
    name: str = ""
    term: str = ""
    term_name: str = ""

    def __repr__(self) -> str:
        sizes = " and ".join(str(len(nodes)) for nodes in self.proteins)
        return f"Module({sizes} proteins, {len(self.rows)} {'groups' if len(self.groups) else 'pairs'})"

    @cached_property
    def units(self) -> Units:
        """The pairs or groups of its core. Paralogs make the pairs many-to-many."""
        return self.clustered.select(self.rows)

    @property
    def groups(self) -> Nodes:
        """The positions of the groups of its core, if the comparison has groups."""
        return np.empty(0, np.intp) if self.comparison.groups is None else np.sort(self.clustered.origin[self.rows])

    @cached_property
    def core(self) -> Counterparts:
        """The pairs of its core between the first two species that have it, in order of name."""
        s, t = map(self.comparison.species.index, self.species[:2])
        first, second, members = self.comparison[s], self.comparison[t], self.units.members
        found = (members[s].T @ members[t].multiply(self.units.confidence[:, None])).tocoo()
        pairs = Counterparts(first, second, found.row.astype(np.intp), found.col.astype(np.intp), found.data)
        return pairs.select(np.lexsort((second.name_ranks[found.col], first.name_ranks[found.row])))

    @cached_property
    def confidence(self) -> float | None:
        """The mean over the core's proteins of their best unit's, or None if the result states no confidence."""
        result = self.comparison.alignment if self.comparison.groups is None else self.comparison.groups
        if result is not None and result.confidence is None:
            return None
        best: dict[tuple[int, int], float] = {}
        for species, members in enumerate(self.units.members):
            for node, value in zip(members.indices, self.units.confidence.repeat(row_sizes(members)), strict=True):
                best[species, node] = max(best.get((species, node), 0), float(value))
        return sum(best.values()) / len(best)


def find_modules(
    alignment: Comparison | Pairs | Groups, seed: int = 0, functions: Functions | None = None
) -> list[Module]:
    """Find and name the complexes that two or more species have. Pairs that only fill a place take no part.

    Args:
        alignment: whatever `as_comparison` takes. Its groups are used if it has any, and else its counterparts.
        seed: of the clustering.
        functions: an evaluation's `functions`, to name the modules by terms.

    Returns:
        The modules: those of most species first, and then those with most conserved interactions.

    >>> import networkx as nx
    >>> from ppialign import align
    >>> find_modules(align(nx.complete_graph("abc"), nx.complete_graph("wxyz"), anchors=zip("abc", "xyz")))
    [Module(3 and 4 proteins, 3 pairs)]
    """
    comparison = as_comparison(alignment)
    if comparison.groups is None and len(comparison) > 2:
        comparison = replace(comparison, groups=counterpart_groups(comparison))
    if not len(units := Units.of(comparison)):
        return []
    networks = [network.direct_part for network in comparison.networks.values()]
    weights = list(map(affinities, networks))
    cluster = units.clusters(weights, seed)
    count = cluster.max() + 1
    links = [_links_inside(network, own, cluster) for network, own in zip(networks, units.members, strict=True)]
    conserved, takes_part = _conserved(units, cluster, links)
    is_linked = np.array([row_sizes(own) > 0 for own in links])
    is_present = _is_present(np.array([np.bincount(cluster, own, count) for own in is_linked]).T, takes_part)
    # A unit may be drawn in by one species alone. If it is also unlikely, it is a paralog that works elsewhere.
    kept = np.flatnonzero((is_linked.sum(axis=0) > 1) | (units.confidence >= LIKELY))
    in_cluster = membership(cluster[kept], kept, (count, len(units)))
    cores = [in_cluster @ members for members in units.members]
    further = [further_subunits(core, own) for core, own in zip(cores, weights, strict=True)]
    for species, members in enumerate(units.members):
        # Among many species some two share an interaction by chance, so there only interacting proteins count.
        counted = in_cluster.multiply(is_linked[species]) if len(comparison) > 2 else in_cluster
        is_present[:, species] &= row_sizes(sparse.csr_array(counted @ members + further[species])) >= MIN_PROTEINS

    modules = []
    for k in np.flatnonzero(is_present.sum(axis=1) > 1).tolist():
        proteins = []
        for species, network in enumerate(networks):
            added = _row(further[species], k) if is_present[k, species] else np.empty(0, np.intp)
            proteins.append(_listed(network, _row(cores[species], k), added))
        names = tuple(compress(comparison.species, is_present[k]))
        modules.append(Module(comparison, units, _row(in_cluster, k), tuple(proteins), names, int(conserved[k])))
    modules.sort(key=lambda module: (-len(module.species), -module.interactions, -len(module.rows)))
    if functions is None and not any(network.descriptions for network in networks):
        return modules
    namer = Namer(networks, functions)
    return [_named(module, namer) for module in modules]


def _named(module: Module, namer: Namer) -> Module:
    """The core gives the name, since further subunits may belong elsewhere. Paralogs of one protein are not enough."""
    found = namer.name([np.unique(members.indices) for members in module.units.members])
    is_fitting = found.name and namer.name(module.units.representatives(module.comparison)).name
    return replace(module, name=found.name if is_fitting else "", term=found.term, term_name=found.term_name)


def _links_inside(network: Network, members: sparse.csr_array, cluster: Nodes) -> sparse.csr_array:
    """Which two units of one cluster interact in this network."""
    units, nodes = members.nonzero()
    keys, key = np.unique(cluster[units] * network.n_nodes + nodes, return_inverse=True)  # paralogs repeat a protein
    home, proteins = np.divmod(keys, network.n_nodes)
    p, q = network.adjacency[proteins][:, proteins].nonzero()
    inside = membership(p[home[p] == home[q]], q[home[p] == home[q]], (len(keys), len(keys)))
    holds = membership(units, key, (len(cluster), len(keys)))
    p, q = (holds @ inside @ holds.T).nonzero()
    return membership(p[p != q], q[p != q], (len(cluster), len(cluster)))


def _conserved(units: Units, cluster: Nodes, links: Sequence[sparse.csr_array]) -> tuple[Nodes, NDArray[np.bool_]]:
    """The conserved interactions in each cluster, and for each cluster and species whether it has one of them.

    Pairs of paralogs repeat an interaction, so the species in which they repeat most decides how many there are.
    """
    count = cluster.max() + 1
    shared = sparse.csr_array(sparse.triu(sum(own.astype(np.int8) for own in links) > 1))
    repeats, takes_part = [], []
    for members, own in zip(units.members, links, strict=True):
        p, q = shared.multiply(own).nonzero()
        size, (first, second) = members.shape[1], np.sort(members.indices[members.indptr[np.array([p, q])]], axis=0)
        distinct = np.unique((cluster[p] * size + first) * size + second) // size**2
        repeats.append(np.bincount(cluster[p], minlength=count) - np.bincount(distinct, minlength=count))
        takes_part.append(np.bincount(distinct, minlength=count) > 0)
    total = np.bincount(cluster[shared.nonzero()[0]], minlength=count)
    return total - np.max(repeats, axis=0), np.column_stack(takes_part)


def _is_present(linked: NDArray[np.number], takes_part: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Which species have each cluster, from how many of its units interact within it there.

    The two species with most have it. Another needs at least half as many as these, and enough for a module.
    """
    second = np.sort(linked * takes_part, axis=1)[:, [-2]]
    return takes_part & (linked >= np.minimum(second, np.maximum(second / 2, MIN_PROTEINS)))


def further_subunits(members: sparse.csr_array, weights: sparse.csr_array) -> sparse.csr_array:
    """For each cluster, the proteins that hold to its members at least as tightly as these hold to each other."""
    members = members.astype(np.float64)
    sizes, pull = members.sum(axis=1), sparse.coo_array(members @ weights)
    tightness = pull.multiply(members).sum(axis=1) / np.maximum(sizes * (sizes - 1), 1)
    held = pull.data >= (sizes * np.maximum(tightness, RESOLUTION))[pull.row] - 1e-9
    held &= (np.bincount(pull.row, held, len(sizes)) <= MOST_GROWTH * sizes)[pull.row]
    return membership(pull.row[held], pull.col[held], members.shape)


def _row(matrix: sparse.csr_array, row: int) -> Nodes:
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]


def _listed(network: Network, core: Nodes, further: Nodes) -> Nodes:
    in_order = [node for nodes in (core, further) for node in sorted(nodes.tolist(), key=network.names.__getitem__)]
    return np.array(list(dict.fromkeys(in_order)), np.intp)
