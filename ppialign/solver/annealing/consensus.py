"""What many equally good matchings agree on."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ppialign.solver.kergm.problem import Indices


def frequencies(samples: Sequence[Indices], shape: tuple[int, int]) -> sparse.csr_array:
    """How often each pair occurs, from 0 to 1."""
    columns = np.column_stack(samples).ravel()
    starts = np.arange(shape[0] + 1) * len(samples)
    counts = sparse.csr_array((np.ones(len(columns), np.float32), columns.view(np.int32), starts), shape=shape)
    counts.sum_duplicates()
    return counts / len(samples)
