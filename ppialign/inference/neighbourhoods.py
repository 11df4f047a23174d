"""How much two proteins' neighbourhoods overlap."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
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
    return edge_cosines(edge_cosines(network.adjacency))


def edge_cosines(graph: sparse.csr_array) -> sparse.csr_array:
    """One round of `affinities`, on a symmetric matrix of weights."""
    a, b = sparse.triu(graph, 1).coords
    closed = _closed(graph)
    lengths = np.sqrt(closed.power(2).sum(axis=1))
    cosines = row_products(closed, a, b) / (lengths[a] * lengths[b])
    kept = cosines >= NEGLIGIBLE
    return symmetric(a[kept], b[kept], np.round(cosines[kept] * GRID) / GRID, graph.shape[0])


def unit_neighbourhoods(graph: sparse.csr_array, unseen: float = 0.0) -> sparse.csr_array:
    """A row for each protein, such that the product of two rows is the cosine of their neighbourhoods.

    `unseen` is added to each squared length, as if for partners that are not shared, so that small ones say less.
    """
    closed = _closed(graph)
    lengths = np.sqrt(closed.power(2).sum(axis=1) + unseen)
    closed.data /= np.repeat(lengths, np.diff(closed.indptr))
    return closed


def symmetric(
    a: NDArray[np.integer], b: NDArray[np.integer], values: NDArray[np.floating], size: int
) -> sparse.csr_array:
    """The matrix with each pair's value on both sides of its diagonal."""
    return sparse.csr_array((np.tile(values, 2), (np.append(a, b), np.append(b, a))), shape=(size, size))


def _closed(graph: sparse.csr_array) -> sparse.csr_array:
    """A protein is as near to itself as to any neighbour."""
    return sparse.csr_array(graph + sparse.diags_array(graph.max(axis=1).toarray().ravel()), dtype=np.float64)
