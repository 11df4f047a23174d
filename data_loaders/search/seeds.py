"""Find the pairs of proteins that are worth aligning.

A pair must pass three filters, each slower and stricter than the last: a spaced seed in a reduced alphabet, the share
of equal letters around the seed, and the score of the seed's extension without gaps.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray
from scipy import sparse

from data_loaders.search.scoring import AMINO_ACIDS, BLOSUM62, UNGAPPED_LAMBDA, UNKNOWN
from ppialign.compilation import kernel
from ppialign.progress import Progress
from ppialign.threads import Workers

GROUPS = "IV", "LM", "FYW", "KR", "EQ", "DN", "ST", "A", "C", "G", "H", "P"  # residues that often replace each other
# The offsets that a seed compares. Five let about one pair of positions in 50,000 through, and the patterns share few.
SHAPES = np.array(
    [[0, 1, 2, 4, 7], [0, 1, 3, 4, 5], [0, 3, 4, 6, 11], [0, 2, 7, 8, 10], [0, 1, 5, 8, 14], [0, 4, 7, 9, 13]]
)
CONTEXT = 32  # letters around a seed: four bits each fill two machine words
MIN_MATCHES = 12  # of those; about one chance seed in a hundred has so many
X_DROP = 20  # an extension ends this far below its best score
MIN_SURPRISE = 3.5  # nats by which an extension must beat the size of the pair
INDEX_RESIDUES = 6_000_000  # bounds the memory of an index, and the wait for Ctrl-C while it is built
TASK_RESIDUES = 8_000  # a few milliseconds, and under a second in the largest families

_GAP = UNKNOWN + 1  # stands between proteins, and ends every extension
_SCORES = np.pad(BLOSUM62, (0, 1), constant_values=-X_DROP - 1)
_NO_GROUP = len(GROUPS)
_GROUP = np.array([next(n for n, group in enumerate(GROUPS) if a in group) for a in AMINO_ACIDS] + [_NO_GROUP] * 2)
_N_KEYS = len(GROUPS) ** SHAPES.shape[1]
_LEAD = CONTEXT // 2 + 4  # how far a context reaches past the start of its seed


class Packed(NamedTuple):
    """Proteins end to end, with a gap of `CONTEXT` before each and after the last."""

    codes: NDArray[np.uint8]
    owner: NDArray[np.int32]  # the protein at each position
    cost: NDArray[np.float64]  # each protein's part of the score that an extension needs


class Index(NamedTuple):
    """The seeds with key k are entries `starts[k]` to `starts[k + 1]`, in the order of their positions."""

    starts: NDArray[np.int64]
    entries: NDArray[np.int64]  # rows: the two words of the context, and the position


def seed_votes(
    queries: Sequence[NDArray[np.uint8]], targets: Sequence[NDArray[np.uint8]], pool: Workers, progress: Progress
) -> sparse.csr_array:
    """For each pair that passes, a number that grows with the length and identity of what it shares."""
    tasks, chunks = _pack_in_parts(queries, TASK_RESIDUES), _pack_in_parts(targets, INDEX_RESIDUES)
    votes = [sparse.csr_array((len(queries), len(chunk.cost)), dtype=np.int32) for chunk in chunks]
    rounds = list(product(range(len(chunks)), SHAPES))
    for done, (n, shape) in enumerate(rounds):
        progress("Finding seeds", done, len(rounds))
        search = partial(_search, targets=chunks[n], index=_index(chunks[n].codes, shape), shape=shape)
        votes[n] += sparse.vstack(pool.map(search, tasks))
    progress("Finding seeds", len(rounds), len(rounds))
    return sparse.hstack(votes, "csr")


def _pack_in_parts(proteins: Sequence[NDArray[np.uint8]], residues: int) -> list[Packed]:
    lengths = np.array([len(protein) for protein in proteins])
    part = np.cumsum(lengths + CONTEXT) // residues
    gap = np.full(CONTEXT, _GAP, np.uint8)
    return [
        Packed(
            np.concatenate([codes for n in members for codes in (gap, proteins[n])] + [gap]),
            np.repeat(np.arange(len(members), dtype=np.int32), lengths[members] + CONTEXT),
            (np.log(lengths[members]) + MIN_SURPRISE / 2) / UNGAPPED_LAMBDA,
        )
        for members in np.split(np.arange(len(proteins)), np.flatnonzero(np.diff(part)) + 1)
    ]


def _index(codes: NDArray[np.uint8], shape: NDArray[np.intp]) -> Index:
    keys, contexts = _seeds(codes, shape)
    starts = np.append(0, np.cumsum(np.bincount(keys, minlength=_N_KEYS + 1)))
    entries = np.empty((len(keys), 3), np.int64)
    _scatter(keys, contexts, starts.copy(), entries)
    return Index(starts, entries)


def _search(queries: Packed, targets: Packed, index: Index, shape: NDArray[np.intp]) -> sparse.csr_array:
    votes = np.zeros((len(queries.cost), len(targets.cost)), np.int32)
    _vote(queries, *_seeds(queries.codes, shape), targets, index, votes)
    found = np.flatnonzero(votes > 0)
    return sparse.csr_array((votes.ravel()[found], np.divmod(found, votes.shape[1])), shape=votes.shape)


@kernel
def _seeds(codes: NDArray[np.uint8], shape: NDArray[np.intp]) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """The key of the seed at each position (`_N_KEYS` for none) and its context, as four planes of one bit a letter."""
    keys = np.empty(len(codes) - _LEAD, np.int32)
    contexts = np.empty((len(keys), 2), np.int64)
    low = high = 0
    for position in range(len(keys)):
        group = _GROUP[codes[position + _LEAD]]
        low = (low << 1 & ~(1 << CONTEXT)) | (group & 1) | (group >> 1 & 1) << CONTEXT
        high = (high << 1 & ~(1 << CONTEXT)) | (group >> 2 & 1) | (group >> 3) << CONTEXT
        contexts[position, 0], contexts[position, 1] = low, high
        key, whole = 0, True
        for offset in shape:
            group = _GROUP[codes[position + offset]]
            key = key * len(GROUPS) + group
            whole &= group != _NO_GROUP
        keys[position] = key if whole else _N_KEYS
    return keys, contexts


@kernel
def _scatter(keys: NDArray[np.int32], contexts: NDArray[np.int64], free: NDArray[np.int64], entries: NDArray) -> None:
    for position, key in enumerate(keys):
        entry = entries[free[key]]
        entry[0], entry[1], entry[2] = contexts[position, 0], contexts[position, 1], position
        free[key] += 1


@kernel
def _vote(
    queries: Packed, keys: NDArray[np.int32], contexts: NDArray[np.int64], targets: Packed, index: Index, votes: NDArray
) -> None:
    starts, entries = index
    query_codes, query_owner, query_cost = queries
    target_codes, target_owner, target_cost = targets
    for position, key in enumerate(keys):
        if key == _N_KEYS:
            continue
        query, low, high = query_owner[position], contexts[position, 0], contexts[position, 1]
        previous, counted = -1, 0
        for entry in range(np.uint64(starts[key]), np.uint64(starts[key + 1])):
            unequal = (low ^ entries[entry, 0]) | (high ^ entries[entry, 1])
            surplus = CONTEXT - _count_bits(np.uint32(unequal | unequal >> CONTEXT)) - MIN_MATCHES + 1
            if surplus <= 0:
                continue
            target = target_owner[entries[entry, 2]]
            if votes[query, target] == 0:
                score = _extend(query_codes, position, target_codes, entries[entry, 2], 1)
                score += _extend(query_codes, position - 1, target_codes, entries[entry, 2] - 1, -1)
                if score < query_cost[query] + target_cost[target]:
                    continue
            # A position votes once for each target, or repeats would outvote true counterparts.
            if target != previous:
                previous, counted = target, 0
            votes[query, target] += max(surplus - counted, 0)
            counted = max(surplus, counted)


@kernel
def _extend(query: NDArray[np.uint8], i: int, target: NDArray[np.uint8], j: int, step: int) -> int:
    score = best = 0
    while score >= best - X_DROP:
        score += _SCORES[query[np.uint64(i)], target[np.uint64(j)]]
        best = max(best, score)
        i, j = i + step, j + step
    return best


@intrinsic
def _count_bits(typing_context: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])
