"""What a run can say about one protein."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ppialign.model.levels import LIKELY


@dataclass(frozen=True)
class Protein:
    """A protein of network 1, 2, and so on. Its `name` is its id if it has no readable one."""

    network: int
    id: str
    name: str


@dataclass(frozen=True)
class Interaction:
    """An interaction with `partner`.

    `transferred` marks one that rests on evidence from other species. `counterpart` is the partner's likely one, if it
    has any: in a conserved interaction, the one that conserves it.
    """

    partner: Protein
    transferred: bool
    counterpart: Protein | None


@dataclass(frozen=True)
class Counterpart:
    """A plausible counterpart, the reasons for it, and how its interactions compare with the protein's own.

    `conserved` and `only_own` divide the protein's interactions, and `only_other` holds the counterpart's other ones.
    `covered` is the share of the protein, and of the counterpart, that their hit spans. A known ortholog has no hit.
    """

    protein: Protein
    description: str
    confidence: float
    score: float | None
    reciprocal_best_hit: bool | None
    in_alignment: bool
    is_anchor: bool
    conserved: list[Interaction]
    only_own: list[Interaction]
    only_other: list[Interaction]
    species: str
    has_interactions: bool
    in_group: bool
    covered: tuple[float, float] | None
    is_known_ortholog: bool


class BestHit(NamedTuple):
    """A protein's best hit in another species, which may have no interaction there."""

    name: str
    score: float
    is_in_network: bool
    species: str


@dataclass(frozen=True)
class Facts:
    """The fields of an `Answer`."""

    query: str
    status: str
    species: tuple[str, ...] = ()
    protein: Protein | None = None
    description: str = ""
    interactions: list[Interaction] = field(default_factory=list)
    counterparts: list[Counterpart] = field(default_factory=list)
    best_hit: BestHit | None = None
    filler: Protein | None = None
    similar_names: list[str] = field(default_factory=list)
    are_bits: bool = False
    group: str | None = None
    predicted: dict[str, list[dict[str, Any]]] = field(default_factory=dict)

    def counterparts_in(self, species: str) -> list[Counterpart]:
        return [found for found in self.counterparts if found.species == species]

    @property
    def leading(self) -> list[Counterpart]:
        """In each species, the likely counterparts, or else the best one."""
        leading = []
        for own in map(self.counterparts_in, self.species[1:]):
            leading += [found for found in own if found.confidence >= LIKELY] or own[:1]
        return leading
