"""The logistic model that turns the features of a vote into a probability, and its fit to a target's annotations."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse

from ppialign.evidence.logistic import fit, probability
from ppialign.inference.terms.kernels import Indices
from ppialign.inference.terms.votes import TYPICAL_FREQUENCY, Poll, Votes, in_blocks
from ppialign.inference.terms.weights import ANNOTATED, UNANNOTATED
from ppialign.runtime.threads import Workers
from ppialign.runtime.types import Doubles, Singles

MOST_EXAMPLES = 2000  # annotated proteins; more change no figure
RIDGE = 5.0  # how firmly each weight is held at the value that it starts from

Weights = Mapping[str, float]
Examples = tuple[Doubles, Doubles]  # features by rows, and each row's label


def fixed_weights(poll: Poll) -> Weights:
    """The more of the target is annotated, the less the sources' votes have to say."""
    return {name: bare + poll.studied * (ANNOTATED[name] - bare) for name, bare in UNANNOTATED.items()}


def probabilities(poll: Poll, votes: Votes, weights: Weights) -> Singles:
    log_odds = np.zeros(len(votes.terms), np.float32)
    for name, values in poll.features(votes):
        log_odds += weights[name] * values
    return np.asarray(probability(np.asarray(log_odds)), np.float32)


def evenly(proteins: Indices, most: int) -> Indices:
    """At most so many, from all over the list."""
    return proteins if len(proteins) <= most else proteins[np.arange(most) * len(proteins) // most]


def surprises(poll: Poll, proteins: Indices, weights: Weights, truth: sparse.csr_array, pool: Workers) -> Examples:
    """A sample of the proteins' rows, each drawn as often as `weights` get it wrong. `truth` has the labels.

    This is local case-control sampling: a plain fit to the sample is the correction that the weights need. General
    terms are drawn less often, since they are most of the rows and the least wanted.
    """

    def sample(block: Indices) -> Examples:
        votes = poll.votes(block)
        labels = votes.are_in(truth)
        wanted = np.minimum(np.sqrt(TYPICAL_FREQUENCY / poll.frequency[votes.terms]), 1)
        chance = wanted * np.abs(labels - probabilities(poll, votes, weights))
        drawn = np.flatnonzero(np.random.default_rng(block[0]).random(len(chance)) < chance)
        return np.array([values for _, values in poll.features(votes.select(drawn))], np.float64), labels[drawn].astype(
            np.float64
        )

    return _joined(pool.map(sample, in_blocks(evenly(proteins, MOST_EXAMPLES))))


def corrected(weights: Weights, samples: Sequence[Examples]) -> dict[str, float]:
    """The weights after a fit to their `surprises`."""
    corrections = fit(*_joined(samples), RIDGE)
    return {name: value + step for (name, value), step in zip(weights.items(), corrections.tolist(), strict=True)}


def _joined(samples: Sequence[Examples]) -> Examples:
    features, labels = zip(*samples, strict=True)
    return np.hstack(features), np.hstack(labels)
