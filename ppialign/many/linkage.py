"""Average linkage over the pairs of proteins that were compared.

Two proteins of one species were not, nor were those of two species without a table of hits. Such a pair counts neither
for a group nor against it.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.many.products import best_of_rows, indicator, products_at
from ppialign.runtime.types import Doubles
from ppialign.solver.kergm.problem import row_of_entries, with_values

Labels = NDArray[np.intp]  # the group of each protein, numbered from 0 without gaps
Veto = Callable[[Labels, NDArray[np.integer], NDArray[np.integer]], NDArray[np.bool_]]  # on merging each two groups


@dataclass(frozen=True)
class Compared:
    """Proteins i and j were compared if `kinds[kind[i], kind[j]]`."""

    kind: NDArray[np.intp]
    kinds: NDArray[np.bool_]

    def census(self, labels: Labels) -> sparse.csr_array:
        """How many members of each kind each group has."""
        return sparse.csr_array(indicator(labels).T @ indicator(self.kind, len(self.kinds)))

    def members(self, labels: Labels, proteins: NDArray[np.integer], groups: NDArray[np.integer]) -> Doubles:
        """With how many members of each of `groups` each of `proteins` was compared."""
        return (self.census(labels) @ self.kinds.astype(np.float64))[groups, self.kind[proteins]]


def average_linkage(
    weights: sparse.csr_array, compared: Compared, least: float, labels: Labels, veto: Veto | None = None
) -> Labels:
    """Merge the groups of `labels` while the mean weight between two is at least `least`, unless there is a veto.

    All groups that are each other's best partner merge at once, so a few dozen rounds suffice.
    """
    kinds, merge = sparse.csr_array(compared.kinds), indicator(labels)
    while True:
        weights, census = sparse.csr_array(merge.T @ weights @ merge), compared.census(labels)
        means = weights.data / np.maximum(products_at(weights, census @ kinds, census), 1)
        rows, columns = row_of_entries(weights), weights.indices
        close = (means >= least) & (rows != columns)
        if veto and close.any():
            close[close] = ~veto(labels, rows[close], columns[close])
        # Sums in two orders differ in their last digits, and the best pair must be the best both ways.
        means = with_values(weights, means * close)
        offers = sparse.csr_array(means.maximum(means.T)).tocoo()
        if not offers.nnz:
            return labels
        own, partner = np.arange(weights.shape[0]), np.arange(weights.shape[0])
        best = best_of_rows(offers.row, offers.col, offers.data)
        partner[offers.row[best]] = offers.col[best]
        merged = np.unique(np.where(partner[partner] == own, np.minimum(own, partner), own), return_inverse=True)[1]
        labels, merge = merged[labels], indicator(merged)


def mean_to_own_group(weights: sparse.csr_array, compared: Compared, labels: Labels) -> Doubles:
    """Each protein's mean weight to the members of its group that it was compared with."""
    rows, proteins = row_of_entries(weights), np.arange(len(labels))
    totals = np.bincount(rows, weights.data * (labels[rows] == labels[weights.indices]), len(labels))
    return totals / np.maximum(compared.members(labels, proteins, labels), 1)
