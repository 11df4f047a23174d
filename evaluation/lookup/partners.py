"""A protein's interactions, and which of them its counterpart conserves."""

from __future__ import annotations

from functools import cache

import numpy as np
from scipy import sparse

from evaluation.lookup.facts import Interaction, Protein
from ppialign.model.comparison import Comparison
from ppialign.model.levels import LIKELY


def protein_at(comparison: Comparison, species: int, node: int) -> Protein:
    network = comparison[species]
    name = (network.labels and network.labels[node]) or network.names[node]
    return Protein(species + 1, network.names[node], name)


class Partners:
    """The interactions of a comparison's proteins. A species is its position."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.likely, self.links = cache(self._likely), cache(self._links)

    def interactions(
        self, species: int, node: int, other: int, other_node: int | None = None
    ) -> list[tuple[Interaction, bool]]:
        """A protein's interactions by name, and whether its counterpart `other_node` conserves each."""
        theirs = {} if other_node is None else self._partners(other, other_node)
        found = []
        for partner, transferred in self._partners(species, node).items():
            likely = self.likely(species, other).get(partner, [])
            conserving = [own for own in likely if own in theirs]
            counterpart = protein_at(self.comparison, other, (conserving or likely)[0]) if likely else None
            is_transferred = transferred or (bool(conserving) and theirs[conserving[0]])
            found.append(
                (
                    Interaction(protein_at(self.comparison, species, partner), is_transferred, counterpart),
                    bool(conserving),
                )
            )
        return sorted(found, key=lambda item: (item[0].partner.name.lower(), item[0].partner.id))

    def _likely(self, species: int, other: int) -> dict[int, list[int]]:
        pairs = self.comparison.between(species, other).confident(LIKELY)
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
