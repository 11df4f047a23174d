"""The annealer's inner loop: move a row to another column, swapping with the row that is there.

The Metropolis threshold is drawn first, so that most proposals fall to a bound without a look at any edge.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ppialign.runtime.compilation import lean_helper, lean_kernel
from ppialign.solver.kergm.problem import Csr, Floats, Indices, Whole

Pattern = tuple[Indices, Indices]  # a graph's starts and neighbours


class Wiring(NamedTuple):
    rows: Pattern
    columns: Pattern
    bits: Indices  # bit `b & fold` of row a is set for each edge (a, b) of the columns
    fold: np.uint32


class Gains(NamedTuple):
    affinities: Csr
    limits: Floats  # the most that each row can gain from edges, and from affinity; −inf keeps it where it is
    largest_kernel: np.float32


class State(NamedTuple):
    image: Indices  # each row's column
    owner: Indices  # each column's row, or the number of rows if it is free
    conserved: Floats  # what each row gains from its edges where it is
    affinity: Floats
    covered: Indices  # each column's neighbours that have an owner
    tally: Indices  # room for a scan. Its first row is zero between scans.


class Level(NamedTuple):
    """One temperature of a schedule."""

    budget: int  # of work
    thresholds: Floats
    penalty: np.float32
    movable: Indices
    scan_share: float
    heat: Floats  # a factor on each row's temperature, and a last 1 for a free column
    seed: np.uint64


THRESHOLDS = 4096  # quantiles of T·log(uniform), which a move draws from
MOVE_COST = 20  # work is counted in edges visited, and a proposal takes as long as this many
SCAN_NOISE = 0.5  # of the temperature
RECOVERY = 0.5  # a scan expects a displaced row to regain this share of its score
u64 = np.uint64


@lean_helper
def _find(starts: Indices, indices: Indices, row: Whole, column: Whole) -> Whole:
    """The entry of a sparse matrix at this row and column, or -1."""
    low, size = u64(starts[row]), u64(starts[row + 1] - starts[row])
    if size == 0:
        return -1
    while size > 1:
        half = size >> u64(1)
        low += half if indices[low + half] <= column else u64(0)
        size -= half
    return np.int64(low) if indices[low] == column else -1


@lean_helper
def _bit(bits: Indices, a: Whole, b: Whole) -> Whole:
    return np.int64((bits[a, np.uint32(b >> 5)] >> (b & 31)) & 1)


@lean_helper
def _entry(bits: Indices, a: Whole, b: Whole) -> Whole:
    """The entry of an edge: that of its word's first edge, plus the lower bits that are set."""
    word = u64(b >> 5)
    count = u64(bits[a, word]) & ((u64(1) << u64(b & 31)) - u64(1))
    count -= (count >> u64(1)) & u64(0x55555555)
    count = (count & u64(0x33333333)) + ((count >> u64(2)) & u64(0x33333333))
    count = (((count + (count >> u64(4))) & u64(0x0F0F0F0F)) * u64(0x01010101) >> u64(24)) & u64(63)
    return np.int64(bits[a, word + u64(bits.shape[1] >> 1)] + count)


@lean_helper
def _edge_value(
    features1: Floats | None,
    entry: Whole,
    features2: Floats | None,
    wiring: Wiring,
    a: Whole,
    b: Whole,
) -> np.float32:
    """The kernel between an edge of the rows and the pair (a, b), which is 0 unless that is an edge."""
    _, graph2, bits, fold = wiring
    if features1 is None and fold >= len(bits):
        return np.float32(_bit(bits, a, b))
    found = -1
    if _bit(bits, a, b & fold):
        found = _entry(bits, a, b) if fold >= len(bits) else _find(graph2[0], graph2[1], a, b)
    if features1 is None or features2 is None or found < 0:
        return np.float32(found >= 0)
    total = np.float32(0)
    for d in range(features1.shape[1]):
        total += features1[entry, d] * features2[u64(found), d]
    return total


@lean_helper
def _conserves(
    i: Whole,
    a: Whole,
    features1: Floats | None,
    features2: Floats | None,
    wiring: Wiring,
    image: Indices,
) -> np.float32:
    """What row i gains from its edges on column a."""
    starts, neighbours = wiring.rows
    total = np.float32(0)
    for entry in range(starts[i], starts[i + 1]):
        total += _edge_value(features1, entry, features2, wiring, a, image[neighbours[entry]])
    return total


