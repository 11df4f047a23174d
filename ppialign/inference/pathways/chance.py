"""How often a random set of proteins has as many links as a given one.

Each member is replaced by a protein with about as many links. Small probabilities come from multilevel splitting: the
random sets with the most links are copied and stirred, on condition that they keep that many, and so on up to the count
that was observed. The probability is the product of the shares that were kept.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.model.arrays import membership, row_sizes
from ppialign.runtime.compilation import kernel, lean_helper

SMALLEST_P = 1e-6  # one such set among 50,000 still has a q-value of 0.05
POOL_SIZE = 20  # at least; in a smaller pool, a large complex would be drawn in place of itself
POOL_SPREAD = 1.2  # the ratio of degrees that a pool spans, unless it needs more to fill
KEPT_SHARE = 0.25  # at each level; fewer levels are quicker, and more are more exact
DRAWS = 2500  # of proteins at each level, so that small sets, whose counts rise rarely, get more random sets
FEWEST_SETS = 24  # at each level, however large the set
OF_INTEREST = 0.1  # a p-value between SMALLEST_P and this may decide a verdict, so it is estimated again
SECOND_LOOK = 20  # with the work of this many levels, shared among those that it needs
PARTNERS_PER_BIT = 8  # that are read in order in the time of one bit at a random place

Sets = NDArray[np.uint32]  # a row of proteins for each
Counts = NDArray[np.int64]


class _Graph(NamedTuple):
    """Positions are unsigned, which spares the kernels a test for negative ones at each access."""

    starts: NDArray[np.uint64]
    partners: NDArray[np.uint32]
    bits: NDArray[np.uint8]  # the same links, with a row of bits for each protein


class Chance:
    """The null model of one symmetric matrix of links with an empty diagonal. Its order of rows decides the draws."""

    def __init__(self, links: sparse.csr_array) -> None:
        size, degrees = links.shape[0], row_sizes(links)
        bits = np.zeros((size, size // 8 + 1), np.uint8)
        np.bitwise_or.at(
            bits, (np.arange(size).repeat(degrees), links.indices >> 3), (1 << (links.indices & 7)).astype(np.uint8)
        )
        self._graph = _Graph(links.indptr.astype(np.uint64), links.indices.astype(np.uint32), bits)
        self._by_degree = np.argsort(degrees, kind="stable").astype(np.uint32)
        bounds = _pool_bounds(degrees[self._by_degree])
        self._pool_starts, self._pool_sizes = bounds[:-1], np.diff(bounds)
        self._pool = np.searchsorted(bounds, np.argsort(self._by_degree), "right") - 1
        pools = membership(np.arange(size), self._pool, (size, len(bounds) - 1)).astype(np.float64)
        pairs = np.outer(self._pool_sizes, self._pool_sizes) - np.diag(self._pool_sizes)
        self._density = (pools.T @ (links @ pools)).toarray() / np.maximum(pairs, 1)

    def observed(self, members: NDArray[np.intp]) -> int:
        distinct = members.astype(np.uint32)
        return int(_count_links(self._graph, distinct[None], distinct)[0])

    def expected(self, members: NDArray[np.intp]) -> float:
        counts = np.bincount(self._pool[members], minlength=len(self._density))
        return float(counts @ self._density @ counts - counts @ self._density.diagonal()) / 2

    def p_value(self, members: NDArray[np.intp], seed: int) -> float:
        """The probability of at least the observed links, from SMALLEST_P up."""
        if not (observed := self.observed(members)):
            return 1.0
        pools, rng = np.sort(self._pool[members]), np.random.default_rng(seed)
        count = max(DRAWS // len(members), FEWEST_SETS)
        estimate = self._tail(pools, observed, count, rng)
        if SMALLEST_P < estimate < OF_INTEREST:
            levels = math.log(estimate, KEPT_SHARE)
            estimate = self._tail(pools, observed, round(count * SECOND_LOOK / levels), rng)
        return max(estimate, SMALLEST_P)

    def _tail(self, pools: NDArray[np.intp], observed: int, count: int, rng: np.random.Generator) -> float:
        sets, links = self._random_sets(pools, count, rng)
        level, probability = 0, 1.0
        while True:
            level = min(max(np.sort(links)[-int(KEPT_SHARE * count)], level + 1), observed)
            kept = np.flatnonzero(links >= level)
            probability *= max(len(kept), 1) / count  # if none is left, the estimate errs on the high side
            if level == observed or not len(kept) or probability <= SMALLEST_P:
                return probability
            copies = np.resize(kept, count)
            sets, links = sets[copies], links[copies]
            _stir(self._graph, sets, links, self._draw(pools, self._pool_sizes[pools], count, rng), level)

    def _random_sets(self, pools: NDArray[np.intp], count: int, rng: np.random.Generator) -> tuple[Sets, Counts]:
        """Floyd's sampling: each draw has one protein more to choose from, which stands in for a repeat."""
        later_draws = np.searchsorted(pools, pools, "right") - np.arange(len(pools)) - 1
        choices = self._pool_sizes[pools] - later_draws
        sets = self._draw(pools, choices, count, rng)
        return sets, _count_links(self._graph, sets, self._by_degree[self._pool_starts[pools] + choices - 1])

    def _draw(self, pools: NDArray[np.intp], choices: NDArray[np.intp], count: int, rng: np.random.Generator) -> Sets:
        offsets = (rng.random((count, len(pools))) * choices).astype(np.intp)
        return self._by_degree[self._pool_starts[pools] + offsets]


