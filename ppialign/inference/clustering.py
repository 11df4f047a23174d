"""Clusters under the constant Potts model.

A cluster is worth the weight of its edges, less the resolution times the product of the sizes of every two nodes in it.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.model.arrays import membership
from ppialign.runtime.compilation import lean_kernel
from ppialign.runtime.types import Doubles

RESOLUTION = 0.3  # the least mean affinity in a module; chosen on the curated complexes of two yeasts and human
ASSEMBLY = 25  # proteins; few single complexes have more
SPLIT_RESOLUTION = 0.98  # under 1, so that an even clique stays whole
MAX_SWEEPS = 10  # later moves cost as much as the first and change little
LEAST_GAIN = 1e-9  # rounding must not move a node back and forth

Nodes = NDArray[np.intp]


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


def louvain(graph: sparse.csr_array, sizes: Doubles, resolution: float, rng: np.random.Generator) -> Nodes:
    """Each node's cluster. Nodes move between clusters, and then each cluster is a node, until nothing merges."""
    cluster = np.arange(graph.shape[0])
    while graph.nnz:
        count, own = graph.shape[0], np.bincount(cluster, sizes).astype(np.float64)
        starts = graph.indptr.astype(np.intp)
        edges = starts, np.asarray(graph.indices, np.int32), np.asarray(graph.data, np.float64)
        moved, totals, pull, order = np.arange(count), own.copy(), np.zeros(count), rng.permutation(count)
        for _ in range(MAX_SWEEPS):
            if not _sweep(*edges, own, resolution, order, moved, totals, pull):
                break
        kept, moved = np.unique(moved, return_inverse=True)
        if len(kept) == count:
            break
        cluster, merge = moved[cluster], membership(np.arange(count), moved, (count, len(kept)))
        graph = sparse.csr_array(merge.T) @ (graph @ merge)
        graph -= sparse.diags_array(graph.diagonal())
    return cluster


@lean_kernel
def _sweep(
    starts: Nodes,
    neighbours: NDArray[np.int32],
    weights: Doubles,
    sizes: Doubles,
    resolution: float,
    order: Nodes,
    cluster: Nodes,
    totals: Doubles,
    pull: Doubles,
) -> int:
    """Move each node to the cluster where it gains most, and count the moves. `pull` is zero before and after."""
    moves = 0
    for node in order:
        home, cost = cluster[node], resolution * sizes[node]
        totals[home] -= sizes[node]
        for edge in range(starts[node], starts[node + 1]):
            pull[cluster[neighbours[edge]]] += weights[edge]
        best, most = home, pull[home] - cost * totals[home]
        for edge in range(starts[node], starts[node + 1]):
            other = cluster[neighbours[edge]]
            gain = pull[other] - cost * totals[other]
            if pull[other] and gain > most + LEAST_GAIN:
                best, most = other, gain
            pull[other] = 0
        cluster[node] = best
        totals[best] += sizes[node]
        moves += best != home
    return moves
