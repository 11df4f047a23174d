"""What a random matching scores, if the pairs of nodes of each graph were independent."""

from __future__ import annotations

from math import lgamma

import numpy as np
from numpy.typing import NDArray

from ppialign.kergm.problem import Graph, Problem, row_maxima

SAMPLE = 96  # entries of each graph, whose kernel values stand for all
TILTS = np.geomspace(0.01, 100, 30)  # θ in Chernoff's bound, per standard deviation of the kernel


class Chance:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        (n_rows, n_columns), affinity = problem.shape, problem.affinity
        (mean1, square1), (mean2, square2) = _moments(problem.rows), _moments(problem.columns)
        self._pairs, self._edge_mean = n_rows * (n_rows - 1) / 2, float((mean1 * mean2).sum())
        edge_variance = float(((square1 - np.outer(mean1, mean1)) * (square2 - np.outer(mean2, mean2))).sum())
        node_means = affinity.sum(axis=1, dtype=np.float64) / n_columns
        self._node_mean = float(node_means.sum())
        self._node_variance = max(np.square(affinity.data, dtype=float).sum() / n_columns - (node_means**2).sum(), 0)
        self.row_spread = float(np.sqrt(max(n_rows * edge_variance + self._node_variance / n_rows, 1e-12)))
        """The standard deviation of what one row gains on a random column."""
        lengths = np.sqrt(np.trace(square1) * np.trace(square2) * self._pairs * n_columns * (n_columns - 1) / 2)
        self.ceiling = float(lengths + row_maxima(affinity).sum())
        """No matching scores more: Cauchy-Schwarz on the edges, and every row's best affinity."""
        self.luck = lgamma(n_columns + 1) - lgamma(n_columns - n_rows + 1)
        """The log of the number of matchings. Between unrelated graphs, none is more surprising than this."""

    def surprise(self, score: float) -> float:
        """−log of Chernoff's bound on the probability of so high a score.

        A z-score would not do: it flatters narrow kernels and sparse graphs, whose values are mostly 0 and rarely 1.
        """
        rows, columns = self.problem.rows, self.problem.columns
        if not (rows.n_edges and columns.n_edges):
            return 0.0
        both = rows.n_edges / self._pairs * len(columns.neighbours) / (columns.size * (columns.size - 1))
        values = np.einsum("ed,fd->ef", _sample(rows), _sample(columns)).ravel()
        values += self._edge_mean / both - values.mean()
        tilts, peak = TILTS * np.sqrt(rows.size) / self.row_spread, max(values.max(), 0)
        moments = both * np.exp(np.outer(tilts, values - peak)).mean(axis=1) + (1 - both) * np.exp(-tilts * peak)
        cumulants = self._pairs * (tilts * peak + np.log(moments + 1e-300))
        cumulants += tilts * self._node_mean + tilts**2 * self._node_variance / 2
        return max(float((tilts * score - cumulants).max()), 0.0)


def _moments(graph: Graph) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The means of ψ and of ψψᵀ over all pairs of nodes. Where there is no edge, ψ is 0."""
    features = np.ones((len(graph.neighbours), 1)) if graph.features is None else graph.features
    pairs = max(graph.size * (graph.size - 1), 1)
    return features.sum(axis=0, dtype=float) / pairs, np.einsum("ed,ef->df", features, features, dtype=float) / pairs


def _sample(graph: Graph) -> NDArray[np.float64]:
    if graph.features is None:
        return np.ones((1, 1))
    return np.random.default_rng(0).choice(graph.features, SAMPLE).astype(np.float64)
