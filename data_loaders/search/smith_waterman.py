"""Exact scores of local alignments. Each query meets a batch of targets at once, one in each lane of a vector."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from data_loaders.search.recurrence import STRIP, fill_profile, sweep
from data_loaders.search.scoring import BLOSUM62, UNKNOWN
from data_loaders.search.vectors import VECTOR_BYTES, aligned
from ppialign.runtime.compilation import kernel
from ppialign.runtime.threads import Workers

SHARED_RESIDUES = 2000  # neighbouring queries of about this length in all share the work of preparing their targets
MAX_LENGTH = 6000  # residues; such proteins' scores fit in 16 bits, and a batch of them takes a moment
TASK_CELLS = 2_000_000_000  # a few hundredths of a second
TASKS_PER_REPORT = 32


class Batches(NamedTuple):
    """Batch k aligns each of the proteins `first[k]` to `end[k]` to all of `targets[k]`, where -1 is an empty lane."""

    first: NDArray[np.intp]
    end: NDArray[np.intp]
    targets: NDArray[np.intp]


def pair_scores(
    proteins: Sequence[NDArray[np.uint8]],
    first: NDArray[np.integer],
    second: NDArray[np.integer],
    pool: Workers,
    report: Callable[[int, int], None],
) -> NDArray[np.int32]:
    """The raw scores of the pairs `proteins[first[k]]`, `proteins[second[k]]`, up to 65,535."""
    lanes, lengths = VECTOR_BYTES // 2, np.array([len(protein) for protein in proteins])
    # Lanes stay fullest if the query is the longer of the two, and if targets of like length go together.
    query, target = np.where(lengths[first] >= lengths[second], [first, second], [second, first])
    order = np.argsort(query.astype(np.int64) * lengths.max() - lengths[target], kind="stable")
    query, target = query[order], target[order]
    lane = (np.arange(len(query)) - np.searchsorted(query, query)) % lanes
    batch = np.cumsum(lane == 0) - 1
    queries = query[lane == 0].astype(np.intp)
    targets = np.full((len(queries), lanes), -1)
    targets[batch, lane] = target
    scores = np.empty(len(order), np.int32)
    scores[order] = _scores(proteins, Batches(queries, queries + 1, targets), np.int16, pool, report)[batch, lane]
    return scores


def matrix_scores(
    queries: Sequence[NDArray[np.uint8]],
    targets: Sequence[NDArray[np.uint8]],
    wanted: NDArray[np.bool_],
    pool: Workers,
    report: Callable[[int, int], None],
) -> NDArray[np.uint16]:
    """The raw score of each `wanted` pair of a query and a target, and 0 for the others.

    This is several times faster than `pair_scores` if both lists are ordered by length, the wanted pairs lie together,
    and few of them score above 254.
    """
    proteins, lanes = [*queries, *targets], VECTOR_BYTES
    # The spare lanes go with the shortest targets, where they waste least.
    spare = -len(targets) % lanes
    members = np.append(np.full(spare, -1), len(queries) + np.arange(len(targets))).reshape(-1, lanes)
    needed = np.pad(wanted, ((0, 0), (spare, 0))).reshape(len(queries), -1, lanes).any(axis=2)
    blocks, rows = np.nonzero(needed.T)
    group = np.cumsum([len(query) for query in queries]) // SHARED_RESIDUES
    heads = np.flatnonzero((np.diff(rows, prepend=-2) != 1) | np.diff([group[rows], blocks], prepend=0).any(axis=0))
    batches = Batches(rows[heads], rows[heads] + np.diff(heads, append=len(rows)), members[blocks[heads]])
    padded = np.zeros((*needed.shape, lanes), np.uint16)
    padded[rows, blocks] = _scores(proteins, batches, np.int8, pool, report)
    scores = padded.reshape(len(queries), -1)[:, spare:] * wanted
    first, second = np.nonzero(scores == np.iinfo(np.uint8).max)
    scores[first, second] = pair_scores(proteins, first, len(queries) + second, pool, lambda done, total: None)
    return scores


def _scores(
    proteins: Sequence[NDArray[np.uint8]],
    batches: Batches,
    dtype: type[np.signedinteger],
    pool: Workers,
    report: Callable[[int, int], None],
) -> NDArray[np.int32]:
    """A row for each query of each batch, and a column for each lane. Scores stop at the range of `dtype`."""
    codes, lanes, zero = np.concatenate(proteins), batches.targets.shape[1], np.iinfo(dtype).min
    lengths = np.array([*map(len, proteins), 0])
    starts = np.cumsum(lengths) - lengths
    heights, widths = starts[batches.end] - starts[batches.first], lengths[batches.targets].max(axis=1)
    offsets = np.append(0, np.cumsum(batches.end - batches.first))
    best = np.full((offsets[-1], lanes), zero, dtype)

    def align(part: slice) -> None:
        shapes = (STRIP, lanes), (len(BLOSUM62), STRIP, lanes), (heights[part].max(), 2, lanes)
        scratch = tuple(aligned(shape, dtype) for shape in shapes)
        own = Batches(*(field[part] for field in batches))
        _align(codes, starts, lengths, own, widths[part], scratch, zero, best[offsets[part.start] :])

    cuts = np.flatnonzero(np.diff(np.cumsum(heights * widths * lanes) // TASK_CELLS, prepend=-1))
    tasks = list(map(slice, cuts, [*cuts[1:], None]))
    for start in range(0, len(tasks), TASKS_PER_REPORT):
        pool.map(align, tasks[start : start + TASKS_PER_REPORT])
        report(min(start + TASKS_PER_REPORT, len(tasks)), len(tasks))
    return best.astype(np.int32) - zero


@kernel
def _align(
    codes: NDArray[np.uint8],
    starts: NDArray[np.intp],
    lengths: NDArray[np.intp],
    batches: Batches,
    widths: NDArray[np.intp],
    scratch: tuple[NDArray, ...],
    zero: int,
    best: NDArray,
) -> None:
    """Take each batch's targets a strip at a time: gather its residues, score them, and sweep the queries past."""
    (strip, profile, border), row = scratch, 0
    for batch in range(len(widths)):
        first, end = batches.first[batch], batches.end[batch]
        top = starts[first]
        queries = codes[top : starts[end]]
        border[: len(queries)].fill(zero)
        for position in range(0, widths[batch], STRIP):
            for lane in range(strip.shape[1]):
                target = batches.targets[batch, lane]
                start, left = starts[target] + position, lengths[target] - position
                for k in range(STRIP):  # X pads a target, since it can only lower a score
                    strip[k, lane] = codes[np.uint64(start + k)] if k < left else UNKNOWN
            for k in range(STRIP):
                fill_profile(profile, strip, k)
            for n in range(first, end):
                sweep(best, row + n - first, profile, border, queries, starts[n] - top, starts[n + 1] - top)
        row += end - first
