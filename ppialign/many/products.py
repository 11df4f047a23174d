"""Sparse arithmetic on the entries of a matrix over all proteins."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.model.hits import group_maxima
from ppialign.runtime.row_products import row_products
from ppialign.runtime.types import Doubles
from ppialign.solver.kergm.problem import row_of_entries

BLOCK_ENTRIES = 4_000_000  # at a time, which bounds the memory


def products_at(places: sparse.csr_array, first: sparse.csr_array, second: sparse.csr_array) -> Doubles:
    """The entries of `first @ second.T` that `places` has."""
    both, offset = (first, 0) if second is first else (sparse.vstack([first, second], format="csr"), first.shape[0])
    cuts = range(BLOCK_ENTRIES, places.nnz, BLOCK_ENTRIES)
    blocks = zip(np.split(row_of_entries(places), cuts), np.split(places.indices, cuts), strict=True)
    return np.concatenate([row_products(both, rows, columns + offset) for rows, columns in blocks])


def indicator(labels: NDArray[np.intp], count: int | None = None) -> sparse.csr_array:
    """A one in each row, in the column of its label."""
    shape = len(labels), labels.max(initial=-1) + 1 if count is None else count
    starts = np.arange(len(labels) + 1, dtype=np.int32)
    return sparse.csr_array((np.ones(len(labels), np.float32), labels.astype(np.int32), starts), shape=shape)


def best_of_rows(rows: NDArray[np.integer], columns: NDArray[np.integer], values: Doubles) -> NDArray[np.intp]:
    """The position of each row's largest value, which is not negative. Of equals, the lowest column wins."""
    tied = np.flatnonzero(values == group_maxima(rows, values)[rows])
    order = tied[np.lexsort((columns[tied], rows[tied]))]
    return order[np.diff(rows[order], prepend=-1) > 0]
