"""Keep apart the groups that an old duplication parted.

A species that lost one of two old paralogs has the other as the best hit of both, and would join them. Two species
that have both can tell, unless the duplication may be as recent as their own common ancestor.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.many.linkage import Compared, Labels
from ppialign.many.products import indicator
from ppialign.runtime.types import Doubles
from ppialign.solver.kergm.problem import row_of_entries, with_values

SpeciesSets = NDArray[np.int64]  # with bit s set for species s


def find_outgroups(scores: sparse.csr_array, species: NDArray[np.intp]) -> SpeciesSets:
    """For each two species, the others that are no closer to either of them than they are to each other.

    `scores` are those of the likely pairs. Each protein votes for the species in which it has the higher one.
    """
    count = species.max() + 1
    best = np.zeros((len(species), count))
    np.maximum.at(best, (row_of_entries(scores), species[scores.indices]), scores.data)
    best[best == 0] = np.nan
    by_species = (best[species == s] for s in range(count))
    votes = np.array([np.nansum(np.sign(own[:, :, None] - own[:, None, :]), axis=0) for own in by_species])
    is_further = votes >= 0  # from s, the species x than the species t, at [s, t, x]
    bits = 1 << np.arange(count)
    return (is_further & is_further.transpose(1, 0, 2)) @ bits & ~(bits[:, None] | bits)


@dataclass(frozen=True)
class OldParalogs:
    """A veto on merging two groups, if the pairs of species that can tell give them a mean under `least`."""

    pairs: sparse.csr_array
    species: NDArray[np.intp]
    compared: Compared
    outgroups: SpeciesSets
    least: float

    def __call__(self, labels: Labels, first: NDArray[np.integer], second: NDArray[np.integer]) -> NDArray[np.bool_]:
        has = np.zeros(labels.max() + 1, np.int64)
        np.bitwise_or.at(has, labels, 1 << self.species)
        return self._totals(labels, has)[first, second] < self.least * self._counts(labels, has, first, second)

    def _can_tell(
        self, s: NDArray[np.intp], t: NDArray[np.intp], has1: SpeciesSets, has2: SpeciesSets
    ) -> NDArray[np.bool_]:
        """Whether both groups have the species s and t, and neither has an outgroup of these."""
        both = (1 << s) | (1 << t)
        return (has1 & has2 & both == both) & ((has1 | has2) & self.outgroups[s, t] == 0)

    def _totals(self, labels: Labels, has: SpeciesSets) -> sparse.csr_array:
        """The sum of those probabilities, for each two groups."""
        rows, columns, members = row_of_entries(self.pairs), self.pairs.indices, indicator(labels)
        kept = self._can_tell(self.species[rows], self.species[columns], has[labels[rows]], has[labels[columns]])
        return sparse.csr_array(members.T @ with_values(self.pairs, self.pairs.data * kept) @ members)

    def _counts(
        self, labels: Labels, has: SpeciesSets, first: NDArray[np.integer], second: NDArray[np.integer]
    ) -> Doubles:
        """How many pairs of proteins were compared for that sum."""
        counts, census = np.zeros(len(first)), self.compared.census(labels).toarray()
        overlap = np.flatnonzero(np.bitwise_count(has[first] & has[second]) > 1)
        first, second = first[overlap], second[overlap]
        species_of_kind = np.zeros(len(self.compared.kinds), np.intp)
        species_of_kind[self.compared.kind] = self.species
        for k, m in np.argwhere(self.compared.kinds):
            can_tell = self._can_tell(species_of_kind[k], species_of_kind[m], has[first], has[second])
            counts[overlap] += census[first, k] * census[second, m] * can_tell
        return counts
