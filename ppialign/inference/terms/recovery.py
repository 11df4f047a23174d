"""How many of the target's own annotations the sources alone would have given, beside its proteins' best hits."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.inference.terms.kernels import Indices
from ppialign.inference.terms.model import evenly, probabilities
from ppialign.inference.terms.voters import Voters
from ppialign.inference.terms.votes import Poll, in_blocks
from ppialign.inference.terms.weights import UNANNOTATED
from ppialign.model.arrays import membership, row_sizes
from ppialign.runtime.threads import Workers
from ppialign.runtime.types import Singles

MOST_JUDGED = 2000  # proteins; enough for two digits
SPECIFIC = 1 / 32  # of the sources' proteins, or 5 bits; more general terms are found by any method


def recovered_by_sources(voters: Voters, poll: Poll, annotated: Indices, pool: Workers) -> dict[str, int] | None:
    """The model, blind to the target's annotations, makes as many guesses as the best hits have terms.

    Returns None if the target has no annotations, or no best hit has a specific term.
    """
    judged, specific = evenly(annotated, MOST_JUDGED), poll.in_sources <= SPECIFIC
    if not len(judged):
        return None
    copied = _best_hit_terms(poll, judged)[:, specific]
    if not copied.nnz:
        return None
    blind = Poll(voters, without_rows(poll.terms, np.arange(voters.size)))

    def guess(block: Indices) -> tuple[Singles, NDArray[np.bool_]]:
        votes = blind.votes(block)
        votes = votes.select(np.flatnonzero(specific[votes.terms]))
        return probabilities(blind, votes, UNANNOTATED), votes.are_in(poll.own)

    chances, are_right = map(np.concatenate, zip(*pool.map(guess, in_blocks(judged)), strict=True))
    known = poll.own[judged][:, specific]
    return {
        "proteins": len(judged),
        "known": known.nnz,
        "guesses": copied.nnz,
        "by_model": int(are_right[np.argsort(-chances, kind="stable")[: copied.nnz]].sum()),
        "by_best_hits": int(copied.multiply(known).sum()),
    }


def _best_hit_terms(poll: Poll, proteins: Indices) -> sparse.csr_array:
    """For each of the proteins, the terms of its best annotated hit."""
    hits = poll.shares["hits"][proteins].sorted_indices()
    rows = np.flatnonzero(row_sizes(hits))
    return membership(rows, hits.argmax(axis=1).ravel()[rows], hits.shape) @ poll.terms


def without_rows(terms: sparse.csr_array, rows: Indices) -> sparse.csr_array:
    kept = np.setdiff1d(np.arange(terms.shape[0]), rows)
    return membership(kept, kept, (terms.shape[0],) * 2) @ terms
