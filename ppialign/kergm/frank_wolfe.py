"""Entropy-regularised Frank-Wolfe along a path of stages.

A stage minimises `F = J_α + λ Σ X log X` over soft matchings whose rows sum to 1, where
`J_α = (1−α) J_vex + α J_cav`, `J_vex = −<K,X> + ½ Σ_d ‖A_d X − X B_d‖²` and `J_cav = −<K,X> − ½ Σ_d ‖A_d X + X B_d‖²`.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ppialign.compilation import kernel
from ppialign.kergm.problem import Floats, Problem
from ppialign.kergm.product import Product
from ppialign.kergm.sinkhorn import Direction, Sinkhorn
from ppialign.kergm.support import Support
from ppialign.threads import Workers

MATRICES = 3  # arrays the size of the support: X, Y and the gradient
FULL = False


@dataclass(frozen=True)
class Stage:
    entropy: float  # λ. The exponent of a pair is β·(its gain in edges), with β = 2/λ.
    alpha: float = 0.5
    steps: int = 1
    tolerance: float = 0.0  # stop once a step lowers F by less than this share
    sinkhorn_rounds: int = 5
    sinkhorn_tolerance: float = 1e-3


class Relaxation:
    """A soft matching `x` on a support, with the gradient of J_α there. It starts as even as the support allows."""

    def __init__(self, problem: Problem, support: Support, workers: Workers) -> None:
        self.problem, self.support, self.workers = problem, support, workers
        self._positions, self._affinities = support.locate(2 * problem.affinity)
        self.x, self._y, self.gradient = (np.zeros(support.size, np.float32) for _ in range(MATRICES))
        start = Sinkhorn(support, workers)(self.gradient, 1.0, self.x, rounds=100, tolerance=1e-6)
        self._slack, self._x_log_x = start.slack, start.entropy
        self._sinkhorn = Sinkhorn(support, workers)
        self._alpha: float | None = None
        self.history: list[float] = []  # F after each step
        self.lengths = []

    @property
    def objective(self) -> float:
        """J_α at X."""
        return (self._gradient_dot - self._affinity_dot(self.x)) / 2

    def set_alpha(self, alpha: float) -> None:
        if alpha != self._alpha:
            self._alpha, self._product = alpha, Product(self.problem, alpha, self.support)
            self._gradient_dot = self._differentiate(self.x)

    def run(self, stage: Stage) -> None:
        self.set_alpha(stage.alpha)
        value = self._regularised(stage)
        for _ in range(stage.steps):
            self._step(stage)
            previous, value = value, self._regularised(stage)
            self.history.append(value)
            if abs(previous - value) <= stage.tolerance * abs(value):
                break

    def _regularised(self, stage: Stage) -> float:
        return self.objective + stage.entropy * (self._x_log_x + _x_log_x(self._slack))

    def _step(self, stage: Stage) -> None:
        x, y = self.x, self._y
        direction = self._sinkhorn(self.gradient, stage.entropy, y, stage.sinkhorn_rounds, stage.sinkhorn_tolerance)
        gradient_dot = self._differentiate(y)
        length = self._step_length(stage, direction, gradient_dot)
        self.lengths.append(length)
        if length == 1 or FULL:
            self.x, self._y = y, x
            self._slack, self._x_log_x, self._gradient_dot = direction.slack, direction.entropy, gradient_dot
            return

        def blend(part: slice) -> float:
            x[part] += np.float32(length) * (y[part] - x[part])
            return _x_log_x(x[part])

        self._x_log_x = sum(self.workers.map(blend, self._slices()))
        self._slack += length * (direction.slack - self._slack)
        # The gradient is linear in X, but keeping the old one to blend with would take a fourth matrix.
        self._gradient_dot = self._differentiate(x)

    def _step_length(self, stage: Stage, direction: Direction, y_gradient_dot: float) -> float:
        """min(gap / 2Q, 1), where Q is the quadratic part of J_α at Y − X."""
        slope = direction.gradient_dot - self._gradient_dot  # <∇J(X), Y − X>
        curvature = (y_gradient_dot - self._affinity_dot(self._y)) / 2 - self.objective - slope
        entropy_drop = self._x_log_x + _x_log_x(self._slack) - direction.entropy - _x_log_x(direction.slack)
        gap = stage.entropy * entropy_drop - slope  # negative if Sinkhorn is far from converged
        return 1.0 if curvature <= 0 else float(np.clip(gap / (2 * curvature), 0, 1))

    def _differentiate(self, point: Floats) -> float:
        """Set the gradient to that at `point`, and return their inner product."""
        self._product(point, self.gradient, self.workers)
        self.gradient[self._positions] -= self._affinities
        return sum(self.workers.map(lambda part: _dot(self.gradient[part], point[part]), self._slices()))

    def _affinity_dot(self, point: Floats) -> float:
        return _dot(self._affinities, point[self._positions])

    def _slices(self) -> list[slice]:
        return [slice(self.support.starts[first], self.support.starts[end]) for first, end in self.support.blocks]


def _x_log_x(values: np.ndarray) -> float:
    return float((values * np.log(np.maximum(values, 1e-30))).sum(dtype=np.float64))


@kernel
def _dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for k in range(len(first)):
        total += first[k] * second[k]
    return total
