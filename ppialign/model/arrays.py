"""Sparse matrices as sets, and scores that may be undefined."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from ppialign.model.pairs import Pairs

Scores = dict[str, float | None]
"""A score is None where it is undefined, such as a mean over no pairs."""


def ratio(part: float, whole: float | np.integer) -> float | None:
    return float(part / whole) if whole else None


def membership(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> sparse.csr_array:
    """A Boolean matrix that is true at the given places, which may repeat."""
    rows, columns = np.asarray(rows, np.intp), np.asarray(columns, np.intp)
    return sparse.csr_array((np.ones(len(rows), np.bool_), (rows, columns)), shape=shape)


def row_sizes(matrix: sparse.csr_array) -> NDArray[np.intp]:
    return np.diff(matrix.indptr)


def in_common(sets: Iterable[sparse.csr_array], pairs: Pairs) -> sparse.csr_array:
    """For each pair, the columns that both of its proteins have. `sets` holds a matrix for each network."""
    first, second = sets
    return first[pairs.nodes1].multiply(second[pairs.nodes2])
