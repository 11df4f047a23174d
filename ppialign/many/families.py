"""Families: groups in which nearly every two proteins of different species have a hit.

Linkage gives a first draft. Then each protein moves to the family that fits it best, by its hits and by whether the
family interacts, in the other species, with the families of its neighbours. The weight of each is fitted anew to the
families at hand, so the networks count only as much as they agree with the hits.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy import sparse

from ppialign.evidence.logistic import likelihood_ratio_weights
from ppialign.many.linkage import Compared, Labels, average_linkage
from ppialign.many.products import best_of_rows, indicator, products_at
from ppialign.many.species import Species
from ppialign.model.hits import group_maxima
from ppialign.model.shares import at_most_one_each
from ppialign.runtime.types import Doubles
from ppialign.solver.kergm.problem import row_of_entries, with_values

DRAFT_LINKAGE = 0.3  # as for orthologs; a draft that is too fine is mended later, and one that is too coarse is not
LEAST_DENSITY = 1 / 3  # of a family's members that a protein must hit to join; one shared domain reaches fewer
SAME_FAMILY_DENSITY = 0.9  # two groups with hits between nearly all their members are one family
MOVES = 3  # rounds, after which next to nothing changes
STAYING_BONUS = 1e-6  # a protein that fits two families alike stays where it is


@dataclass(frozen=True)
class Families:
    species: Species
    strength: sparse.csr_array  # of each hit, from 0 to 1, relative to the best of its two proteins
    interactions: sparse.csr_array
    compared: Compared

    def find(self) -> tuple[Labels, Doubles]:
        """Each protein's family, and how well it fits there."""
        labels = average_linkage(self._supported(), self.compared, DRAFT_LINKAGE, np.arange(self.species.proteins))
        labels = average_linkage(self._hits, self.compared, SAME_FAMILY_DENSITY, self._settled(labels)[0])
        return self._settled(labels)

    @cached_property
    def _hits(self) -> sparse.csr_array:
        return with_values(self.strength, np.ones_like(self.strength.data))

    def _supported(self) -> sparse.csr_array:
        """Raise the hits whose proteins have the same hits in all other species, and conserve interactions."""
        both_ways = self.strength.sqrt()
        hits, size = sparse.triu(both_ways, format="csr"), self.species.proteins
        profiles = sparse.csr_array(both_ways + sparse.eye_array(size, dtype=np.float32))
        del both_ways
        rows, columns, lengths = row_of_entries(hits), hits.indices, np.sqrt(profiles.power(2).sum(axis=1))
        values = hits.data * products_at(hits, profiles, profiles) / lengths[rows] / lengths[columns]
        values *= 1 + np.log1p(self._conserved(hits))
        best = np.sqrt(np.maximum(group_maxima(rows, values, size), group_maxima(columns, values, size)))
        half = with_values(hits, (values / best[rows] / best[columns]).astype(np.float32))
        return sparse.csr_array(half + half.T)

    def _conserved(self, hits: sparse.csr_array) -> Doubles:
        """For each hit, the interactions of one protein that the other has with a homolog."""
        spans = [self.species.span(s) for s in range(len(self.species))]
        graphs = [self.interactions[span, span] for span in spans]
        positions = with_values(hits, np.arange(hits.nnz, dtype=np.float64))
        found = np.zeros(hits.nnz)
        for s, t in combinations(range(len(spans)), 2):
            own = hits[spans[s], spans[t]]
            shares = with_values(own, at_most_one_each(row_of_entries(own), own.indices, own.data).astype(np.float32))
            found[positions[spans[s], spans[t]].data.astype(np.intp)] = products_at(own, graphs[s] @ shares, graphs[t])
        return found

    def _settled(self, labels: Labels) -> tuple[Labels, Doubles]:
        for _ in range(MOVES):
            labels, confidence = self._moved(labels)
        return labels, confidence

    def _moved(self, labels: Labels) -> tuple[Labels, Doubles]:
        members = indicator(labels)
        options, totals = (sparse.csr_array(own @ members).sorted_indices() for own in (self._hits, self.strength))
        proteins, families = row_of_entries(options), options.indices
        sizes = self.compared.members(labels, proteins, families)
        density = options.data / sizes
        features = np.vstack([np.log([totals.data / options.data, density, sizes]), self._neighbours(options, members)])
        at_home = labels[proteins] == families
        # A protein that is alone may join a family, but not another lone protein, which might leave at the same time.
        kept = at_home | ((density >= LEAST_DENSITY) & (np.bincount(labels)[families] > 1))
        proteins, families, density, features = proteins[kept], families[kept], density[kept], features[:, kept]

        weights, _ = likelihood_ratio_weights(features, at_home[kept].astype(np.float64))
        odds = np.exp(np.einsum("k,kn->n", weights, features))
        best = best_of_rows(proteins, families, odds * (1 + STAYING_BONUS * at_home[kept]))
        labels, confidence = labels.copy(), np.zeros(len(labels))
        labels[proteins[best]] = families[best]
        confidence[proteins[best]] = (density * odds / np.bincount(proteins, odds)[proteins])[best]
        return np.unique(labels, return_inverse=True)[1], confidence

    def _neighbours(self, options: sparse.csr_array, members: sparse.csr_array) -> Doubles:
        """For each protein and family: the share of its neighbours' families that the family interacts with in other
        species, and the root of the cosine of the two."""
        around = sparse.csr_array(self.interactions @ members)
        everywhere, found = sparse.csr_array(members.T @ around), []
        for span in map(self.species.span, range(len(self.species))):
            own, near = options[span], around[span]
            elsewhere, rows = sparse.csr_array(everywhere - members[span].T @ near), row_of_entries(own)
            share = products_at(own, near, elsewhere > 0) / (near.sum(axis=1)[rows] + 1)
            lengths = np.maximum(near.power(2).sum(axis=1), 1)[rows] * (elsewhere.sum(axis=1)[own.indices] + 1)
            found.append([share, np.sqrt(products_at(own, near, elsewhere.sqrt()) / np.sqrt(lengths))])
        return np.hstack(found)
