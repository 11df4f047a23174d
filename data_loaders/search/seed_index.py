"""The seeds of a proteome, cut into blocks and sorted by key, so that comparing two blocks reads memory in order."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from data_loaders.search.contexts import AT_ONCE, CONTEXT, GROUP_OF, GROUPS, NO_GROUP, PLANES, packed_planes
from data_loaders.search.proteins import Proteins
from data_loaders.search.scoring import UNKNOWN
from data_loaders.search.vectors import prefetch
from ppialign.runtime.compilation import lean_kernel

Shape = tuple[int, int, int, int, int]

# The offsets that a seed compares. Five let one pair of positions in 80,000 through; unlike patterns find unlike hits.
SHAPES: tuple[Shape, ...] = (
    *((0, 1, 2, 3, 6), (0, 1, 2, 4, 7), (0, 1, 3, 4, 5), (0, 1, 4, 10, 11), (0, 1, 5, 8, 14)),
    *((0, 2, 3, 9, 12), (0, 2, 7, 8, 10), (0, 3, 4, 6, 11), (0, 3, 5, 6, 13), (0, 4, 7, 9, 13)),
)
MIDDLE = 5  # of a typical seed
N_KEYS = len(GROUPS) ** len(SHAPES[0])
BLOCK_RESIDUES = 1_700_000  # with their padding; two blocks' residues stay in the cache, and owners fit in 16 bits
OWNER_STEP = 32  # less than the padding, so no step holds two proteins
AHEAD = 16  # steps by which a loop fetches scattered memory before it needs it


@dataclass(frozen=True, eq=False)
class Block:
    """Some proteins end to end, with `CONTEXT` unknown residues on both sides of each."""

    members: NDArray[np.intp]
    starts: NDArray[np.intp]
    lengths: NDArray[np.intp]
    codes: NDArray[np.uint8]
    owners: NDArray[np.uint16]  # which member a position belongs to, by the position over `OWNER_STEP`
    groups: NDArray[np.uint8]
    planes: NDArray[np.uint64]

    @classmethod
    def of(cls, proteins: Proteins, members: NDArray[np.intp]) -> Block:
        lengths, gap = proteins.lengths[members], np.full(CONTEXT, UNKNOWN, np.uint8)
        codes = np.concatenate([part for n in members for part in (gap, proteins[n])] + [gap])
        ends = np.cumsum(lengths + CONTEXT)
        owners = ends.searchsorted(np.arange(0, ends[-1], OWNER_STEP), "right").astype(np.uint16)
        groups = GROUP_OF[codes]
        return cls(members, ends - lengths, lengths, codes, owners, groups, packed_planes(groups))


class Index(NamedTuple):
    """The seeds with key k are those from `starts[k]` to `starts[k + 1]`, in the order of their positions."""

    starts: NDArray[np.uint32]
    positions: NDArray[np.uint32]
    contexts: NDArray[np.uint64]


def dealt(proteins: Proteins) -> list[NDArray[np.intp]]:
    """The members of each block. Proteins are dealt out like cards, which spreads a large family over all blocks."""
    count = min(1 + (proteins.lengths + CONTEXT).sum() // BLOCK_RESIDUES, len(proteins))
    return [np.arange(first, len(proteins), count) for first in range(count)]


def index_block(block: Block, shape: Shape) -> Index:
    keys, starts = np.empty(len(block.codes) - CONTEXT, np.uint32), np.zeros(N_KEYS + 2, np.uint32)
    _count_keys(block.groups, shape, keys, starts[1:])
    starts = starts.cumsum(dtype=np.uint32)
    index = Index(starts, np.empty(len(keys), np.uint32), np.empty((PLANES, starts[N_KEYS] + AT_ONCE), np.uint64))
    _fill_seeds(keys, starts.copy(), block.planes, index)
    return index


@lean_kernel
def _count_keys(groups: NDArray[np.uint8], shape: Shape, keys: NDArray[np.uint32], counts: NDArray[np.uint32]) -> None:
    """The key of the seed that starts at each position, or `N_KEYS` if it takes in an unknown residue."""
    for position in range(len(keys)):
        key, whole = np.uint32(0), True
        for offset in shape:
            group = groups[np.uint64(position + offset)]
            key = np.uint32(key * len(GROUPS) + group)
            whole &= group != NO_GROUP
        keys[position] = key if whole else N_KEYS
    for key in keys:
        counts[key] += 1


@lean_kernel
def _fill_seeds(keys: NDArray[np.uint32], free: NDArray[np.uint32], planes: NDArray[np.uint64], index: Index) -> None:
    starts, positions, contexts = index
    for position in range(len(keys)):
        prefetch(free, keys[min(position + 2 * AHEAD, len(keys) - 1)])
        prefetch(positions, free[keys[min(position + AHEAD, len(keys) - 1)]])
        seed = free[keys[position]]
        positions[seed], free[keys[position]] = position, seed + 1
    for seed in range(starts[N_KEYS]):
        prefetch(planes, positions[min(seed + AHEAD, len(keys) - 1)] >> 3)
        start = positions[seed] + MIDDLE - CONTEXT // 2
        for plane in range(PLANES):
            contexts[plane, seed] = planes[np.uint64(start >> 3), plane] >> (start & 7) & (1 << CONTEXT) - 1
