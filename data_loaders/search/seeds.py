"""Find the pairs of proteins that are worth aligning.

A pair must pass three filters, each slower and stricter than the last: a spaced seed in a reduced alphabet, the
likeness of the letters around the seed, and the score of the seed's extension without gaps. Both proteomes are cut into
blocks whose seeds are sorted, so that comparing two blocks reads memory in order.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from data_loaders.search.contexts import (
    AT_ONCE,
    CONTEXT,
    GROUP_OF,
    GROUPS,
    NO_GROUP,
    PLANES,
    compare,
    lowest_bit,
    packed_planes,
)
from data_loaders.search.matches import pair_keys
from data_loaders.search.proteins import Proteins
from data_loaders.search.scoring import BLOSUM62, UNGAPPED_LAMBDA, UNKNOWN
from ppialign.runtime.compilation import kernel, lean_kernel
from ppialign.runtime.progress import Progress
from ppialign.runtime.threads import Workers

# The offsets that a seed compares. Five let one pair of positions in 80,000 through; unlike patterns find unlike hits.
SHAPES = (
    *((0, 1, 2, 3, 6), (0, 1, 2, 4, 7), (0, 1, 3, 4, 5), (0, 1, 4, 10, 11), (0, 1, 5, 8, 14)),
    *((0, 2, 3, 9, 12), (0, 2, 7, 8, 10), (0, 3, 4, 6, 11), (0, 3, 5, 6, 13), (0, 4, 7, 9, 13)),
)
REACH = 32  # residues by which a seed is extended, each way from its middle
MIN_SURPRISE = 2  # nats by which an extension must beat the size of the pair; a few unrelated pairs in 1,000 do
BLOCK_RESIDUES, BLOCK_PROTEINS = 1_000_000, 2000  # the residues and the votes of two blocks stay in the cache

_MIDDLE = 5  # of a typical seed
_N_KEYS = len(GROUPS) ** len(SHAPES[0])
_SCORES = np.pad(BLOSUM62, (0, 32 - len(BLOSUM62)))  # a power of two makes a look-up cheaper


class Block(NamedTuple):
    """Some proteins end to end, with `CONTEXT` unknown residues on both sides of each."""

    members: NDArray[np.intp]
    starts: NDArray[np.intp]
    codes: NDArray[np.uint8]
    owners: NDArray[np.uint16]  # which member each position belongs to
    planes: NDArray[np.uint64]
    cost: NDArray[np.float64]  # each member's part of the score that an extension needs


class Index(NamedTuple):
    """The seeds with key k are those from `starts[k]` to `starts[k + 1]`, in the order of their positions."""

    block: Block
    starts: NDArray[np.uint32]
    positions: NDArray[np.uint32]
    owners: NDArray[np.uint16]
    contexts: NDArray[np.uint64]


class Seeded(NamedTuple):
    """Pair k is `records[:, k]`, and `diagonals[:, k]` are the lowest and the highest diagonal of its seeds."""

    records: NDArray[np.intp]
    votes: NDArray[np.int32]  # they grow with the length and the identity of what a pair shares
    diagonals: NDArray[np.int32]


def seeded_pairs(pairs: Sequence[tuple[Proteins, Proteins]], pool: Workers, progress: Progress) -> list[Seeded]:
    """The pairs of proteins that pass, for each pair of proteomes. A block's index serves all its partners."""
    blocks = {proteins: _blocks(proteins) for proteins in dict.fromkeys(chain(*pairs))}
    jobs = [(n, a, b) for n, (first, second) in enumerate(pairs) for a in blocks[first] for b in blocks[second]]
    found = [np.empty((5, 0), np.int32) for _ in pairs]
    for done, shape in enumerate(SHAPES):
        progress("Finding seeds", done, len(SHAPES))
        every = list(chain(*blocks.values()))
        indexes = dict(zip(map(id, every), pool.map(partial(_index, shape=np.array(shape)), every), strict=True))
        parts = pool.map(_compare, [(indexes[id(a)], indexes[id(b)]) for _, a, b in jobs])
        for n in range(len(pairs)):
            found[n] = _merged(
                np.hstack([found[n], *(part for job, part in zip(jobs, parts, strict=True) if job[0] == n)])
            )
    return [Seeded(own[:2].astype(np.intp), own[2], own[3:]) for own in found]


def _merged(table: NDArray[np.int32]) -> NDArray[np.int32]:
    keys = pair_keys(table)
    order = np.argsort(keys)
    heads = np.flatnonzero(np.diff(keys[order], prepend=-1))
    ways = np.minimum, np.minimum, np.add, np.minimum, np.maximum
    return np.array([way.reduceat(row[order], heads) for way, row in zip(ways, table, strict=True)], np.int32)


