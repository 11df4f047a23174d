"""KerGM as published (Zhang, Xiang, Wu, Xue and Nehorai, NeurIPS 2019), with the settings of the authors' code."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ppialign.runtime.memory import require_memory
from ppialign.solver.kergm.frank_wolfe import Relaxation, Stage, bytes_needed
from ppialign.solver.kergm.kernels import CONSTANT, EdgeKernel
from ppialign.solver.strategies.by_attributes import sample
from ppialign.solver.strategies.relax_and_round import relax_and_round
from ppialign.solver.strategies.run import Run, Solution, Task

# The authors' settings, for random graphs and for protein networks.
WEIGHT_KERNEL = EdgeKernel("gaussian", 1 / 5, fourier_features=20)
HEAT_KERNEL = EdgeKernel("gaussian", 1 / 200, fourier_features=50)
ENTROPY = 0.005  # λ, for rows that sum to 1/n
ALPHAS = np.arange(11) / 10
STEPS = 1000
ROUNDING_BYTES = 50  # for each pair, because the assignment takes all of X as a sparse matrix

# The authors iterate in float64 until X moves by 1e-8, with Sinkhorn at 1e-6. Looser limits, fit for float32,
# give the same accuracy.
TOLERANCE = 1e-6
SINKHORN_TOLERANCE = 1e-3
SINKHORN_ROUNDS = 20


def require_room(shape: tuple[int, int]) -> None:
    n_rows, size = shape
    needed = max(1.5 * bytes_needed(size**2), ROUNDING_BYTES * n_rows * size)
    require_memory(needed, f"the paper preset on {size:,} nodes", "use the default preset")


def solve_as_published(task: Task, run: Run, reason: str) -> Solution:
    """Follow α from 0 to 1 and round, without refinement."""
    require_room(task.problem.shape)
    kernel = task.kernels[0] if task.kernels else CONSTANT
    problem = kernel.apply(task.problem, task.attributes, run.rng)
    # At this entropy most rows of a sparse network stay nearly flat, so their few largest entries would not do.
    rounding = relax_and_round(problem, task.anchors, _path, run, padded=True, round_all=True)
    # How sharp X ends up depends on size and density, not on being right, so it cannot serve as confidence.
    frequencies = sample(problem, rounding.image, task.anchors, run)[0]
    return Solution("paper", reason, problem, rounding, rounding.image, frequencies, kernel)


def _path(relaxation: Relaxation) -> Iterator[Stage]:
    """A value of α that lowers the score is followed by α = ½, as in the authors' code."""
    # Our rows sum to 1, which multiplies J by n² and the entropy by n.
    stage = Stage(ENTROPY * relaxation.support.shape[0], 0.5, STEPS, TOLERANCE, SINKHORN_ROUNDS, SINKHORN_TOLERANCE)
    previous = 0.0
    for alpha in ALPHAS:
        yield replace(stage, alpha=float(alpha))
        relaxation.set_alpha(0.5)
        if relaxation.objective > previous:
            yield stage
        previous = relaxation.objective