@lean_kernel
def count_conserved(
    features1: Floats | None,
    features2: Floats | None,
    wiring: Wiring,
    image: Indices,
    out: Floats,
) -> None:
    for i in range(len(image)):
        out[i] = _conserves(np.uint32(i), image[i], features1, features2, wiring, image)


@lean_helper
def _affinity(affinities: Csr, i: Whole, a: Whole) -> np.float32:
    found = _find(affinities[0], affinities[1], i, a)
    return np.float32(affinities[2][found]) if found >= 0 else np.float32(0)


@lean_helper
def _draw(seed: np.uint64) -> np.uint64:
    """Knuth's linear congruential generator. Only its high bits are used."""
    return seed * u64(6364136223846793005) + u64(1442695040888963407)


@lean_helper
def _below(count: Whole, seed: np.uint64) -> np.uint32:
    return np.uint32((u64(count) * (seed >> u64(32))) >> u64(32))


@lean_helper
def _propose(i: Whole, seed: np.uint64, graph1: Pattern, graph2: Pattern, affinities: Csr, image: Indices) -> np.uint32:
    """A column for row i: a hit half the time, else nearly always one that would conserve an edge."""
    (starts1, neighbours1), (starts2, neighbours2), (hit_starts, hit_columns, _) = graph1, graph2, affinities
    kind = (seed >> u64(28)) & u64(15)
    if kind >= 8 and hit_starts[i] < hit_starts[i + 1]:
        return hit_columns[hit_starts[i] + _below(hit_starts[i + 1] - hit_starts[i], seed)]
    if kind and starts1[i] < starts1[i + 1]:
        b = image[neighbours1[starts1[i] + _below(starts1[i + 1] - starts1[i], seed)]]
        if starts2[b] < starts2[b + 1]:
            a = neighbours2[starts2[b] + _below(starts2[b + 1] - starts2[b], _draw(seed))]
            return b if a == image[i] else a  # the edge is conserved already, and would be with its ends swapped
    return _below(len(starts2) - 1, _draw(seed))


@lean_helper
def _scan(
    i: Whole,
    fallback: np.uint32,
    seed: np.uint64,
    level: Level,
    wiring: Wiring,
    limits: Floats,
    state: State,
) -> tuple[np.uint32, Whole]:
    """The most promising of all columns where row i would conserve two edges or more, and the work that took.

    Random proposals would take thousands of tries to find a better place for a hub.
    """
    (starts1, neighbours1), (starts2, neighbours2) = wiring.rows, wiring.columns
    image, owner, conserved, affinity, covered, tally = state
    thresholds, penalty = level.thresholds, level.penalty
    count, work = u64(0), np.int64(0)
    for entry1 in range(starts1[i], starts1[i + 1]):
        b = image[neighbours1[entry1]]
        work += np.int64(starts2[b + 1] - starts2[b])
        for entry2 in range(starts2[b], starts2[b + 1]):
            a = tally[1, count] = neighbours2[entry2]
            tally[0, a] += 1
            count += u64(tally[0, a] == 2)
    best, choice = np.float32(-np.inf), fallback
    for position in range(count):
        a, seed = tally[1, position], _draw(seed)
        j = owner[a]
        gain = np.float32(tally[0, a]) - np.float32(SCAN_NOISE) * thresholds[_below(THRESHOLDS, seed)]
        if j == len(image):
            gain -= penalty * (np.float32(covered[a]) - np.float32(covered[image[i]]))
        elif j != i and limits[j, 0] >= 0:
            gain -= np.float32(1 - RECOVERY) * (conserved[j] + affinity[j])
        else:
            continue
        if gain > best:
            best, choice = gain, a
    for entry1 in range(starts1[i], starts1[i + 1]):
        b = image[neighbours1[entry1]]
        for entry2 in range(starts2[b], starts2[b + 1]):
            tally[0, neighbours2[entry2]] = 0
    return choice, work


