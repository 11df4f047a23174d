"""Refine a matching by annealed swaps on the same objective."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ppialign.kergm.problem import Columns, Problem, csr_arrays
from ppialign.kergm.swaps import place, visit


class Chain:
    def __init__(self, problem: Problem, start: Columns, held: NDArray[np.bool_], rng: np.random.Generator) -> None:
        self.problem, self.rng = problem, rng
        (n1, n2), rows, columns = problem.shape, problem.rows, problem.columns
        self._graphs = (
            (rows.starts, rows.neighbours),
            rows.features,
            (columns.starts, columns.neighbours),
            columns.features,
            csr_arrays(problem.affinity),
        )
        self._state = (
            np.full(n1, n2, np.uint32),
            np.full(n2, n1, np.uint32),
            np.zeros(n1, np.float32),
            np.zeros(n1, np.float32),
            np.zeros(n2, np.uint32),
        )
        everything = np.arange(n1, dtype=np.uint32)
        place(everything, start.astype(np.uint32), *self._graphs, self._state, np.zeros(n2 + 1, np.uint32))
        limits = np.where(held, -np.inf, rows.degrees), problem.affinity.max(axis=1).toarray().ravel()
        self._limits = np.column_stack(limits).astype(np.float32)
        self._rows = everything[~held]
        self._noise = rng.gumbel(size=1 << 14).astype(np.float32)

    @property
    def image(self) -> Columns:
        return self._state[0].astype(np.intp)

    def sweep(self, temperature: float) -> None:
        rows = self.rng.permutation(self._rows)
        draws = self.rng.integers(0, 2**32, len(rows), dtype=np.uint32)
        settings = np.float32(temperature), np.float32(0.1)
        visit(rows, draws, self._noise, *settings, *self._graphs, self._limits, np.float32(1), self._state)
