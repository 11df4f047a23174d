"""Entropy-regularised Frank-Wolfe, one stage of a path at a time.

A stage minimises `F = J_α + λ Σ X log X` over soft matchings whose rows sum to 1, where
`J_α = (1−α) J_vex + α J_cav`, `J_vex = −<K,X> + ½ Σ_d ‖A_d X − X B_d‖²` and `J_cav = −<K,X> − ½ Σ_d ‖A_d X + X B_d‖²`.
The sum of `X log X` includes the slack entries.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from ppialign.runtime.blas import also_in_this_thread, one_blas_thread
from ppialign.runtime.compilation import kernel
from ppialign.runtime.fast_math import log
from ppialign.runtime.threads import Workers
from ppialign.solver.kergm.problem import Floats, Problem
from ppialign.solver.kergm.product import make_product
from ppialign.solver.kergm.rounding import largest_entries
from ppialign.solver.kergm.sinkhorn import Sinkhorn, Sums
from ppialign.solver.kergm.support import Support

SPARE_ENTRIES = 150_000_000  # up to this size the last gradient is kept, which saves a product on each short step
RUN = 1024  # entries summed in float32 before the sum joins a float64 one


@dataclass(frozen=True)
class Stage:
    entropy: float  # λ. A pair's exponent is β times its gain in edges, with β = 2/λ.
    alpha: float = 0.5
    steps: int = 1
    tolerance: float = 0.0  # stop once a step changes F by less than this share
    sinkhorn_rounds: int = 20
    sinkhorn_tolerance: float = 0.01  # on the mean error of the column sums; at 0.04 some correspondences are lost


def bytes_needed(entries: int) -> int:
    """For X, Y, the gradient and perhaps the last gradient."""
    return 4 * entries * (4 if entries <= SPARE_ENTRIES else 3)


class Relaxation:
    """A soft matching `x` on a support, and the gradient of J_α there. It starts as even as the support allows."""

    def __init__(self, problem: Problem, support: Support, workers: Workers) -> None:
        self.problem, self.support, self.workers = problem, support, workers
        self._positions, self._affinities = support.locate(2 * problem.affinity)
        self._parts = [slice(support.starts[first], support.starts[end]) for first, end in support.blocks]
        self._sinkhorn = Sinkhorn(support, workers)
        self.x, self._y, self.gradient = (np.zeros(support.size, np.float32) for _ in range(3))
        self._spare = np.empty_like(self.x) if support.size <= SPARE_ENTRIES else self.gradient
        self.sums = self._sinkhorn(self.gradient, 1.0, self.x, rounds=50, tolerance=1e-6)
        self._alpha: float | None = None
        self.history: list[float] = []  # F after each step

    @property
    def objective(self) -> float:
        """J_α at X."""
        return (self.sums.gradient_dot - self._affinity_dot(self.x)) / 2

    def start_from(self, left: Floats, right: Floats) -> None:
        """Before the first stage on all pairs, make X the Sinkhorn scaling of `exp(−left · rightᵀ)`."""
        costs = self.gradient.reshape(self.support.shape)

        def multiply(rows: slice) -> None:
            with also_in_this_thread():
                np.matmul(left[rows], right.T, out=costs[rows])

        with one_blas_thread():
            self.workers.map(multiply, [slice(*block) for block in self.support.blocks])
        self.sums = Sinkhorn(self.support, self.workers)(self.gradient, 1.0, self.x, rounds=10, tolerance=0.02)

    def set_alpha(self, alpha: float) -> None:
        if alpha != self._alpha:
            self._alpha, self._product = alpha, make_product(self.problem, alpha, self.support)
            self._differentiate(self.x)
            self.sums = replace(self.sums, gradient_dot=self._gradient_dot(self.x))

    def run(self, stage: Stage) -> None:
        self.set_alpha(stage.alpha)
        value = self.objective + stage.entropy * self.sums.with_slack
        for _ in range(stage.steps):
            self._step(stage)
            previous, value = value, self.objective + stage.entropy * self.sums.with_slack
            self.history.append(value)
            if abs(previous - value) <= stage.tolerance * abs(value):
                break

    def largest_entries(self) -> sparse.csr_array:
        return largest_entries(self.support, self.x, self.workers)

    def _step(self, stage: Stage) -> None:
        x, y, old = self.x, self._y, self.sums
        new = self._sinkhorn(self.gradient, stage.entropy, y, stage.sinkhorn_rounds, stage.sinkhorn_tolerance)
        slope = new.gradient_dot - old.gradient_dot  # <∇J(X), Y − X>
        self.gradient, self._spare = self._spare, self.gradient
        self._differentiate(y)
        new = replace(new, gradient_dot=self._gradient_dot(y))
        curvature = (new.gradient_dot - self._affinity_dot(y)) / 2 - self.objective - slope  # Q, at Y − X
        gap = stage.entropy * (old.with_slack - new.with_slack) - slope
        # Before Sinkhorn has converged, X would otherwise get credit for overfilling the columns that pay best.
        gap += (self._sinkhorn.prices * (new.excess - old.excess)).sum()
        if curvature <= 0 or gap >= 2 * curvature:
            self.x, self._y, self.sums = y, x, new
            return
        length = max(gap / (2 * curvature), 0)
        x_log_x = sum(self.workers.map(lambda part: _blend(x[part], y[part], np.float32(length)), self._parts))
        if self._spare is self.gradient:
            self._differentiate(x)
        else:  # the gradient is linear in X
            rest = np.float32(1 - length)
            self.workers.map(lambda part: _blend(self.gradient[part], self._spare[part], rest), self._parts)
        self.sums = Sums(
            slack=old.slack + length * (new.slack - old.slack),
            excess=old.excess + length * (new.excess - old.excess),
            x_log_x=x_log_x,
            gradient_dot=self._gradient_dot(x),
        )

    def _differentiate(self, point: Floats) -> None:
        self._product(point, self.gradient, self.workers)
        self.gradient[self._positions] -= self._affinities

    def _gradient_dot(self, point: Floats) -> float:
        return sum(self.workers.map(lambda part: _dot(self.gradient[part], point[part]), self._parts))

    def _affinity_dot(self, point: Floats) -> float:
        return _dot(self._affinities, point[self._positions])


@kernel
def _blend(x: Floats, y: Floats, length: np.float32) -> float:
    """Move x towards y, and return Σ x log x, which means something only if x ≥ 0."""
    total = 0.0
    for start in range(0, len(x), RUN):
        old, new, subtotal = x[start : start + RUN], y[start : start + RUN], np.float32(0)
        for k in range(len(old)):
            old[k] = value = (np.float32(1) - length) * old[k] + length * new[k]
            subtotal += value * log(value)
        total += float(subtotal)
    return total


@kernel
def _dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for k in range(len(first)):
        total += first[k] * second[k]
    return total
