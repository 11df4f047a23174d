"""Which proteins of a species are isoforms or recent duplicates of each other, and so share their counterparts."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ppialign.model.hits import NO_HITS, Hits, group_maxima
from ppialign.runtime.types import Doubles

SEARCHED_SHARE = 0.1  # of the proteins have a hit within their species if that was searched; fewer are stray rows
ISOFORM_SCORE = 0.9  # of the shorter protein's score with itself: a skipped exon costs a gap and no more
NEARLY_TIED = 0.97  # of a protein's best score
REDUNDANT_SHARE = 0.35  # of best hits are nearly tied in a proteome with isoforms, and up to 0.15 in one without
ALIKE = 0.8  # the ratio of two isoforms' scores; one that lacks more is a weak rival anyway

Links = tuple[NDArray[np.intp], NDArray[np.intp]]


def searched_within(hits: Hits, side: int) -> Hits | None:
    """The hits within species 0 or 1, if there are enough that a missing one means something."""
    if hits.within is None:
        return None
    within, proteins = hits.within[side], np.count_nonzero(np.bincount(hits.ends[side]))
    named = np.count_nonzero(np.bincount(np.append(within.rows, within.columns)))
    return within if named > SEARCHED_SHARE * proteins else None


def self_scores(hits: Hits, side: int) -> Doubles:
    """Each protein's bit score with itself, or 0."""
    size = hits.ends[side].max(initial=-1) + 1
    within = hits.within[side] if hits.within else NO_HITS
    return group_maxima(
        within.columns, np.where(hits.are_bits & (within.rows == within.columns), within.scores, 0), size
    )


def duplicate_sets(hits: Hits, side: int) -> NDArray[np.intp]:
    """For each hit, a label that its protein of species 0 or 1 shares with its isoforms and recent duplicates."""
    within = searched_within(hits, side)
    if within is None:
        first, second = _by_best_partner(hits, side, ALIKE)
    else:  # a search may leave out the hits between the isoforms of a protein that is no one's best
        first, second = np.hstack([_by_own_hits(hits, side, within), _by_best_partner(hits, side, NEARLY_TIED)])
    ends = hits.ends[side]
    if not len(first):
        return ends
    size = max(own.max(initial=0) for own in (ends, first, second)) + 1
    links = sparse.coo_array((np.ones(len(first), np.bool_), (first, second)), shape=(size, size))
    return connected_components(links, directed=False)[1][ends].astype(np.intp)


def _by_own_hits(hits: Hits, side: int, within: Hits) -> Links:
    """Two proteins parted after the species did if they are closer to each other than to anything in the other.

    Between close species an isoform may fail that test, but it lies within a longer form nearly unchanged. It is
    linked only to the closest, or one short member would join up a whole family.
    """
    size, ends = within.columns.max() + 1, np.array(within.ends)
    best = group_maxima(hits.ends[side], hits.scores * hits.ordinary, size)[ends]
    own_scores = self_scores(hits, side)[ends]
    shorter, longer = np.sort(own_scores, axis=0)
    least = np.maximum(ISOFORM_SCORE * shorter, shorter - (longer - shorter))
    fits = (shorter > 0) & (shorter < longer) & (within.scores >= least)
    short_form = np.where(own_scores[0] < own_scores[1], ends[0], ends[1])
    is_isoform = fits & (within.scores == group_maxima(short_form, within.scores * fits)[short_form])
    linked = is_isoform | (within.scores >= best.max(axis=0))
    return within.rows[linked], within.columns[linked]


def _by_best_partner(hits: Hits, side: int, least_ratio: float) -> Links:
    """A proteome shows that it has isoforms by how many best hits are nearly tied.

    Proteins then belong together if they have the same best partner, with like scores.
    """
    best = np.flatnonzero(hits.ordinary & (hits.scores == hits.best_scores[side]))
    best = best[np.lexsort((hits.scores[best], hits.ends[1 - side][best]))]
    ends, partners, scores = hits.ends[side][best], hits.ends[1 - side][best], hits.scores[best]
    tied = np.bincount(partners[scores >= NEARLY_TIED * hits.best_scores[1 - side][best]])
    is_redundant = np.count_nonzero(tied > 1) > REDUNDANT_SHARE * np.count_nonzero(tied)
    linked = is_redundant & (partners[:-1] == partners[1:]) & (scores[:-1] >= least_ratio * scores[1:])
    return ends[:-1][linked], ends[1:][linked]
