"""Share a protein's weight among its counterparts."""

import numpy as np

from ppialign.runtime.types import Doubles


def at_most_one_each(rows: np.ndarray, columns: np.ndarray, belief: Doubles) -> Doubles:
    """A protein with several counterparts is still one neighbour."""
    totals = np.maximum(np.bincount(rows, belief)[rows], np.bincount(columns, belief)[columns])
    return belief / np.maximum(totals, 1)
