"""From a comparison and its annotations to the terms that one species' proteins lack."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ppialign.inference.terms.kernels import Indices, best_below
from ppialign.inference.terms.model import Weights, corrected, fixed_weights, probabilities, surprises
from ppialign.inference.terms.recovery import recovered_by_sources
from ppialign.inference.terms.table import Offers, term_table
from ppialign.inference.terms.voters import Voters, find_voters
from ppialign.inference.terms.votes import Poll, Votes, as_sets, in_blocks, narrowed
from ppialign.model.comparison import Comparison
from ppialign.model.functions import Functions
from ppialign.model.levels import LIKELY
from ppialign.runtime.threads import workers
from ppialign.runtime.types import Singles

LEAST_PROBABILITY = 0.02
LEAST_GAIN = 2  # the evidence must double a term's odds: that most proteins are in the cytoplasm is no prediction
MOST_TERMS = 100  # for one protein; the rest are remote chances that would be most of the table
MOST_ROWS = 1_000_000  # as many as a spreadsheet holds
LEAST_EXAMPLES = 100  # fewer annotated proteins are mostly one laboratory's favourites, which would mislead a fit
TOP = 100  # the rows that the expectation speaks of


@dataclass(frozen=True, eq=False, repr=False)
class TermPredictions:
    """What `predict_terms` finds.

    Args:
        table: one row for each protein and term, the most probable first.
        expectation: how good the rows should be, as JSON values.
        remarks: the same in sentences.
    """

    table: pd.DataFrame
    expectation: dict[str, Any]
    remarks: tuple[str, ...]


def predict_terms(
    comparison: Comparison,
    target: int,
    functions: Functions,
    *,
    unannotated_only: bool = False,
    top: int | None = None,
    threads: int | None = None,
) -> TermPredictions:
    """Give a probability to the terms that each protein of one species neither has nor is known to lack (`NOT`).

    It is the share of annotated proteins with such evidence that have the term, lowered for a protein that is well
    annotated already. The model is fitted to the target's own annotations if it has enough that are not inferred, and
    has fixed weights if not.

    Args:
        comparison: any species of it may have annotations, the target too.
        target: the position of the species.
        functions: from `join_annotations`, usually with `inferred=True`.
        unannotated_only: keep to the proteins that have no term yet.
        top: keep this many rows. The expectation is that of all.
        threads: the most to use. They never change the result.

    Returns:
        The table, and what to expect of it. An ancestor is listed only if it is more probable than its descendants.

    >>> from ppialign import Network
    >>> from ppialign.comparing import compare
    >>> from ppialign.model.functions import join_annotations
    >>> networks = Network.from_edges([], ["act1"]), Network.from_edges([("ACT1", "COF1")])
    >>> functions = join_annotations({"ACT1": [5884]}, None, *networks)
    >>> predict_terms(compare(networks, [("act1", "ACT1")]), 0, functions).table[["protein", "term", "source_proteins"]]
      protein        term source_proteins
    0    act1  GO:0005884         (ACT1,)
    """
    functions = functions.over(*comparison.networks.values())
    voters = find_voters(comparison, target)
    poll = Poll(voters, voting_terms(voters, functions))
    examples = np.flatnonzero(functions.curated[target][voters.nodes[0]])
    is_fitted = len(examples) >= LEAST_EXAMPLES
    settled = narrowed((functions.implied[target] + functions.excluded[target])[voters.nodes[0]])
    wanted = np.flatnonzero(poll.annotated == 0) if unannotated_only else np.arange(voters.size)
    with workers(threads) as pool:
        weights = fixed_weights(poll)
        if is_fitted:
            weights = corrected(weights, [surprises(poll, examples, weights, poll.own, pool)])
        offer = partial(_offers, poll, weights, settled, narrowed(functions.ancestry))
        offers = Offers.joined(pool.map(offer, in_blocks(wanted)))
        recovered = recovered_by_sources(voters, poll, examples, pool)
    offers = offers.best(MOST_ROWS)
    best = offers.best(TOP)
    expectation = {
        "rows": len(offers.terms),
        "likely": int((offers.probabilities >= LIKELY).sum()),
        "fitted_on": len(examples) if is_fitted else 0,
        "top": len(best.terms),
        "expected_right": round(float(best.probabilities.sum()), 1),
        "recovered": recovered,
    }
    table = term_table(offers.best(top), comparison, functions, voters, poll)
    return TermPredictions(table, expectation, _remarks(expectation, bool(poll.annotated[best.proteins].any())))


def voting_terms(voters: Voters, functions: Functions) -> sparse.csr_array:
    """Each voter's terms with their ancestors. A term that a curator has also negated is void."""
    stated = voters.stacked(functions.stated) > voters.stacked(functions.excluded)
    return (stated @ functions.ancestry).sorted_indices()


