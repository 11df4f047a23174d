"""The quadratic part of the gradient: `(1−2α)(S_A X + X S_B) − 2 Σ_d A_d X B_d`, as a sum of terms `c·L X R`."""

from __future__ import annotations

from collections.abc import Callable
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.runtime.blas import also_in_this_thread, one_blas_thread
from ppialign.runtime.compilation import kernel
from ppialign.runtime.lanes import LANES, transpose, weighted_sum
from ppialign.runtime.threads import Workers
from ppialign.solver.kergm.problem import Csr, Floats, Graph, Indices, Problem, csr_arrays
from ppialign.solver.kergm.support import Support

BLOCK_OPERATIONS = 20_000_000  # a few milliseconds of work for one thread
BLAS_DENSITY = 0.2  # from this share of all pairs as edges, multiplying by the zeros too is faster
BLAS_ROWS = 128  # in a block; fewer would not pay for reading all of R


def make_product(problem: Problem, alpha: float, support: Support) -> Product | BlasProduct:
    """A single term gains little from BLAS, which would make its results depend on the library."""
    features = problem.rows.features
    several_terms = alpha != 0.5 or (features is not None and features.shape[1] > 1)
    if several_terms and support.columns is None and problem.density >= BLAS_DENSITY:
        return BlasProduct(problem, alpha)
    return Product(problem, alpha, support)


class BlasProduct:
    """For dense graphs. With the layers stacked, two matrix products give a block of rows of the whole sum."""

    def __init__(self, problem: Problem, alpha: float) -> None:
        self.shape, self.convexity = problem.shape, np.float32(1 - 2 * alpha)
        self.left, self.right = (_dense_layers(graph) for graph in (problem.rows, problem.columns))
        if self.convexity:
            self.squares = _dense_square(problem.rows), _dense_square(problem.columns)

    def __call__(self, x: Floats, out: Floats, workers: Workers) -> None:
        (n_rows, n_columns), x, out = self.shape, x.reshape(self.shape), out.reshape(self.shape)

        def multiply(first: int) -> None:
            block = slice(first, first + BLAS_ROWS)
            with also_in_this_thread():
                spread = self.left[block].reshape(-1, n_rows) @ x
                out[block] = -2 * (spread.reshape(len(out[block]), -1) @ self.right.reshape(n_columns, -1).T)
                if self.convexity:
                    out[block] += self.convexity * (self.squares[0][block] @ x + x[block] @ self.squares[1])

        with one_blas_thread():
            workers.map(multiply, range(0, n_rows, BLAS_ROWS))


def _per_graph(function: Callable[[Graph], Floats]) -> Callable[[Graph], Floats]:
    """Keep a result for as long as its graph lives, because a path makes a product for each α."""
    results: WeakKeyDictionary[Graph, Floats] = WeakKeyDictionary()
    return lambda graph: results[graph] if graph in results else results.setdefault(graph, function(graph))


@_per_graph
def _dense_layers(graph: Graph) -> Floats:
    """A_d[i, j] at [i, d, j]."""
    layers = np.zeros((graph.size, 1 if graph.features is None else graph.features.shape[1], graph.size), np.float32)
    layers[graph.tails, :, graph.neighbours] = 1 if graph.features is None else graph.features
    return layers


@_per_graph
def _dense_square(graph: Graph) -> Floats:
    stacked = _dense_layers(graph).reshape(graph.size, -1)
    with one_blas_thread():
        return stacked @ stacked.T


