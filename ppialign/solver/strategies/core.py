"""The part of two large networks that the relaxation covers.

Time and memory grow with the product of the sizes, but a correspondence shows among the best connected proteins, and
annealing then carries it to the rest. A network of even degrees has no such core, and is relaxed whole.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.solver.kergm.problem import Columns, Graph, Problem
from ppialign.solver.kergm.rounding import complete
from ppialign.solver.strategies.run import Rounding, Run

SMALLEST_CORE = 2000  # nodes; up to here, a relaxation takes no longer than the annealing
CORE_EDGES = 0.4  # share of a network's edges that its core holds, which is enough to show a correspondence
LARGEST_CORE = 0.5  # share of the nodes; a network that needs more has no hubs to speak of


@dataclass(frozen=True)
class Core:
    rows: NDArray[np.intp]
    columns: NDArray[np.intp]

    @classmethod
    def whole(cls, problem: Problem) -> Core:
        return cls(*map(np.arange, problem.shape))

    @classmethod
    def of(cls, problem: Problem, anchors: Columns, run: Run) -> Core:
        """A run that returns X, or its rounding as it is, needs all of it. Effort buys a larger core."""
        if run.keeps_soft or not run.settings.refine:
            return cls.whole(problem)
        anchored = np.flatnonzero(anchors >= 0)
        rows = _best_connected(problem.rows, _core_size(problem.rows, run), anchored)
        size = max(_core_size(problem.columns, run), len(rows))
        return cls(rows, _best_connected(problem.columns, size, anchors[anchored]))

    @property
    def pairs(self) -> int:
        return len(self.rows) * len(self.columns)

    def restrict(self, problem: Problem, anchors: Columns) -> tuple[Problem, Columns]:
        if self.pairs == problem.shape[0] * problem.shape[1]:
            return problem, anchors
        affinity = sparse.csr_array(problem.affinity[self.rows][:, self.columns]).sorted_indices()
        part = Problem(_subgraph(problem.rows, self.rows), _subgraph(problem.columns, self.columns), affinity)
        return part, np.where(anchors[self.rows] >= 0, np.searchsorted(self.columns, anchors[self.rows]), -1)

    def extend(self, rounding: Rounding, shape: tuple[int, int], run: Run) -> Rounding:
        """Give the rows outside the core free columns at random."""
        if self.pairs == shape[0] * shape[1]:
            return rounding
        image = np.full(shape[0], -1)
        image[self.rows] = self.columns[rounding.image]
        entries = rounding.largest.tocoo()
        largest = sparse.csr_array((entries.data, (self.rows[entries.row], self.columns[entries.col])), shape=shape)
        return Rounding(complete(image, shape[1], run.rng), largest, rounding.history)


def _core_size(graph: Graph, run: Run) -> int:
    smallest = int(SMALLEST_CORE * max(run.patience, 1))
    if graph.size <= smallest or not graph.n_edges:
        return graph.size
    ranks = np.argsort(np.argsort(-graph.degrees, kind="stable"))
    size = int(np.quantile(np.maximum(ranks[graph.tails], ranks[graph.neighbours]), CORE_EDGES)) + 1
    return graph.size if size > LARGEST_CORE * graph.size else max(size, smallest)


def _best_connected(graph: Graph, size: int, required: NDArray[np.intp]) -> NDArray[np.intp]:
    return np.union1d(np.argsort(-graph.degrees, kind="stable")[:size], required)


def _subgraph(graph: Graph, nodes: NDArray[np.intp]) -> Graph:
    positions = np.full(graph.size, -1)
    positions[nodes] = np.arange(len(nodes))
    tails, heads = positions[graph.tails], positions[graph.neighbours]
    kept = (tails >= 0) & (heads >= 0)
    starts = np.append(0, np.cumsum(np.bincount(tails[kept], minlength=len(nodes))))
    features = None if graph.features is None else graph.features[kept]
    return Graph(starts.astype(np.uint32), heads[kept].astype(np.uint32), features)