def _offers(
    poll: Poll, weights: Weights, settled: sparse.csr_array, ancestry: sparse.csr_array, block: Indices
) -> Offers:
    """The rows of the table for one block of proteins."""
    votes = poll.votes(block)
    chances = _if_still_lacking(probabilities(poll, votes, weights), votes).round(4)
    least = np.maximum(LEAST_GAIN * poll.frequency / (1 + (LEAST_GAIN - 1) * poll.frequency), LEAST_PROBABILITY)
    rows = np.flatnonzero(chances >= least[votes.terms])
    rows = rows[~votes.select(rows).are_in(settled)]

    starts = np.append(np.searchsorted(votes.proteins[rows], block), len(rows))
    scratch, below = np.zeros(ancestry.shape[0], np.float32), np.empty(len(rows), np.float32)
    best_below(starts, votes.terms[rows], chances[rows], as_sets(ancestry), scratch, below)
    rows = rows[chances[rows] > below]

    rows = rows[np.lexsort((-chances[rows], votes.proteins[rows]))]
    places = np.arange(len(rows)) - np.searchsorted(votes.proteins[rows], votes.proteins[rows])
    rows = rows[places < MOST_TERMS]
    return Offers.of(votes.select(rows), chances[rows])


def _if_still_lacking(chances: Singles, votes: Votes) -> Singles:
    """A protein that has most of its expected terms was studied well, so one that it lacks is more often just wrong.

    The odds are multiplied by the share that it lacks, in which the confident terms count most.
    """
    expected = np.bincount(votes.proteins, chances**2)[votes.proteins]
    lacking = np.bincount(votes.proteins, chances**2 * ~votes.known)[votes.proteins]
    return np.asarray(chances * lacking / (chances * lacking + (1 - chances) * expected + 1e-12), np.float32)


def _remarks(expectation: dict[str, Any], top_has_annotated: bool) -> tuple[str, ...]:
    if not expectation["rows"]:
        return ("No GO term is predicted: the hits, neighbours and paralogs suggest none that a protein lacks.",)
    basis = "fixed weights, as the target has too few annotations that are not inferred"
    if expectation["fitted_on"]:
        basis = f"weights fitted on {expectation['fitted_on']:,} annotated proteins of the target"
    caveat = "; for proteins that have other terms this is a rough estimate" if top_has_annotated else ""
    remarks = [
        f"{expectation['rows']:,} GO terms are predicted, {expectation['likely']:,} of them likely, with {basis}. "
        f"About {expectation['expected_right']:.0f} of the top {expectation['top']} should be right{caveat}."
    ]
    if recovered := expectation["recovered"]:
        remarks.append(
            f"Of {recovered['known']:,} specific terms on {recovered['proteins']:,} of the target's annotated "
            f"proteins, the sources alone recover {recovered['by_model']:,} in {recovered['guesses']:,} guesses; "
            f"copying each best hit's terms recovers {recovered['by_best_hits']:,} in as many."
        )
    return tuple(remarks)
