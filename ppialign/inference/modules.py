"""Conserved modules: complexes that both species have.

Pairs of counterparts are clustered by how tightly their proteins hold together in the two networks. A cluster with a
conserved interaction is the core of a module, to which each species adds the further subunits that it has.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ppialign.evidence.levels import LIKELY
from ppialign.inference.clustering import Nodes, louvain
from ppialign.inference.neighbourhoods import affinities
from ppialign.model.arrays import membership, row_sizes
from ppialign.model.counterparts import Counterparts
from ppialign.model.network import Network
from ppialign.model.pair_evidence import shares, supported, with_alternatives
from ppialign.model.pairs import Pairs
from ppialign.runtime.types import Doubles

RESOLUTION = 0.3  # the least mean affinity in a module; chosen on the curated complexes of two yeasts and human
MOST_UNLIKELY = 10_000  # pairs; more would multiply the work, and the lightest hardly move a cluster
ASSEMBLY = 25  # proteins; few single complexes have more
SPLIT_RESOLUTION = 0.98  # under 1, so that an even clique stays whole
MOST_GROWTH = 3  # times its size; a core to which more proteins hold is only a corner of something larger
MIN_PROTEINS = 3  # in each species; two are one interaction, not a module


@dataclass(frozen=True, eq=False, repr=False)
class Module:
    """A complex that both species have.

    Args:
        core: its pairs of counterparts, in order of name. Paralogs make them many-to-many.
        proteins: for each network, the nodes of the core and then those of its further subunits.
        interactions: the conserved ones in the core, counted in the species that has fewer.
        confidence: the mean over the core's proteins of their best pair's, or None if the pairs have none.

    >>> import networkx as nx
    >>> from ppialign import align
    >>> find_modules(align(nx.path_graph("abc"), nx.path_graph("xyz"), anchors=zip("abc", "xyz")))[0].core.pairs
    [('a', 'x'), ('b', 'y'), ('c', 'z')]
    """

    core: Counterparts
    proteins: tuple[Nodes, Nodes]
    interactions: int
    confidence: float | None

    def __repr__(self) -> str:
        return f"Module({len(self.proteins[0])} and {len(self.proteins[1])} proteins, {len(self.core)} pairs)"

    def one_to_one(self) -> list[tuple[int, int, float]]:
        """Each protein once, to draw: the likeliest pairs of nodes with their confidence, then the rest with -1."""
        (free1, free2), pairs = (dict.fromkeys(nodes.tolist()) for nodes in self.proteins), []
        core = zip(self.core.nodes1.tolist(), self.core.nodes2.tolist(), np.asarray(self.core.confidence), strict=True)
        for first, second, confidence in sorted(core, key=lambda pair: -pair[2]):
            if first in free1 and second in free2:
                del free1[first], free2[second]
                pairs.append((first, second, round(float(confidence), 2)))
        return pairs + [(node, -1, 0) for node in free1] + [(-1, node, 0) for node in free2]


def find_modules(alignment: Pairs, seed: int = 0) -> list[Module]:
    """Find the complexes that both species have. Pairs that only fill a place take no part.

    Args:
        alignment: an `Alignment`, whose counterparts are used, or any `Matching` or `Counterparts`.
        seed: of the clustering.

    Returns:
        The modules, those with most conserved interactions first.

    >>> import networkx as nx
    >>> from ppialign import align
    >>> find_modules(align(nx.complete_graph("abc"), nx.complete_graph("wxyz"), anchors=zip("abc", "xyz")))
    [Module(3 and 4 proteins, 3 pairs)]
    """
    pairs = supported(with_alternatives(alignment))
    unlikely = np.flatnonzero(np.asarray(pairs.confidence) < LIKELY)
    lightest = unlikely[np.argsort(-shares(pairs)[unlikely], kind="stable")[MOST_UNLIKELY:]]
    pairs = pairs.select(np.delete(np.arange(len(pairs)), lightest))
    if not len(pairs):
        return []
    weights = [affinities(pairs.network1), affinities(pairs.network2)]
    cluster = cluster_pairs(pairs, weights, seed)
    # A pair may be drawn in by one species alone. If it is also unlikely, it is a paralog that works elsewhere.
    links = [_links_inside(network, nodes, cluster) for network, nodes in _sides(pairs)]
    conserved = _conserved(pairs, cluster, links)
    kept = (row_sizes(links[0]) * row_sizes(links[1]) > 0) | (np.asarray(pairs.confidence) >= LIKELY)
    pairs, cluster = pairs.select(kept), cluster[kept]
    if not conserved.any():
        return []
    further = _further_subunits(pairs.nodes1, cluster, weights[0]), _further_subunits(pairs.nodes2, cluster, weights[1])
    rated = alignment.confidence is not None
    members, modules = np.split(np.argsort(cluster, kind="stable"), np.cumsum(np.bincount(cluster))), []
    for k in np.flatnonzero(conserved).tolist():
        core = pairs.select(members[k])
        first, second = (_listed(*side, own, k) for side, own in zip(_sides(core), further, strict=True))
        if min(len(first), len(second)) >= MIN_PROTEINS:
            modules.append(Module(core, (first, second), int(conserved[k]), _confidence(core) if rated else None))
    return sorted(modules, key=lambda module: (-module.interactions, -len(module.core)))


def cluster_pairs(pairs: Pairs, weights: Sequence[sparse.csr_array], seed: int = 0) -> Nodes:
    """Each pair's cluster. Two pairs attract each other by the mean of their proteins' `affinities`."""
    uses = [membership(np.arange(len(pairs)), nodes, (len(pairs), net.n_nodes)) for net, nodes in _sides(pairs)]
    sizes = shares(pairs)
    proteins = sparse.csr_array(sparse.diags_array(sizes) @ sparse.hstack(uses))
    # Two pairs with a protein in common are paralogs, which should cost each other nothing.
    attraction = sparse.block_diag(weights) / 2 + RESOLUTION * sparse.eye_array(proteins.shape[1])
    graph = sparse.csr_array(proteins @ attraction @ proteins.T)  # paralogs multiply its entries, so it is not copied
    graph.setdiag(0)
    graph.eliminate_zeros()
    return cluster_graph(graph, sizes, seed)


def cluster_graph(graph: sparse.csr_array, sizes: Doubles, seed: int) -> Nodes:
    """Each node's cluster. An edge weighs its affinity times the sizes of its nodes."""
    graph.sort_indices()
    rng = np.random.default_rng(seed)
    return _split_assemblies(graph, sizes, louvain(graph, sizes, RESOLUTION, rng), rng)


