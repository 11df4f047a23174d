"""How much of the networks' wiring a matching or a set of groups conserves."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from ppialign.model.arrays import Scores, membership, ratio
from ppialign.model.conservation import Conservation, conservation, conserved_edges, induced_edges
from ppialign.model.groups import Groups
from ppialign.model.network import Network
from ppialign.model.one_to_one import Matching


def smaller_side(network1: Network, network2: Network) -> int:
    """0 or 1: the network with fewer nodes, and the first on a tie."""
    return int(network1.n_nodes > network2.n_nodes)


def pair_of(network: Network, nodes: NDArray[np.intp]) -> NDArray[np.intp]:
    """For each node of the network, its position in `nodes`, or -1."""
    position = np.full(network.n_nodes, -1, np.intp)
    position[nodes] = np.arange(len(nodes))
    return position


def conserved_links(matching: Matching) -> NDArray[np.intp]:
    """One row for each conserved interaction: the two pairs that it links."""
    return pair_of(matching.network1, matching.nodes1)[matching.network1.edges[conserved_edges(matching)]]


def topology_scores(matching: Matching) -> Scores:
    sides = (matching.network1, matching.nodes1), (matching.network2, matching.nodes2)
    induced = [induced_edges(*side) for side in sides]
    side = smaller_side(matching.network1, matching.network2)
    smaller, links = sides[side][0], conserved_links(matching)
    whole = Conservation(len(links), smaller.n_edges, induced[1 - side])
    lccs_edges, lccs_nodes = _largest_component(links, len(matching))
    return {
        "pairs": len(matching),
        "coverage": len(matching) / max(smaller.n_nodes, 1),
        "conserved_edges": len(links),
        "ec": whole.ec,
        "ics": whole.ics,
        "s3": whole.s3,
        "s3_aligned": Conservation(len(links), induced[side], induced[1 - side]).s3,
        "lccs_nodes": lccs_nodes,
        "lccs_edges": lccs_edges,
    }


def direct_scores(matching: Matching, direct: Sequence[Network]) -> Scores:
    """Conservation between the networks' direct parts."""
    counts = conservation(Matching(direct[0], direct[1], matching.nodes1, matching.nodes2))
    return {f"direct_{name}": getattr(counts, name) for name in ("conserved_edges", "ec", "ics", "s3")}


def plausible_scores(plausible: Matching, direct: Sequence[Network]) -> Scores:
    """What is conserved by the pairs that do more than fill a place. `direct` is empty if no file can tell."""
    scores: Scores = {
        "plausible_pairs": len(plausible),
        "conserved_interactions": int(conserved_edges(plausible).sum()),
    }
    if direct:
        scores["conserved_directly"] = direct_scores(plausible, direct)["direct_conserved_edges"]
    return scores


def group_topology_scores(groups: Groups, tells_direct: bool) -> Scores:
    plausible = groups.without_fillers.interactions
    scores: Scores = {"conserved_interactions": int((plausible.present.sum(axis=1) > 1).sum())}
    if tells_direct:
        scores["conserved_directly"] = int((plausible.direct.sum(axis=1) > 1).sum())
    links = groups.interactions
    have, could = links.present.sum(axis=1), links.possible.sum(axis=1)
    return scores | {"ciq": ratio((links.edges * (have > 1) * have / could).sum(), links.edges.sum())}


def coverage_scores(groups: Groups) -> Scores:
    sizes = [network.n_nodes for network in groups.networks.values()]
    smallest = int(np.argmin(sizes))
    scores: Scores = {"groups": len(groups), "proteins": len(groups.group)}
    scores["coverage"] = int(groups.sizes[:, smallest].sum()) / sizes[smallest]
    scores["protein_coverage"] = len(groups.group) / sum(sizes)
    for count in range(2, len(sizes) + 1):
        own = groups.sizes[groups.spread == count]
        scores |= {f"groups_in_{count}_species": len(own), f"proteins_in_{count}_species": int(own.sum())}
    return scores


def misfits(matching: Matching) -> int:
    """How many pairs cannot have the conserved interactions that their table states, in the networks as they were read.

    A table may have lost rows since, so each neighbour without a partner may account for one more.
    """
    if (stated := matching.columns.get("matched_edges", matching.columns.get("conserved_interactions"))) is None:
        return 0
    found = np.bincount(conserved_links(matching).ravel(), minlength=len(matching))
    sides = (matching.network1, matching.nodes1), (matching.network2, matching.nodes2)
    first, second = ((network.adjacency @ (pair_of(network, nodes) < 0))[nodes] for network, nodes in sides)
    return int(np.count_nonzero((stated < found) | (stated > found + np.minimum(first, second))))


def max_ec(network1: Network, network2: Network) -> float:
    """An upper bound on EC. A pair conserves at most the lesser of its degrees, which add up highest in rank order."""
    smaller = (network1, network2)[smaller_side(network1, network2)]
    first, second = (np.sort(network.degrees)[::-1][: smaller.n_nodes] for network in (network1, network2))
    return int(np.minimum(first, second).sum()) // 2 / max(smaller.n_edges, 1)


def _largest_component(links: NDArray[np.intp], size: int) -> tuple[int, int]:
    """The edges and nodes of the component with the most edges."""
    if not len(links):
        return 0, 0
    component = connected_components(membership(links[:, 0], links[:, 1], (size, size)), directed=False)[1]
    nodes = np.bincount(component)
    edges = np.bincount(component[links[:, 0]], minlength=len(nodes))
    return int(edges.max()), int(nodes[edges == edges.max()].max())
