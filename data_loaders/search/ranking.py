"""Keep each protein's best partners, in both directions."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy import sparse


def best_of_each(scores: sparse.sparray, count: int) -> sparse.coo_array:
    """The entries that are among the `count` highest of their row or of their column. Ties go to the lower index."""
    by_row = sparse.csr_array(scores).sorted_indices()
    entries = by_row.tocoo()
    by_column = sparse.csr_array((np.arange(by_row.nnz), by_row.indices, by_row.indptr), shape=by_row.shape).tocsc()
    keep = np.zeros(by_row.nnz, np.bool_)
    for members in (
        *np.split(np.arange(by_row.nnz), by_row.indptr[1:-1]),
        *np.split(by_column.data, by_column.indptr[1:-1]),
    ):
        keep[members[np.argsort(-entries.data[members], kind="stable")[:count]]] = True
    return select(entries, keep)


def select(entries: sparse.coo_array, keep: NDArray[np.bool_]) -> sparse.coo_array:
    return sparse.coo_array((entries.data[keep], (entries.row[keep], entries.col[keep])), shape=entries.shape)


def highest(scores: NDArray, rows: NDArray, columns: NDArray, shape: tuple[int, int]) -> sparse.coo_array:
    """A matrix with the highest of the scores given for each entry."""
    cells, cell = np.unique(rows.astype(np.int64) * shape[1] + columns, return_inverse=True)
    best = np.zeros(len(cells))
    np.maximum.at(best, cell, scores)
    return sparse.coo_array((best, np.divmod(cells, shape[1])), shape=shape)