def _blocks(proteins: Proteins) -> list[Block]:
    """Proteins are dealt out like cards, which spreads a large family over all blocks."""
    count = 1 + max(proteins.lengths.sum() // BLOCK_RESIDUES, len(proteins) // BLOCK_PROTEINS)
    return [_block(proteins, np.arange(first, len(proteins), count)) for first in range(count)]


def _block(proteins: Proteins, members: NDArray[np.intp]) -> Block:
    lengths, gap = proteins.lengths[members], np.full(CONTEXT, UNKNOWN, np.uint8)
    codes = np.concatenate([part for n in members for part in (gap, proteins[n])] + [gap])
    owners = np.repeat(np.arange(len(members), dtype=np.uint16), lengths + CONTEXT)
    cost = (np.log(lengths) + MIN_SURPRISE / 2) / UNGAPPED_LAMBDA
    return Block(members, np.cumsum(lengths + CONTEXT) - lengths, codes, owners, packed_planes(codes), cost)


def _index(block: Block, shape: NDArray[np.intp]) -> Index:
    keys = np.empty(len(block.owners), np.int32)
    _fill_keys(block.codes, shape, keys)
    starts = np.append(0, np.bincount(keys, minlength=_N_KEYS + 1)).cumsum().astype(np.uint32)
    contexts = np.empty((PLANES, starts[_N_KEYS] + AT_ONCE), np.uint64)
    index = Index(block, starts, np.empty(len(keys), np.uint32), np.empty_like(block.owners), contexts)
    _fill_seeds(keys, starts.copy(), index)
    return index


def _compare(indexes: tuple[Index, Index]) -> NDArray[np.int32]:
    """The rows, columns and votes of the pairs that pass."""
    query, target = indexes
    slots = np.zeros((len(query.block.members), len(target.block.members)), np.int32)
    table = np.empty((slots.size + 1, 5), np.int32)
    found = table[1 : _vote(query, target, np.empty(AT_ONCE, np.int64), slots, table)].T.copy()
    found[3:] += query.block.starts[found[0]] - target.block.starts[found[1]]
    found[0], found[1] = query.block.members[found[0]], target.block.members[found[1]]
    return found


@kernel
def _fill_keys(codes: NDArray[np.uint8], shape: NDArray[np.intp], keys: NDArray[np.int32]) -> None:
    """The key of the seed that starts at each position, or `_N_KEYS` if it takes in an unknown residue."""
    for position in range(len(keys)):
        key, whole = 0, True
        for offset in shape:
            group = GROUP_OF[codes[position + offset]]
            key = key * len(GROUPS) + group
            whole &= group != NO_GROUP
        keys[position] = key if whole else _N_KEYS


@lean_kernel
def _fill_seeds(keys: NDArray[np.int32], free: NDArray[np.uint32], index: Index) -> None:
    block, starts, positions, owners, contexts = index
    for position in range(len(keys)):
        seed = free[keys[position]]
        positions[seed], owners[seed], free[keys[position]] = position, block.owners[position], seed + 1
    for seed in range(starts[_N_KEYS]):
        start = positions[seed] + _MIDDLE - CONTEXT // 2
        for plane in range(PLANES):
            contexts[plane, seed] = block.planes[start >> 3, plane] >> (start & 7) & (1 << CONTEXT) - 1


@lean_kernel
def _vote(query: Index, target: Index, surplus: NDArray[np.int64], slots: NDArray, table: NDArray) -> int:
    (_, _, codes1, _, _, cost1), starts1, positions1, owners1, contexts1 = query
    (_, _, codes2, _, _, cost2), starts2, positions2, owners2, contexts2 = target
    count = 1
    for key in range(_N_KEYS):
        end = starts2[key + 1]
        for a in range(starts1[key], starts1[key + 1]):
            protein1, previous, counted = owners1[a], -1, 0
            for first in range(starts2[key], end, AT_ONCE):
                passed = compare(contexts1, a, contexts2, first, surplus) & (1 << min(end - first, AT_ONCE)) - 1
                while passed:
                    lane = lowest_bit(passed)
                    passed &= passed - 1
                    protein2 = owners2[first + lane]
                    i, j = np.int64(positions1[a]), np.int64(positions2[first + lane])
                    slot = slots[protein1, protein2]
                    if slot == 0 or not table[slot, 3] <= j - i <= table[slot, 4]:
                        if _extension(codes1, i + _MIDDLE, codes2, j + _MIDDLE) < cost1[protein1] + cost2[protein2]:
                            continue
                        if slot == 0:
                            slot = slots[protein1, protein2] = count
                            count += 1
                            table[slot, 0], table[slot, 1], table[slot, 2] = protein1, protein2, 0
                            table[slot, 3] = table[slot, 4] = j - i
                        table[slot, 3], table[slot, 4] = min(table[slot, 3], j - i), max(table[slot, 4], j - i)
                    # A position votes once for each protein, or repeats would outvote true counterparts.
                    if protein2 != previous:
                        previous, counted = protein2, 0
                    table[slot, 2] += max(surplus[lane] - counted, 0)
                    counted = max(surplus[lane], counted)
    return count


@lean_kernel
def _extension(codes1: NDArray[np.uint8], i: int, codes2: NDArray[np.uint8], j: int) -> int:
    """The best score without gaps around positions i and j. A fixed reach leaves no branch to mispredict."""
    left = right = best_left = best_right = 0
    for k in range(REACH):
        right += _SCORES[codes1[np.uint64(i + k)], codes2[np.uint64(j + k)]]
        left += _SCORES[codes1[np.uint64(i - k - 1)], codes2[np.uint64(j - k - 1)]]
        best_left, best_right = max(best_left, left), max(best_right, right)
    return best_left + best_right
