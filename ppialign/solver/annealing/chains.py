"""Refine a matching by annealed swaps, on the objective of the relaxation less a penalty for induced edges.

S3 is `conserved / (|E1| + induced − conserved)`. It is highest where `conserved − μ·induced` is, for
`μ = conserved / (|E1| + induced)`, so the penalty μ follows the matching as it improves.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.runtime.threads import Workers
from ppialign.solver.annealing.swaps import MOVE_COST, THRESHOLDS, Gains, Level, State, Wiring, count_conserved, swap
from ppialign.solver.kergm.problem import (
    Columns,
    Floats,
    Graph,
    Indices,
    Problem,
    csr_arrays,
    matched_values,
    row_maxima,
)
from ppialign.solver.kergm.rounding import complete

BIT_TABLE_BYTES = 64 << 20  # beyond 23,000 columns, several share a bit, and a set bit is checked by search
LEVELS = 6, 50  # temperatures in a short schedule and in a usual one
LEVEL_MOVES = 15_000, 4_000_000  # enough to be worth a compiled call, and few enough for it to end within a second

_LOG_UNIFORM = np.log((np.arange(THRESHOLDS) + 0.5) / THRESHOLDS).astype(np.float32)


@dataclass(frozen=True)
class Schedule:
    """Temperatures, in edges, fall geometrically from `hot` to `cold`."""

    hot: float
    cold: float
    moves: float  # the work, in proposals that are rejected at once; the others count for more
    penalty: tuple[float, float] = (0.0, 0.0)  # the range that μ is kept in
    degree_bias: float = 0.0  # rows are picked in proportion to this power of their degree
    scans: float = 0.0  # share of the work spent on weighing all of a row's options at once
    heat: Floats | None = None  # a factor on each row's temperature, and a last 1


class Landscape:
    """The arrays that all chains on one problem share. `held` rows never move."""

    def __init__(self, problem: Problem, held: NDArray[np.bool_]) -> None:
        self.problem, self.held = problem, held
        rows, columns = problem.rows, problem.columns
        self.wiring = Wiring((rows.starts, rows.neighbours), (columns.starts, columns.neighbours), *_bit_table(columns))
        self.features = rows.features, columns.features
        self.even_heat = np.ones(rows.size + 1, np.float32)
        longest1, longest2 = (_feature_lengths(graph) for graph in (rows, columns))
        edge_limits = np.bincount(rows.tails, longest1, rows.size) * longest2.max(initial=0)
        self._edge_limits = np.where(held, -np.inf, edge_limits)
        self._largest_kernel = np.float32(longest1.max(initial=0) * longest2.max(initial=0))
        self._set_affinity(problem.affinity)

    def _set_affinity(self, affinity: sparse.csr_array) -> None:
        self.problem = replace(self.problem, affinity=affinity)
        limits = np.column_stack([self._edge_limits, row_maxima(affinity)]).astype(np.float32)
        self.gains = Gains(csr_arrays(affinity), limits, self._largest_kernel)

    def favouring(self, bonus: sparse.csr_array) -> Landscape:
        """The same landscape with more affinity."""
        other = copy(self)
        other._set_affinity(self.problem.affinity + bonus)
        return other

    def scramble(self, image: Columns, rng: np.random.Generator) -> Columns:
        """A random matching that keeps the held rows of `image`."""
        return complete(np.where(self.held, image, -1), self.problem.shape[1], rng)

    def movable(self, degree_bias: float) -> Indices:
        """The rows to pick from, each as often as it is to be picked."""
        copies = np.maximum(self.problem.rows.degrees, 1) ** degree_bias * ~self.held
        return np.repeat(np.arange(len(copies), dtype=np.uint32), np.rint(copies).astype(np.intp))


class Chain:
    """One matching, with the sums that make a move cheap to judge."""

    def __init__(self, landscape: Landscape, start: Columns, rng: np.random.Generator) -> None:
        self.landscape, self._rng = landscape, rng
        problem = landscape.problem
        n_rows, n_columns = problem.shape
        self._image, owner = start.astype(np.uint32), np.full(n_columns, n_rows, np.uint32)
        owner[start] = np.arange(n_rows)
        self._affinity = matched_values(problem.affinity, start).astype(np.float32)
        self._conserved = np.empty(n_rows, np.float32)
        count_conserved(*landscape.features, landscape.wiring, self._image, self._conserved)
        self._covered = (problem.columns.matrix() @ (owner < n_rows)).astype(np.uint32)
        tally = np.zeros((2, n_columns + 1), np.uint32)
        self._state = State(self._image, owner, self._conserved, self._affinity, self._covered, tally)
        self.history: list[float] = []  # affinities + conserved, after each temperature
        self.samples: list[Indices] = []

    @property
    def image(self) -> Columns:
        return self._image.astype(np.intp)

    @property
    def conserved(self) -> float:
        return float(self._conserved.sum(dtype=np.float64)) / 2

    @property
    def induced(self) -> float:
        return float(self._covered[self._image].sum()) / 2

    @property
    def s3(self) -> float:
        return self.conserved / max(self.landscape.problem.rows.n_edges + self.induced - self.conserved, 1)

    def penalty(self, bounds: tuple[float, float]) -> float:
        return float(np.clip(self.conserved / max(self.landscape.problem.rows.n_edges + self.induced, 1), *bounds))

    def value(self, penalty: float = 0.0) -> float:
        return float(self._affinity.sum(dtype=np.float64)) + self.conserved - penalty * self.induced

    def advance(self, temperature: float, moves: int, movable: Indices, schedule: Schedule, record: bool) -> None:
        landscape, penalty = self.landscape, np.float32(self.penalty(schedule.penalty))
        level = Level(
            moves * MOVE_COST,
            _LOG_UNIFORM * np.float32(temperature),
            penalty,
            movable,
            float(schedule.scans),
            landscape.even_heat if schedule.heat is None else schedule.heat,
            self._rng.integers(2**64, dtype=np.uint64),
        )
        swap(level, *landscape.features, landscape.wiring, landscape.gains, self._state)
        self.history.append(self.value())
        if record:
            self.samples.append(self._image.copy())


def anneal(
    chains: Sequence[Chain],
    schedule: Schedule,
    workers: Workers,
    report: Callable[[int, int], None],
    record: bool = False,
) -> None:
    """Take the chains through the schedule side by side. With `record`, keep a sample at each temperature."""
    movable = chains[0].landscape.movable(schedule.degree_bias)
    levels = int(max(np.clip(schedule.moves // LEVEL_MOVES[0], *LEVELS), schedule.moves // LEVEL_MOVES[1]))
    moves = int(schedule.moves // levels) + 1 if len(movable) else 0
    temperatures, together = np.geomspace(schedule.hot, schedule.cold, levels), max(LEVEL_MOVES[1] // max(moves, 1), 1)

    def advance(batch: NDArray[np.float64], chain: Chain) -> None:
        for temperature in batch:
            chain.advance(temperature, moves, movable, schedule, record)

    for first in range(0, levels, together):
        workers.map(partial(advance, temperatures[first : first + together]), chains)
        report(min(first + together, levels), levels)


def _feature_lengths(graph: Graph) -> NDArray[np.floating]:
    """‖ψ‖ of each entry. The product of two bounds the kernel between them."""
    return np.ones(len(graph.neighbours)) if graph.features is None else np.linalg.norm(graph.features, axis=1)


def _bit_table(graph: Graph) -> tuple[Indices, np.uint32]:
    """A table with bit `b & fold` of row a set for each edge (a, b), and that fold."""
    affordable = max(8 * BIT_TABLE_BYTES // graph.size, 32)
    fold = np.uint32(2**32 - 1 if graph.size <= affordable else (1 << affordable.bit_length() - 1) - 1)
    places = graph.neighbours & fold
    table = np.zeros((graph.size, min(graph.size - 1, int(fold)) // 32 + 1), np.uint32)
    np.bitwise_or.at(table.ravel(), graph.tails * table.shape[1] + (places >> 5), np.uint32(1) << (places & 31))
    if graph.features is not None and fold >= graph.size:  # a second half holds the entry of each word's first edge
        counts = np.bitwise_count(table)
        table = np.hstack([table, np.cumsum(counts, dtype=np.uint32).reshape(table.shape) - counts])
    return table, fold
