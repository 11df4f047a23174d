"""Known orthologs of two or more species, each gene perhaps under several kinds of id."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.errors import InputError, Unjoined
from ppialign.model.network import Network
from ppialign.model.similarity import Similarity, is_list_of_tables
from ppialign.naming.identifiers import UNKNOWN, examples

MAX_PAIRS = 5_000_000  # that groups expand to; all paralogs of two vertebrates make under a million
# Of a network or of a species' genes, whichever are fewer. Two species share about a tenth of their symbols by chance.
SAME_SPECIES = 0.15


@dataclass(frozen=True, eq=False)
class Genes:
    """One species of a table. `ids` has a column for each kind of id, with "" where a gene lacks it."""

    species: str
    ids: Sequence[Sequence[str]]
    groups: sparse.csr_array  # a row for each gene, and a column for each group or row of the table

    def named_for(self, network: Network) -> tuple[list[str], int]:
        """The network's id of each gene, or else one of the kind that fits best; and how many proteins they name."""
        located = [network.locate(ids) for ids in self.ids]
        order = sorted(range(len(located)), key=lambda kind: -len(np.unique(located[kind][located[kind] >= 0])))
        nodes = located[order[0]]
        for kind in order[1:]:
            nodes = np.where(nodes == UNKNOWN, located[kind], nodes)
        own = (network.names[node] if node >= 0 else id_ for node, id_ in zip(nodes, self.names(order), strict=True))
        return list(own), len(np.unique(nodes[nodes >= 0]))

    def names(self, kinds: Sequence[int] = ()) -> list[str]:
        """Each gene's id of the first of some kinds that it has."""
        columns = [self.ids[kind] for kind in kinds] or self.ids
        return [next(filter(None, ids)) for ids in zip(*columns, strict=True)]


@dataclass(frozen=True, eq=False, repr=False)
class Orthologs(Similarity):
    """A table that says which species each gene is of. The networks choose their species and their kind of id.

    As a plain `Similarity` it has the pairs of its first two species.
    """

    genes: Sequence[Genes] = field(default=())

    @classmethod
    def of(cls, genes: Sequence[Genes], path: str, details: dict[str, Any]) -> Orthologs:
        pairs = _pairs(genes[0], genes[0].names(), genes[1], genes[1].names(), path, details)
        return cls(**{**vars(pairs), "oriented": False}, genes=genes)

    def among(self, networks: Sequence[Network]) -> dict[tuple[int, int], Similarity]:
        """The orthologs of each two networks that have any, by their positions, under the networks' own ids."""
        named = [[genes.named_for(network) for genes in self.genes] for network in networks]
        found = np.array([[count for _, count in row] for row in named])
        if len(networks) > 2 or len(self.genes) > 2:  # or else there is no other species to mistake for one of them
            sizes = np.minimum.outer([net.n_nodes for net in networks], [len(genes.ids[0]) for genes in self.genes])
            found[found < SAME_SPECIES * sizes] = 0
        species, parts = _choose_species(found), {}
        for (s, one), (t, other) in combinations(species.items(), 2):
            first, second = (self.genes[one], named[s][one][0]), (self.genes[other], named[t][other][0])
            if one != other and len(pairs := _pairs(*first, *second, str(self.path), self.details)):
                parts[s, t] = pairs
        if parts and len(self.genes) > 2:
            chosen = ", ".join(self.genes[own].species for own in species.values())
            logging.getLogger("ppialign").info("%s: taking the orthologs of %s", self.path, chosen)
        return parts

    def mismatch(self) -> str:
        found = examples((f"{genes.species}: {examples(genes.names(), 1)}" for genes in self.genes), 10)
        return f"{self.path} joins no pair of networks: its ids are ({found}); join them to the networks' with --id-map"


def for_pair(similarity: Any, network1: Network, network2: Network) -> Any:
    """`Orthologs`, also in a list of tables, as the pairs of two networks. Anything else stays as it is."""
    if is_list_of_tables(similarity):
        return [for_pair(table, network1, network2) for table in similarity]
    if not isinstance(similarity, Orthologs):
        return similarity
    if not (parts := similarity.among([network1, network2])):
        raise Unjoined(similarity.mismatch())
    return parts[0, 1]


def _choose_species(found: NDArray[np.intp]) -> dict[int, int]:
    """The species of each network that has one, from the proteins that each species names in it.

    Species may share ids, so networks take different ones, unless only one fits, as for two networks of one species.
    """
    from scipy.optimize import linear_sum_assignment

    chosen = dict(zip(*linear_sum_assignment(found, maximize=True), strict=True))
    species = {}
    for network, counts in enumerate(found):
        own = chosen.get(network)
        if own is not None and 2 * counts[own] >= counts.max() > 0:
            species[network] = int(own)
        elif counts.max() > 0 and counts.max() >= found[:, counts.argmax()].max() / 2:
            species[network] = int(counts.argmax())
    return species


def _pairs(one: Genes, ids1: list[str], other: Genes, ids2: list[str], path: str, details: Any) -> Similarity:
    if one.groups.sum(axis=0) @ other.groups.sum(axis=0).astype(np.int64) > MAX_PAIRS:
        raise InputError(f"{path}: the rows make more than the limit of {MAX_PAIRS:,} pairs; remove the largest groups")
    rows, columns = (one.groups @ other.groups.T).nonzero()
    ids = sorted({ids1[k] for k in np.unique(rows).tolist()} | {ids2[k] for k in np.unique(columns).tolist()})
    position = {name: k for k, name in enumerate(ids)}
    first, second = (np.array([position.get(name, UNKNOWN) for name in own], np.int32) for own in (ids1, ids2))
    ones = np.ones(len(rows))
    return Similarity(
        tuple(ids), first[rows], second[columns], ones, path, details, oriented=True, score_type="orthologs"
    )
