"""Reasons to doubt a pair that all sampled matchings have."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from ppialign.evidence.candidates import Candidates
from ppialign.evidence.placement import Graphs, neighbourhood_fits
from ppialign.model.hits import group_maxima
from ppialign.model.levels import LIKELY
from ppialign.runtime.threads import Workers
from ppialign.runtime.types import Doubles
from ppialign.solver.kergm.problem import Columns, matched_values, row_of_entries, with_values

# Both were chosen on thinned copies of real networks, so that about one sure pair in fifty is wrong at the worst.
DOUBT_PER_LOSS = 10.0  # if each network lacks a third of the other's edges, a pair without a lead is a toss-up
LEAD_SCALE = 0.15  # of the Jaccard index; each such lead over the next best place divides the doubt by e

STRONG_BITS = 50.0, 100.0  # a hit goes from what chance may give to a sure homolog


def doubt_close_calls(
    frequencies: sparse.csr_array, graphs: Graphs, image: Columns, workers: Workers
) -> sparse.csr_array:
    """Move the frequency of a pair towards even odds unless its neighbours single it out.

    Where both networks lack edges, some wrong matchings conserve more than the true one. The chains start together,
    and may all stay in one of those, so their agreement alone is too sure.
    """
    first, second = graphs[0].matrix(), graphs[1].matrix()[image][:, image]
    conserved = first.multiply(second).nnz
    loss = (1 - conserved / max(first.nnz, 1)) * (1 - conserved / max(second.nnz, 1))
    steady = np.where(matched_values(frequencies, image) > LIKELY, image, -1)
    fits = neighbourhood_fits(graphs, np.arange(len(image)), image, steady, steady, workers)
    doubt = np.minimum(DOUBT_PER_LOSS * loss * np.exp((fits.best - fits.own) / LEAD_SCALE), 1)
    above_even = np.maximum(frequencies.data - LIKELY, 0)
    return with_values(frequencies, frequencies.data - doubt[row_of_entries(frequencies)] * above_even)


def doubt_rivalled_places(
    by_place: sparse.csr_array, candidates: Candidates, outside_bits: tuple[Doubles, Doubles]
) -> sparse.csr_array:
    """A protein with a strong hit elsewhere would have found its counterpart with at least half that score.

    Elsewhere is a likely hit, or any hit outside the other network: `outside_bits` has the best of each row and column.
    """
    hits, likely_bits = candidates.scores, candidates.bits * (candidates.probabilities.data >= LIKELY)
    rows, columns = row_of_entries(by_place), by_place.indices
    of_rows = np.maximum(outside_bits[0], group_maxima(row_of_entries(hits), likely_bits, hits.shape[0]))
    of_columns = np.maximum(outside_bits[1], group_maxima(hits.indices, likely_bits, hits.shape[1]))
    own = with_values(hits, candidates.bits)[rows, columns] if by_place.nnz else 0
    excess = np.maximum(of_rows[rows], of_columns[columns]) - 2 * own
    return with_values(by_place, by_place.data * np.interp(excess, STRONG_BITS, (1, 0)))
