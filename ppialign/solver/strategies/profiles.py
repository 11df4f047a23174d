"""A start from degree profiles: how many neighbours of low, middling and high degree each node has.

In a large network with hubs, a flat start sharpens on chance before it sharpens on the truth. Profiles tell the hubs
of two close copies apart at once. They mislead in networks of even degree, so they are not the only start.
"""

from __future__ import annotations

import numpy as np

from ppialign.solver.kergm.problem import Floats, Graph, Problem

BINS = 16  # each holds an equal share of the edge ends
VARIANCE = 0.6  # of 2·√count between two copies that differ in a fifth of their edges
HUBS = 200  # enough edges between them for a test, and few enough to compare with every column
TELLING_SHARE = 0.25  # of the edges between hubs, beyond chance; between species it is about 0.1 at most


def profile_costs(problem: Problem) -> tuple[Floats, Floats]:
    """Factors L and R such that `(L Rᵀ)_ia` is the squared distance of two profiles over twice their variance.

    A constant for each row is left out.
    """
    density_ratio = np.sqrt((problem.rows.degrees.mean() + 1e-9) / (problem.columns.degrees.mean() + 1e-9))
    rows, columns = _profiles(problem.rows, 1 / density_ratio), _profiles(problem.columns, density_ratio)
    left = np.column_stack([-rows, np.ones(len(rows))]) / VARIANCE
    return left.astype(np.float32), np.column_stack([columns, (columns**2).sum(axis=1) / 2]).astype(np.float32)


def profiles_are_telling(problem: Problem, costs: tuple[Floats, Floats]) -> bool:
    """Whether sending each hub to the nearest profile conserves many of the edges between hubs."""
    left, right = costs
    hubs = np.argsort(-problem.rows.degrees, kind="stable")[:HUBS]
    nearest = np.einsum("ik,ak->ia", left[hubs], right).argmin(axis=1)
    edges, images = problem.rows.matrix()[hubs][:, hubs], problem.columns.matrix()[nearest][:, nearest]
    by_chance = edges.nnz * images.nnz / len(hubs) ** 2
    return bool(edges.multiply(images).nnz - by_chance > TELLING_SHARE * (edges.nnz - by_chance))


def _profiles(graph: Graph, scale: float) -> np.ndarray:
    """Square roots of the counts, which gives small and large ones the same variance. The degree comes last."""
    degrees, inverse, nodes = np.unique(graph.degrees, return_inverse=True, return_counts=True)
    ends = degrees * nodes
    places = ((np.cumsum(ends) - ends / 2) / max(ends.sum(), 1))[inverse] * (BINS - 1)
    counts = graph.matrix() @ np.maximum(1 - np.abs(places[:, None] - np.arange(BINS)), 0) * scale
    return 2 * np.sqrt(np.column_stack([counts + 0.25, 2 * counts.sum(axis=1)]))
