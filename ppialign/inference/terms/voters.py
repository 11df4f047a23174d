"""Whose annotations count for each protein of the target, and how much.

The proteins of all species stand in one list: the target's first, and each species in order of name. So no sum depends
on the order of a file's rows or of the sources.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.inference.neighbourhoods import affinities
from ppialign.inference.products import largest_in_rows
from ppialign.model.comparison import Comparison
from ppialign.model.hit_scores import SEARCH_SPACE

MOST_VOTERS = 30  # of one kind for one protein; more cost time and add nothing
LEAST_WEIGHT = 1e-3  # no vote of less moves a probability
TIGHTNESS = 1.5  # the power of an edge's affinity, which lets a complex outvote the stray contacts
CHANCE_MARGIN = 100  # biased composition gives up to this many times the chance hits that e-values promise


@dataclass(frozen=True)
class Kind:
    """One kind of voter.

    Args:
        evidence: its word in the table.
        doubt: the weight of an imagined voter without any term, so that a lone weak voter is no majority.
    """

    evidence: str
    doubt: float


KINDS = {
    "counterparts": Kind("counterpart", 0.3),
    "hits": Kind("hit", 0.5),
    "neighbours of counterparts": Kind("source neighbours", 0.2),
    "counterparts of companions": Kind("neighbours' counterparts", 0.05),
    "neighbours": Kind("neighbours", 0.3),
    "companions": Kind("neighbours", 0.02),  # those that have the most similar neighbours
    "second neighbours": Kind("neighbours", 0.1),
    "interologs": Kind("interologs", 0.1),
    "paralogs": Kind("paralog", 0.3),
}


@dataclass(frozen=True, eq=False, repr=False)
class Voters:
    """The weights between the target's proteins and those of all species.

    Args:
        species: the positions in the comparison, the target's first.
        nodes: for each of these, its nodes in order of name.
        weights: for each of `KINDS`, a row for each protein of the target and a column for each protein of any species.
    """

    species: list[int]
    nodes: list[NDArray[np.intp]]
    weights: dict[str, sparse.csr_array]

    @property
    def size(self) -> int:
        """The number of the target's proteins."""
        return len(self.nodes[0])

    def stacked(self, matrices: Sequence[sparse.csr_array]) -> sparse.csr_array:
        """From a matrix for each network of the comparison to one with a row for each voter."""
        parts = [matrices[species][nodes] for species, nodes in zip(self.species, self.nodes, strict=True)]
        return sparse.vstack(parts, format="csr").sorted_indices()


def find_voters(comparison: Comparison, target: int) -> Voters:
    """A source without annotations still tells which of the target's proteins are paralogs or interact."""
    sources = [other for other in range(len(comparison)) if other != target and comparison.are_compared(target, other)]
    species = [target, *sorted(sources, key=lambda other: sorted(comparison[other].names))]
    nodes = [comparison[own].name_order for own in species]
    size, everyone = len(nodes[0]), sum(map(len, nodes))
    nobody = sparse.csr_array((size, size), dtype=np.float32)

    counterparts, hits, source_ties = [nobody], [nobody], [nobody]
    for source, own in zip(species[1:], nodes[1:], strict=True):
        confidence, scores = _beyond_chance(comparison, target, source)
        counterparts.append(_shared_among_paralogs(_ordered(confidence, nodes[0], own)))
        hits.append(_ordered(scores, nodes[0], own))
        source_ties.append(_ordered(affinities(comparison[source].direct_part), own, own).power(TIGHTNESS))
    counterpart, hit = sparse.hstack(counterparts, format="csr"), sparse.hstack(hits, format="csr")
    source_neighbours = _largest(counterpart, sparse.block_diag(source_ties, format="csr"))
    near_hits = _largest(_of_best(hit).power(2), sparse.eye_array(everyone, format="csr"))

    adjacency = _ordered(comparison[target].adjacency, nodes[0], nodes[0])
    degrees = adjacency.sum(axis=1)
    ties = _ordered(affinities(comparison[target]), nodes[0], nodes[0]).power(TIGHTNESS)
    steps = as_shares(ties, KINDS["second neighbours"].doubt)
    companions = _companions(adjacency)
    weights = {
        "counterparts": counterpart,
        "hits": near_hits,
        "neighbours of counterparts": source_neighbours,
        "counterparts of companions": _largest(companions, counterpart),
        "neighbours": adjacency @ sparse.diags_array(np.maximum(degrees, 1) ** -0.5),  # a hub says little
        "companions": companions,
        "second neighbours": _others(steps, steps),
        "interologs": _others(source_neighbours, counterpart.T),
        "paralogs": _others(near_hits.power(2), _of_best(near_hits.multiply(hit).T)),
    }
    for matrix in weights.values():
        matrix.resize((size, everyone))
    return Voters(species, nodes, weights)


def as_shares(weights: sparse.csr_array, doubt: float) -> sparse.csr_array:
    """Each row over its sum and the doubt."""
    return sparse.diags_array(1 / (weights.sum(axis=1) + doubt)) @ weights


def _beyond_chance(comparison: Comparison, target: int, source: int) -> tuple[sparse.csr_array, sparse.csr_array]:
    """The counterparts and the scores of the hits, or neither if chance would give as many hits as good."""
    confidence, hits = comparison.probabilities(target, source), comparison.hits_between(target, source)
    if hits is None or not hits.are_bits:
        return confidence, _of_best(confidence if hits is None else hits.matrix)
    best = -np.sort(-hits.matrix.max(axis=1).data)
    by_chance = comparison[target].n_nodes * SEARCH_SPACE * np.exp2(-best)
    if (np.arange(1, len(best) + 1) > CHANCE_MARGIN * by_chance).any():
        return confidence, hits.matrix
    return sparse.csr_array(confidence.shape), sparse.csr_array(confidence.shape)


def _ordered(matrix: sparse.csr_array, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> sparse.csr_array:
    return matrix[rows][:, columns].astype(np.float32).sorted_indices()


def _shared_among_paralogs(confidence: sparse.csr_array) -> sparse.csr_array:
    rows, columns = (sparse.diags_array(np.maximum(confidence.sum(axis=axis), 1) ** -0.5) for axis in (1, 0))
    return rows @ confidence @ columns


def _of_best(scores: sparse.csr_array) -> sparse.csr_array:
    """Each score over the best of its row."""
    best = scores.max(axis=1).toarray().ravel()
    return sparse.csr_array(sparse.diags_array(1 / np.where(best > 0, best, 1)) @ scores)


def _companions(adjacency: sparse.csr_array) -> sparse.csr_array:
    """The cubed cosine of two closed neighbourhoods, in which hubs count less. The two need not interact."""
    closed = adjacency + sparse.eye_array(adjacency.shape[0], format="csr")
    closed = closed @ sparse.diags_array(closed.sum(axis=1) ** -0.25)
    unit = sparse.diags_array(closed.power(2).sum(axis=1) ** -0.5) @ closed
    return _others(unit, unit.T).power(3)


def _largest(left: sparse.csr_array, right: sparse.csr_array) -> sparse.csr_array:
    return largest_in_rows(sparse.csr_array(left), sparse.csr_array(right), MOST_VOTERS, LEAST_WEIGHT)


def _others(left: sparse.csr_array, right: sparse.csr_array) -> sparse.csr_array:
    """A product among the target's proteins, in which none vouches for itself."""
    product = _largest(left, right)
    return product - sparse.diags_array(product.diagonal(), format="csr")
