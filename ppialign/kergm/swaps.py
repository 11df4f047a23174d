"""The annealer's inner loop: move a row to another column, swapping with the row that is there.

A visit weighs every column that would conserve one of the row's edges or has an affinity to it, and draws one with
probability `∝ exp(gain / T)` by the Gumbel-max trick. The noise is drawn first, so most swaps fall to a bound on the
other row's gain without a look at its edges.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ppialign.compilation import kernel
from ppialign.kergm.problem import Floats, Indices

Pattern = tuple[Indices, Indices]  # a graph's starts and neighbours
Csr = tuple[Indices, Indices, Floats]

# image: each row's column. owner: each column's row. One past the last row or column stands for "none".
# conserved, affinity: what each row gains where it is. covered: each column's neighbours that have an owner.
State = tuple[Indices, Indices, Floats, Floats, Indices]


@kernel
def _edge_kernel(features1: Floats | None, entry1: int, features2: Floats | None, entry2: int) -> np.float32:
    if features1 is None or features2 is None:
        return np.float32(1)
    total = np.float32(0)
    for d in range(features1.shape[1]):
        total += features1[entry1, d] * features2[entry2, d]
    return total


@kernel
def _affinity(affinities: Csr, i: int, a: int) -> np.float32:
    starts, columns, values = affinities
    low, high = np.int64(starts[i]), np.int64(starts[i + 1])
    while low < high:
        middle = (low + high) >> 1
        if columns[middle] == a:
            return values[middle]
        if columns[middle] < a:
            low = middle + 1
        else:
            high = middle
    return np.float32(0)


@kernel
def place(
    rows: Indices,
    targets: Indices,
    graph1: Pattern,
    features1: Floats | None,
    graph2: Pattern,
    features2: Floats | None,
    affinities: Csr,
    state: State,
    marks: Indices,
) -> None:
    """Put rows without a column on their targets, and take rows with one off it. `marks` is all zero, and stays so."""
    (starts1, neighbours1), (starts2, neighbours2) = graph1, graph2
    image, owner, conserved, affinity, covered = state
    no_row, no_column = len(starts1) - 1, len(starts2) - 1
    for step in range(len(rows)):
        i, a = rows[step], targets[step]
        if i == no_row:
            continue
        sign = 1 if image[i] == no_column else -1
        for entry in range(starts2[a], starts2[a + 1]):
            marks[neighbours2[entry]] = entry + 1
            covered[neighbours2[entry]] += sign
        total = np.float32(0)
        for entry in range(starts1[i], starts1[i + 1]):
            k = neighbours1[entry]
            if marks[image[k]]:
                value = _edge_kernel(features1, entry, features2, marks[image[k]] - 1)
                conserved[k] += sign * value
                total += value
        for entry in range(starts2[a], starts2[a + 1]):
            marks[neighbours2[entry]] = 0
        image[i], owner[a] = (np.int64(a), np.int64(i)) if sign > 0 else (no_column, no_row)
        conserved[i], affinity[i] = total, _affinity(affinities, i, a)


@kernel
def visit(
    rows: Indices,
    draws: Indices,
    noise: Floats,
    temperature: np.float32,
    penalty: np.float32,
    graph1: Pattern,
    features1: Floats | None,
    graph2: Pattern,
    features2: Floats | None,
    affinities: Csr,
    limits: Floats,
    largest_kernel: np.float32,
    state: State,
) -> None:
    """Visit each of `rows`, maximising `affinities + conserved − penalty · induced`.

    `limits[j]` holds the most that row j can gain from edges and from affinity; −inf keeps it where it is.
    `draws` has a random number for each visit, and `noise` is a table of Gumbel numbers whose length is a power of 2.
    """
    (starts1, neighbours1), (starts2, neighbours2) = graph1, graph2
    hit_starts, hit_columns, hit_values = affinities
    image, owner, conserved, affinity, covered = state
    no_row, n_columns = len(starts1) - 1, len(starts2) - 1
    gains = np.zeros(n_columns, np.float32)
    candidates = np.empty(n_columns + 1, np.uint32)
    listed = np.zeros(n_columns, np.uint8)
    marks = np.zeros(n_columns + 1, np.uint32)  # for the neighbours of the row's column: that edge's entry + 1
    movers, places = np.empty(4, np.uint32), np.empty(4, np.uint32)
    wrap = np.uint32(len(noise) - 1)

    for step in range(len(rows)):
        i, draw = rows[step], draws[step]
        home = image[i]
        for entry in range(starts2[home], starts2[home + 1]):
            marks[neighbours2[entry]] = entry + 1

        # One column at random, so that a row with nothing to gain still moves.
        candidates[0] = (np.int64(draw >> 1) * n_columns) >> 31
        listed[candidates[0]], count = 1, np.uint64(1)
        for entry in range(hit_starts[i], hit_starts[i + 1]):
            a = candidates[count] = hit_columns[entry]
            gains[a] = hit_values[entry]
            count += np.uint64(listed[a] == 0)
            listed[a] = 1
        for entry1 in range(starts1[i], starts1[i + 1]):
            b = image[neighbours1[entry1]]
            for entry2 in range(starts2[b], starts2[b + 1]):
                a = candidates[count] = neighbours2[entry2]
                gains[a] += _edge_kernel(features1, entry1, features2, entry2)
                count += np.uint64(listed[a] == 0)
                listed[a] = 1
            if marks[b]:  # swapping the ends of a conserved edge keeps it, though both rows count it as lost
                candidates[count] = b
                gains[b] += np.float32(2) * _edge_kernel(features1, entry1, features2, marks[b] - 1)
                count += np.uint64(listed[b] == 0)
                listed[b] = 1

        best, choice = conserved[i] + affinity[i] + temperature * noise[draw & wrap], home
        reach = np.float32(covered[home])
        for position in range(count):
            a = candidates[position]
            j = owner[a]
            gain = gains[a] + temperature * noise[np.uint32(draw + np.uint32(position) + 1) & wrap]
            gains[a], listed[a] = 0, 0
            if j == no_row:
                gain -= penalty * (np.float32(covered[a]) - np.float32(marks[a] != 0) - reach)
            else:
                gain -= conserved[j] + affinity[j]
                edge_limit = min(limits[j, 0], reach * largest_kernel)
                if gain + edge_limit + limits[j, 1] <= best or j == i:
                    continue
                if limits[j, 1] > 0:
                    gain += _affinity(affinities, j, home)
                    if gain + edge_limit <= best:
                        continue
                for entry in range(starts1[j], starts1[j + 1]):
                    mark = marks[image[neighbours1[entry]]]
                    if mark:
                        gain += _edge_kernel(features1, entry, features2, mark - 1)
            if gain > best:
                best, choice = gain, a

        for entry in range(starts2[home], starts2[home + 1]):
            marks[neighbours2[entry]] = 0
        if choice != home:
            movers[0], movers[1], movers[2], movers[3] = i, owner[choice], i, owner[choice]
            places[0], places[1], places[2], places[3] = home, choice, choice, home
            place(movers, places, graph1, features1, graph2, features2, affinities, state, marks)
