"""An undirected network of proteins, without loops or repeated edges."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from ppialign.errors import InputError


@dataclass(frozen=True)
class Origin:
    """Where a network came from, and what was left out on the way."""

    path: str | None = None
    format: str | None = None
    dropped: Mapping[str, int] = field(default_factory=dict)  # reason -> rows
    details: Mapping[str, Any] = field(default_factory=dict)  # facts of the format, as JSON values


@dataclass(frozen=True, eq=False)
class Network:
    """Build one with `from_edges`, `from_indices` or `as_network`."""

    nodes: tuple[Hashable, ...]
    edges: NDArray[np.int32]  # one row (i, j) an edge, with i < j, sorted
    edge_attributes: Mapping[str, NDArray[np.float64]] = field(default_factory=dict)  # one value or row an edge
    labels: tuple[str, ...] | None = None  # a readable name for each node, "" where there is none
    origin: Origin = Origin()

    @classmethod
    def from_edges(cls, edges: Iterable[tuple[Hashable, Hashable]], nodes: Iterable[Hashable] = ()) -> Network:
        """Build a network from pairs of names. `nodes` may add proteins that have no edge."""
        index = {node: position for position, node in enumerate(dict.fromkeys(nodes))}
        ends = [(index.setdefault(a, len(index)), index.setdefault(b, len(index))) for a, b in edges]
        return cls.from_indices(tuple(index), ends)

    @classmethod
    def from_indices(
        cls, nodes: Sequence[Hashable], ends: ArrayLike, edge_attributes: Mapping[str, ArrayLike] | None = None
    ) -> Network:
        """Build a network from pairs of positions in `nodes`. A repeated edge keeps its largest attributes."""
        first, second = np.asarray(ends, dtype=np.int64).reshape(-1, 2).T
        keys = np.minimum(first, second) * len(nodes) + np.maximum(first, second)
        rows = np.flatnonzero(first != second)
        rows = rows[np.argsort(keys[rows])]
        starts = np.flatnonzero(np.diff(keys[rows], prepend=-1))
        edges = np.column_stack(np.divmod(keys[rows[starts]], max(len(nodes), 1))).astype(np.int32)
        attributes = {
            name: np.maximum.reduceat(np.asarray(values, dtype=np.float64)[rows], starts)
            for name, values in (edge_attributes or {}).items()
        }
        dropped = {"self-interaction": len(keys) - len(rows), "repeated interaction": len(rows) - len(starts)}
        return cls(tuple(nodes), edges, attributes, origin=Origin(dropped={k: n for k, n in dropped.items() if n}))

    def __repr__(self) -> str:
        return f"Network({self.n_nodes} nodes, {self.n_edges} edges)"

    @property
    def n_nodes(self) -> int:
        return len(self.nodes)

    @property
    def n_edges(self) -> int:
        return len(self.edges)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The nodes as text."""
        return tuple(map(str, self.nodes))

    @cached_property
    def degrees(self) -> NDArray[np.intp]:
        return np.bincount(self.edges.ravel(), minlength=self.n_nodes)

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        """The symmetric matrix with a one for each edge."""
        ends = self.edges.T.ravel(), self.edges[:, ::-1].T.ravel()
        return sparse.csr_array((np.ones(2 * self.n_edges, np.float32), ends), shape=(self.n_nodes, self.n_nodes))

    def locate(self, ids: Iterable[Hashable]) -> NDArray[np.intp]:
        """The position of the node that each id names, or -1."""
        index = {name: position for position, name in enumerate(self.names)}
        return np.array([index.get(str(name), -1) for name in ids], dtype=np.intp)


def as_network(graph: Any) -> Network:
    """Take a `Network`, a NetworkX graph or a SciPy sparse matrix."""
    if isinstance(graph, Network):
        return graph
    if sparse.issparse(graph):
        entries = sparse.coo_array(graph)
        return Network.from_indices(range(graph.shape[0]), np.column_stack(entries.coords), {"weight": entries.data})
    if hasattr(graph, "edges") and hasattr(graph, "nodes"):
        return Network.from_edges(graph.edges(), graph.nodes)
    raise InputError(f"expected a Network, a NetworkX graph or a SciPy sparse matrix, found {type(graph).__name__}")
