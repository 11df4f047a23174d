"""Carry what a source species' network says over to the target's proteins."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ppialign.inference.interactions.wiring import Wiring, as_pairs
from ppialign.inference.products import largest_in_rows
from ppialign.model.comparison import Comparison
from ppialign.model.levels import PLAUSIBLE
from ppialign.model.named_networks import content_digest
from ppialign.model.network import Network

MOST_COUNTERPARTS = 16  # of one protein in a source; a larger family says little about any member, at a great cost
MOST_PARTNERS = 300  # that one source lends to a protein
FAINT = 0.003  # less support from one source changes no probability by a hundredth


@dataclass(frozen=True, eq=False)
class Source:
    """One other species, as the target sees it.

    Args:
        species: its position in the comparison.
        confidence: of the counterparts, with a row for each protein of the target.
        shares: the same, divided on each side by the root of its sums where these pass 1, so that a family counts less.
    """

    species: int
    name: str
    network: Network
    wiring: Wiring
    confidence: sparse.csr_array
    shares: sparse.csr_array

    def lend(self, pairs: sparse.csr_array) -> sparse.csr_array:
        """`shares @ pairs @ shares.T`: from a value for pairs of the source to one for pairs of the target."""
        halfway = largest_in_rows(self.shares, pairs, MOST_PARTNERS, FAINT)
        return as_pairs(largest_in_rows(halfway, sparse.csr_array(self.shares.T), MOST_PARTNERS, FAINT))


def sources_of(comparison: Comparison, target: int) -> list[Source]:
    """The species that have edges and were compared with the target, in an order that their content decides."""
    others = [species for species in range(len(comparison)) if comparison.are_compared(target, species)]
    others = [species for species in others if comparison[species].n_edges]
    if len(others) > 1:
        by_content = {content_digest(comparison[species]): species for species in others}  # a copy lends nothing new
        others = [by_content[digest] for digest in sorted(by_content)]
    sources = []
    for species in others:
        name, network = comparison.species[species], comparison[species]
        confidence = comparison.probabilities(target, species)[comparison[target].name_order][:, network.name_order]
        confidence.sort_indices()
        rows, columns = (sparse.diags_array(np.maximum(confidence.sum(axis=axis), 1) ** -0.5) for axis in (1, 0))
        shares = largest_in_rows(
            sparse.csr_array(rows @ confidence), sparse.csr_array(columns), MOST_COUNTERPARTS, PLAUSIBLE
        )
        sources.append(Source(species, name, network, Wiring.of(comparison, species), confidence, shares))
    return sources
