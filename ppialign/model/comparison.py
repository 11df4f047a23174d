"""What is known across two or more species. Everything after the solver works on it."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from ppialign.errors import InputError
from ppialign.model.counterparts import Counterparts
from ppialign.model.groups import Groups
from ppialign.model.hits import Hits
from ppialign.model.levels import LIKELY
from ppialign.model.network import Network
from ppialign.model.pairs import Pairs
from ppialign.naming.identifiers import examples

SpeciesPair = tuple[int, int]  # the positions of two networks


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Two or more species, and the counterparts between them. `as_comparison` and `compare` make one.

    Args:
        networks: by the species' names. After the nodes that were aligned, each has the other proteins that are known
            of its species, without edges. A network may have no edge at all.
        counterparts: the plausible pairs of each two species that were compared, by their positions in either order.
        hits: likewise.
        alignment: the pairs that an aligner chose between two species, if there are any.
        groups: the groups that an aligner formed, if there are any.

    The alignment and the groups keep the networks that were aligned, whose nodes have the same positions here.

    >>> from ppialign import align, as_comparison
    >>> yeast, pombe = Network.from_edges([("SEC3", "EXO84")]), Network.from_edges([("sec3", "sec8")])
    >>> hits = [("SEC3", "sec3", 200), ("EXO84", "exo8", 150)]
    >>> as_comparison(align(yeast, pombe, hits, score_type="bits")).between(1, 0).pairs
    [('sec3', 'SEC3'), ('exo8', 'EXO84')]
    """

    networks: Mapping[str, Network]
    counterparts: Mapping[SpeciesPair, Counterparts]
    hits: Mapping[SpeciesPair, Hits] = field(default_factory=dict)
    alignment: Pairs | None = None
    groups: Groups | None = None

    def __len__(self) -> int:
        return len(self.networks)

    def __getitem__(self, species: int) -> Network:
        return self.networks[self.species[species]]

    def __repr__(self) -> str:
        return f"Comparison({', '.join(self.species)})"

    @cached_property
    def species(self) -> tuple[str, ...]:
        """The names, in the order of the networks."""
        return tuple(self.networks)

    def are_compared(self, one: int, other: int) -> bool:
        """Whether anything was asked about these two. If not, a lack of counterparts between them means nothing."""
        return (one, other) in self.counterparts or (other, one) in self.counterparts

    def between(self, one: int, other: int) -> Counterparts:
        """The counterparts of two species, with `one` as the first. Most confident come first."""
        if (one, other) in self.counterparts:
            return self.counterparts[one, other]
        if (found := self.counterparts.get((other, one))) is None:
            return Counterparts(self[one], self[other], np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0))
        return replace(
            found,
            network1=found.network2,
            network2=found.network1,
            nodes1=found.nodes2,
            nodes2=found.nodes1,
            conserved=None,  # it counts the first protein's partners
            covered=None if found.covered is None else found.covered[:, ::-1],
        )

    def hits_between(self, one: int, other: int) -> Hits | None:
        """The hits of two species, with a row for each protein of `one`."""
        return self.hits[other, one].mirrored() if (other, one) in self.hits else self.hits.get((one, other))

    def confident(self, min_confidence: float) -> Comparison:
        """Keep the counterparts, the aligned pairs and the members of groups whose confidence is at least this."""
        return replace(
            self,
            counterparts={pair: own.confident(min_confidence) for pair, own in self.counterparts.items()},
            alignment=None if self.alignment is None else self.alignment.confident(min_confidence),
            groups=None if self.groups is None else self.groups.confident(min_confidence),
        )

    def lookup(self, protein: Hashable, species: str | None = None) -> dict[str, dict[Hashable, float]]:
        """The counterparts of one protein, by any id or name. `species` says whose it is, if several have the name.

        Returns:
            For each species that it was compared with, the confidence of each counterpart there, the highest first.
        """
        homes = [k for k, name in enumerate(self.species) if species in (None, name) and protein in self[k]]
        if len(homes) != 1:
            places = " and ".join(self.species[k] for k in homes)
            cause = f"is in {places}; say which species" if homes else "names no one protein of these species"
            raise InputError(f"{examples([protein])} {cause}")
        home, found = homes[0], {}
        for other, name in enumerate(self.species):
            if self.are_compared(home, other):
                pairs = self.between(home, other)
                own = pairs.select(pairs.nodes1 == self[home].index(protein))
                found[name] = dict(zip((b for _, b in own.pairs), np.asarray(own.confidence).tolist(), strict=True))
        return found

    def probabilities(self, one: int, other: int, least: float = 0.0) -> sparse.csr_array:
        """The confidence of the counterparts from `least` up, with a row for each protein of `one`."""
        pairs = self.between(one, other).confident(least)
        shape = self[one].n_nodes, self[other].n_nodes
        return sparse.csr_array((pairs.confidence, (pairs.nodes1, pairs.nodes2)), shape=shape)

    def likely(self, one: int, other: int) -> sparse.csr_array:
        """A one for each pair that is more likely right than wrong."""
        return self.probabilities(one, other, LIKELY).astype(np.bool_).astype(np.float32)
