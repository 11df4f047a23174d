"""How likely a hit is to join counterparts, going by the scores alone.

The log odds are a weighted sum of a few features, which set a hit against its rivals: the other hits of its two
proteins, those outside the networks too. `scripts/species/fit.py` fits the weights on curated orthologs.
"""

from __future__ import annotations

import numpy as np

from ppialign.evidence.logistic import probability
from ppialign.evidence.weights import HIT_WEIGHTS, SECOND_SEARCH_SHARE, SECOND_SEARCH_WEIGHTS
from ppialign.model.hits import CANDIDATES, Hits, group_maxima
from ppialign.runtime.types import Doubles

CHANCE_BITS = 50.0  # between two proteomes, lower scores begin to arise by chance
CHANCE_Z = 4.0  # every protein has a rival near this z-score, listed or not
TYPICAL_BITS = 360.0  # half of the summed score of reciprocal best hits comes from hits above this
USUAL_SPREAD = 0.75, 1.6  # log of the ratio of their 90th percentile to their median
SHIFT_ROUNDS, PRIOR_HITS = 20, 100  # so many hits at the fitted share keep a small search from shifting it
CHANCE_RANKS = 8, 32  # among a protein's hits, if every pair has one
EVEN_ODDS_NATS = 3.0  # chance gives one protein in twenty a best hit that stands out so far
LARGEST_STRETCH = 100.0
ORTHOLOG_LOG_ODDS = 3.0  # about 19 in 20 of the pairs that orthology tools list are in curated lists

Features = dict[str, Doubles]


def log_odds(hits: Hits) -> Doubles:
    """One value a hit."""
    if hits.score_type == "orthologs":
        return np.full(len(hits), ORTHOLOG_LOG_ODDS)
    found = np.empty(len(hits))
    for kind, features, weights in (
        (hits.ordinary, hit_features, HIT_WEIGHTS),
        (~hits.ordinary, second_search_features, SECOND_SEARCH_WEIGHTS),
    ):
        if kind.any():
            found[kind] = sum(weights[name] * values for name, values in features(hits).items())
    found[~hits.ordinary] += _prior_shift(found[~hits.ordinary])
    if not hits.are_bits and (above_chance := _odds_against_chance(hits)) is not None:
        found = -np.logaddexp(-found, -above_chance)
    return found


def _odds_against_chance(hits: Hits) -> Doubles | None:
    """If all pairs were scored, every protein has a best hit, real or not. Its poorer hits show what chance reaches.

    The best of many chance scores thin out exponentially, so two ranks give their level and their scale.
    """
    nats = []
    for ends in hits.rows, hits.columns:
        counts = np.bincount(ends)
        if np.count_nonzero(full := counts >= CANDIDATES) > np.count_nonzero(counts) / 2:
            ranked, starts = hits.scores[np.lexsort((-hits.scores, ends))], np.cumsum(counts) - counts
            high, low = (
                ranked[np.minimum(starts + np.minimum(rank, counts) - 1, len(ranked) - 1)] for rank in CHANCE_RANKS
            )
            scale = np.median((high - low)[full]) / np.log(CHANCE_RANKS[1] / CHANCE_RANKS[0])
            nats.append((hits.scores - low[ends] * full[ends]) / max(scale, 1e-12) - np.log(CHANCE_RANKS[1]))
    return np.mean(nats, axis=0) - EVEN_ODDS_NATS if nats else None


def _prior_shift(log_odds: Doubles) -> float:
    """Between distant species, fewer hits of the second search are true than in the fit. Their odds tell how many."""
    shift, fitted = 0.0, SECOND_SEARCH_SHARE
    for _ in range(SHIFT_ROUNDS):  # expectation-maximisation
        share = (probability(log_odds + shift).sum() + PRIOR_HITS * fitted) / (len(log_odds) + PRIOR_HITS)
        shift = float(np.log(share / (1 - share) * (1 - fitted) / fitted))
    return shift


def first_search_bits(hits: Hits) -> Doubles:
    """Each score on the scale of bits, or 0 for a hit of the second search, which does not show homology by itself."""
    found = np.zeros(len(hits))
    if hits.ordinary.any():
        found[hits.ordinary] = _bits(hits.select(hits.ordinary))
    return found


def hit_features(hits: Hits) -> Features:
    """One value for each ordinary hit. Neither species is told from the other, so their order has no effect."""
    hits = hits.select(hits.ordinary)
    bits = _bits(hits)
    sides = [(ends, group_maxima(ends, bits)[ends]) for ends in (hits.rows, hits.columns)]
    mutual = (bits * bits / (sides[0][1] * sides[1][1])) ** 4
    gaps = [np.log1p((best - bits) / 10) for _, best in sides]
    margins = [np.tanh(5 * np.log(bits / np.maximum(_best_rival(ends, bits), 1))) for ends, _ in sides]
    shares = [np.log(mutual / np.bincount(ends, mutual)[ends]) for ends, _ in sides]
    families = [np.log(np.bincount(ends, (bits / best) ** 2)[ends]) for ends, best in sides]
    return {
        "constant": np.ones(len(hits)),
        "log_score": np.log(bits),
        "near_chance": np.minimum(CHANCE_BITS / bits, 3) ** 2,
        "smaller_gap_to_best": np.minimum(*gaps),
        "larger_gap_to_best": np.maximum(*gaps),
        "margin_over_rivals": np.minimum(*margins),
        "share_among_rivals": np.minimum(*shares),
        "smaller_family": np.minimum(*families),
        "larger_family": np.maximum(*families),
    }


def second_search_features(hits: Hits) -> Features:
    """One value for each hit of the second search."""
    highest = np.maximum(*(group_maxima(ends, hits.scores)[ends] for ends in (hits.rows, hits.columns)))[~hits.ordinary]
    hits = hits.select(~hits.ordinary)
    z_scores = np.maximum(hits.z_scores, 1)
    rivals = np.maximum(*(_best_rival(ends, z_scores) for ends in (hits.rows, hits.columns)))
    return {
        "constant": np.ones(len(hits)),
        "log_z_score": np.log(z_scores),
        "margin_over_rivals": np.tanh((z_scores - np.maximum(rivals, CHANCE_Z)) / 2),
        "share_of_best_score": hits.scores / highest,
    }


def _best_rival(ends: np.ndarray, scores: Doubles) -> Doubles:
    """For each hit, the best other score of its protein, or 0."""
    best = group_maxima(ends, scores)[ends]
    alone_on_top = (scores == best) & (np.bincount(ends, scores == best)[ends] == 1)
    return np.where(alone_on_top, group_maxima(ends, scores * ~alone_on_top)[ends], best)


def _bits(hits: Hits) -> Doubles:
    return np.clip(hits.scores if hits.are_bits else _on_the_scale_of_bits(hits), 1e-3, 1e6)


def _on_the_scale_of_bits(hits: Hits) -> Doubles:
    """Give the reciprocal best hits the usual size and spread of bit scores.

    Any multiple of bit scores is thus read alike, and a narrow scale, such as identities or cosines, is stretched.
    """
    best = np.sort(hits.scores[hits.relative_scores > 1 - 1e-9])
    median, high = np.log(np.quantile(best, [0.5, 0.9]))
    stretch = min(np.clip(high - median, *USUAL_SPREAD) / (high - median), LARGEST_STRETCH) if high > median else 1.0
    best = (best / best[-1]) ** stretch
    typical = best[np.searchsorted(np.cumsum(best), best.sum() / 2)]
    return TYPICAL_BITS / typical * (hits.scores / hits.scores.max()) ** stretch
