"""Find the pairs of proteins that are worth aligning, and the diagonals on which to align them.

A pair must pass three filters, each slower and stricter than the last: a spaced seed in a reduced alphabet, the
likeness of the letters around the seed, and the score of the seed's extension without gaps.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from data_loaders.search.matches import pair_keys
from data_loaders.search.proteins import Proteins
from data_loaders.search.seed_index import SHAPES, Block, Index, Shape, dealt, index_block
from data_loaders.search.votes import NO_VOTES, tallied, tally_rows
from ppialign.model.hits import group_maxima
from ppialign.runtime.progress import Progress
from ppialign.runtime.threads import Workers

INDEXED_RESIDUES = 12_000_000  # of several second proteomes, whose indexes stay in memory at 36 bytes a residue
LARGE_SEARCH = 4e13  # pairs of residues; from here on the seeds are most of a search's time
FIRST_SHAPES = 3  # they find nearly every pair above 100 bits
SETTLED_VOTES = 2000  # from those shapes: a partner of some hundreds of bits, which no remote homolog can rival

ProteomePair = tuple[Proteins, Proteins]


class Seeded(NamedTuple):
    """Pair k is `records[:, k]`, and `diagonals[:, k]` are the lowest and the highest diagonal of its seeds."""

    records: NDArray[np.intp]
    votes: NDArray[np.intp]  # they grow with the length and the identity of what a pair shares
    diagonals: NDArray[np.intp]

    @classmethod
    def of(cls, table: NDArray[np.intp]) -> Seeded:
        """Join the columns that a table from `tally_rows` has for each pair."""
        keys = pair_keys(table)
        order = np.argsort(keys)
        heads = np.flatnonzero(np.diff(keys[order], prepend=-1))
        ways = np.add, np.minimum, np.maximum
        votes, low, high = (way.reduceat(row[order], heads) for way, row in zip(ways, table[2:], strict=True))
        return cls(table[:2, order[heads]], votes, np.array([low, high]))


def seeded_pairs(pairs: Sequence[ProteomePair], pool: Workers, progress: Progress) -> Iterator[Seeded]:
    """What passes, for each pair of proteomes. Pairs that follow each other share their proteomes' indexes."""
    for batch in _batches(pairs):
        if _is_large(batch[0]):
            yield Seeded.of(_votes_in_two_steps(*batch[0], pool, progress))
        else:
            yield from map(Seeded.of, _votes(batch, SHAPES, pool, progress))


def _is_large(pair: ProteomePair) -> bool:
    return bool(pair[0].lengths.sum() * pair[1].lengths.sum() > LARGE_SEARCH)


def _batches(pairs: Sequence[ProteomePair]) -> list[list[ProteomePair]]:
    batches: list[list[ProteomePair]] = []
    for pair in pairs:
        if batches and not _is_large(pair) and not _is_large(batches[-1][0]):
            indexed = {second for _, second in (*batches[-1], pair)}
            if sum(second.lengths.sum() for second in indexed) <= INDEXED_RESIDUES:
                batches[-1].append(pair)
                continue
        batches.append([pair])
    return batches


def _votes_in_two_steps(first: Proteins, second: Proteins, pool: Workers, progress: Progress) -> NDArray[np.intp]:
    """After a few shapes, two proteins that both have a close partner already are compared no further."""
    (early,) = _votes([(first, second)], SHAPES[:FIRST_SHAPES], pool, progress)
    settled1 = group_maxima(early[0], early[2], len(first)) >= SETTLED_VOTES
    settled2 = group_maxima(early[1], early[2], len(second)) >= SETTLED_VOTES
    is_done = settled1[early[0]] & settled2[early[1]]
    early[2, is_done] = early[2, is_done] * len(SHAPES) // FIRST_SHAPES
    parts = (np.flatnonzero(~settled1), np.arange(len(second))), (np.flatnonzero(settled1), np.flatnonzero(~settled2))
    rest = [(rows, columns) for rows, columns in parts if len(rows) and len(columns)]
    pairs = [(first.select(rows), second.select(columns)) for rows, columns in rest]
    tables = list(_votes(pairs, SHAPES[FIRST_SHAPES:], pool, progress))
    for table, (rows, columns) in zip(tables, rest, strict=True):
        table[:2] = rows[table[0]], columns[table[1]]
    return np.hstack([early, *tables])


def _votes(
    pairs: Sequence[ProteomePair], shapes: Sequence[Shape], pool: Workers, progress: Progress
) -> Iterator[NDArray[np.intp]]:
    """A table for each pair. The second proteomes' blocks are indexed at once, and the others a few at a time."""
    blocks = {own: pool.map(partial(Block.of, own), dealt(own)) for own in dict.fromkeys(chain(*pairs))}
    meetings = [list(product(blocks[first], blocks[second])) for first, second in pairs]
    found = dict.fromkeys(chain(*meetings), NO_VOTES)
    queries, targets = (list(dict.fromkeys(meeting[side] for meeting in found)) for side in (0, 1))
    indexes: dict[Block, Index] = {}

    def meet(meeting: tuple[Block, Block]) -> None:
        found[meeting] = tallied(*meeting, indexes[meeting[0]], indexes[meeting[1]], found[meeting])

    for done, shape in enumerate(shapes):
        indexes.update(zip(targets, pool.map(partial(index_block, shape=shape), targets), strict=True))
        for start in range(0, len(queries), pool.count):
            progress("Finding seeds", done * len(queries) + start, len(shapes) * len(queries))
            own = queries[start : start + pool.count]
            passing = [block for block in own if block not in indexes]
            indexes.update(zip(passing, pool.map(partial(index_block, shape=shape), passing), strict=True))
            pool.map(meet, filter(found.__contains__, product(own, targets)))
            for block in passing:
                del indexes[block]
        indexes.clear()
    for own_meetings in meetings:
        yield np.hstack([tally_rows(*meeting, found[meeting]) for meeting in own_meetings])
