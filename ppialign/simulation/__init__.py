"""Simulate species that descend from one ancestor, so that the true alignment is known.

`evolution` has the model. Names and order are drawn afresh for each species, so they say nothing about the truth.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, count
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import numpy as np

from ppialign.errors import InputError
from ppialign.model.network import Network
from ppialign.model.similarity import Similarity
from ppialign.runtime.output import FilePath
from ppialign.simulation import evolution
from ppialign.simulation.evolution import Indices, Lineage
from ppialign.tables import write_table

__all__ = ["Clade", "Simulation", "simulate", "simulate_many"]

Terms = dict[str, list[str]]  # made-up GO terms by protein
Tree = Any  # a name, or a tuple of trees
Tables = Mapping[str, Iterable[Iterable[object]]]

ANNOTATED = 0.7  # chance that a protein carries each term that is true of it
BROAD_TERMS = 8  # terms on so many proteins that sharing one means little

FILES = "species1.tsv", "species2.tsv", "similarity.tsv", "truth.tsv", "species1.annos", "species2.annos"


@dataclass(frozen=True, eq=False, repr=False)
class Simulation:
    """Two species, as `simulate` returns them.

    Args:
        network1, network2, similarity: what `align` takes.
        truth: from each ancestral gene's protein in the first species to its protein in the second.
        annotations: for each species, made-up GO terms by protein.

    >>> len(simulate(100).truth)
    85
    """

    network1: Network
    network2: Network
    similarity: Similarity
    truth: dict[str, str]
    annotations: tuple[Terms, Terms]

    @property
    def tables(self) -> Tables:
        """The rows of each file that `write` writes, by its name."""
        networks, terms = map(_edge_rows, (self.network1, self.network2)), map(_term_rows, self.annotations)
        return dict(zip(FILES, (*networks, _hit_rows(self.similarity), self.truth.items(), *terms), strict=True))

    def write(self, folder: FilePath) -> list[Path]:
        """Write the files that `FILES` names.

        Args:
            folder: made if it is missing.

        Returns:
            Their paths, in that order.

        >>> simulate(100).write("simulated")[2].name
        'similarity.tsv'
        """
        return _write(folder, self.tables)


@dataclass(frozen=True, eq=False, repr=False)
class Clade:
    """Several species, as `simulate_many` returns them.

    Args:
        networks, similarity: what `align_many` takes, by the names of the species and of their pairs.
        truth: the proteins that descend from each gene of the root.
        originals: of each species, its protein for each gene of the root whose first copy it still has.
        annotations: of each species, made-up GO terms by protein.

    >>> list(simulate_many(3, 100).networks)
    ['species1', 'species2', 'species3']
    """

    networks: dict[str, Network]
    similarity: dict[tuple[str, str], Similarity]
    truth: list[list[str]]
    originals: dict[str, dict[int, str]]
    annotations: dict[str, Terms]

    @property
    def tables(self) -> Tables:
        """The rows of each file that `write` writes, by its name."""
        hits = {f"{a}-{b}.hits.tsv": _hit_rows(own) for (a, b), own in self.similarity.items()}
        species = [["species", "network", "annotations", "similarity"]]
        for name in self.networks:
            own = "|".join(f"{a}-{b}.hits.tsv" for a, b in self.similarity if a == name)
            species.append([name, f"{name}.tsv", f"{name}.annos", own])
        return {
            "species.tsv": species,
            "truth.tsv": self.truth,
            **{f"{name}.tsv": _edge_rows(network) for name, network in self.networks.items()},
            **{f"{name}.annos": _term_rows(terms) for name, terms in self.annotations.items()},
            **hits,
        }

    def write(self, folder: FilePath) -> list[Path]:
        """Write the table of species, the true groups, and the networks, annotations and hits that the table names.

        Args:
            folder: made if it is missing.

        Returns:
            Their paths, in that order.

        >>> simulate_many(3, 100).write("simulated")[0].name
        'species.tsv'
        """
        return _write(folder, self.tables)


def simulate(
    proteins: int = 2000,
    interactions: int | None = None,
    *,
    hits: int | None = None,
    hub_degree: int | None = None,
    duplicated: float = 0.15,
    rewired: float = 0.2,
    without_hit: float = 0.1,
    seed: int = 0,
) -> Simulation:
    """Simulate two species, each of which keeps every gene of their ancestor.

    Args:
        proteins, interactions: of each species; by default five interactions a protein.
        hits: between the two; by default five a protein.
        hub_degree: roughly the largest degree.
        duplicated: the share of proteins that arose after the split.
        rewired: the share of interactions that each species replaced.
        without_hit: the share of genes that have diverged too far for any hit.
        seed: the same seed gives the same species.

    Returns:
        The networks, their hits as bit scores, the true pairs and annotations.

    >>> simulate(100).network1
    Network(100 nodes, 500 edges)
    """
    change = {"duplicated": duplicated, "lost": 0, "rewired": rewired, "without_hit": without_hit}
    clade = simulate_many(2, proteins, interactions, hits=hits, hub_degree=hub_degree, seed=seed, **change)
    (network1, network2), (first, second) = clade.networks.values(), clade.originals.values()
    (similarity,), (terms1, terms2) = clade.similarity.values(), clade.annotations.values()
    truth = dict(sorted((protein, second[gene]) for gene, protein in first.items()))
    return Simulation(network1, network2, similarity, truth, (terms1, terms2))


def simulate_many(
    species: int | Tree = 4,
    proteins: int = 2000,
    interactions: int | None = None,
    *,
    hits: int | None = None,
    hub_degree: int | None = None,
    duplicated: float = 0.15,
    lost: float = 0.05,
    rewired: float = 0.2,
    without_hit: float = 0.1,
    seed: int = 0,
) -> Clade:
    """Evolve any number of species along a tree. Close relatives share duplications, losses and interactions.

    Args:
        species: their number, for a balanced tree, or a tree of names such as `(("mouse", "rat"), "fly")`. All are
            equally far from the root, and the splits are evenly spaced in time.
        proteins, interactions, hits, hub_degree, without_hit, seed: as for `simulate`; `hits` is for each pair.
        duplicated, lost, rewired: shares on the way from the root to each species. Further duplicates make up for
            the proteins that are lost.

    Returns:
        The networks, the hits of every pair as bit scores, the true groups and annotations.

    >>> list(simulate_many((("mouse", "rat"), "fly"), 100).similarity)
    [('mouse', 'rat'), ('mouse', 'fly'), ('rat', 'fly')]
    """
    interactions = 5 * proteins if interactions is None else interactions
    hits = 5 * proteins if hits is None else hits
    _check_ranges(
        ("species", species if isinstance(species, int) else len(_leaves(species)), 2, 1000),
        ("proteins", proteins, 50, 10**7),
        ("interactions", interactions, 2 * proteins, proteins**2 // 8),
        ("hits", hits, proteins, proteins**2 // 8),
        ("duplicated", duplicated, 0, 0.5),
        ("lost", lost, 0, (0.5 - duplicated) / 2),  # so that no protein is duplicated twice on one branch
        ("rewired", rewired, 0, 1),
        ("without_hit", without_hit, 0, 0.5),
    )
    tree = _as_tree(species)
    rng, genes, levels = np.random.default_rng(seed), round(proteins * (1 - duplicated)), _height(tree)
    complexes = evolution.random_groups(rng, genes, evolution.COMPLEX_SIZE)
    families = evolution.random_groups(rng, genes, max(0.4 * hits / proteins, 1))  # they supply most of the hits
    ancient = round(interactions / (1 + 2 * evolution.INHERITED * (proteins / genes - 1)))
    root = evolution.ancestral_network(rng, complexes, ancient, hub_degree or 2 * interactions**0.5)
    first_copies, ages = count(proteins, proteins), {}

    def descend(parent: Lineage, branches: Tree) -> Iterator[tuple[str, Lineage]]:
        age = _height(branches) / levels
        ages.update(dict.fromkeys(combinations(_leaves(branches), 2), age))
        for branch in branches:
            end = _height(branch) / levels
            size, edges = (
                round(now + end * (then - now)) for now, then in ((proteins, genes), (interactions, ancient))
            )
            shares = (1 - (1 - share) ** (age - end) for share in (rewired, lost))
            child = evolution.descendant(rng, parent, size, edges, next(shares), next(shares), next(first_copies))
            yield from descend(child, branch) if end else [(branch, _shuffled(rng, child))]

    lineages = dict(descend(root, tree))
    networks = {name: _network(own, position) for position, (name, own) in enumerate(lineages.items())}
    sequences, similarity = evolution.Sequences.draw(rng, families, without_hit), {}
    for (a, b), age in ages.items():
        first, second, bits = evolution.hits_between(rng, lineages[a], lineages[b], sequences, hits, age)
        order, ids = np.lexsort((second, first)), networks[a].names + networks[b].names
        similarity[a, b] = Similarity(ids, first[order], proteins + second[order], bits[order], score_type="bits")

    truth, originals = _descendants(lineages, networks, genes)
    return Clade(networks, similarity, truth, originals, _annotations(rng, lineages, networks, complexes, families))


def _check_ranges(*ranges: tuple[str, float, float, float]) -> None:
    for name, value, lowest, highest in ranges:
        if not lowest <= value <= highest:
            raise InputError(f"{name} must be from {lowest} to {highest}, found {value}")


def _descendants(
    lineages: Mapping[str, Lineage], networks: Mapping[str, Network], genes: int
) -> tuple[list[list[str]], dict[str, dict[int, str]]]:
    """The proteins of each ancestral gene that has any, and in each species the one that is no duplicate."""
    truth: list[list[str]] = [[] for _ in range(genes)]
    originals: dict[str, dict[int, str]] = {name: {} for name in lineages}
    for name, own in lineages.items():
        for protein, gene, copy in zip(networks[name].names, own.gene.tolist(), own.copy.tolist(), strict=True):
            truth[gene].append(protein)
            if copy == gene:
                originals[name][gene] = protein
    return sorted(filter(None, truth)), originals


def _annotations(
    rng: np.random.Generator,
    lineages: Mapping[str, Lineage],
    networks: Mapping[str, Network],
    complexes: Indices,
    families: Indices,
) -> dict[str, Terms]:
    """Each gene has a broad term, that of its complex and that of its family."""
    terms = np.column_stack([rng.integers(BROAD_TERMS, size=len(families)), complexes, families])
    terms[:, 1:] += np.cumsum(terms.max(axis=0) + 1)[:-1]  # each column numbers its own terms
    return {name: _annotate(rng, networks[name], terms[own.gene]) for name, own in lineages.items()}


def _as_tree(species: int | Tree) -> Tree:
    tree = _balanced([f"species{k + 1}" for k in range(species)]) if isinstance(species, int) else species
    if len(set(_leaves(tree))) < len(_leaves(tree)):
        raise InputError("the tree names a species twice")
    return tree


def _balanced(names: list[str]) -> Tree:
    half = (len(names) + 1) // 2
    return (_balanced(names[:half]), _balanced(names[half:])) if len(names) > 1 else names[0]


def _leaves(tree: Tree) -> list[str]:
    return [tree] if isinstance(tree, str) else [name for branch in tree for name in _leaves(branch)]


def _height(tree: Tree) -> int:
    return 0 if isinstance(tree, str) else 1 + max(map(_height, tree))


def _shuffled(rng: np.random.Generator, lineage: Lineage) -> Lineage:
    place = rng.permutation(len(lineage.gene))
    order = np.argsort(place)
    return Lineage(place[lineage.edges], lineage.weights[order], lineage.gene[order], lineage.copy[order])


def _network(lineage: Lineage, position: int) -> Network:
    """The proteins of the first species are a001, a002, ..., and those of the 27th aa001, ..."""
    size, prefix = len(lineage.gene), ascii_lowercase[position % 26] * (1 + position // 26)
    return Network.from_indices([f"{prefix}{node:0{len(str(size))}}" for node in range(size)], lineage.edges)


def _annotate(rng: np.random.Generator, network: Network, terms: Indices) -> Terms:
    """`terms` has a row for each node. They are numbered from GO:9000000, clear of real terms."""
    known = np.where(rng.random(terms.shape) < ANNOTATED, 9_000_000 + terms, 0).tolist()
    rows = zip(network.names, known, strict=True)
    return {name: [f"GO:{term}" for term in own if term] for name, own in rows if any(own)}


def _edge_rows(network: Network) -> Iterator[Iterable[object]]:
    yield from np.array(network.names, dtype=object)[network.edges].tolist()


def _hit_rows(hits: Similarity) -> Iterator[Iterable[object]]:
    ids = np.array(hits.ids, dtype=object)
    yield "protein1", "protein2", "bit_score"
    yield from zip(ids[hits.first], ids[hits.second], hits.scores.tolist(), strict=True)


def _term_rows(terms: Terms) -> Iterator[Iterable[object]]:
    return ([protein, *own] for protein, own in terms.items())


def _write(folder: FilePath, tables: Tables) -> list[Path]:
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, rows in tables.items():
        write_table(Path(folder, name), None, rows)
    return [Path(folder, name) for name in tables]
