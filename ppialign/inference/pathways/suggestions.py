"""Proteins that a set should perhaps include."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtrc

from ppialign.inference.pathways.views import SpeciesView
from ppialign.runtime.types import Doubles

SEVERAL = 2  # members that a protein must bind, and species in which it must
BY_CHANCE = 0.01  # at most, in each of those species, for a protein with as many partners
MOST_SUGGESTED = 20


def suggested_members(
    views: Sequence[SpeciesView], nodes: NDArray[np.intp]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The outsiders that are tied to the set in several species, best first, and the members each binds by species.

    Where only one species has interactions, that one decides.
    """
    counts, chances = map(np.transpose, np.stack([_ties(view, nodes) for view in views], axis=1))
    is_tied = (counts >= min(SEVERAL, len(nodes))) & (chances <= BY_CHANCE)
    studied = sum(view.is_compared and view.direct.n_edges > 0 for view in views)
    is_chosen = is_tied.sum(axis=1) >= np.clip(studied, 1, SEVERAL)
    is_chosen[nodes] = False
    chosen = np.flatnonzero(is_chosen)
    order = np.lexsort((views[0].network.name_ranks[chosen], chances[chosen].prod(axis=1)))
    chosen = chosen[order[:MOST_SUGGESTED]]
    return chosen, counts[chosen].astype(np.intp)


def _ties(view: SpeciesView, nodes: NDArray[np.intp]) -> Doubles:
    """How many members each protein binds, and how often it would by chance."""
    specific = nodes[~view.is_sticky[nodes]]  # contaminants would bring their own partners, unless they are the set
    members = view.likely[specific if 2 * len(specific) > len(nodes) else nodes]
    counterparts = np.unique(members.indices)
    edges = view.likely @ view.direct.adjacency[counterparts].sum(axis=0).astype(np.intp)
    bound = np.diff((view.likely @ (view.direct.adjacency @ members.T)).indptr)
    counts = np.minimum(bound, edges).astype(np.intp)  # paralogs on either side count once
    share = view.direct.degrees[counterparts].sum() / max(2 * view.direct.n_edges, 1)
    return np.stack([counts, bdtrc(counts - 1, view.degrees.astype(np.intp), share)])
