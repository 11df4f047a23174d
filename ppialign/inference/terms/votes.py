"""The votes for each protein's terms, and the named features that are made of them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.inference.terms.kernels import Indices, Sets, look_up, tally
from ppialign.inference.terms.voters import KINDS, Voters, as_shares
from ppialign.model.arrays import row_sizes
from ppialign.runtime.types import Singles

LEAST_VOTES = 0.08  # a term with less, summed over the kinds, hardly ever reaches the table
BLOCK = 64  # proteins whose terms are weighed at once; their arrays then fit the processor's cache
IMAGINED = 200  # proteins that are added to every count, so that a handful of annotations set no frequency
TYPICAL_FREQUENCY = 0.02  # features are centred here, which keeps their weights apart
TYPICAL_RECORD = 0.3  # the share of the counterparts' votes that are right, until a term has a record of its own
NO_VOTES = 0.01  # keeps the logarithm finite


def in_blocks(proteins: Indices) -> list[Indices]:
    return [proteins[start : start + BLOCK] for start in range(0, len(proteins), BLOCK)]


def narrowed(matrix: sparse.csr_array) -> sparse.csr_array:
    """The same matrix with 32-bit indices, so that `as_sets` need not copy it for each block."""
    return sparse.csr_array((matrix.data, *as_sets(matrix)[::-1]), shape=matrix.shape)


def as_sets(matrix: sparse.csr_array) -> Sets:
    return np.asarray(matrix.indptr, np.int32), np.asarray(matrix.indices, np.int32)


@dataclass(frozen=True, eq=False)
class Votes:
    """Row k proposes `terms[k]` for `proteins[k]`, and `shares` has the votes of each kind for it."""

    proteins: Indices
    terms: Indices
    shares: Singles  # kinds by rows
    known: NDArray[np.bool_]  # whether the protein has the term already

    def select(self, rows: Indices) -> Votes:
        return Votes(self.proteins[rows], self.terms[rows], self.shares[:, rows], self.known[rows])

    def are_in(self, terms: sparse.csr_array) -> NDArray[np.bool_]:
        return _are_in(terms, self.proteins, self.terms)


class Poll:
    """The voters with their terms. A protein's own terms enter none of its features, so they can judge the model."""

    def __init__(self, voters: Voters, terms: sparse.csr_array) -> None:
        """`terms` has a row for each voter, with ancestors."""
        self.terms, self.own = terms, narrowed(terms[: voters.size])
        is_annotated = (row_sizes(terms) > 0).astype(np.float32)
        self.annotated = is_annotated[: voters.size]
        self.n_annotated = int(is_annotated.sum())
        counted = sparse.diags_array(is_annotated)
        self.shares = {name: as_shares(voters.weights[name] @ counted, kind.doubt) for name, kind in KINDS.items()}
        self._turnout = np.array([shares.sum(axis=1) for shares in self.shares.values()], np.float32)
        by_kind = sparse.vstack(list(self.shares.values()), format="csr", dtype=np.float32)
        by_protein = by_kind[np.arange(by_kind.shape[0]).reshape(len(KINDS), -1).T.ravel()]
        by_protein.eliminate_zeros()
        self._arrays = as_sets(by_protein), by_protein.data, as_sets(terms)

        in_source = is_annotated * (np.arange(len(is_annotated)) >= voters.size)
        conserved = np.minimum(voters.weights["counterparts"].sum(axis=0), 1) * in_source
        self.in_sources = _frequencies(terms, in_source)
        self.in_conserved = _frequencies(terms, conserved)
        # The target's own counts take over from the conserved proteins' as they grow.
        self._carriers = self.own.sum(axis=0).astype(np.float32) + IMAGINED * self.in_conserved
        self._population = float(self.annotated.sum()) + IMAGINED
        self.frequency = self._carriers / self._population
        self.studied = 1 - IMAGINED / self._population
        judged = sparse.diags_array(self.annotated) @ self.shares["counterparts"] @ terms
        self._votes_cast = judged.sum(axis=0).astype(np.float32)
        self._votes_right = judged.multiply(self.own).sum(axis=0).astype(np.float32)

    def votes(self, proteins: Indices) -> Votes:
        """The terms that get enough votes, for one block of proteins."""
        width = self.terms.shape[1]
        scratch = np.zeros((width, len(KINDS) + 1), np.float32), np.empty(width + 1, np.intp)
        rows, terms = np.empty((2, len(proteins) * width), np.intp)
        shares = np.empty((len(rows), len(KINDS)), np.float32)
        count = tally(proteins, *self._arrays, LEAST_VOTES, *scratch, rows, terms, shares)
        rows, terms = rows[:count], terms[:count].copy()
        return Votes(proteins[rows], terms, shares[:count].T.copy(), _are_in(self.own, proteins[rows], terms))

    def features(self, votes: Votes) -> Iterator[tuple[str, Singles]]:
        """Each feature's name, and its value for each row."""
        terms, known, annotated = votes.terms, votes.known, self.annotated[votes.proteins]
        in_target = np.log((self._carriers[terms] - known) / (self._population * TYPICAL_FREQUENCY))
        in_sources = np.log(self.in_sources[terms] / TYPICAL_FREQUENCY)
        yield "intercept", np.ones_like(in_target)
        yield "frequency", in_target
        yield "frequency squared", in_target**2
        yield "frequency in sources", in_sources
        yield "frequency in sources squared", in_sources**2
        yield "frequency in conserved proteins", np.log(self.in_conserved[terms] / TYPICAL_FREQUENCY)
        yield "frequency x frequency in sources", in_target * in_sources

        turnouts = self._turnout[:, votes.proteins]
        for name, share, turnout in zip(KINDS, votes.shares, turnouts, strict=True):
            yield name, share
            yield f"{name}, root", np.sqrt(share)
            yield f"{name}, turnout", turnout

        # The kinds repeat each other, so their sum counts for less than its parts.
        total = votes.shares.sum(axis=0)
        log_total = np.log(total + NO_VOTES)
        yield "all votes, logarithm", log_total
        yield "all votes, squared", total**2
        yield "all votes x frequency", total * in_target
        yield "all votes, logarithm x frequency", log_total * in_target
        yield "all votes, logarithm x frequency in sources", log_total * in_sources
        yield "turnout x frequency", turnouts.sum(axis=0) * in_target

        # Some terms carry over between species and others do not.
        counterparts = votes.shares[0]
        right = np.maximum(self._votes_right[terms] - counterparts * known, 0) + TYPICAL_RECORD
        cast = np.maximum(self._votes_cast[terms] - counterparts * annotated, 0) + 1
        record = np.log(right / cast / TYPICAL_RECORD)
        yield "record of the term", record
        yield "record of the term x counterparts", record * np.sqrt(counterparts)


def _are_in(matrix: sparse.csr_array, rows: Indices, columns: Indices) -> NDArray[np.bool_]:
    found = np.empty(len(rows), np.bool_)
    look_up(as_sets(matrix), rows, columns, np.full(matrix.shape[1], -1), found)
    return found


def _frequencies(terms: sparse.csr_array, weights: Singles) -> Singles:
    """The weighted share of the proteins that have each term. One that none has counts as half a protein's."""
    return np.asarray((weights @ terms + 0.5) / (weights.sum() + IMAGINED), np.float32)
