"""Ask a run about single proteins."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from scipy import sparse

from evaluation.lookup.facts import BestHit, Counterpart, Facts, Interaction, Protein
from evaluation.lookup.text import answer_lines
from ppialign.errors import InputError
from ppialign.evidence.levels import LIKELY
from ppialign.model.counterparts import Counterparts
from ppialign.model.predictions import Predictions
from ppialign.naming.identifiers import AMBIGUOUS
from ppialign.naming.search import Place, find_proteins, similar_names
from ppialign.runs.archive import Archive
from ppialign.runs.run import Run

MAX_CORRECTED = 10  # unknown names that get suggestions; a longer list is of another species or kind of id


@dataclass(frozen=True)
class Answer(Facts):
    """What is known about one meaning of a name.

    Args:
        query: The name as it was asked.
        status: "found", "no counterpart", "not in the network" (no counterpart and no interaction), "ambiguous" or
            "unknown".
        species: The species of the protein, if that is known, and then those that it was compared with.
        protein, description, interactions: The protein, if the run has it.
        counterparts: Species by species, most confident first.
        best_hit: The protein's best hit in any other species.
        filler: The protein that it has in the one-to-one alignment only to fill a place.
        similar_names: What an unknown name may stand for.
        are_bits: Whether the scores are bit scores.
        group: The name of its group, if the run formed groups and it is in one.
        predicted: After a transfer, its rows of the tables "interactions", "complexes" and "terms".

    >>> print(Answer("ftsQ", "unknown", similar_names=["ftsZ"]))
    ftsQ: no such id or name in this run's files. Did you mean ftsZ?
    """

    def __str__(self) -> str:
        return "\n".join(answer_lines([self]))


def look_up(run: Any, names: str | Iterable[str]) -> list[Answer]:
    """Ask a run about some proteins, as `ppialign show` does.

    An interaction is conserved if the partner has a likely counterpart among the counterpart's partners.

    Args:
        run: What `align`, `align_many`, `transfer`, `read_matching` or `read_run` returned, a `Comparison`, or the
            summary of a run as `json.load` reads it.
        names: Ids, aliases or readable names, of any species and in any letter case.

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
    view = _View(as_archive(run))
    networks = list(view.comparison.networks.values())
    queries = [str(name).strip() for name in ([names] if isinstance(names, str) else names)]
    places = find_proteins(networks, list(filter(None, queries)))
    corrected = [name for name, found in places.items() if not found][:MAX_CORRECTED]
    answers = []
    for name, found in places.items():
        similar = similar_names(networks, name) if name in corrected else []
        answers += [view.answer(name, place) for place in found] or [Answer(name, "unknown", similar_names=similar)]
    return answers


def as_archive(run: Any) -> Archive:
    """The comparison and the predictions of anything that `look_up` takes."""
    if isinstance(run, Archive):
        return run
    if isinstance(run, Mapping | Run):
        if archive := (run if isinstance(run, Run) else Run.of(run)).archive:
            return archive
        raise InputError("the run's archive is not beside its summary; `ppialign show` can read the inputs again")
    if isinstance(run, Predictions):
        return Archive(run.comparison, lambda: run)  # type: ignore[attr-defined]
    from ppialign.comparing import as_comparison

    return Archive(as_comparison(run))


