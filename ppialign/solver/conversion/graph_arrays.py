"""Check the arrays that `match_graphs` is given, and turn them into the solver's graphs."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.errors import InputError
from ppialign.model.network import as_network
from ppialign.solver.kergm.kernels import Rows, entry_rows
from ppialign.solver.kergm.problem import Graph

ASYMMETRY = 1e-6  # of the largest attribute: the rounding errors of a computed matrix pass


@dataclass(frozen=True, eq=False)
class AttributedGraph:
    graph: Graph
    attributes: Rows  # q for each entry of the graph
    nodes: NDArray[np.intp]  # the caller's node at each position; shuffled, so that ties never favour the given order

    @classmethod
    def read(cls, adjacency: Any, attributes: Any, number: int, rng: np.random.Generator) -> AttributedGraph:
        name = f"adjacency{number}"
        matrix = adjacency if sparse.issparse(adjacency) else _as_array(name, adjacency)
        try:
            network = as_network(matrix)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        size, edges, values = network.n_nodes, network.edges, network.edge_attributes["weight"][:, None]
        if attributes is not None:
            values = _on_edges(f"edge_attributes[{number - 1}]", attributes, size, edges)
        nodes = rng.permutation(size)
        ends = np.argsort(nodes)[edges]
        return cls(Graph.from_edges(size, ends), entry_rows(size, ends, values), nodes)


def as_pair(name: str, pair: Any) -> tuple[Any, Any]:
    if pair is None:
        return None, None
    if not isinstance(pair, tuple | list) or len(pair) != 2 or any(array is None for array in pair):
        raise InputError(f"{name}: expected two arrays, one for each graph, as in {name}=(first, second)")
    return pair[0], pair[1]


def as_numbers(name: str, given: Any, shape: tuple[int, ...], vectors: bool = False) -> NDArray[np.float64]:
    """An array of this shape. With `vectors` it has one more axis, which may be left out."""
    array = _shaped(name, given, shape, vectors).astype(np.float64)
    if not np.isfinite(array).all():
        place = tuple(np.argwhere(~np.isfinite(array))[0, : len(shape)].tolist())
        raise InputError(f"{name}: NaN or an infinity at {list(place)}; give finite numbers")
    return array


def check_widths(name: str, first: Rows, second: Rows) -> None:
    if len(first) and len(second) and first.shape[1] != second.shape[1]:
        found = f"vectors of {first.shape[1]} and of {second.shape[1]} numbers"
        raise InputError(f"{name}: the two graphs have {found}; give both the same attributes")


def _on_edges(name: str, given: Any, size: int, edges: NDArray[np.integer]) -> Rows:
    """Entries that are no edges are never read, so they may hold anything."""
    array, (i, j) = _shaped(name, given, (size, size), vectors=True), edges.T
    forward, backward = array[i, j].astype(np.float64), array[j, i].astype(np.float64)
    if len(bad := np.flatnonzero(~(np.isfinite(forward) & np.isfinite(backward)).all(axis=1))):
        raise InputError(f"{name}: NaN or an infinity on the edge ({i[bad[0]]}, {j[bad[0]]}); give finite numbers")
    tolerance = ASYMMETRY * np.abs(forward).max(axis=0, initial=0)
    if len(bad := np.flatnonzero((np.abs(forward - backward) > tolerance).any(axis=1))):
        found = f"entries ({i[bad[0]]}, {j[bad[0]]}) and ({j[bad[0]]}, {i[bad[0]]}) differ"
        raise InputError(f"{name} is not symmetric: {found}; use attributes that have no direction, such as lengths")
    return forward


def _shaped(name: str, given: Any, shape: tuple[int, ...], vectors: bool) -> NDArray[Any]:
    array = _as_array(name, given)
    if array.shape == shape:
        return array[..., None] if vectors else array
    if vectors and array.shape[:-1] == shape and array.shape[-1]:
        return array
    other = f" or ({', '.join(map(str, shape))}, d)" if vectors else ""
    raise InputError(f"{name}: expected shape {shape}{other}, found {array.shape}")


def _as_array(name: str, given: Any) -> NDArray[Any]:
    try:
        array = given.toarray() if sparse.issparse(given) else np.asarray(given)
    except ValueError:
        raise InputError(f"{name}: expected an array of real numbers, found rows of different lengths") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name}: expected an array of real numbers, found {type(given).__name__} of {array.dtype}")
    return array
