"""The pairs on which a soft matching X may be above zero. X is one flat array, row after row."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.runtime.threads import Workers
from ppialign.solver.kergm.problem import Floats, Indices, row_of_entries

Result = TypeVar("Result")

BLOCK_ENTRIES = 250_000  # about 50 µs of summing, which is what it costs to hand a block to another thread
MOST_BLOCKS = 64  # each block returns a vector of column sums


@dataclass(frozen=True, eq=False)
class Support:
    shape: tuple[int, int]
    starts: NDArray[np.int64]  # where each row begins in X
    columns: Indices | None  # the column of each entry, or None for all pairs
    partial: bool = False  # whether a row may stay unmatched

    @classmethod
    def all_pairs(cls, shape: tuple[int, int]) -> Support:
        return cls(shape, np.arange(shape[0] + 1, dtype=np.int64) * shape[1], None)

    @classmethod
    def candidates(cls, pattern: sparse.csr_array, partial: bool = True) -> Support:
        """The stored entries of `pattern`, whose indices are sorted."""
        return cls(pattern.shape, pattern.indptr.astype(np.int64), pattern.indices.astype(np.uint32), partial)

    @property
    def size(self) -> int:
        return int(self.starts[-1])

    @cached_property
    def blocks(self) -> list[tuple[int, int]]:
        return self.split(min(self.size // BLOCK_ENTRIES, MOST_BLOCKS))

    def split(self, count: int) -> list[tuple[int, int]]:
        """About `count` ranges of rows with equal numbers of entries."""
        cuts = np.searchsorted(self.starts, np.linspace(0, self.size, max(count, 1), endpoint=False))
        return list(pairwise(sorted({*cuts.tolist(), self.shape[0]})))

    def map(self, workers: Workers, kernel: Callable[..., Result], *arrays: Any) -> list[Result]:
        """Call `kernel(first row, end row, starts, columns, *arrays)` for every block."""
        return workers.map(lambda block: kernel(*block, self.starts, self.columns, *arrays), self.blocks)

    def locate(self, matrix: sparse.csr_array) -> tuple[NDArray[np.int64], Floats]:
        """The positions in X, and the values, of those entries of `matrix` that lie on the support."""
        keys = row_of_entries(matrix) * self.shape[1] + matrix.indices
        values = matrix.data.astype(np.float32)
        if self.columns is None:
            return keys, values
        own = np.repeat(np.arange(self.shape[0]), np.diff(self.starts)) * self.shape[1] + self.columns
        positions = np.searchsorted(own, keys)
        found = np.append(own, -1)[positions] == keys
        return positions[found], values[found]

    def matrix(self, values: Floats) -> Floats | sparse.csr_array:
        if self.columns is None:
            return values.reshape(self.shape)
        return sparse.csr_array((values, self.columns.astype(np.int64), self.starts), shape=self.shape)
