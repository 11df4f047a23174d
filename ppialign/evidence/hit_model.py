"""How likely a hit is to join counterparts, going by sequence alone.

The log odds are a weighted sum of a few features, which set a hit against its rivals: the other hits of its two
proteins, those outside the networks too. `scripts/species/fit.py` fits the weights on curated orthologs.
"""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ppialign.evidence.duplicates import duplicate_sets, searched_within
from ppialign.evidence.logistic import probability
from ppialign.evidence.rivals import Rivals, best_rival
from ppialign.evidence.scales import as_bits, log_odds_against_chance
from ppialign.evidence.weights import HIT_WEIGHTS, SECOND_SEARCH_SHARE, SECOND_SEARCH_WEIGHTS
from ppialign.model.hits import Hits, group_maxima
from ppialign.runtime.types import Doubles

ORTHOLOG_LOG_ODDS = 3.0  # orthology tools are right for about 19 in 20 of their pairs
CHANCE_BITS = 50.0  # between two proteomes, lower scores begin to arise by chance
GAP_BITS = 15.0  # a few residues; smaller gaps between two scores are noise
MARGIN_SLOPE = 5.0  # a lead of a third is as good as any
LARGEST_FAMILY = 12.0  # hardly any fitted pair of partners has more close rivals, so more cannot count against one
OUTSIDE_SHARE = 0.05  # of the hits name a protein outside the networks, if whole proteomes were searched
LEAST_COVERAGE = 0.05  # shorter hits are no worse
DOMAIN_SHARES = (0.5, 1.0), (0.12, 0.4)  # from what nine in ten best hits span, to the share that is only a domain
DOMAIN_SLOPE = 6.0  # in log odds for each factor of e in that share
LARGEST_LOG_ODDS = 700.0  # whose odds a float still holds
CHANCE_Z = 4.0  # every protein has a rival near this z-score, listed or not
SHIFT_ROUNDS, PRIOR_HITS = 20, 100  # so many hits at the fitted share keep a small search from shifting it

Features = dict[str, Doubles]
Weights = Mapping[str, float]


def log_odds(
    hits: Hits, weights: Weights = HIT_WEIGHTS, second_search_weights: Weights = SECOND_SEARCH_WEIGHTS
) -> Doubles:
    """One value a hit."""
    if hits.score_type == "orthologs":
        return np.full(len(hits), ORTHOLOG_LOG_ODDS)
    found = np.empty(len(hits))
    if hits.ordinary.any():
        ordinary = hits.select(hits.ordinary)
        fitted = weighted(hit_features(ordinary), weights)
        tests = fitted, log_odds_against_chance(ordinary), _beyond_a_domain(ordinary)
        # A pair must pass each test, so the odds against it add up.
        found[hits.ordinary] = -np.log(sum(np.exp(np.minimum(-own, LARGEST_LOG_ODDS)) for own in tests))
    if not hits.ordinary.all():
        own = weighted(second_search_features(hits), second_search_weights)
        found[~hits.ordinary] = own + _prior_shift(own)
    return found


def hit_features(hits: Hits) -> Features:
    """One value for each hit, all of which are ordinary. The order of the two species has no effect."""
    bits = as_bits(hits)
    rivals = Rivals.of(hits, bits)
    knows_duplicates = any(searched_within(hits, side) for side in (0, 1))
    features = {name: own[rivals.of_hits] for name, own in _against_rivals(rivals, knows_duplicates).items()}
    lacks_rivals = 0.0 if knows_duplicates else max(1 - (~hits.inside).mean() / OUTSIDE_SHARE, 0)
    return {
        "constant": np.ones(len(hits)),
        "log_score": np.log(bits),
        "near_chance": np.minimum(CHANCE_BITS / bits, 3) ** 2,
        "log_coverage": np.log(np.fmin(np.minimum(*hits.covered.T), 1).clip(LEAST_COVERAGE)),
        **features,
        "behind_its_duplicate": np.log(rivals.bits[rivals.of_hits] / bits),
        "networks_only": np.full(len(hits), lacks_rivals),
    }


