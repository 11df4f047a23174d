"""Local alignments of chosen pairs of proteins, each within a band of diagonals: their scores, and what they span."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from data_loaders.search.band_recurrence import PAIRS, TILE, fetch_scores, sweep_row
from data_loaders.search.recurrence import fill_profile
from data_loaders.search.scoring import BLOSUM62, UNKNOWN
from data_loaders.search.vectors import VECTOR_BYTES, aligned
from ppialign.runtime.compilation import kernel
from ppialign.runtime.threads import Workers

NARROW_RESIDUES = 11_800  # in both proteins; up to here any score and any position fit in 16 bits
TASK_CELLS = 300_000_000  # a few hundredths of a second
TASKS_PER_REPORT = 32

# Pairs share a vector only if their bands are equally wide, so a band is widened to the next of these.
_WIDTHS = TILE * np.unique(np.ceil(1.25 ** np.arange(42)).astype(np.intp))
_LETTERS = len(BLOSUM62)

Codes = tuple[NDArray[np.uint8], NDArray[np.uint8]]


class Bands(NamedTuple):
    """Pair k aligns `lengths[:, k]` residues from the positions `starts[:, k]` of two arrays of codes.

    Its band is the diagonals, or positions in the second protein less those in the first, from `low[k]` to `high[k]`.
    """

    starts: NDArray[np.intp]
    lengths: NDArray[np.intp]
    low: NDArray[np.intp]
    high: NDArray[np.intp]

    def widened(self) -> Bands:
        """The bands cut to their matrices, and then grown on both sides to one of the widths."""
        low, high = np.clip([self.low, self.high], 1 - self.lengths[0], self.lengths[1] - 1)
        spare = _WIDTHS[_WIDTHS.searchsorted(high - low + 1)] - (high - low + 1)
        return self._replace(low=low - spare // 2, high=high + spare - spare // 2)


def best_alignments(
    codes: Codes, bands: Bands, pool: Workers, report: Callable[[int, int], None]
) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
    """The raw score of each pair, and the position of its last aligned residue in each protein."""
    bands = bands.widened()
    skipped = np.maximum(-bands.high, 0)  # rows before the band enters the matrix
    rows = np.minimum(bands.lengths[0], bands.lengths[1] - bands.low) - skipped
    widths, is_long = bands.high - bands.low + 1, bands.lengths.sum(axis=0) > NARROW_RESIDUES
    jobs = np.array([bands.starts[0] + skipped, rows, bands.starts[1], bands.lengths[1], bands.low + skipped])
    found = np.zeros((3, len(rows)), np.int32)

    def align(pairs: NDArray[np.intp]) -> None:
        height, width = rows[pairs].max(), widths[pairs[0]]
        dtype = np.int32 if is_long[pairs[0]] else np.int16
        window = np.empty((-(-(height + width) // VECTOR_BYTES), VECTOR_BYTES), np.uint8)
        profiles = aligned((PAIRS, _LETTERS, *window.shape), np.int8)
        fetched = np.empty((height, PAIRS), np.intp), aligned((width // TILE, PAIRS, 2, PAIRS), np.int8)
        state = aligned((3, PAIRS), dtype), aligned((width + 1, 2, PAIRS), dtype)
        _align(*codes, jobs, pairs, window, profiles, *fetched, *state, np.iinfo(dtype).min, found)

    order = np.lexsort((rows, widths, is_long))
    tasks = []
    for alike in np.split(order, np.flatnonzero(np.diff([widths[order], is_long[order]]).any(axis=0)) + 1):
        cells = np.cumsum(rows[alike] * widths[alike])[::PAIRS]
        tasks += np.split(alike, PAIRS * np.flatnonzero(np.diff(cells // TASK_CELLS, prepend=-1)))[1:]
    for start in range(0, len(tasks), TASKS_PER_REPORT):
        pool.map(align, tasks[start : start + TASKS_PER_REPORT])
        report(min(start + TASKS_PER_REPORT, len(tasks)), len(tasks))
    scores, row, diagonal = found
    return scores, np.array([skipped + row, skipped + row + bands.low + diagonal])


def spans(
    codes: Codes, bands: Bands, ends: NDArray[np.intp], pool: Workers, report: Callable[[int, int], None]
) -> NDArray[np.intp]:
    """How many residues of each protein an alignment spans. It is found again backwards from its `ends`."""
    bands, ends = bands.widened(), np.maximum(ends, 0)
    diagonal = ends[1] - ends[0]
    starts = np.array([[len(side) - 1] for side in codes]) - bands.starts - ends
    backwards = Bands(starts, ends + 1, diagonal - bands.high, diagonal - bands.low)
    reversed_codes = codes[0][::-1].copy(), codes[1][::-1].copy()
    return np.maximum(best_alignments(reversed_codes, backwards, pool, report)[1], 0) + 1


@kernel
def _align(
    queries: NDArray[np.uint8],
    targets: NDArray[np.uint8],
    jobs: NDArray[np.intp],
    pairs: NDArray[np.intp],
    window: NDArray[np.uint8],
    profiles: NDArray[np.int8],
    offsets: NDArray[np.intp],
    scores: NDArray[np.int8],
    best: NDArray,
    cells: NDArray,
    zero: int,
    found: NDArray[np.int32],
) -> None:
    """For each batch of pairs: score every letter against each target's window, and sweep the band row by row."""
    residues, flat, width = window.ravel(), profiles.ravel(), len(cells) - 1
    for batch in range(0, len(pairs), PAIRS):
        count, height, left, right = min(PAIRS, len(pairs) - batch), 0, width, 0
        for lane in range(count):
            height = max(height, jobs[1, pairs[batch + lane]])
        for lane in range(PAIRS):
            pair = pairs[batch + min(lane, count - 1)]
            query, rows = jobs[0, pair], jobs[1, pair]
            target, columns, low = jobs[2, pair], jobs[3, pair], jobs[4, pair]
            left, right = min(left, -low), max(right, columns - low)
            residues[: height + width].fill(UNKNOWN)  # X pads both proteins, since it can only lower a score
            for position in range(max(low, 0), min(columns, low + height + width)):
                residues[np.uint64(position - low)] = targets[np.uint64(target + position)]
            for k in range((height + width - 1) // VECTOR_BYTES + 1):
                fill_profile(profiles[lane], window, k)
            for row in range(height):
                letter = queries[np.uint64(query + row)] if row < rows else UNKNOWN
                offsets[row, lane] = (lane * _LETTERS + letter) * len(residues) + row
        cells.fill(zero)
        best.fill(0)
        best[0].fill(zero)
        for row in range(height):
            first, end = max(left - row, 0) // TILE, (min(right - row, width) + TILE - 1) // TILE
            for tile in range(first, end):
                fetch_scores(scores, tile, flat, offsets, row)
            sweep_row(best, cells, scores, row, first, end)
        for lane in range(count):
            pair = pairs[batch + lane]
            found[0, pair], found[1, pair], found[2, pair] = best[0, lane] - zero, best[1, lane], best[2, lane]
