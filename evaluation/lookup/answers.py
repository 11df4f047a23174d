"""What a run says about one protein."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import sparse

from evaluation.lookup.catalogue import BestHit, Catalogue
from evaluation.lookup.packing import unpack
from evaluation.lookup.search import Place, find_proteins, similar_names
from ppialign.errors import InputError
from ppialign.evidence.levels import LIKELY, PLAUSIBLE
from ppialign.model.alignment import Alignment
from ppialign.model.one_to_one import Matching
from ppialign.model.pair_evidence import column, with_alternatives
from ppialign.naming.identifiers import AMBIGUOUS
from ppialign.naming.species_names import species_names

MAX_CORRECTED = 10  # unknown names that get suggestions; a longer list is of another species or kind of id


@dataclass(frozen=True)
class Protein:
    """A protein of network 1 or 2. Its `name` is its id if it has no readable one."""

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


@dataclass(frozen=True)
class Answer:
    """What is known about one meaning of a name.

    Args:
        query: The name as it was asked.
        status: "found", "no counterpart", "not in the network", "ambiguous" or "unknown".
        species: The species of the protein, if that is known, and then the other one.
        protein, description, interactions: The protein, if it is in a network.
        counterparts: Most confident first.
        best_hit: The protein's best hit, which explains much if it is outside the other network.
        filler: The protein that it has in the one-to-one alignment only to fill a place.
        similar_names: What an unknown name may stand for.
        are_bits: Whether the scores are bit scores.

    >>> print(Answer("ftsQ", "unknown", similar_names=["ftsZ"]))
    ftsQ: no such id or name in this run's files. Did you mean ftsZ?
    """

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

    def __str__(self) -> str:
        from evaluation.lookup.text import answer_lines

        return "\n".join(answer_lines([self]))

    @property
    def leading(self) -> list[Counterpart]:
        """The likely counterparts, or else the best one."""
        return [found for found in self.counterparts if found.confidence >= LIKELY] or self.counterparts[:1]


def look_up(run: Matching | Catalogue | Mapping[str, Any], names: str | Iterable[str]) -> list[Answer]:
    """Ask a run about some proteins, as `ppialign show` does.

    An interaction is conserved if the partner has a likely counterpart among the counterpart's partners.

    Args:
        run: What `align` or `read_matching` returned, or a summary of `ppialign align --json` as `json.load` reads it.
        names: Ids, aliases or readable names, of either species and in any letter case.

    Returns:
        An answer for each protein that a name may mean, and at least one for each name. Print one to read it.

    >>> from ppialign import Network, align
    >>> yeast, human = Network.from_edges([("ACT1", "COF1"), ("ACT1", "SAC6")]), Network.from_edges([("ACTB", "CFL1")])
    >>> run = align(yeast, human, [("ACT1", "ACTB", 700), ("COF1", "CFL1", 110)], score_type="bits")
    >>> actin = look_up(run, "act1")[0].counterparts[0]
    >>> actin.protein.name, [own.partner.name for own in actin.conserved], [own.partner.name for own in actin.only_own]
    ('ACTB', ['COF1'], ['SAC6'])
    >>> [answer.status for answer in look_up(run, ["SAC6", "SAC7"])]
    ['no counterpart', 'unknown']
    """
    if not isinstance(run, Matching | Catalogue | Mapping):
        raise InputError(f"expected an alignment or the summary of a run, found {type(run).__name__}")
    catalogue = run if isinstance(run, Catalogue) else Catalogue.of(run) if isinstance(run, Matching) else unpack(run)
    queries = [str(name).strip() for name in ([names] if isinstance(names, str) else names)]
    places, answers, run_view = find_proteins(catalogue, list(filter(None, queries))), [], _Run(catalogue)
    corrected = [name for name, found in places.items() if not found][:MAX_CORRECTED]
    for name, found in places.items():
        similar = similar_names(catalogue.networks, name) if name in corrected else []
        answers += [run_view.answer(name, place) for place in found] or [Answer(name, "unknown", similar_names=similar)]
    return answers


class _Run:
    """A run as either species sees it. `side` is 0 or 1."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue, self.networks = catalogue, catalogue.networks
        self.species, pairs = species_names(self.networks), catalogue.pairs
        # Of a table, the pairs and their runners-up are all that is known.
        found = pairs.counterparts if isinstance(pairs, Alignment) else with_alternatives(pairs).confident(PLAUSIBLE)
        confidence = np.asarray(found.confidence)
        order = np.argsort(-confidence, kind="stable")
        self.found, self.confidence = found.select(order), confidence[order]
        self.ends = self.found.nodes1, self.found.nodes2
        self.likely: list[dict[int, list[int]]] = [{}, {}]
        for a, b in np.column_stack(self.ends)[self.confidence >= LIKELY].tolist():
            self.likely[0].setdefault(a, []).append(b)
            self.likely[1].setdefault(b, []).append(a)
        self.links = [_links(network.edges, network.n_nodes) for network in self.networks]

    def answer(self, query: str, place: Place) -> Answer:
        side, node = place
        species = () if side is None else (self.species[side], self.species[1 - side])
        if side is None or node < 0:
            return Answer(query, "ambiguous" if node == AMBIGUOUS else "not in the network", species)
        rows = np.flatnonzero(self.ends[side] == node).tolist()
        counterparts = [self._counterpart(side, row) for row in rows]
        pairs, protein = self.catalogue.pairs, self._protein(side, node)
        ends = pairs.nodes1, pairs.nodes2
        fillers = {*ends[1 - side][ends[side] == node].tolist()} - {*self.ends[1 - side][rows].tolist()}
        return Answer(
            query,
            "found" if counterparts else "no counterpart",
            species,
            protein,
            self._description(side, node),
            [own for own, _ in self._interactions(side, node, {})],
            counterparts,
            self.catalogue.best_hits[side].get(protein.id),
            self._protein(1 - side, fillers.pop()) if fillers else None,
            are_bits=self.catalogue.are_bits,
        )

    def _counterpart(self, side: int, row: int) -> Counterpart:
        node, other = int(self.ends[side][row]), int(self.ends[1 - side][row])
        own = self._interactions(side, node, self._partners(1 - side, other))
        theirs = self._interactions(1 - side, other, self._partners(side, node))
        pairs, found = self.catalogue.pairs, self.found
        aligned = np.flatnonzero((pairs.nodes1 == found.nodes1[row]) & (pairs.nodes2 == found.nodes2[row]))
        scores, evidence = column(pairs, "bit_score"), column(pairs, "evidence")
        score = scores[aligned[0]] if scores is not None and len(aligned) else None
        score = score if found.bit_score is None else found.bit_score[row]
        return Counterpart(
            self._protein(1 - side, other),
            self._description(1 - side, other),
            float(self.confidence[row]),
            None if score is None else float(score),
            None if found.reciprocal_best is None else bool(found.reciprocal_best[row]),
            bool(len(aligned)),
            evidence is not None and "anchor" in evidence[aligned],
            [interaction for interaction, is_conserved in own if is_conserved],
            [interaction for interaction, is_conserved in own if not is_conserved],
            [interaction for interaction, is_conserved in theirs if not is_conserved],
        )

    def _interactions(self, side: int, node: int, others: Mapping[int, bool]) -> list[tuple[Interaction, bool]]:
        """A protein's interactions by name, and whether the partners `others` of its counterpart conserve each."""
        found = []
        for partner, transferred in self._partners(side, node).items():
            likely = self.likely[side].get(partner, [])
            conserving = [other for other in likely if other in others]
            counterpart = self._protein(1 - side, (conserving or likely)[0]) if likely else None
            is_transferred = transferred or (bool(conserving) and others[conserving[0]])
            found.append((Interaction(self._protein(side, partner), is_transferred, counterpart), bool(conserving)))
        return sorted(found, key=lambda item: (item[0].partner.name.lower(), item[0].partner.id))

    def _partners(self, side: int, node: int) -> dict[int, bool]:
        """Each partner of a protein, and whether only transferred evidence joins them."""
        network, links = self.networks[side], self.links[side]
        edges = links.indices[links.indptr[node] : links.indptr[node + 1]]
        direct = network.edge_attributes.get("direct")
        transferred = np.zeros(len(edges), bool) if direct is None else direct[edges] == 0
        return dict(zip((network.edges[edges].sum(axis=1) - node).tolist(), transferred.tolist(), strict=True))

    def _protein(self, side: int, node: int) -> Protein:
        network = self.networks[side]
        return Protein(side + 1, network.names[node], (network.labels and network.labels[node]) or network.names[node])

    def _description(self, side: int, node: int) -> str:
        descriptions = self.networks[side].descriptions
        return descriptions[node] if descriptions else ""


def _links(edges: np.ndarray, n_nodes: int) -> sparse.csr_array:
    """A row for each node, with a column for each of its edges."""
    ends = np.ones(edges.size, bool), edges.ravel(), np.arange(0, edges.size + 1, 2)
    return sparse.csc_array(ends, shape=(n_nodes, len(edges))).tocsr()
