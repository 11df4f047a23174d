"""The Frank-Wolfe direction: `Y_ia = exp(−G_ia/λ + f_i + g_a)`, with potentials that give Y the right sums.

Rows and columns sum to 1 once their slack is counted. Spare columns take theirs from padding rows that have no edges.
On a partial support every row and column has a slack entry of its own, with no gain.

Only the differences from the current potentials are held as float32 factors. They are absorbed into the potentials,
and the exponentials taken again, before they can overflow.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ppialign.runtime.compilation import kernel
from ppialign.runtime.fast_math import exp, ordered
from ppialign.runtime.threads import Workers
from ppialign.runtime.types import Doubles
from ppialign.solver.kergm.problem import Floats, Indices
from ppialign.solver.kergm.support import Support

LOWEST_EXPONENT = -50.0  # times the smallest factor this is still a normal float32; subnormal ones are slow
FACTOR_RANGE = 15.0  # factors stay within exp(±this), so entries raised to the lowest exponent stay negligible
OVERSHOOT = 0.6  # correcting columns by this share too much saves a third of the rounds
LARGEST_OVERSHOOT = 0.3  # overshooting is only stable near the solution


@dataclass(frozen=True)
class Sums:
    """What the line search needs to know about a soft matching X."""

    slack: Doubles  # of the rows, then of the columns
    excess: Doubles  # each column's sum less 1, which is 0 once Sinkhorn has converged
    x_log_x: float  # Σ X log X, without the slack
    gradient_dot: float  # <G, X>

    @cached_property
    def with_slack(self) -> float:
        return self.x_log_x + float((self.slack * np.log(self.slack + 1e-300)).sum())


class Sinkhorn:
    """Keeps the column potentials, so that each call starts from the last."""

    def __init__(self, support: Support, workers: Workers) -> None:
        self.support, self.workers = support, workers
        self.prices = np.zeros(support.shape[1])  # λ·g, which changes little when λ does

    def __call__(self, gradient: Floats, entropy: float, out: Floats, rounds: int, tolerance: float) -> Sums:
        support, workers = self.support, self.workers
        n_rows, n_columns = support.shape
        potentials = self.prices / entropy
        row_potentials, row_slack, row_factors = np.empty(n_rows), *np.empty((2, n_rows), np.float32)
        slack_exponent = np.float32(0 if support.partial else -np.inf)
        shifts, stale = np.zeros(n_columns), True
        for remaining in range(rounds - 1, -1, -1):
            if stale:
                potentials, shifts = potentials + shifts, np.zeros(n_columns)
                exponent = gradient, np.float32(-1 / entropy), potentials.astype(np.float32), slack_exponent
                support.map(workers, _exponentiate, *exponent, out, row_potentials, row_slack)
            factors = np.exp(shifts).astype(np.float32)
            sums = np.sum(support.map(workers, _balance, out, factors, row_slack, row_factors), 0, np.float64) * factors
            column_slack = self._column_slack(potentials + shifts)
            totals = sums + column_slack
            errors, correction = np.abs(totals - 1) / n_columns, np.log(totals + 1e-30)
            if errors.sum() <= tolerance or not remaining:
                break
            shifts -= correction
            if remaining < rounds - 1:
                shifts -= np.clip(OVERSHOOT * correction, -LARGEST_OVERSHOOT, LARGEST_OVERSHOOT)
            # A few hubs' columns may wait at the limit for the next call, which spares a pass of exponentials.
            stale = bool(errors[np.abs(shifts) > FACTOR_RANGE].sum() > tolerance / 2)
            shifts = shifts if stale else np.clip(shifts, -FACTOR_RANGE, FACTOR_RANGE)
        gradient_dot = sum(support.map(workers, _scale, out, factors, row_factors, gradient))
        potentials += shifts
        row_potentials += np.log(row_factors)
        slack = np.concatenate([row_slack * row_factors, column_slack], dtype=np.float64)
        # Σ Y log Y needs no logarithms, because log Y is the exponent.
        y_log_y = -gradient_dot / entropy + (row_potentials * (1 - slack[:n_rows])).sum() + (potentials * sums).sum()
        self.prices = (potentials - correction) * entropy
        return Sums(slack, totals - 1, float(y_log_y), gradient_dot)

    def _column_slack(self, potentials: Doubles) -> Doubles:
        if self.support.partial:
            return np.exp(potentials)
        shares = np.exp(potentials - potentials.max())
        return shares * ((self.support.shape[1] - self.support.shape[0]) / shares.sum())


@kernel
def _column(columns: Indices | None, start: int, offset: int) -> int:
    if columns is None:
        return offset
    return columns[np.uint64(start + offset)]


@kernel
def _exponentiate(
    first: int,
    end: int,
    starts: NDArray[np.int64],
    columns: Indices | None,
    gradient: Floats,
    scale: np.float32,
    potentials: Floats,
    slack_exponent: np.float32,
    out: Floats,
    row_potentials: Doubles,
    row_slack: Floats,
) -> None:
    """Fill `out` with the exponentials, each row shifted so that its largest is 1."""
    for i in range(first, end):
        start = starts[i]
        source, row = gradient[start : starts[i + 1]], out[start : starts[i + 1]]
        highest = ordered(np.float32(slack_exponent).view(np.int32))
        for k in range(len(row)):
            exponent = np.float32(scale * source[k] + potentials[_column(columns, start, k)])
            row[k] = exponent
            highest = max(highest, ordered(exponent.view(np.int32)))
        peak = np.int32(ordered(highest)).view(np.float32)
        for k in range(len(row)):
            row[k] = exp(max(row[k] - peak, np.float32(LOWEST_EXPONENT)))
        row_potentials[i] = -peak
        row_slack[i] = np.exp(slack_exponent - peak)


@kernel
def _balance(
    first: int,
    end: int,
    starts: NDArray[np.int64],
    columns: Indices | None,
    values: Floats,
    factors: Floats,
    row_slack: Floats,
    row_factors: Floats,
) -> Floats:
    """Make the rows sum to 1 and return the column sums, without their factors, in one pass."""
    sums = np.zeros(len(factors), np.float32)
    for i in range(first, end):
        start = starts[i]
        row, total = values[start : starts[i + 1]], row_slack[i]
        for k in range(len(row)):
            total += row[k] * factors[_column(columns, start, k)]
        row_factors[i] = factor = np.float32(1) / total
        for k in range(len(row)):
            sums[_column(columns, start, k)] += row[k] * factor
    return sums


@kernel
def _scale(
    first: int,
    end: int,
    starts: NDArray[np.int64],
    columns: Indices | None,
    values: Floats,
    factors: Floats,
    row_factors: Floats,
    gradient: Floats,
) -> float:
    """Apply the factors and return <G, Y>."""
    dot = 0.0
    for i in range(first, end):
        start = starts[i]
        row, source = values[start : starts[i + 1]], gradient[start : starts[i + 1]]
        factor, total = row_factors[i], np.float32(0)
        for k in range(len(row)):
            row[k] *= factor * factors[_column(columns, start, k)]
            total += row[k] * source[k]
        dot += float(total)
    return dot