class Product:
    def __init__(self, problem: Problem, alpha: float, support: Support) -> None:
        rows, columns = problem.rows, problem.columns
        terms = [(-2 * a, b) for a, b in zip(rows.layers, columns.layers, strict=True)]
        if alpha != 0.5:
            terms.append(((1 - 2 * alpha) * rows.squared, sparse.eye_array(columns.size, format="csr")))
            terms.append(((1 - 2 * alpha) * sparse.eye_array(rows.size, format="csr"), columns.squared))
        self.support = support
        self.terms = [(csr_arrays(left), csr_arrays(right)) for left, right in terms]
        operations = support.size * sum(left.nnz / rows.size + right.nnz / columns.size + 16 for left, right in terms)
        if support.columns is not None:
            operations *= 16  # scattered operations do not vectorise
        self.blocks = support.split(min(int(operations // BLOCK_OPERATIONS), rows.size // (8 * LANES) + 1))

    def __call__(self, x: Floats, out: Floats, workers: Workers) -> None:
        support = self.support

        def multiply(block: tuple[int, int]) -> None:
            out[support.starts[block[0]] : support.starts[block[1]]] = 0
            for left, right in self.terms:
                if support.columns is None:
                    _add_dense(*block, left, x.reshape(support.shape), right, out.reshape(support.shape))
                else:
                    _add_sparse(*block, left, support.starts, support.columns, x, right, out)

        workers.map(multiply, self.blocks)


@kernel
def _combine(matrix: Csr, row: int, x: Floats, out: Floats) -> None:
    """out = matrix[row] @ x, four rows of x at a time to spare loads and stores of `out`."""
    starts, indices, values = matrix
    entry, end = np.int64(starts[row]), np.int64(starts[row + 1])
    for k in range(len(out)):
        out[k] = 0
    while entry + 4 <= end:
        a, b, c, d = indices[entry], indices[entry + 1], indices[entry + 2], indices[entry + 3]
        wa, wb, wc, wd = values[entry], values[entry + 1], values[entry + 2], values[entry + 3]
        for k in range(len(out)):
            out[k] += wa * x[a, k] + wb * x[b, k] + wc * x[c, k] + wd * x[d, k]
        entry += 4
    while entry < end:
        a, wa = indices[entry], values[entry]
        for k in range(len(out)):
            out[k] += wa * x[a, k]
        entry += 1


@kernel
def _add_dense(first: int, end: int, left: Csr, x: Floats, right: Csr, out: Floats) -> None:
    """R is symmetric, so a tile of rows of L X is transposed, multiplied by R from the left, and transposed back."""
    width = x.shape[1]
    padded = (width // LANES + 1 | 1) * LANES  # an odd multiple, so that a tile's rows fall in different cache sets
    starts, indices, values = right
    tile = np.zeros((LANES, padded), np.float32)
    spare = np.empty((padded + 1) * LANES, np.float32)
    skip = -np.int64(spare.ctypes.data // 4) % LANES  # each row of `turned` is then one cache line, not halves of two
    turned = spare[skip : skip + padded * LANES].reshape(padded, LANES)
    square = np.zeros((LANES, LANES), np.float32)
    for top in range(first, end, LANES):
        height = min(LANES, end - top)
        for r in range(height):
            _combine(left, top + r, x, tile[r, :width])
        for a in range(0, width, LANES):
            transpose(turned, a, 0, tile)
        for a in range(0, width, LANES):
            for offset in range(min(LANES, width - a)):
                weighted_sum(square, offset, turned, indices, values, starts[a + offset], starts[a + offset + 1])
            transpose(tile, 0, a, square)
        for r in range(height):
            source, target = tile[r], out[top + r]
            for a in range(width):
                target[a] += source[a]


@kernel
def _add_sparse(
    first: int, end: int, left: Csr, starts: NDArray[np.int64], columns: Indices, x: Floats, right: Csr, out: Floats
) -> None:
    left_starts, left_indices, left_values = left
    right_starts, right_indices, right_values = right
    spread = np.zeros(len(right_starts) - 1, np.float32)  # one row of L X
    for i in range(first, end):
        if starts[i] == starts[i + 1]:
            continue
        touched = 0
        for entry in range(left_starts[i], left_starts[i + 1]):
            k, weight = left_indices[entry], left_values[entry]
            touched += starts[k + 1] - starts[k]
            for position in range(np.uint64(starts[k]), np.uint64(starts[k + 1])):
                spread[columns[position]] += weight * x[position]
        for position in range(np.uint64(starts[i]), np.uint64(starts[i + 1])):
            a, total = columns[position], np.float32(0)
            for entry in range(right_starts[a], right_starts[a + 1]):
                total += right_values[entry] * spread[right_indices[entry]]
            out[position] += total
        if touched * LANES > len(spread):  # clearing all of it is then quicker
            spread.fill(0)
            continue
        for entry in range(left_starts[i], left_starts[i + 1]):
            k = left_indices[entry]
            for position in range(np.uint64(starts[k]), np.uint64(starts[k + 1])):
                spread[columns[position]] = 0
