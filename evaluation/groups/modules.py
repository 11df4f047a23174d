"""Modules that all species have, or some: the pairwise clustering, on the groups."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from evaluation.groups.scores import GroupFunctions
from ppialign.inference.module_names import TELLING_SHARE, Phrases
from ppialign.inference.modules import MIN_PROTEINS, cluster_graph
from ppialign.inference.neighbourhoods import affinities
from ppialign.model.groups import Groups


@dataclass(frozen=True, eq=False)
class GroupModule:
    """Groups that hold together in two species or more.

    Args:
        groups: their positions.
        species: the networks in which at least half of them, and three, interact within the module on direct evidence.
        interactions: the pairs of its groups that do so in two species or more.
        name: the term or the words that its proteins have in common, or "".

    >>> GroupModule(np.arange(3), ("yeast", "fly"), 3, "").species
    ('yeast', 'fly')
    """

    groups: NDArray[np.intp]
    species: tuple[str, ...]
    interactions: int
    name: str


def find_group_modules(groups: Groups, functions: GroupFunctions | None = None, seed: int = 0) -> list[GroupModule]:
    """Find the complexes that two species or more have.

    Args:
        groups: what `align_many` or `read_groups` returns.
        functions: the `functions` of their scores, to name the modules.
        seed: of the clustering.

    Returns:
        The modules: those of most species first, and then those with most conserved interactions.

    >>> from ppialign import align_many
    >>> from ppialign.simulation import simulate_many
    >>> clade = simulate_many(3, 100)
    >>> find_group_modules(align_many(clade.networks, clade.similarity))[0].species
    ('species1', 'species2', 'species3')
    """
    links = groups.interactions
    if not len(links.ends):
        return []
    half = sparse.csr_array((_attraction(groups), tuple(links.ends.T)), shape=(len(groups), len(groups)))
    cluster = cluster_graph(sparse.csr_array(half + half.T), np.ones(len(groups)), seed)
    sizes, ends = np.bincount(cluster), cluster[links.ends]
    inside = ends[:, 0] == ends[:, 1]
    conserved = np.bincount(ends[inside & (links.direct.sum(axis=1) > 1), 0], minlength=len(sizes))
    joined = [np.bincount(cluster[np.unique(links.ends[inside & own])], minlength=len(sizes)) for own in links.direct.T]
    has = np.maximum(sizes / 2, MIN_PROTEINS)[:, None] <= np.array(joined).T

    order = np.lexsort((-conserved, -has.sum(axis=1)))
    order = order[((has.sum(axis=1) > 1) & (conserved > 0))[order]]
    clusters = np.split(np.argsort(cluster, kind="stable"), np.cumsum(sizes))
    species, names = (
        np.array(list(groups.networks), np.object_),
        _names(groups, [clusters[k] for k in order], functions),
    )
    return [
        GroupModule(clusters[k], tuple(species[has[k]]), int(conserved[k]), name)
        for k, name in zip(order, names, strict=True)
    ]


def _attraction(groups: Groups) -> NDArray[np.float64]:
    """For each interaction, its mean affinity in the two species where that is highest, so that a clade suffices."""
    links = groups.interactions
    keys, found = links.ends[:, 0] * len(groups) + links.ends[:, 1], np.zeros(links.present.shape, np.float32)
    for own, network, group in zip(found.T, groups.networks.values(), groups.of_nodes, strict=True):
        edges = affinities(network).tocoo()
        low, high = group[edges.row], group[edges.col]
        kept = (low >= 0) & (low < high)
        np.maximum.at(own, np.searchsorted(keys, (low * len(groups) + high)[kept]), edges.data[kept].astype(np.float32))
    return np.sort(found, axis=1)[:, -2:].mean(axis=1, dtype=np.float64)


def _names(groups: Groups, modules: list[NDArray[np.intp]], annotations: GroupFunctions | None) -> list[str]:
    """A named term that much of the module shares comes first, then a phrase of the descriptions, then a term's id."""
    phrases, counts = Phrases(list(groups.networks.values())), annotations.tally(groups)[0] if annotations else None
    # One member speaks for a group in each species, or else a run of paralogs would name the module.
    first = np.unique(groups.group * len(groups.networks) + groups.network, return_index=True)[1]
    speakers, names = np.full(groups.sizes.shape, -1), []
    speakers[groups.group[first], groups.network[first]] = groups.node[first]
    for module in modules:
        term = term_name = ""
        if annotations and counts is not None:
            functions = annotations.functions
            terms, carriers = np.unique((counts[module] > 1).indices, return_counts=True)
            fit = carriers**2 / functions.uses[terms] * (carriers >= max(TELLING_SHARE * len(module), 2))
            if fit.any():
                term_name = functions.names.get(term := functions.terms[terms[fit.argmax()]], "")
        proteins = [nodes[nodes >= 0] for nodes in speakers[module].T]
        names.append(term_name or phrases.shared(proteins) or term)
    return names
