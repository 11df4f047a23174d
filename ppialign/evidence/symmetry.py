"""Nodes that nothing tells apart must share their confidence, even if no single swap exchanges them."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.model.levels import PLAUSIBLE
from ppialign.runtime.threads import Workers
from ppialign.solver.kergm.problem import Columns, Graph, Problem, as_matrix, row_of_entries, with_values

REFINEMENT_BUDGET = 50_000_000  # entries visited. Only a path of thousands of nodes needs more, and is then underrated.
REGULAR_SHARE = 0.5  # of the nodes in one class, which shows that refinement found nothing to start from

Hashes = NDArray[np.uint64]


def shared_among_equals(
    problem: Problem, frequencies: sparse.csr_array, image: Columns, workers: Workers
) -> sparse.csr_array:
    """Average the frequencies over the pairs that symmetry makes equal.

    The result has all pairs that are then plausible, sampled or not, and those of the matching.
    """
    sides = (problem.rows, problem.affinity), (problem.columns, sparse.csr_array(problem.affinity.T))
    rows, columns = workers.map(lambda side: classes(*side), sides)
    in_rows, in_columns = as_matrix(rows, rows.max() + 1), as_matrix(columns, columns.max() + 1)
    totals = sparse.csr_array(in_rows.T @ frequencies.astype(np.float64) @ in_columns)
    equals = np.bincount(rows)[row_of_entries(totals)] * np.bincount(columns)[totals.indices]
    means = with_values(totals, np.minimum(totals.data / equals, 1))
    plausible = in_rows @ (means >= PLAUSIBLE) @ in_columns.T
    pattern = sparse.csr_array(plausible + frequencies + as_matrix(image, problem.columns.size)).sorted_indices()
    return with_values(pattern, np.asarray(means[rows[row_of_entries(pattern)], columns[pattern.indices]]))


def classes(graph: Graph, affinity: sparse.csr_array) -> NDArray[np.intp]:
    """Colour refinement: two nodes share a class if their affinities, and their neighbours' classes, are the same."""
    colours = _row_sums(affinity.indptr, _mix(_mix(affinity.indices) + _bits(affinity.data)))
    labels = _refine(graph, colours)
    largest = np.flatnonzero(labels == np.bincount(labels).argmax())
    if len(largest) > REGULAR_SHARE * graph.size and graph.degrees[largest[0]] > 2:
        # Refinement is blind where all degrees are equal, but short cycles are not spread evenly.
        adjacency = graph.matrix()
        if (adjacency[largest] @ graph.degrees).sum() < REFINEMENT_BUDGET:
            reach = np.zeros(graph.size, np.int64)
            reach[largest] = np.diff((adjacency[largest] @ (adjacency + sparse.eye_array(graph.size))).indptr)
            labels = _refine(graph, _mix(_mix(labels) + _mix(reach) * np.uint64(3)))
    return labels


def _refine(graph: Graph, colours: Hashes) -> NDArray[np.intp]:
    edges: Hashes | np.uint64 = np.uint64(1)
    if graph.features is not None:  # rounded, because equal attributes may differ in their last digits
        edges = _mix(_bits(np.round((graph.features * np.linspace(1, 2, graph.features.shape[1])).sum(axis=1), 4) + 0))
    labels, count = np.zeros(graph.size, np.intp), 0
    for _ in range(max(REFINEMENT_BUDGET // (len(graph.neighbours) + 10 * graph.size), 4)):
        colours = _mix(colours + _row_sums(graph.starts, _mix(colours[graph.neighbours] + edges)))
        distinct, labels = np.unique(colours, return_inverse=True)
        if len(distinct) in (count, graph.size):
            break
        count = len(distinct)
    return labels


def _row_sums(starts: NDArray[np.integer], values: Hashes) -> Hashes:
    return np.diff(np.append(np.uint64(0), np.cumsum(values))[starts])


def _bits(values: NDArray[np.floating]) -> NDArray[np.uint32]:
    return values.astype(np.float32).view(np.uint32)


def _mix(values: NDArray[np.integer]) -> Hashes:
    """Scramble integers, so that sums of different ones almost never meet."""
    mixed = (values.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(32))) * np.uint64(0xBF58476D1CE4E5B9)
    return mixed ^ (mixed >> np.uint64(29))
