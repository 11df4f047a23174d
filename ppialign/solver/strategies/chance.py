"""What a random matching scores, if the pairs of nodes of each graph were independent.

Features are centred on their mean over all pairs, with ψ = 0 where there is no edge. Between equal sizes that changes
every matching's score by the same amount.
"""

from __future__ import annotations

import numpy as np

from ppialign.runtime.types import Doubles
from ppialign.solver.kergm.problem import Columns, Graph, Problem, row_maxima

SAMPLE = 96  # edges of each graph, whose kernel values stand for all
TILTS = np.geomspace(0.01, 100, 30)  # θ in Chernoff's bound, per standard deviation of the kernel


class Chance:
    def __init__(self, problem: Problem) -> None:
        self.problem, self._sides = problem, (_Pairs(problem.rows), _Pairs(problem.columns))
        (n_rows, n_columns), affinity, (rows, columns) = problem.shape, problem.affinity, self._sides
        self._edge_variance = max(float((rows.covariance * columns.covariance).sum()), 1e-14)
        node_means = affinity.sum(axis=1, dtype=np.float64) / n_columns
        self._node_mean = float(node_means.sum())
        self._node_variance = max(np.square(affinity.data, dtype=float).sum() / n_columns - (node_means**2).sum(), 0)
        # The standard deviation of what one row gains on a random column.
        self.row_spread = float(np.sqrt(n_rows * self._edge_variance + self._node_variance / n_rows))
        # No matching scores more: Cauchy-Schwarz on the edges, and every row's best affinity.
        self.ceiling = float(np.sqrt(rows.energy * columns.energy) + row_maxima(affinity).sum())

    def surprise(self, image: Columns, score: float) -> float:
        """−log of Chernoff's bound on the probability of so high a score.

        A z-score would not do: it flatters narrow kernels and sparse graphs, whose values are mostly 0 and rarely 1.
        """
        (rows, columns), graph = self._sides, self.problem.columns
        used = np.bincount(image, minlength=graph.size) > 0
        induced = columns.features[used[graph.tails] & used[graph.neighbours]].sum(axis=0, dtype=float) / 2
        excess = score - self._node_mean - (rows.mean * induced).sum()

        (first, weights1), (second, weights2) = rows.sample(), columns.sample()
        values, weights = np.einsum("ed,fd->ef", first, second).ravel(), np.outer(weights1, weights2).ravel()
        values *= np.sqrt(self._edge_variance / max((weights * values**2).sum(), 1e-14))
        tilts, peak = TILTS * np.sqrt(len(image)) / self.row_spread, values.max()
        moments = (np.exp(np.outer(tilts, values - peak)) * weights).sum(axis=1)
        cumulants = rows.count * (tilts * peak + np.log(moments + 1e-300)) + tilts**2 * self._node_variance / 2
        return max(float((tilts * excess - cumulants).max()), 0.0)


class _Pairs:
    """The distribution of ψ over a graph's pairs of nodes."""

    def __init__(self, graph: Graph) -> None:
        self.features = np.ones((len(graph.neighbours), 1)) if graph.features is None else graph.features
        self.count = max(graph.size * (graph.size - 1) / 2, 1)
        squares = np.einsum("ed,ef->df", self.features, self.features, dtype=float) / 2
        self.mean, self.energy = self.features.sum(axis=0, dtype=float) / 2 / self.count, np.trace(squares)
        self.covariance = squares / self.count - np.outer(self.mean, self.mean)

    def sample(self) -> tuple[Doubles, Doubles]:
        """Centred features of some edges and of a pair without one, and their probabilities."""
        edges = np.random.default_rng(0).choice(self.features, SAMPLE) if len(self.features) else self.features
        density = len(self.features) / 2 / self.count
        weights = np.append(np.full(len(edges), density / SAMPLE), 1 - density)
        rows = np.vstack([edges, np.zeros(edges.shape[1])])
        return (rows - (weights[:, None] * rows).sum(axis=0))[weights > 0], weights[weights > 0]
