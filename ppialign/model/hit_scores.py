"""The scores of hits as they are given: which are valid, which of a matrix count, and how higher becomes better."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.errors import InputError
from ppialign.runtime.types import Doubles

CANDIDATES = 64  # for each protein; a dense matrix is cut to these, and the aligner looks no further
SEARCH_SPACE = 2e9  # a protein of 400 residues against a proteome of 5 million: e-value = space / 2^bits
SMALLEST_EVALUE = 1e-180  # BLAST writes 0 below this
WORST_SHARE = 0.01  # of the range of distances: the score that the longest one keeps
BLOCK_ENTRIES = 4_000_000  # of a dense matrix, copied at a time

READ_AS = {"evalue": "bits", "distance": "similarity"}  # what `converted` makes of them


def matrix_entries(
    matrix: Any, shape: tuple[int, int], kind: str
) -> tuple[NDArray[np.intp], NDArray[np.intp], Doubles]:
    if matrix.shape != shape or matrix.dtype.kind not in "biuf":
        expected = f"expected real numbers of shape {shape}, a row for each node of the first network"
        raise InputError(f"similarity matrix: {expected}, found {matrix.dtype} of shape {matrix.shape}")
    if sparse.issparse(matrix):
        stored = sparse.csr_array(matrix.astype(np.float64))
        stored.sum_duplicates()
        (rows, columns), values = stored.tocoo().coords, stored.data
    else:
        matrix = np.asarray(matrix)
        (rows1, columns1), (columns2, rows2) = _best_in_rows(matrix, kind), _best_in_rows(matrix.T, kind)
        rows, columns = np.append(rows1, rows2), np.append(columns1, columns2)
        values = matrix[rows, columns].astype(np.float64)
    if not are_valid(values, kind).all():
        raise InputError(
            f"similarity matrix: found {values[are_valid(values, kind).argmin()]}; {expected_scores(kind)}"
        )
    return rows, columns, values


def _best_in_rows(matrix: NDArray[Any], kind: str) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Each row's best entries, with the invalid ones so that they are reported."""
    found, height = [], max(BLOCK_ENTRIES // matrix.shape[1], 1)
    place = min(CANDIDATES, matrix.shape[1] - 1)
    for top in range(0, len(matrix), height):
        block = np.ascontiguousarray(matrix[top : top + height], np.float64)
        costs = block if kind in ("evalue", "distance") else -block
        cut = np.partition(costs, place, axis=1)[:, place, None] if place == CANDIDATES else np.inf
        kept = (costs < cut) | ~are_valid(block, kind)
        found.append(np.argwhere(kept) + np.array([top, 0]))
    rows, columns = np.concatenate(found).T
    return rows, columns


def are_valid(values: Doubles, kind: str) -> NDArray[np.bool_]:
    return np.isfinite(values) & ((values >= 0) | (kind == "similarity"))


def expected_scores(kind: str) -> str:
    return "scores must be finite" + ("" if kind == "similarity" else f" and, as {kind}, not negative")


def converted(values: Doubles, kind: str) -> Doubles:
    """E-values become approximate bits, and a distance becomes how much shorter it is than the longest."""
    if kind == "orthologs":
        return np.ones(len(values))
    if kind == "evalue":
        floor = values[values > 0].min(initial=SMALLEST_EVALUE)
        return np.log2(SEARCH_SPACE) - np.log2(np.maximum(values, floor))
    if kind == "distance" and len(values):
        return values.max() - values + (WORST_SHARE * np.ptp(values) or 1.0)
    return values
