"""How much two proteins' neighbourhoods overlap."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from ppialign.model.network import Network
from ppialign.runtime.row_products import row_products

NEGLIGIBLE = 0.05  # most edges of a large network are weaker, and cost time without moving any cluster
GRID = 1024  # products of multiples of 1/1024 add up exactly, so the order of the nodes has no effect


def affinities(network: Network) -> sparse.csr_array:
    """For each interaction, the cosine of its proteins' neighbourhoods, which include themselves.

    It is near 1 inside a complex and near 0 for a stray contact or a sticky hub. A second round weighs each neighbour
    by the first, so that the strays no longer blur the complexes.
    """
    (a, b), size, weights = network.edges.T, network.n_nodes, np.ones(network.n_edges)
    matrix = network.adjacency
    for _ in range(2):
        own = matrix.max(axis=1).toarray().ravel()  # a protein is as near to itself as to any neighbour
        lengths = np.sqrt(matrix.astype(np.float64).power(2).sum(axis=1) + own**2)
        cosines = (row_products(matrix, a, b) + weights * (own[a] + own[b])) / (lengths[a] * lengths[b])
        kept = cosines >= NEGLIGIBLE
        a, b, weights = a[kept], b[kept], np.round(cosines[kept] * GRID) / GRID
        matrix = sparse.csr_array((np.tile(weights, 2), (np.append(a, b), np.append(b, a))), shape=(size, size))
    return matrix
