"""The facts about one protein, out of a run's arrays."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np

from evaluation.lookup.facts import BestHit, Counterpart, Facts
from evaluation.lookup.partners import Partners, protein_at
from ppialign.model.counterparts import Counterparts
from ppialign.model.one_to_one import Matching
from ppialign.naming.identifiers import AMBIGUOUS
from ppialign.naming.search import Place
from ppialign.runs.archive import Archive


class RunView:
    """A run as each of its species sees it. A species is its position."""

    def __init__(self, archive: Archive) -> None:
        self.comparison, self.predictions = archive.comparison, cache(archive.predictions)
        self.between, self.hits = cache(self.comparison.between), cache(self.comparison.hits_between)
        self.partners = Partners(self.comparison)
        self.matching = self.comparison.alignment if isinstance(self.comparison.alignment, Matching) else None

    def facts(self, query: str, place: Place) -> Facts:
        (species, node), comparison = place, self.comparison
        if species is None:
            return Facts(query, "not in the network")
        others = [other for other in range(len(comparison)) if comparison.are_compared(species, other)]
        names = tuple(comparison.species[k] for k in (species, *others))
        if node < 0:
            return Facts(query, "ambiguous" if node == AMBIGUOUS else "not in the network", names)
        counterparts = [
            self._counterpart(species, other, row)
            for other in others
            for row in np.flatnonzero(self.between(species, other).nodes1 == node).tolist()
        ]
        network, protein = comparison[species], protein_at(self.comparison, species, node)
        lack = "not in the network" if network.n_edges and not network.degrees[node] else "no counterpart"
        best = [hit for other in others if (hit := self._best_hit(species, node, other))]
        partner = self._aligned_with(species, node)
        filler = None if partner is None else protein_at(self.comparison, 1 - species, partner)
        group = self._group(species, node)
        scored = [hits for hits in comparison.hits.values() if hits.score_type != "orthologs"]
        return Facts(
            query,
            "found" if counterparts else lack,
            names,
            protein,
            self._description(species, node),
            [own for own, _ in self.partners.interactions(species, node, others[0] if others else species)],
            counterparts,
            max(best, key=lambda hit: hit.score, default=None),
            None if any(found.protein == filler for found in counterparts) else filler,
            are_bits=bool(scored) and all(hits.are_bits for hits in scored),
            group=comparison.groups.names[group] if comparison.groups and group >= 0 else None,
            predicted=self._predicted(species, protein.id),
        )

    def _counterpart(self, species: int, other: int, row: int) -> Counterpart:
        pairs = self.between(species, other)
        node, partner = int(pairs.nodes1[row]), int(pairs.nodes2[row])
        own = self.partners.interactions(species, node, other, partner)
        theirs = self.partners.interactions(other, partner, species, node)
        is_aligned, group = self._aligned_with(species, node) == partner, self._group(species, node)
        stated = self._stated(species, node) if is_aligned else {}
        covered = None if pairs.covered is None else pairs.covered[row].tolist()
        score = self._score(pairs, species, other, row, stated.get("bit_score"))
        is_best = None if pairs.reciprocal_best is None else bool(pairs.reciprocal_best[row])
        hits = self.hits(species, other)
        are_orthologs = hits is not None and hits.score_type == "orthologs"
        return Counterpart(
            protein=protein_at(self.comparison, other, partner),
            description=self._description(other, partner),
            confidence=float(np.asarray(pairs.confidence)[row]),
            score=None if are_orthologs else score,
            reciprocal_best_hit=None if are_orthologs else is_best,
            in_alignment=is_aligned,
            is_anchor=stated.get("evidence") == "anchor",
            conserved=[interaction for interaction, is_conserved in own if is_conserved],
            only_own=[interaction for interaction, is_conserved in own if not is_conserved],
            only_other=[interaction for interaction, is_conserved in theirs if not is_conserved],
            species=self.comparison.species[other],
            has_interactions=bool(theirs),
            in_group=group >= 0 and group == self._group(other, partner),
            covered=(covered[0], covered[1]) if covered and all(share > 0 for share in covered) else None,
            is_known_ortholog=are_orthologs and bool(score),
        )

    def _score(self, pairs: Counterparts, species: int, other: int, row: int, stated: float | None) -> float | None:
        """Another tool's pairs have no scores, but their table or the hits may."""
        if pairs.bit_score is not None:
            return float(pairs.bit_score[row])
        if stated is None and (hits := self.hits(species, other)):
            return float(hits.at(hits.scores, pairs.nodes1[[row]], pairs.nodes2[[row]])[0])
        return stated

    def _best_hit(self, species: int, node: int, other: int) -> BestHit | None:
        if not (hits := self.hits(species, other)) or hits.score_type == "orthologs":
            return None
        if not len(own := np.flatnonzero((hits.rows == node) & hits.ordinary)):
            return None
        best = own[hits.scores[own].argmax()]  # of equal hits the first, which is in the network if any is
        partner = int(hits.columns[best])
        is_in_network = bool(self.comparison[other].degrees[partner])
        name = protein_at(self.comparison, other, partner).name
        return BestHit(name, float(hits.scores[best]), is_in_network, self.comparison.species[other])

    def _aligned_row(self, species: int, node: int) -> int | None:
        if (pairs := self.matching) is None:
            return None
        rows = np.flatnonzero((pairs.nodes1, pairs.nodes2)[species] == node)
        return int(rows[0]) if len(rows) else None

    def _aligned_with(self, species: int, node: int) -> int | None:
        """Its partner in a one-to-one alignment."""
        pairs, row = self.matching, self._aligned_row(species, node)
        return None if pairs is None or row is None else int((pairs.nodes2, pairs.nodes1)[species][row])

    def _stated(self, species: int, node: int) -> dict[str, Any]:
        """Its row in the table of the alignment."""
        assert self.matching is not None
        table = self.matching.select(np.array([self._aligned_row(species, node)])).table()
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

    def _description(self, species: int, node: int) -> str:
        descriptions = self.comparison[species].descriptions
        return descriptions[node] if descriptions else ""