@lean_helper
def _tell_neighbours(
    row: Whole, old: Whole, new: Whole, features1: Floats | None, features2: Floats | None, wiring: Wiring, state: State
) -> np.int64:
    """Update what the neighbours of a row conserve, now that it has moved. Returns the work done."""
    starts, neighbours = wiring.rows
    image, _, conserved, _, _, _ = state
    for entry in range(starts[row], starts[row + 1]):
        k = neighbours[entry]
        gained = _edge_value(features1, entry, features2, wiring, new, image[k])
        conserved[k] += gained - _edge_value(features1, entry, features2, wiring, old, image[k])
    return 2 * np.int64(starts[row + 1] - starts[row])


@lean_helper
def _cover(column: Whole, change: Whole, graph: Pattern, covered: Indices) -> np.int64:
    """Tell a column's neighbours that it was taken or freed. Returns the work done."""
    starts, neighbours = graph
    for entry in range(starts[column], starts[column + 1]):
        covered[neighbours[entry]] += change
    return np.int64(starts[column + 1] - starts[column]) // 2


@lean_kernel
def swap(
    level: Level, features1: Floats | None, features2: Floats | None, wiring: Wiring, gains: Gains, state: State
) -> None:
    """Make Metropolis moves on `affinities + conserved − penalty·induced` until the budget of work is spent.

    The features are arguments of their own, so that Numba drops their branches for the constant kernel.
    """
    budget, thresholds, penalty, movable, scan_share, heat, seed = level
    graph1, graph2 = wiring.rows, wiring.columns
    starts1, _ = graph1
    affinities, limits, largest_kernel = gains
    image, owner, conserved, affinity, covered, _ = state
    work = scanned = np.int64(0)
    while work < budget:
        seed = _draw(seed)
        i, needed = movable[_below(len(movable), seed)], thresholds[(seed >> u64(20)) & u64(THRESHOLDS - 1)]
        seed = _draw(seed)
        home, a = image[i], _propose(i, seed, graph1, graph2, affinities, image)
        seed, degree = _draw(seed), np.int64(starts1[i + 1] - starts1[i])
        if scanned < scan_share * work and degree > 1:
            a, cost = _scan(i, a, seed, level, wiring, limits, state)
            work, scanned = work + cost, scanned + cost
        work += MOVE_COST
        j = owner[a]
        if j == i:
            continue
        swaps = j < len(image)
        needed *= max(heat[i], heat[j])

        # `needed` becomes what the two rows' edges must gain in their new places.
        affinity_i, affinity_j = _affinity(affinities, i, a), np.float32(0)
        needed += conserved[i] + affinity[i] - affinity_i
        limit_i, limit_j = min(limits[i, 0], largest_kernel * np.float32(covered[a])), np.float32(0)
        if swaps:
            needed += conserved[j] + affinity[j]
            limit_j = min(limits[j, 0], largest_kernel * np.float32(covered[home]))
            if limit_i + limit_j + limits[j, 1] < needed:
                continue
            affinity_j = _affinity(affinities, j, home)
            needed -= affinity_j
        else:
            adjacent = _edge_value(None, 0, None, wiring, a, home)
            needed += penalty * (np.float32(covered[a]) - adjacent - np.float32(covered[home]))
        if limit_i + limit_j < needed:
            continue

        if swaps:
            image[j] = home
        conserved_i = _conserves(i, a, features1, features2, wiring, image)
        conserved_j = np.float32(-np.inf if swaps else 0)
        work += degree
        if swaps and conserved_i + limit_j >= needed:
            image[i] = a
            conserved_j = _conserves(j, home, features1, features2, wiring, image)
            work += np.int64(starts1[j + 1] - starts1[j])
        if conserved_i + conserved_j < needed:
            image[i] = home
            if swaps:
                image[j] = a
            continue

        image[i], owner[a], owner[home] = a, i, j
        for row, old, new in ((i, home, a), (j, a, home)):
            if row < len(image):
                work += _tell_neighbours(row, old, new, features1, features2, wiring, state)
        conserved[i], affinity[i] = conserved_i, affinity_i
        if swaps:
            conserved[j], affinity[j] = conserved_j, affinity_j
        else:
            work += _cover(a, 1, graph2, covered) + _cover(home, -1, graph2, covered)
