"""Products of sparse matrices of which only a part is wanted, so that nothing of size n by n is formed.

No matrix here may have a negative entry. Ties are decided by the numbering of rows and columns alone.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.runtime.compilation import lean_helper, lean_kernel
from ppialign.runtime.row_products import row_products
from ppialign.runtime.types import Doubles, Singles

Positions = NDArray[np.int32]
Rows = tuple[NDArray[np.intp], Positions, Singles]  # a CSR matrix, as kernels take it


def largest_in_rows(left: sparse.csr_array, right: sparse.csr_array, most: int, least: float) -> sparse.csr_array:
    """Of `left @ right`, each row's `most` largest entries that reach `least`."""
    height, width = left.shape[0], right.shape[1]
    used = np.flatnonzero(np.diff(left.indptr))
    columns = np.zeros((len(used), min(most, width)), np.int32)
    values = np.zeros(columns.shape, np.float32)
    sums, touched = np.zeros(width, np.float32), np.zeros(width + 1, np.int32)
    _keep_largest(_rows(left), _rows(right), used, float(least), sums, touched, columns, values)
    kept, sizes = values > 0, np.zeros(height + 1, np.int32)
    sizes[used + 1] = kept.sum(axis=1)
    found = sparse.csr_array((values[kept], columns[kept], sizes.cumsum(dtype=np.int32)), shape=(height, width))
    found.sort_indices()
    return found


def entries(matrix: sparse.csr_array, a: NDArray[np.integer], b: NDArray[np.integer]) -> Doubles:
    """`matrix[a[k], b[k]]` for each k."""
    matrix.sum_duplicates()
    return matrix[a, b].astype(np.float64) if len(a) else np.zeros(0)


def product_entries(left: sparse.csr_array, right: sparse.csr_array, a: Positions, b: Positions) -> Doubles:
    """`(left @ right.T)[a[k], b[k]]` for each k."""
    return row_products(sparse.vstack([left, right], format="csr"), a, b + left.shape[0])


def largest_terms(
    outer: sparse.csr_array, inner: sparse.csr_array, a: Positions, b: Positions
) -> tuple[Positions, Positions, Singles]:
    """For each k, the x and y that make `outer[a[k], x] * inner[x, y] * outer[b[k], y]` largest, and its value."""
    x, y, values = np.zeros(len(a), np.int32), np.zeros(len(a), np.int32), np.zeros(len(a), np.float32)
    _find_largest_terms(_rows(outer), _rows(inner), a.astype(np.int32), b.astype(np.int32), x, y, values)
    return x, y, values


def first_shared_columns(matrix: sparse.csr_array, a: Positions, b: Positions, most: int) -> Positions:
    """For each k, a row with the first columns that rows `a[k]` and `b[k]` both have, filled up with -1."""
    shared = np.full((len(a), most), -1, np.int32)
    _find_shared(_rows(matrix), a.astype(np.int32), b.astype(np.int32), shared)
    return shared


def _rows(matrix: sparse.csr_array) -> Rows:
    matrix.sort_indices()
    return np.asarray(matrix.indptr, np.intp), np.asarray(matrix.indices, np.int32), np.asarray(matrix.data, np.float32)


@lean_kernel
def _keep_largest(
    left: Rows,
    right: Rows,
    used: NDArray[np.intp],
    least: float,
    sums: Singles,
    touched: Positions,
    columns: Positions,
    values: Singles,
) -> None:
    """A row of `values` that is full becomes a heap with its smallest value first. `sums` is zero before and after."""
    (starts, middles, weights), (right_starts, ends, right_weights) = left, right
    most = values.shape[1]
    for heap in range(len(used)):
        count = 0
        for entry in range(starts[used[heap]], starts[used[heap] + 1]):
            middle, weight = middles[entry], weights[entry]
            for other in range(right_starts[middle], right_starts[middle + 1]):
                column, term = np.uint32(ends[np.uint64(other)]), weight * right_weights[np.uint64(other)]
                touched[np.uint64(count)] = column
                count += (sums[column] == 0) & (term > 0)
                sums[column] += term
        filled = 0
        for k in range(count):
            value = sums[touched[k]]
            sums[touched[k]] = 0
            if value < least:
                continue
            if filled < most:
                values[heap, filled], columns[heap, filled] = value, touched[k]
                filled += 1
                if filled == most:
                    for place in range(most // 2, -1, -1):
                        _sink(values, columns, heap, place, values[heap, place], columns[heap, place])
            elif value > values[heap, 0]:
                _sink(values, columns, heap, 0, value, touched[k])


@lean_helper
def _sink(values: Singles, columns: Positions, heap: int, place: int, value: float, column: int) -> None:
    """Put an entry at this place of a heap, or as far below as its value belongs."""
    most = values.shape[1]
    while 2 * place + 1 < most:
        child = 2 * place + 1
        child += values[heap, min(child + 1, most - 1)] < values[heap, child]
        if values[heap, child] >= value:
            break
        values[heap, place], columns[heap, place] = values[heap, child], columns[heap, child]
        place = child
    values[heap, place], columns[heap, place] = value, column


@lean_kernel
def _find_largest_terms(
    outer: Rows, inner: Rows, a: Positions, b: Positions, x: Positions, y: Positions, values: Singles
) -> None:
    (starts, middles, weights), (inner_starts, ends, inner_weights) = outer, inner
    for k in range(len(a)):
        for first in range(starts[a[k]], starts[a[k] + 1]):
            low, end = inner_starts[middles[first]], inner_starts[middles[first] + 1]
            for second in range(starts[b[k]], starts[b[k] + 1]):
                high = end
                while low < high:  # a binary search, which goes on from the last because both rows are sorted
                    half = (low + high) // 2
                    if ends[half] < middles[second]:
                        low = half + 1
                    else:
                        high = half
                if low < end and ends[low] == middles[second]:
                    value = weights[first] * inner_weights[low] * weights[second]
                    if value > values[k]:
                        x[k], y[k], values[k] = middles[first], middles[second], value


@lean_kernel
def _find_shared(matrix: Rows, a: Positions, b: Positions, shared: Positions) -> None:
    starts, columns, _ = matrix
    for k in range(len(a)):
        first, second, count = starts[a[k]], starts[b[k]], 0
        while first < starts[a[k] + 1] and second < starts[b[k] + 1] and count < shared.shape[1]:
            one, other = columns[first], columns[second]
            if one == other:
                shared[k, count] = one
                count += 1
            first += one <= other
            second += other <= one
