"""The default paths: α stays at ½ and the entropy falls, one Frank-Wolfe step a stage."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ppialign.runtime.row_products import row_products
from ppialign.solver.kergm.frank_wolfe import Relaxation, Stage
from ppialign.solver.kergm.problem import Graph, Problem

# An edge weighs (d_i·d_j)^−damping · (1 + its triangles)^closure. Undamped, hubs would pair by degree before anything
# else had a say. The first weighting is the best alone; the others find some correspondences that it misses.
WEIGHTINGS = (0.15, 0.0), (0.25, 0.3), (0.1, -0.2)
PROFILE_WEIGHTING = 0.25, 0.0  # a start from degree profiles has placed the hubs already

FIRST_CONTRAST = 0.5  # standard deviation of the first exponents; above 2, X commits to chance at once
CONTRAST_GROWTH = 1.25
ENTROPY_PACE = 0.1  # nats a row and step; the contrast holds still while X sharpens faster than this by itself
LAST_BETA = 4.0  # one more conserved edge then outweighs 50 alternatives
MOST_STAGES = 80
SAMPLED_ROWS = 128  # enough to know the gradient's spread to a few percent

HIT_BETAS = 0.3, 3.0  # hits leave few alternatives, so this range suits any network
HIT_STAGES = 20


def damp_hubs(problem: Problem, weighting: tuple[float, float] = WEIGHTINGS[0]) -> Problem:
    """The problem that the default paths relax. Refinement works on the undamped one."""
    damping, closure = weighting

    def damp(graph: Graph) -> Graph:
        scale = np.maximum(graph.degrees, 1) ** -damping
        weights = scale[graph.tails] * scale[graph.neighbours]
        if closure:
            weights *= (1.0 + row_products(graph.matrix(), graph.tails, graph.neighbours)) ** closure
        weights = weights[:, None] * (len(weights) / max(weights.sum(), 1e-9))
        return replace(graph, features=(weights if graph.features is None else weights * graph.features).astype("f4"))

    return replace(problem, rows=damp(problem.rows), columns=damp(problem.columns))


def cooling_path(relaxation: Relaxation, free_rows: NDArray[np.intp], patience: float = 1) -> Iterator[Stage]:
    """Stages for all pairs, each chosen from the state that the last one left.

    While X is flat, the gradient differs between pairs by about degree/n, and later by whole edges. No fixed range of
    β fits both hub networks and even ones, so β is set from the gradient's spread. `patience` slows the pace.
    """
    n_rows, n_columns = relaxation.support.shape
    relaxation.set_alpha(0.5)
    sample = free_rows[:: max(len(free_rows) // SAMPLED_ROWS, 1)]
    contrast, entropy = FIRST_CONTRAST, np.log(n_columns)
    for _ in range(int(MOST_STAGES * patience) if len(sample) else 0):
        gradient = relaxation.gradient.reshape(n_rows, n_columns)[sample]
        gradient -= gradient.mean(axis=0)  # Sinkhorn cancels whatever is constant in a row or a column
        spread = max(float(np.sqrt(gradient.var(axis=1).mean())), 1e-3 / n_columns)
        yield Stage(spread / contrast)
        previous, entropy = entropy, -relaxation.sums.x_log_x / n_rows
        cold = 2 * contrast / spread > LAST_BETA
        if entropy < np.log(n_columns) * (0.5 if cold else 0.1):
            return
        if previous - entropy < ENTROPY_PACE / patience:
            contrast *= CONTRAST_GROWTH ** (1 / patience)


def hit_path(patience: float = 1) -> list[Stage]:
    """Stages for a support of sequence hits."""
    betas = np.geomspace(*HIT_BETAS, int(HIT_STAGES * patience))
    return [Stage(2 / beta, sinkhorn_rounds=10, sinkhorn_tolerance=1e-3) for beta in betas]
