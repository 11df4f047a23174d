"""The hits as they compete: isoforms and recent duplicates count as one protein, and a fusion as one for each part."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ppialign.evidence.duplicates import duplicate_sets, self_scores
from ppialign.model.hits import Hits, group_maxima
from ppialign.runtime.types import Doubles

WHOLE_PROTEIN = 0.7  # a hit that spans this share of a protein leaves no room for another domain of like size
SIDE_BY_SIDE = 1.1  # shares of a protein that add up to this may lie apart, since alignments overrun their ends
MOST_PARTS = 5  # as in the fungal AROM protein
CLOSE_DIVERGENCE = 0.65  # of a protein's score with itself, which is about what the fitted orthologs have lost
NOISE_BITS = 5.0  # a residue or two, so that one change never decides
TIGHT_RATIO, TIGHT_MEMBERS = 0.9, 8  # between distant species, hardly any family has so many pairs so close together
PAIRING_ROUNDS = 8  # later rounds pair only the remote members of large families


@dataclass(frozen=True, eq=False)
class Rivals:
    """The best hit between each two sets of duplicates. The lists hold a value a hit for each species."""

    ends: list[NDArray[np.intp]]
    bits: Doubles
    sharpness: list[Doubles]  # the power on a ratio of scores: above 1 if the best hit is nearly identical
    of_hits: NDArray[np.intp]  # the one that stands for each of the original hits

    @classmethod
    def of(cls, hits: Hits, bits: Doubles) -> Rivals:
        first, second = (duplicate_sets(hits, side) for side in (0, 1))
        merged, of_hits = replace(hits, scores=bits), np.arange(len(hits))
        if (first != hits.rows).any() or (second != hits.columns).any():
            merged = replace(merged, rows=first, columns=second).distinct()
            of_hits = merged.find(first, second)
        own1, own2 = (self_scores(hits, side)[hits.ends[side]] for side in (0, 1))
        kept = group_maxima(of_hits, (own1 * own2 > 0) * bits / np.maximum(np.maximum(own1, own2), bits))
        ends = [MOST_PARTS * merged.ends[side] + _fused_parts(merged, side) for side in (0, 1)]
        return cls(ends, merged.scores, [_sharpness(merged, side, kept) for side in (0, 1)], of_hits)

    @cached_property
    def best(self) -> list[Doubles]:
        """The best score of each of a hit's proteins."""
        return [group_maxima(ends, self.bits)[ends] for ends in self.ends]

    @cached_property
    def partner(self) -> list[Doubles]:
        """The score of each protein with its partner, or 0. Reciprocal best hits pair off, then those of the rest."""
        found, free = [np.zeros(ends.max() + 1) for ends in self.ends], np.arange(len(self.bits))
        for _ in range(PAIRING_ROUNDS):
            bits, (first, second) = self.bits[free], (ends[free] for ends in self.ends)
            pairs = (bits == group_maxima(first, bits)[first]) & (bits == group_maxima(second, bits)[second])
            found[0][first[pairs]] = found[1][second[pairs]] = bits[pairs]
            free = free[(found[0][first] == 0) & (found[1][second] == 0)]
        return [own[ends] for own, ends in zip(found, self.ends, strict=True)]

    @cached_property
    def paired(self) -> NDArray[np.bool_]:
        """Whether a hit joins two partners."""
        return (self.bits == self.partner[0]) & (self.bits == self.partner[1])

    def ratio(self, side: int, scores: Doubles) -> Doubles:
        """Each hit's score over a higher one of its protein, as it would be between distant species, and at most 1."""
        return (self.bits / np.maximum(scores, self.bits)) ** self.sharpness[side]

    def total(self, side: int, values: Doubles) -> Doubles:
        """The sum over all the hits of each hit's protein."""
        return np.asarray(np.bincount(self.ends[side], values), np.float64)[self.ends[side]]


def best_rival(ends: NDArray[np.integer], scores: Doubles) -> Doubles:
    """For each hit, the best other score of its protein, or 0."""
    best = group_maxima(ends, scores)[ends]
    alone_on_top = (scores == best) & (np.bincount(ends, scores == best)[ends] == 1)
    return np.where(alone_on_top, group_maxima(ends, scores * ~alone_on_top)[ends], best)


def _sharpness(hits: Hits, side: int, kept: Doubles) -> Doubles:
    """The less a protein has changed, the more a small lead says. `kept` is each score over the highest possible, or 0.

    Where that is not known, a family may show it: its members score nearly alike, and still pair off.
    """
    ends, others, best = hits.ends[side], hits.ends[1 - side], hits.best_scores[side]
    kept = group_maxima(ends, kept)
    has_partner = np.bincount(others, hits.reciprocal_best)[others] > 0
    is_tight = hits.are_bits & has_partner & (hits.scores >= TIGHT_RATIO * best)
    members = np.bincount(ends, is_tight)
    alike = np.bincount(ends, is_tight * hits.scores / best) / np.maximum(members, 1)
    kept = np.where((kept == 0) & (members >= TIGHT_MEMBERS), alike, kept)
    return np.maximum(CLOSE_DIVERGENCE / (1 - kept[ends] + NOISE_BITS / best), 1)


def _fused_parts(hits: Hits, side: int) -> NDArray[np.intp]:
    """For each hit, the part of its protein that it competes for, which is 0 unless that protein is a fusion.

    A further part is a whole protein of the other species that has no better hit, and fits beside the better ones.
    """
    ends, spans = hits.ends[side], np.fmin(hits.covered[:, side], 1)
    is_whole = hits.covered[:, 1 - side] >= WHOLE_PROTEIN
    may_be_part = is_whole & (hits.scores == hits.best_scores[1 - side])
    parts, taken = np.zeros(len(hits), np.intp), np.zeros(ends.max() + 1)
    among = np.flatnonzero(np.bincount(ends, may_be_part)[ends])
    for part in range(1, MOST_PARTS):
        own, scores = ends[among], hits.scores[among]
        leads = scores == group_maxima(own, scores)[own]
        taken += group_maxima(own, np.where(is_whole, spans, SIDE_BY_SIDE)[among] * leads, len(taken))
        among = among[~leads & may_be_part[among] & (taken[own] + spans[among] <= SIDE_BY_SIDE)]
        parts[among] = part
    return parts
