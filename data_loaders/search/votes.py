"""Compare the seeds of two blocks, and tally the votes of those that pass for their pair of proteins."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from data_loaders.search.contexts import AT_ONCE, compare, lowest_bit
from data_loaders.search.scoring import BLOSUM62, UNGAPPED_LAMBDA
from data_loaders.search.seed_index import MIDDLE, N_KEYS, OWNER_STEP, Block, Index
from data_loaders.search.vectors import Lanes, instruction, prefetch
from ppialign.runtime.compilation import lean_helper, lean_kernel

REACH = 32  # residues by which a seed is extended, each way from its middle
STRIDE = 2  # residues between the places where an extension may end
MIN_SURPRISE = 1.8  # nats by which an extension must beat the size of the pair; a few unrelated pairs in 1,000 do
BATCH = 64  # seeds that wait for their residues to reach the cache
SURE_SURPLUS = 35  # a seed whose context earns so many spare points nearly always passes, and is not extended

_SCORES = np.pad(BLOSUM62, (0, 32 - len(BLOSUM62))).ravel()  # a power of two makes a look-up cheaper
# A tally is a hash table with a row for each pair of members of two blocks, which is free while it has no votes.
_FIELDS = _PAIR, _VOTES, _LOW, _HIGH = range(4)
NO_VOTES = np.empty((0, len(_FIELDS)), np.int32)
_SCRAMBLE = 0x9E3779B1  # 2³² over the golden ratio


class _Side(NamedTuple):
    codes: NDArray[np.uint8]
    owners: NDArray[np.uint16]
    cost: NDArray[np.float64]  # each member's part of the score that an extension needs
    seeds: Index


class _Scratch(NamedTuple):
    surplus: NDArray[np.int64]
    waiting: NDArray[np.int64]  # the two positions and the spare points of each seed that is yet to be extended
    letters: NDArray[np.uint16]


def tallied(first: Block, second: Block, index1: Index, index2: Index, known: NDArray[np.int32]) -> NDArray[np.int32]:
    """The `known` rows of two blocks' tally, with the votes of one more shape."""
    query, target = (
        _Side(block.codes, block.owners, (np.log(block.lengths) + MIN_SURPRISE / 2) / UNGAPPED_LAMBDA, index)
        for block, index in ((first, index1), (second, index2))
    )
    waiting = np.empty((BATCH + np.diff(index2.starts[:-1]).max(), 3), np.int64)
    scratch, seed = _Scratch(np.empty(AT_ONCE, np.int64), waiting, np.empty(2 * REACH, np.uint16)), 0
    while seed < index1.starts[N_KEYS]:
        # The last batch may bring a new pair for each member of the second block, and still finds free rows.
        rows = 3 * len(known) + 8 * len(second.members) + 4 * BATCH
        tally = np.zeros((1 << rows.bit_length(), len(_FIELDS)), np.int32)
        seed = _vote(query, target, seed, known, tally, scratch)
        known = tally[tally[:, _VOTES] > 0]
    return known


def tally_rows(first: Block, second: Block, rows: NDArray[np.int32]) -> NDArray[np.intp]:
    """A column for each pair of a tally: its two records, its votes, and its lowest and highest diagonal."""
    own, other = np.divmod(rows[:, _PAIR], len(second.members))
    diagonals = rows[:, [_LOW, _HIGH]].T + first.starts[own] - second.starts[other]
    return np.vstack([first.members[own], second.members[other], rows[:, _VOTES], diagonals])


@lean_kernel
def _vote(query: _Side, target: _Side, seed: int, known: NDArray, tally: NDArray, scratch: _Scratch) -> int:
    """Compare the query's seeds from `seed` on until the tally is half full, and return the first that is left."""
    for row in known:
        _add(tally, row[_PAIR], row[_VOTES], row[_LOW], row[_HIGH])
    room, starts, key = len(tally) // 2 - len(known), query.seeds.starts, 0
    while seed < starts[N_KEYS] and room > 0:
        count = 0
        while seed < starts[N_KEYS] and count < BATCH:
            while starts[np.uint64(key + 1)] <= seed:
                key += 1
            count = _collect(query, target, key, seed, count, scratch)
            seed += 1
        room -= _count_votes(query, target, count, tally, scratch)
    return seed


