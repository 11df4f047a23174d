"""Lawler's assignment problem with a kernel on edges.

A matching X scores `Σ w_ia X_ia + ½ Σ_d <A_d X, X B_d>`: its node affinities w, and the kernel's value once for each
conserved edge. That is the unit "edges" of affinities and temperatures. The paper's objective is twice this: K = 2w.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float32]
Indices = NDArray[np.uint32]  # unsigned, so that compiled loops skip the test for negative indices
Whole = Any  # an integer in a kernel, where Numba and not NumPy decides the width of a result
Csr = tuple[Indices, Indices, Floats]  # a sparse matrix's row starts, columns and values
Columns = NDArray[np.intp]  # a matching: the column of each row, or -1


@dataclass(frozen=True, eq=False)
class Graph:
    """Each node's neighbours in rising order. `features` has a row ψ(q) for each entry; None is the constant kernel."""

    starts: Indices
    neighbours: Indices
    features: Floats | None = None

    @classmethod
    def from_edges(cls, size: int, edges: NDArray[np.integer], features: NDArray[np.floating] | None = None) -> Graph:
        """Build a graph from one row (i, j), and one row of features, for each edge."""
        tails, heads = edges.T.ravel().astype(np.int64), edges[:, ::-1].T.ravel()
        order = np.argsort(tails * size + heads)
        starts = np.append(0, np.cumsum(np.bincount(tails, minlength=size)))
        if features is not None:
            features = np.ascontiguousarray(features, np.float32)[order % max(len(edges), 1)]
        return cls(starts.astype(np.uint32), heads[order].astype(np.uint32), features)

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    @property
    def n_edges(self) -> int:
        return len(self.neighbours) // 2

    @cached_property
    def degrees(self) -> NDArray[np.int64]:
        return np.diff(self.starts).astype(np.int64)

    @cached_property
    def tails(self) -> NDArray[np.intp]:
        """The node whose neighbour each entry is."""
        return np.repeat(np.arange(self.size), self.degrees)

    def matrix(self, values: Floats | None = None) -> sparse.csr_array:
        """The adjacency matrix, with one of `values` for each entry."""
        values = np.ones(len(self.neighbours), np.float32) if values is None else np.ascontiguousarray(values)
        pattern = self.neighbours.view(np.int32), self.starts.view(np.int32)
        return sparse.csr_array((values, *pattern), shape=(self.size, self.size))

    @cached_property
    def layers(self) -> list[sparse.csr_array]:
        """The matrices A_d."""
        return [self.matrix()] if self.features is None else [self.matrix(column) for column in self.features.T]

    @cached_property
    def squared(self) -> sparse.csr_array:
        """S = Σ_d A_d². Hubs make it dense, but it is formed once, only for α ≠ ½, and saves 2D products a step."""
        stacked = sparse.vstack(self.layers, format="csr")
        return sparse.csr_array(stacked.T @ stacked)


@dataclass(frozen=True, eq=False)
class Problem:
    """Match every node of `rows` to its own node of `columns`, which has at least as many."""

    rows: Graph
    columns: Graph
    affinity: sparse.csr_array  # w ≥ 0, with sorted indices

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows.size, self.columns.size

    @property
    def density(self) -> float:
        """The mean share of all pairs of nodes that are edges."""
        return sum(len(graph.neighbours) / graph.size**2 for graph in (self.rows, self.columns)) / 2

    def padded(self) -> Problem:
        """Add rows without edges. Only between equal sizes do all α agree on the best matching."""
        size = self.columns.size
        rows = replace(self.rows, starts=np.pad(self.rows.starts, (0, size - self.rows.size), "edge"))
        pattern = self.affinity.indices, np.pad(self.affinity.indptr, (0, size - self.rows.size), "edge")
        return Problem(rows, self.columns, sparse.csr_array((self.affinity.data, *pattern), shape=(size, size)))


def row_of_entries(matrix: sparse.csr_array) -> NDArray[np.intp]:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def with_values(pattern: sparse.csr_array, values: NDArray[np.floating]) -> sparse.csr_array:
    return sparse.csr_array((values, pattern.indices, pattern.indptr), shape=pattern.shape)


def row_maxima(matrix: sparse.csr_array) -> NDArray[np.float64]:
    return matrix.max(axis=1).toarray().ravel()


def as_matrix(image: Columns, n_columns: int) -> sparse.csr_array:
    """A matching as a matrix of zeros and ones."""
    rows = np.flatnonzero(image >= 0)
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, image[rows])), shape=(len(image), n_columns))


def matched_values(matrix: sparse.csr_array, image: Columns) -> NDArray[np.float64]:
    """Each row's entry in its matched column, or 0."""
    rows = row_of_entries(matrix)
    return np.bincount(rows, matrix.data * (matrix.indices == image[rows]), len(image)).astype(np.float64)


def csr_arrays(matrix: sparse.csr_array) -> Csr:
    """A matrix in the types that kernels are compiled for."""
    return matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32), matrix.data.astype(np.float32)
