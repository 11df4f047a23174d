"""From a soft matching to a hard one."""

from __future__ import annotations

import heapq

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.runtime.compilation import kernel
from ppialign.runtime.threads import Workers
from ppialign.solver.kergm.problem import Columns, Floats, Indices, Whole, csr_arrays
from ppialign.solver.kergm.support import Support

KEPT_ENTRIES = 16  # of each row. Assignment on all of a nearly flat matrix takes minutes, and gains nothing.
SEARCH_BUDGET = 20_000_000  # entries visited in one compiled call: short enough for Ctrl-C


def assign(gains: sparse.csr_array) -> Columns:
    """The matching of stored entries that has the highest total gain. Rows may stay unmatched.

    SciPy's sparse solver scans every column for each row and cannot be interrupted, which rules out whole proteomes.
    """
    n_rows, n_columns = gains.shape
    image, owner, prices = np.full(n_rows, -1), np.full(n_columns, -1), np.zeros(n_columns)
    row, matrix, profits = 0, csr_arrays(gains), np.zeros(n_rows)
    while row < n_rows:
        row = _augment(row, *matrix, image, owner, profits, prices)
    return image


def complete(image: Columns, n_columns: int, rng: np.random.Generator) -> Columns:
    """Give the unmatched rows free columns at random. In their order, which is by degree, hubs would meet hubs."""
    free = np.bincount(image[image >= 0], minlength=n_columns) == 0
    image = image.copy()
    image[image < 0] = rng.permutation(np.flatnonzero(free))[: (image < 0).sum()]
    return image


def largest_entries(support: Support, x: Floats, workers: Workers) -> sparse.csr_array:
    """X itself on sparse support, and otherwise each row's largest entries."""
    matrix = support.matrix(x)
    if sparse.issparse(matrix):
        return matrix
    n_rows, n_columns = support.shape
    count = min(KEPT_ENTRIES, n_columns)
    columns, values = np.zeros((n_rows, count), np.int64), np.full((n_rows, count), -1, np.float32)
    workers.map(lambda block: _select(*block, matrix, columns, values), support.blocks)
    return sparse.csr_array((values.ravel(), columns.ravel(), np.arange(n_rows + 1) * count), shape=support.shape)


@kernel
def _select(first: int, end: int, x: Floats, columns: NDArray[np.int64], values: Floats) -> None:
    """Insertion sort. Each row starts at another column, so that rows of equal entries keep different ones."""
    width, last = x.shape[1], columns.shape[1] - 1
    for i in range(first, end):
        lowest = values[i, last]
        for offset in range(width):
            a = i + offset if i + offset < width else i + offset - width
            value = x[i, np.uint64(a)]
            if value > lowest:
                place = last
                while place > 0 and values[i, place - 1] < value:
                    values[i, place], columns[i, place] = values[i, place - 1], columns[i, place - 1]
                    place -= 1
                values[i, place], columns[i, place] = value, a
                lowest = values[i, last]


@kernel
def _augment(
    row: int,
    starts: Indices,
    indices: Indices,
    gains: Floats,
    image: Columns,
    owner: Columns,
    profits: NDArray[np.float64],
    prices: NDArray[np.float64],
) -> int:
    """Add rows by shortest augmenting paths until the budget is spent, and return the next row.

    The duals keep `profit + price ≥ gain`, with equality on matched pairs. A path ends at a free column, or at a row
    that gives up its column and its profit.
    """
    distances, sources = np.full(len(owner), np.inf), np.empty(len(owner), np.int64)
    reached, work = np.empty(len(owner), np.int64), 0
    while row < len(image) and work < SEARCH_BUDGET:
        heap = [(np.inf, 0)]
        i, distance, count = row, 0.0, 0
        shortest, last_row, last_column = np.inf, row, -1
        while distance < shortest:
            if distance + profits[i] < shortest:
                shortest, last_row, last_column = distance + profits[i], i, -1
            for entry in range(starts[i], starts[i + 1]):
                a: Whole = np.int64(indices[entry])
                reduced = profits[i] + prices[a] - gains[entry]
                length = distance + (reduced if i == row else max(reduced, 0.0))
                if length < min(shortest, distances[a]):
                    if owner[a] < 0:
                        shortest, last_row, last_column = length, i, a
                        continue
                    if distances[a] == np.inf:
                        reached[count] = a
                        count += 1
                    distances[a], sources[a] = length, i
                    heapq.heappush(heap, (length, a))
            work += 1 + starts[i + 1] - starts[i]
            distance, a = heapq.heappop(heap)
            while distances[a] < distance < shortest:
                distance, a = heapq.heappop(heap)
            i = int(owner[a])
        for a in reached[:count]:
            rise = max(shortest - distances[a], 0.0)
            prices[a] += rise
            profits[owner[a]] -= rise
            distances[a] = np.inf
        profits[row] = -shortest
        i, a = last_row, last_column
        while True:
            previous, image[i] = image[i], a
            if a >= 0:
                owner[a] = i
            if i == row:
                break
            i, a = sources[previous], previous
        row += 1
    return row