@lean_helper
def _collect(query: _Side, target: _Side, key: int, seed: int, count: int, scratch: _Scratch) -> int:
    """Add the target's seeds whose contexts are like that of the query's `seed` to the `count` that are waiting."""
    starts, positions, contexts = target.seeds
    i, end = query.seeds.positions[np.uint64(seed)], starts[np.uint64(key + 1)]
    for first in range(starts[np.uint64(key)], end, AT_ONCE):
        passed = compare(query.seeds.contexts, seed, contexts, first, scratch.surplus)
        passed &= (1 << min(end - first, AT_ONCE)) - 1
        while passed:
            lane = lowest_bit(passed)
            passed &= passed - 1
            j, row = positions[np.uint64(first + lane)], scratch.waiting[np.uint64(count)]
            row[0], row[1], row[2] = i, j, scratch.surplus[np.uint64(lane)]
            for offset in MIDDLE - REACH, MIDDLE + REACH:
                prefetch(query.codes, i + offset)
                prefetch(target.codes, j + offset)
            count += 1
    return count


@lean_helper
def _count_votes(query: _Side, target: _Side, count: int, tally: NDArray, scratch: _Scratch) -> int:
    """Let the waiting seeds vote if they extend well, and return the number of new pairs."""
    new, last_position, last_protein, counted = 0, -1, -1, 0
    for row in scratch.waiting[:count]:
        i, j, points = row[0], row[1], row[2]
        protein1, protein2 = query.owners[np.uint64(i // OWNER_STEP)], target.owners[np.uint64(j // OWNER_STEP)]
        if points < SURE_SURPLUS:
            score = _extension(query.codes, i + MIDDLE, target.codes, j + MIDDLE, scratch.letters)
            if score < query.cost[protein1] + target.cost[protein2]:
                continue
        # A position votes once for each protein, or repeats would outvote true counterparts.
        if i != last_position or protein2 != last_protein:
            last_position, last_protein, counted = i, protein2, 0
        new += _add(tally, protein1 * len(target.cost) + protein2, max(points - counted, 0), j - i, j - i)
        counted = max(points, counted)
    return new


@lean_helper
def _add(tally: NDArray[np.int32], pair: int, votes: int, low: int, high: int) -> bool:
    """Count votes for a pair and widen its diagonals. The result is whether the pair is new."""
    place = np.uint64((pair * _SCRAMBLE & 0xFFFFFFFF) * len(tally) >> 32)
    while tally[place, _VOTES] and tally[place, _PAIR] != pair:
        place = np.uint64(np.int64(place) + 1 & len(tally) - 1)
    row = tally[place]
    is_new = row[_VOTES] == 0
    if is_new:
        row[_PAIR], row[_LOW], row[_HIGH] = pair, low, high
    row[_VOTES] += votes
    row[_LOW], row[_HIGH] = min(row[_LOW], low), max(row[_HIGH], high)
    return is_new


@lean_helper
def _extension(codes1: NDArray[np.uint8], i: int, codes2: NDArray[np.uint8], j: int, letters: NDArray) -> int:
    """The best score without gaps around positions i and j. A fixed reach leaves no branch to mispredict."""
    _pair_letters(letters, codes1, i - REACH, codes2, j - REACH)
    left = right = best_left = best_right = 0
    for step in range(0, REACH, STRIDE):
        for k in range(step, step + STRIDE):
            right += _SCORES[letters[np.uint64(REACH + k)]]
            left += _SCORES[letters[np.uint64(REACH - 1 - k)]]
        best_left, best_right = max(best_left, left), max(best_right, right)
    return best_left + best_right


@instruction
def _pair_letters(typing: Any, letters: Any, codes1: Any, i: Any, codes2: Any, j: Any) -> Any:
    """letters[k] = the place of `codes1[i + k]` and `codes2[j + k]` in `_SCORES`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        into, first, start1, second, start2 = arguments
        narrow, lanes = (Lanes(context, builder, bits, 2 * REACH) for bits in (8, 16))
        rows, columns = (
            lanes.widen(narrow.load(codes1, first, start1)),
            lanes.widen(narrow.load(codes2, second, start2)),
        )
        # Without this, the compiler picks each place out of the vector, which is slower than reading it back.
        lanes.store(builder.add(builder.mul(rows, lanes.constant(32)), columns), letters, into)
        builder.fence("acq_rel")

    return types.void(letters, codes1, types.intp, codes2, types.intp), emit
