"""The proteins that a list of names means, all of one species."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ppialign.errors import InputError
from ppialign.model.comparison import Comparison
from ppialign.naming.identifiers import AMBIGUOUS, UNKNOWN, examples
from ppialign.naming.search import Place, find_proteins
from ppialign.naming.species_names import species_position


class Member(NamedTuple):
    position: int  # of its name in the list
    node: int  # UNKNOWN unless it is "found"
    status: str


@dataclass(frozen=True)
class Names:
    """What some names mean in `home`, the species that they are taken to be of."""

    comparison: Comparison
    home: int
    places: dict[str, list[Place]]

    @classmethod
    def find(cls, comparison: Comparison, names: Sequence[str], species: str | int | None = None) -> Names:
        networks = list(comparison.networks.values())
        places = find_proteins(networks, names)
        home = _best_species(comparison, places) if species is None else species_position(species, comparison.species)
        # A gene's name in another species may be its alias here.
        foreign = [name for name, found in places.items() if found and all(own.species != home for own in found)]
        for name, found in find_proteins([networks[home]], foreign).items() if foreign else ():
            places[name] = [Place(home, own.node) for own in found] or places[name]
        known = cls(comparison, home, places)
        if not any(map(known.nodes, places)):
            cause = f"no protein of {comparison.species[home]} has any of the names ({examples(places)})"
            raise InputError(f"{cause}; its ids look like {examples(networks[home].names)}")
        return known

    def nodes(self, name: str) -> list[int]:
        return [node for species, node in self.places[name] if species == self.home and node >= 0]

    def node_set(self, names: Sequence[str]) -> NDArray[np.intp]:
        return np.unique(np.array([node for name in names for node in self.nodes(name)], np.intp))

    def members(self, names: Sequence[str]) -> list[Member]:
        """Of the proteins that share a name, those that interact with the rest of the list are meant, or else all."""
        network, members, seen = self.comparison[self.home], [], set[int]()
        is_tied = (
            network.adjacency[self.node_set([name for name in names if len(self.nodes(name)) == 1])].sum(axis=0) > 0
        )
        for position, name in enumerate(names):
            nodes = sorted(self.nodes(name), key=network.names.__getitem__)
            for node in [node for node in nodes if is_tied[node]] or nodes:
                members.append(
                    Member(position, UNKNOWN, "repeated") if node in seen else Member(position, node, "found")
                )
                seen.add(node)
            if not nodes:
                members.append(Member(position, UNKNOWN, self._why_not(name)))
        return members

    def _why_not(self, name: str) -> str:
        if not (places := self.places[name]):
            return "unknown"
        if Place(self.home, AMBIGUOUS) in places:
            return "ambiguous"
        return "not in the network" if places[0].species in (self.home, None) else "of another species"


def _best_species(comparison: Comparison, places: dict[str, list[Place]]) -> int:
    """The one that knows most of the names. Their letter case decides a tie, as between ACT1 and act1."""
    fits = []
    for species, network in enumerate(comparison.networks.values()):
        spelt = {*network.names, *(network.labels or ())}
        known = [
            name for name, found in places.items() if any(own.species == species and own.node >= 0 for own in found)
        ]
        fits.append((len(known), len(spelt.intersection(known))))
    best = [species for species, fit in enumerate(fits) if fit == max(fits)]
    if not max(fits)[0]:
        looks = examples([network.names[0] for network in comparison.networks.values()])
        raise InputError(f"no protein of this run has any of the names ({examples(places)}); its ids look like {looks}")
    if len(best) > 1:
        tied = " and ".join(comparison.species[species] for species in best)
        raise InputError(f"the names fit {tied} equally well; say which with --species, by its name or its number")
    return best[0]
