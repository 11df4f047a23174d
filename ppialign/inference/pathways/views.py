"""Each species as it is seen from the one whose proteins are asked about."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.model.comparison import Comparison
from ppialign.model.network import Network

# A protein binds everything if its partners pass all three. A quantile alone would find hubs in any network, and would
# miss the chaperones in one whose top is a single large complex.
STICKY_QUANTILE = 0.9
STICKY_TIMES_MEDIAN = 10  # or half of all proteins, in a small network
STICKY_PARTNERS = 20


@dataclass(frozen=True, eq=False)
class SpeciesView:
    """Rows are the proteins of `home`. Each stands for its likely counterparts in `species`, or at home for itself."""

    comparison: Comparison
    home: int
    species: int

    @property
    def name(self) -> str:
        return self.comparison.species[self.species]

    @property
    def network(self) -> Network:
        return self.comparison[self.species]

    @property
    def is_home(self) -> bool:
        return self.species == self.home

    @property
    def is_compared(self) -> bool:
        return self.is_home or self.comparison.are_compared(self.home, self.species)

    @cached_property
    def likely(self) -> sparse.csr_array:
        if self.is_home:
            return sparse.eye_array(self.network.n_nodes, dtype=np.float32, format="csr")
        return self.comparison.likely(self.home, self.species).sorted_indices()

    @cached_property
    def direct(self) -> Network:
        return self.network.direct_part

    @cached_property
    def has_counterpart(self) -> NDArray[np.bool_]:
        return np.diff(self.likely.indptr) > 0

    @cached_property
    def has_data(self) -> NDArray[np.bool_]:
        return self.likely @ self.network.degrees > 0

    @cached_property
    def degrees(self) -> NDArray[np.float64]:
        """The direct partners of all of a protein's counterparts."""
        return self.likely @ self.direct.degrees

    @cached_property
    def is_sticky(self) -> NDArray[np.bool_]:
        degrees = self.network.degrees
        median, top = np.quantile(degrees[degrees > 0], [0.5, STICKY_QUANTILE]) if degrees.any() else (0, 0)
        many = min(STICKY_TIMES_MEDIAN * median, np.count_nonzero(degrees) / 2)
        return self.likely @ (degrees >= max(top, many, STICKY_PARTNERS)) > 0

    def links(self, nodes: NDArray[np.intp], *, transferred: bool = False) -> sparse.csr_array:
        """Which two of these proteins have counterparts that interact. Transferred evidence counts on request."""
        rows, network = self.likely[nodes], self.network if transferred else self.direct
        pairs = sparse.triu(rows @ network.adjacency @ rows.T, 1, "csr").astype(np.bool_)
        return pairs + pairs.T


def views_from(comparison: Comparison, home: int) -> list[SpeciesView]:
    """Home first, and then the others in their order."""
    others = (species for species in range(len(comparison)) if species != home)
    return [SpeciesView(comparison, home, species) for species in (home, *others)]


def caveats(views: Sequence[SpeciesView]) -> Iterator[str]:
    """Why conservation may have been put in, rather than found."""
    if copied := [view.name for view in views if view.is_compared and view.network.hides_transfer]:
        cause = f"STRING's file for {' and '.join(copied)} does not tell what it copied from other species"
        yield f"{cause}, so conservation is overstated; its links.full file does"
    comparison = views[0].comparison
    if getattr(comparison.alignment, "mode", None) and not comparison.hits:
        yield "the run had no hits and paired proteins by their interactions, so the test is circular"