class _View:
    """A run as each of its species sees it. A species is its position."""

    def __init__(self, archive: Archive) -> None:
        self.comparison, self.predictions = archive.comparison, cache(archive.predictions)
        self.between, self.hits = cache(self.comparison.between), cache(self.comparison.hits_between)
        self.likely, self.links = cache(self._likely), cache(self._links)

    def answer(self, query: str, place: Place) -> Answer:
        (species, node), comparison = place, self.comparison
        if species is None:
            return Answer(query, "not in the network")
        others = [other for other in range(len(comparison)) if comparison.are_compared(species, other)]
        names = tuple(comparison.species[k] for k in (species, *others))
        if node < 0:
            return Answer(query, "ambiguous" if node == AMBIGUOUS else "not in the network", names)
        counterparts = [
            self._counterpart(species, other, row)
            for other in others
            for row in np.flatnonzero(self.between(species, other).nodes1 == node).tolist()
        ]
        network, protein = comparison[species], self._protein(species, node)
        is_outside = network.n_edges and not network.degrees[node]
        best = [hit for other in others if (hit := self._best_hit(species, node, other))]
        partner = self._aligned_with(species, node)
        filler = None if partner is None else self._protein(1 - species, partner)
        group = self._group(species, node)
        return Answer(
            query,
            "found" if counterparts else "not in the network" if is_outside else "no counterpart",
            names,
            protein,
            self._description(species, node),
            [own for own, _ in self._interactions(species, node, others[0] if others else species, {})],
            counterparts,
            max(best, key=lambda hit: hit.score, default=None),
            None if any(found.protein == filler for found in counterparts) else filler,
            are_bits=all(hits.are_bits for hits in comparison.hits.values()) and bool(comparison.hits),
            group=comparison.groups.names[group] if comparison.groups and group >= 0 else None,
            predicted=self._predicted(species, protein.id),
        )

    def _counterpart(self, species: int, other: int, row: int) -> Counterpart:
        pairs = self.between(species, other)
        node, partner = int(pairs.nodes1[row]), int(pairs.nodes2[row])
        own = self._interactions(species, node, other, self._partners(other, partner))
        theirs = self._interactions(other, partner, species, self._partners(species, node))
        is_aligned, group = self._aligned_with(species, node) == partner, self._group(species, node)
        stated = self._stated(species, node) if is_aligned else {}
        covered = None if pairs.covered is None else pairs.covered[row].tolist()
        return Counterpart(
            self._protein(other, partner),
            self._description(other, partner),
            float(np.asarray(pairs.confidence)[row]),
            self._score(pairs, species, other, row, stated.get("bit_score")),
            None if pairs.reciprocal_best is None else bool(pairs.reciprocal_best[row]),
            is_aligned,
            stated.get("evidence") == "anchor",
            [interaction for interaction, is_conserved in own if is_conserved],
            [interaction for interaction, is_conserved in own if not is_conserved],
            [interaction for interaction, is_conserved in theirs if not is_conserved],
            self.comparison.species[other],
            bool(theirs),
            group >= 0 and group == self._group(other, partner),
            (covered[0], covered[1]) if covered and all(share > 0 for share in covered) else None,
        )

    def _score(self, pairs: Counterparts, species: int, other: int, row: int, stated: float | None) -> float | None:
        """Another tool's pairs have no scores, but their table or the hits may."""
        if pairs.bit_score is not None:
            return float(pairs.bit_score[row])
        if stated is None and (hits := self.hits(species, other)):
            return float(hits.at(hits.scores, pairs.nodes1[[row]], pairs.nodes2[[row]])[0])
        return stated

    def _interactions(
        self, species: int, node: int, other: int, theirs: Mapping[int, bool]
    ) -> list[tuple[Interaction, bool]]:
        """A protein's interactions by name, and whether the partners of its counterpart, `theirs`, conserve each."""
        found = []
        for partner, transferred in self._partners(species, node).items():
            likely = self.likely(species, other).get(partner, [])
            conserving = [own for own in likely if own in theirs]
            counterpart = self._protein(other, (conserving or likely)[0]) if likely else None
            is_transferred = transferred or (bool(conserving) and theirs[conserving[0]])
            found.append((Interaction(self._protein(species, partner), is_transferred, counterpart), bool(conserving)))
        return sorted(found, key=lambda item: (item[0].partner.name.lower(), item[0].partner.id))

    def _likely(self, species: int, other: int) -> dict[int, list[int]]:
        pairs = self.between(species, other).confident(LIKELY)
        likely: dict[int, list[int]] = {}
        for node, partner in zip(pairs.nodes1.tolist(), pairs.nodes2.tolist(), strict=True):
            likely.setdefault(node, []).append(partner)
        return likely

    def _partners(self, species: int, node: int) -> dict[int, bool]:
        """Each partner of a protein, and whether only transferred evidence joins them."""
        network, links = self.comparison[species], self.links(species)
        edges = links.indices[links.indptr[node] : links.indptr[node + 1]]
        direct = network.edge_attributes.get("direct")
        transferred = np.zeros(len(edges), bool) if direct is None else direct[edges] == 0
        return dict(zip((network.edges[edges].sum(axis=1) - node).tolist(), transferred.tolist(), strict=True))

    def _links(self, species: int) -> sparse.csr_array:
        """A row for each node, with a column for each of its edges."""
        network = self.comparison[species]
        ends = np.ones(network.edges.size, bool), network.edges.ravel(), np.arange(0, network.edges.size + 1, 2)
        return sparse.csc_array(ends, shape=(network.n_nodes, network.n_edges)).tocsr()

    def _best_hit(self, species: int, node: int, other: int) -> BestHit | None:
        if not (hits := self.hits(species, other)) or hits.score_type == "orthologs":
            return None
        if not len(own := np.flatnonzero((hits.rows == node) & hits.ordinary)):
            return None
        best = own[hits.scores[own].argmax()]  # of equal hits the first, which is in the network if any is
        partner = int(hits.columns[best])
        is_in_network = bool(self.comparison[other].degrees[partner])
        name = self._protein(other, partner).name
        return BestHit(name, float(hits.scores[best]), is_in_network, self.comparison.species[other])

    def _aligned_row(self, species: int, node: int) -> int | None:
        if not hasattr(pairs := self.comparison.alignment, "mapping") or pairs is None:
            return None
        rows = np.flatnonzero((pairs.nodes1, pairs.nodes2)[species] == node)
        return int(rows[0]) if len(rows) else None

    def _aligned_with(self, species: int, node: int) -> int | None:
        """Its partner in a one-to-one alignment."""
        pairs, row = self.comparison.alignment, self._aligned_row(species, node)
        return None if pairs is None or row is None else int((pairs.nodes2, pairs.nodes1)[species][row])

    def _stated(self, species: int, node: int) -> dict[str, Any]:
        """Its row in the table of the alignment."""
        assert self.comparison.alignment is not None
        table = self.comparison.alignment.select(np.array([self._aligned_row(species, node)])).table()
        return {name: cells[0] for name, cells in table.items()}

    def _group(self, species: int, node: int) -> int:
        of_nodes = self.comparison.groups.of_nodes[species] if self.comparison.groups else ()
        return int(of_nodes[node]) if node < len(of_nodes) else -1

    def _predicted(self, species: int, protein: str) -> dict[str, list[dict[str, Any]]]:
        if not (found := self.predictions()) or found.target != species:
            return {}
        pairs, members = found.interactions, found.complexes
        rows = {
            "interactions": pairs[(pairs["protein_a"] == protein) | (pairs["protein_b"] == protein)],
            "complexes": members[members["module"].isin(members["module"][members["protein"] == protein])],
        }
        if found.terms is not None:
            rows["terms"] = found.terms[found.terms["protein"] == protein]
        return {name: table.to_dict("records") for name, table in rows.items()}

    def _protein(self, species: int, node: int) -> Protein:
        network = self.comparison[species]
        name = (network.labels and network.labels[node]) or network.names[node]
        return Protein(species + 1, network.names[node], name)

    def _description(self, species: int, node: int) -> str:
        descriptions = self.comparison[species].descriptions
        return descriptions[node] if descriptions else ""
