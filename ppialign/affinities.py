"""Turn sequence scores into node affinities."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import min_weight_full_bipartite_matching


def sequence_matching(scores: sparse.csr_array) -> NDArray[np.intp]:
    """The column of each row, or -1, in the matching of hits that has the highest total score."""
    rows, columns = scores.shape
    shifted = sparse.csr_array((scores.data + 1, scores.indices, scores.indptr), shape=scores.shape)
    partner = min_weight_full_bipartite_matching(sparse.hstack([shifted, sparse.eye_array(rows)], "csr"), True)[1]
    return np.where(partner < columns, partner, -1).astype(np.intp)
