"""Heat diffusion as an edge attribute: the edge's entry in `exp(−tL)`, where L is the normalised Laplacian.

With `L = I − N`, `exp(−tL) = Σ_k c_k T_k(N)`: Chebyshev polynomials, weighted by scaled Bessel functions of t. It
is summed for a few columns at a time, so time grows with nodes × edges and memory with their sum.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import ive

from ppialign.runtime.progress import Progress, silent
from ppialign.runtime.threads import Workers
from ppialign.solver.kergm.problem import Graph

TIMES = 5.0, 10.0, 15.0, 20.0  # the paper's
PRECISION = 1e-7  # of float32; 26 terms reach it at t = 20
COLUMNS = 32  # at a time: enough to vectorise, and few enough to stay in cache


def heat(
    graph: Graph, workers: Workers, progress: Progress = silent, times: Sequence[float] = TIMES
) -> NDArray[np.float64]:
    """A row for each entry of the graph, with a column for each time."""
    weights = ive(np.arange(int(max(times)) + 30)[:, None], times)
    weights[1:] *= 2
    weights = weights[weights.max(axis=1) > PRECISION]
    scale = np.maximum(graph.degrees, 1) ** -0.5
    doubled = graph.matrix((2 * scale[graph.tails] * scale[graph.neighbours]).astype(np.float32))
    values = np.zeros((len(graph.neighbours), len(times)))

    def diffuse(first: int) -> None:
        end = min(first + COLUMNS, graph.size)
        entries = slice(graph.starts[first], graph.starts[end])
        places = graph.neighbours[entries], graph.tails[entries] - first
        previous = np.eye(graph.size, end - first, -first, np.float32)  # T_0 is 0 on every edge
        current = doubled @ previous / 2
        for weight in weights[1:]:
            values[entries] += current[places][:, None] * weight
            previous, current = current, np.subtract(doubled @ current, previous, out=previous)

    batch = 8 * workers.count * COLUMNS
    for first in range(0, graph.size, batch):
        workers.map(diffuse, range(first, min(first + batch, graph.size), COLUMNS))
        progress("Heat diffusion", min(first + batch, graph.size), graph.size)
    mirrored = np.argsort(graph.neighbours, kind="stable")
    return (values + values[mirrored]) / 2  # rounding leaves the two directions of an edge slightly apart
