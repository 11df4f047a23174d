"""Quick scores between all proteins of like length. Each query meets many targets at once, one in each vector lane.

Orthologs align in the corridor of diagonals between the one that joins their starts and the one that joins their ends.
Keeping to it saves most of the work, and leaves chance less room.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from data_loaders.search.proteins import Proteins
from data_loaders.search.recurrence import STRIP, fill_profile, sweep
from data_loaders.search.scoring import BLOSUM62, UNKNOWN
from data_loaders.search.vectors import VECTOR_BYTES, aligned
from ppialign.runtime.compilation import lean_kernel
from ppialign.runtime.threads import Workers

MARGIN = 100  # diagonals on both sides; half loses orthologs of which one is longer at the start and one at the end
GROUP = 64  # targets that share a corridor; the widest vector holds so many

_ZERO = np.iinfo(np.int8).min


def corridor(length1: Any, length2: Any) -> tuple[Any, Any]:
    """The lowest and the highest diagonal between two proteins, or between many."""
    return np.minimum(length2 - length1, 0) - MARGIN, np.maximum(length2 - length1, 0) + MARGIN


def corridor_scores(
    queries: Proteins, targets: Proteins, wanted: NDArray[np.bool_], pool: Workers, report: Callable[[int, int], None]
) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """The raw score, up to 255, of each `wanted` pair, and the pairs of residues that it was chosen from.

    The targets must be ordered by length.
    """
    scores, areas = np.zeros(wanted.shape, np.uint8), np.ones(wanted.shape, np.float32)

    def align(end: int) -> None:
        start = max(end - GROUP, 0)
        rows = np.flatnonzero(wanted[:, start:end].any(axis=1))
        heights, widths = queries.lengths[rows], targets.lengths[start:end]
        low, high = corridor(heights, widths[0])[0], corridor(heights, widths[-1])[1]
        corners = np.maximum(heights + low, 0)[:, None] ** 2 + np.maximum(widths - high[:, None], 0) ** 2
        areas[rows, start:end] = np.outer(heights, widths) - corners / 2
        strips = -(-widths[-1] // STRIP)
        border = aligned((heights.max(initial=0), 2, VECTOR_BYTES), np.int8)
        for first in range(start, end, VECTOR_BYTES):
            members = range(first, min(first + VECTOR_BYTES, end))
            residues = np.full((strips * STRIP, VECTOR_BYTES), UNKNOWN, np.uint8)  # X can only lower a score
            for lane, target in enumerate(members):
                residues[: targets.lengths[target], lane] = targets[target]
            profile = aligned((strips, len(BLOSUM62), STRIP, VECTOR_BYTES), np.int8)
            best = np.full((len(rows), VECTOR_BYTES), _ZERO, np.int8)
            _align(queries.codes, queries.starts[rows], heights, low, high, residues, profile, border, best)
            scores[rows, first : members.stop] = best[:, : len(members)].astype(np.int16) - _ZERO

    # The longest go first, so that threads finish together, and the one group that is not full has the shortest.
    ends, at_once = range(len(targets), 0, -GROUP), 4 * pool.count
    for done in range(0, len(ends), at_once):
        pool.map(align, ends[done : done + at_once])
        report(min(done + at_once, len(ends)), len(ends))
    return scores * wanted, areas


@lean_kernel
def _align(
    codes: NDArray[np.uint8],
    starts: NDArray[np.intp],
    lengths: NDArray[np.intp],
    low: NDArray[np.intp],
    high: NDArray[np.intp],
    residues: NDArray[np.uint8],
    profile: NDArray[np.int8],
    border: NDArray[np.int8],
    best: NDArray[np.int8],
) -> None:
    """Score every letter against the targets' `residues`, and then sweep each query past them a strip at a time."""
    for strip in range(len(profile)):
        for k in range(STRIP):
            fill_profile(profile[strip], residues[strip * STRIP :], k)
    for n in range(len(starts)):
        query, top = codes[starts[n] :], best[n]
        border[: lengths[n]].fill(_ZERO)
        for strip in range(len(profile)):
            position = strip * STRIP
            first, end = max(position - high[n], 0), min(position + STRIP - low[n], lengths[n])
            sweep(top, profile[strip], border, query, first, end)