def _split_assemblies(graph: sparse.csr_array, sizes: Doubles, cluster: Nodes, rng: np.random.Generator) -> Nodes:
    """Cluster each large cluster again, at a resolution near its own mean affinity.

    Complexes that work together, as the ribosome and RNA polymerase do, pass any resolution that suits the rest.
    """
    totals = np.bincount(cluster, sizes)
    large = np.flatnonzero((totals > ASSEMBLY)[cluster])
    edges = graph[large].tocoo()
    inside = cluster[large][edges.row] == cluster[edges.col]
    row, column, weight = large[edges.row[inside]], edges.col[inside], edges.data[inside]
    possible = (totals**2 - np.bincount(cluster, sizes**2))[cluster[row]]
    relative = weight * possible / np.bincount(cluster[row], weight)[cluster[row]]
    parts = louvain(sparse.csr_array((relative, (row, column)), shape=graph.shape), sizes, SPLIT_RESOLUTION, rng)
    return np.unique(np.where((totals > ASSEMBLY)[cluster], len(cluster) + parts, cluster), return_inverse=True)[1]


def _sides(pairs: Pairs) -> list[tuple[Network, Nodes]]:
    return [(pairs.network1, pairs.nodes1), (pairs.network2, pairs.nodes2)]


def _links_inside(network: Network, nodes: Nodes, cluster: Nodes) -> sparse.csr_array:
    """Which two pairs of one cluster interact in this network."""
    members, member = np.unique(cluster * network.n_nodes + nodes, return_inverse=True)  # paralogs repeat a protein
    home, proteins = np.divmod(members, network.n_nodes)
    p, q = network.adjacency[proteins][:, proteins].nonzero()
    return membership(p[home[p] == home[q]], q[home[p] == home[q]], (len(members), len(members)))[member][:, member]


def _conserved(pairs: Pairs, cluster: Nodes, links: Sequence[sparse.csr_array]) -> Nodes:
    """The conserved interactions in each cluster. Paralogs repeat them, so the species with fewer counts."""
    p, q = links[0].multiply(links[1]).nonzero()
    counts = []
    for network, nodes in _sides(pairs):
        distinct = np.unique((cluster[p] * network.n_nodes + nodes[p]) * network.n_nodes + nodes[q])
        counts.append(np.bincount(distinct // network.n_nodes**2, minlength=cluster.max() + 1) // 2)
    return np.minimum(*counts)


def _further_subunits(nodes: Nodes, cluster: Nodes, weights: sparse.csr_array) -> sparse.csr_array:
    """For each cluster, the proteins that hold to its members at least as tightly as these hold to each other."""
    members = membership(cluster, nodes, (cluster.max() + 1, weights.shape[0])).astype(np.float64)
    sizes, pull = members.sum(axis=1), sparse.coo_array(members @ weights)
    tightness = pull.multiply(members).sum(axis=1) / np.maximum(sizes * (sizes - 1), 1)
    held = pull.data >= (sizes * np.maximum(tightness, RESOLUTION))[pull.row] - 1e-9
    held &= (np.bincount(pull.row, held, len(sizes)) <= MOST_GROWTH * sizes)[pull.row]
    return membership(pull.row[held], pull.col[held], members.shape)


def _listed(network: Network, core: Nodes, further: sparse.csr_array, row: int) -> Nodes:
    others = sorted(further.indices[further.indptr[row] : further.indptr[row + 1]], key=network.names.__getitem__)
    return np.array(list(dict.fromkeys([*core, *others])), np.intp)


def _confidence(core: Counterparts) -> float:
    best: dict[tuple[int, int], float] = {}
    for side, (_, nodes) in enumerate(_sides(core)):
        for node, value in zip(nodes.tolist(), np.asarray(core.confidence).tolist(), strict=True):
            best[side, node] = max(best.get((side, node), 0), value)
    return sum(best.values()) / len(best)