def _against_rivals(rivals: Rivals, knows_duplicates: bool) -> Features:
    """If recent duplicates are known, the other paralogs are old: two pairs of partners then do not compete."""
    bits, sides = rivals.bits, (0, 1)
    to_best = [rivals.ratio(side, rivals.best[side]) for side in sides]
    to_partner = [rivals.ratio(side, rivals.partner[side]) for side in sides]
    crosses = knows_duplicates & ~rivals.paired & (np.minimum(*rivals.partner) > 0)
    margin = np.zeros(len(bits))
    for ends, sharpness in zip(rivals.ends, rivals.sharpness, strict=True):
        rival = best_rival(ends, bits)
        if crosses.any():
            rival = np.where(rivals.paired, best_rival(ends, bits * ~crosses), rival)
        margin += np.tanh(MARGIN_SLOPE * sharpness * np.log(bits / np.maximum(rival, 1)))
    limit = np.where(rivals.paired, LARGEST_FAMILY, np.inf)
    mutual = np.maximum(to_best[0] * to_best[1], 1e-6) ** 4
    contest = np.maximum(*(rivals.total(side, mutual) for side in sides))
    family = np.maximum(*(rivals.total(side, to_best[side] ** 2) for side in sides))
    gap, family_size = _gap(rivals.best, to_best), np.log(np.minimum(family, limit))
    return {
        "gap_to_best": gap,
        "gap_to_partner": _gap(rivals.partner, to_partner),
        "margin_over_rivals": margin,
        "share_among_rivals": np.log(mutual / np.minimum(contest, limit)),
        "family_size": family_size,
        "gap_in_a_family": gap * family_size,
        "across_old_paralogs": crosses * np.minimum(np.minimum(*rivals.partner) / bits, 1),
    }


def _gap(scores: list[Doubles], ratios: list[Doubles]) -> Doubles:
    """How far a hit falls short of the given score of one of its proteins, at most."""
    return np.log1p(np.maximum(scores[0] * (1 - ratios[0]), scores[1] * (1 - ratios[1])) / GAP_BITS)


def _beyond_a_domain(hits: Hits) -> Doubles:
    """The log odds that a hit is more than one shared domain. The closer the species, the more their orthologs span.

    Curated orthologs have too few such hits to fit this on.
    """
    spans = np.maximum(*hits.covered.T)
    if np.isnan(spans).all():
        return np.full(len(hits), np.inf)
    best = spans[~np.isnan(spans) & (hits.relative_scores > 1 - 1e-9)]
    domain = np.interp(np.quantile(best, 0.1) if len(best) else 0, *DOMAIN_SHARES)
    return np.nan_to_num(DOMAIN_SLOPE * np.log(np.maximum(spans, 1e-3) / domain), nan=np.inf)


def second_search_features(hits: Hits) -> Features:
    """One value for each hit of the second search."""
    second = ~hits.ordinary
    highest = np.maximum(*(group_maxima(ends, hits.scores)[ends] for ends in hits.ends))[second]
    first_set, second_set = (duplicate_sets(hits, side)[second] for side in (0, 1))
    keys, of_hits = np.unique((first_set << 32) + second_set, return_inverse=True)
    z_scores = np.maximum(hits.z_scores[second], 1)
    best = group_maxima(of_hits, z_scores)
    rivals = np.maximum(best_rival(keys >> 32, best), best_rival(keys & 0xFFFFFFFF, best))[of_hits]
    return {
        "constant": np.ones(len(z_scores)),
        "log_z_score": np.log(z_scores),
        "margin_over_rivals": np.tanh((z_scores - np.maximum(rivals, CHANCE_Z)) / 2),
        "share_of_best_score": hits.scores[second] / highest,
    }


def weighted(features: Features, weights: Weights) -> Doubles:
    return np.asarray(sum(weights[name] * values for name, values in features.items()))


def _prior_shift(log_odds: Doubles) -> float:
    """Between distant species, fewer hits of the second search are true than in the fit. Their odds tell how many."""
    shift, fitted = 0.0, SECOND_SEARCH_SHARE
    for _ in range(SHIFT_ROUNDS):  # expectation-maximisation
        share = (probability(log_odds + shift).sum() + PRIOR_HITS * fitted) / (len(log_odds) + PRIOR_HITS)
        shift = float(np.log(share / (1 - share) * (1 - fitted) / fitted))
    return shift
