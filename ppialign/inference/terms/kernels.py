"""Loops over one protein's terms at a time, so that no matrix of all proteins by all terms is formed."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ppialign.runtime.compilation import lean_kernel
from ppialign.runtime.types import Singles

Indices = NDArray[np.intp]
Sets = tuple[NDArray[np.int32], NDArray[np.int32]]  # where each row of a CSR matrix starts, and its columns


@lean_kernel
def tally(
    proteins: Indices,
    voters: Sets,
    weights: Singles,
    terms_of: Sets,
    least: float,
    sums: Singles,
    touched: Indices,
    rows: Indices,
    terms: Indices,
    votes: Singles,
) -> int:
    """List the terms whose votes add up to `least`, and return their number.

    `voters` has a row for each protein and kind, `sums` is zero with a row for each term and a column for each kind and
    one more, and `votes` gets a row for each term that is listed.
    """
    kinds, count = votes.shape[1], 0
    for row in range(len(proteins)):
        found = 0
        for kind in range(kinds):
            own = proteins[row] * kinds + kind
            for entry in range(voters[0][own], voters[0][own + 1]):
                voter, weight = voters[1][entry], weights[entry]
                for place in range(terms_of[0][voter], terms_of[0][voter + 1]):
                    term = terms_of[1][place]
                    touched[found] = term
                    found += sums[term, kinds] == 0
                    sums[term, kind] += weight
                    sums[term, kinds] += weight
        for place in range(found):
            term = touched[place]
            if sums[term, kinds] >= least:
                rows[count], terms[count] = row, term
                for kind in range(kinds):
                    votes[count, kind] = sums[term, kind]
                count += 1
            for kind in range(kinds + 1):
                sums[term, kind] = 0
    return count


@lean_kernel
def look_up(sets: Sets, rows: Indices, columns: Indices, holder: Indices, found: NDArray[np.bool_]) -> None:
    """Whether each row has its column. Equal rows follow each other, and `holder` starts as -1 for each column."""
    for k in range(len(rows)):
        if k == 0 or rows[k] != rows[k - 1]:
            for entry in range(sets[0][rows[k]], sets[0][rows[k] + 1]):
                holder[sets[1][entry]] = rows[k]
        found[k] = holder[columns[k]] == rows[k]


@lean_kernel
def best_below(starts: Indices, terms: Indices, values: Singles, ancestry: Sets, best: Singles, below: Singles) -> None:
    """For each term in each run from one start to the next, the highest value among its descendants in that run."""
    for run in range(len(starts) - 1):
        for row in range(starts[run], starts[run + 1]):
            best[terms[row]] = 0
        for row in range(starts[run], starts[run + 1]):
            for place in range(ancestry[0][terms[row]], ancestry[0][terms[row] + 1]):
                ancestor = ancestry[1][place]
                if ancestor != terms[row]:
                    best[ancestor] = max(best[ancestor], values[row])
        for row in range(starts[run], starts[run + 1]):
            below[row] = best[terms[row]]


@lean_kernel
def find_carriers(
    starts: Indices, terms: Indices, voters: Sets, terms_of: Sets, row_of: Indices, counts: Indices, first: Indices
) -> None:
    """For each protein's run of terms, count its voters that have the term, and note the first few.

    `row_of` starts as -1 for each term, and `counts` as 0 for each row.
    """
    for protein in range(len(starts) - 1):
        if starts[protein] == starts[protein + 1]:
            continue
        for row in range(starts[protein], starts[protein + 1]):
            row_of[terms[row]] = row
        for entry in range(voters[0][protein], voters[0][protein + 1]):
            voter = voters[1][entry]
            for place in range(terms_of[0][voter], terms_of[0][voter + 1]):
                row = row_of[terms_of[1][place]]
                if row >= starts[protein]:
                    if counts[row] < first.shape[1]:
                        first[row, counts[row]] = voter
                    counts[row] += 1
