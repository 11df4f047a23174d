"""Is a matching a true correspondence, or only what an optimiser finds between any two graphs?"""

from __future__ import annotations

from ppialign.solver.annealing.chains import Chain

CORRESPONDENCE_PENALTY = 0.1  # an unconserved edge says a tenth as much against a pair as a conserved one says for it
CLEAR_LEAD = 0.1  # unrelated random networks stay under 0.07
CLEAR_AGREEMENT = 0.2  # of the pairs; unrelated networks stay under 0.08
S3_OF_COPIES = 0.6  # two networks that each lost a quarter of their edges
CHANCE_AGREEMENT = 3  # pairs; two random matchings share one on average, whatever their size

REAL = "the networks match far better than from a random start, so they are versions of one"
NOT_REAL = "no matching stands out from those found from a random start, so only conserved edges were sought"
UNREFINED = "refinement is off"


def is_real(chain: Chain, blind: Chain, agreement: float = CLEAR_AGREEMENT) -> bool:
    """A correspondence is far better than what annealing finds from a random start, unless that finds it too."""
    agreed = (chain.image == blind.image)[~chain.landscape.held]
    return leads(chain, blind) or bool(agreed.sum() >= agreement * len(agreed) + CHANCE_AGREEMENT)


def leads(chain: Chain, rival: Chain, margin: float = CLEAR_LEAD) -> bool:
    """The lead is set against what the rival conserves, because with the penalty a value may be negative."""
    lead = chain.value(CORRESPONDENCE_PENALTY) - rival.value(CORRESPONDENCE_PENALTY)
    return lead > margin * abs(rival.value())
