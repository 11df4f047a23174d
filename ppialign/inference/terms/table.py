"""The table of predicted terms, in which each row names its evidence."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from ppialign.inference.terms.kernels import Indices, Sets, find_carriers
from ppialign.inference.terms.voters import KINDS, Voters
from ppialign.inference.terms.votes import LEAST_VOTES, Poll, Votes, as_sets
from ppialign.model.comparison import Comparison
from ppialign.model.functions import Functions
from ppialign.naming.readable import ids, labels
from ppialign.runtime.types import Singles

NAMED = 3  # proteins in a cell
NAMED_SHARE = 0.1  # of a row's votes; a kind with less is not named as evidence, and of nine one always has more
PRECEDENCE = 1000  # a row names counterparts before other hits, and those before the proteins around them
COLUMNS = {
    "protein": object,
    "term": object,
    "probability": float,
    "name": object,
    "term_name": object,
    "aspect": object,
    "information": float,
    "annotated": bool,
    "evidence": object,
    "source_species": object,
    "source_proteins": object,
    "neighbours_with_term": int,
    "neighbours": object,
    "paralogs": object,
}
_EVIDENCE = list(dict.fromkeys(kind.evidence for kind in KINDS.values()))
_BITS = np.array([1 << _EVIDENCE.index(kind.evidence) for kind in KINDS.values()], np.uint8)


@dataclass(frozen=True, eq=False)
class Offers:
    """The rows as arrays. `evidence` has a bit for each word that the row names."""

    proteins: Indices
    terms: Indices
    probabilities: Singles
    evidence: NDArray[np.uint8]

    @classmethod
    def of(cls, votes: Votes, probabilities: Singles) -> Offers:
        is_named = votes.shares >= NAMED_SHARE * np.maximum(votes.shares.sum(axis=0), LEAST_VOTES)
        return cls(votes.proteins, votes.terms, probabilities, np.bitwise_or.reduce(is_named * _BITS[:, None]))

    @classmethod
    def joined(cls, parts: Sequence[Offers]) -> Offers:
        none = cls(np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0, np.float32), np.empty(0, np.uint8))
        return cls(*(np.concatenate([getattr(part, name) for part in (none, *parts)]) for name in vars(none)))

    def best(self, top: int | None) -> Offers:
        """The most probable first. Ties stay in order of protein."""
        order = np.argsort(-self.probabilities, kind="stable")[:top]
        return Offers(*(values[order] for values in vars(self).values()))


def no_terms() -> pd.DataFrame:
    """The table without a row.

    Returns:
        A data frame with the columns of `predict_terms`.

    >>> list(no_terms())[:3]
    ['protein', 'term', 'probability']
    """
    return pd.DataFrame({name: pd.Series(dtype=kind) for name, kind in COLUMNS.items()})


def term_table(
    offers: Offers, comparison: Comparison, functions: Functions, voters: Voters, poll: Poll
) -> pd.DataFrame:
    if not len(offers.terms):
        return no_terms()
    target = comparison[voters.species[0]]
    everyone = np.concatenate(
        [ids(comparison[s], nodes) for s, nodes in zip(voters.species, voters.nodes, strict=True)]
    )
    species = np.repeat(np.array(comparison.species, object)[voters.species], [len(own) for own in voters.nodes])
    by_protein = np.argsort(offers.proteins, kind="stable")

    def carriers(voting: sparse.csr_array, most: int = NAMED) -> tuple[Indices, Indices]:
        """How many of these voters have each row's term, and those that count most, filled up with -1."""
        strongest = _strongest_first(voting)
        starts = np.searchsorted(offers.proteins[by_protein], np.arange(voters.size + 1))
        counts, first = np.zeros(len(by_protein), np.intp), np.full((len(by_protein), most), -1)
        scratch = np.full(len(functions.terms), -1)
        find_carriers(starts, offers.terms[by_protein], strongest, as_sets(poll.terms), scratch, counts, first)
        counts[by_protein], first[by_protein] = counts.copy(), first.copy()
        return counts, first

    def by_term(values: Sequence[object]) -> NDArray[np.object_]:
        return np.array(values, object)[offers.terms]

    shares = poll.shares
    indirect = shares["neighbours of counterparts"] + shares["counterparts of companions"]
    in_sources = carriers(PRECEDENCE * (PRECEDENCE * shares["counterparts"] + shares["hits"]) + indirect)[1]
    source_species, source_proteins = _cells(in_sources, species, everyone)
    in_network = carriers(
        shares["neighbours"] + shares["companions"] + shares["second neighbours"] + shares["interologs"]
    )[1]
    words = np.empty(1 << len(_EVIDENCE), object)
    for bits in range(len(words)):
        words[bits] = tuple(word for place, word in enumerate(_EVIDENCE) if bits >> place & 1)
    information = np.log2(poll.n_annotated / np.maximum(poll.terms.sum(axis=0), 1)).round(2)
    columns = {
        "protein": everyone[offers.proteins],
        "term": by_term(functions.terms),
        "probability": offers.probabilities.astype(np.float64).round(4),
        "name": labels(target, voters.nodes[0][offers.proteins]),
        "term_name": by_term([functions.names.get(term, "") for term in functions.terms]),
        "aspect": by_term([functions.aspects.get(term, "") for term in functions.terms]),
        "information": information[offers.terms],
        "annotated": poll.annotated[offers.proteins] > 0,
        "evidence": words[offers.evidence],
        "source_species": source_species,
        "source_proteins": source_proteins,
        "neighbours_with_term": carriers(shares["neighbours"], most=0)[0],
        "neighbours": _cells(in_network, everyone)[0],
        "paralogs": _cells(carriers(shares["paralogs"])[1], everyone)[0],
    }
    return pd.DataFrame({name: pd.Series(columns[name], dtype=kind) for name, kind in COLUMNS.items()}, copy=False)


def _strongest_first(shares: sparse.csr_array) -> Sets:
    starts, columns = as_sets(shares)
    rows = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    # Positive floats are ordered as their bits are, so one sort of whole numbers does for rows and shares.
    return starts, columns[np.argsort((rows << 32) - shares.data.astype(np.float32).view(np.int32), kind="stable")]


def _cells(voters: Indices, *names: NDArray[np.object_]) -> list[NDArray[np.object_]]:
    """Each row of voters as a tuple, in each kind of name. Rows repeat often, and then share their tuple."""
    codes, keys = pd.factorize(np.ravel_multi_index(tuple(voters.T + 1), (len(names[0]) + 1,) * NAMED))
    distinct = np.empty((len(keys), NAMED), np.intp)
    distinct[codes] = voters
    sizes, cells = (distinct >= 0).sum(axis=1), []
    for own in names:
        tuples = np.empty(len(keys), object)
        tuples.fill(())
        for size in range(1, NAMED + 1):
            rows = np.flatnonzero(sizes == size)
            tuples[rows] = np.fromiter(zip(*own[distinct[rows, :size].T].tolist(), strict=True), object, len(rows))
        cells.append(tuples[codes])
    return cells