def _pool_bounds(degrees: NDArray[np.intp]) -> NDArray[np.intp]:
    """Cut ascending degrees into pools, from the hubs down. Equal degrees share a pool."""
    bounds = [len(degrees)]
    while end := bounds[-1]:
        lowest = min(degrees[max(end - POOL_SIZE, 0)], degrees[end - 1] / POOL_SPREAD)
        start = int(np.searchsorted(degrees, lowest))
        bounds.append(start if start >= POOL_SIZE else 0)
    return np.array(bounds[::-1])


@lean_helper
def _links_to(graph: _Graph, protein: int, members: NDArray[np.uint32], is_member: NDArray[np.uint8]) -> int:
    """Go through the protein's partners or through the members, whichever is quicker."""
    start, end, total = graph.starts[protein], graph.starts[protein + 1], 0
    if np.int64(end - start) < PARTNERS_PER_BIT * len(members):
        for k in range(start, end):
            total += is_member[graph.partners[k]]
    else:
        for k in range(len(members)):
            total += (graph.bits[protein, members[k] >> 3] >> (members[k] & 7)) & 1
    return total


@kernel
def _count_links(graph: _Graph, sets: Sets, stand_ins: NDArray[np.uint32]) -> Counts:
    """A protein that is in its set already is first replaced by its column's stand-in."""
    links, is_member = np.zeros(len(sets), np.int64), np.zeros(len(graph.bits), np.uint8)
    for row in range(len(sets)):
        members = sets[row]
        for k in range(len(members)):
            if is_member[members[k]]:
                members[k] = stand_ins[k]
            links[row] += _links_to(graph, members[k], members[:k], is_member)
            is_member[members[k]] = 1
        for protein in members:
            is_member[protein] = 0
    return links


@kernel
def _stir(graph: _Graph, sets: Sets, links: Counts, offers: Sets, level: int) -> None:
    """Exchange each member for the protein on offer, unless its set has that or would fall below `level` links."""
    is_member = np.zeros(len(graph.bits), np.uint8)
    for row in range(len(sets)):
        members = sets[row]
        for protein in members:
            is_member[protein] = 1
        for k in range(len(members)):
            old, new = members[k], offers[row, k]
            if is_member[new]:
                continue
            lost = _links_to(graph, old, members, is_member)
            members[k] = new
            is_member[old] = 0
            gained = _links_to(graph, new, members, is_member)
            if links[row] + gained - lost >= level:
                links[row] += gained - lost
            else:
                members[k] = old
            is_member[members[k]] = 1
        for protein in members:
            is_member[protein] = 0
