"""Which proteins of a module are drawn as one dot, in the figures and in the report."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.inference.modules import Module
from ppialign.model.comparison import Comparison
from ppialign.model.levels import LIKELY


class Dot(NamedTuple):
    """Counterparts, as `first_proteins` numbers them, and the confidence of their best pair, or 0 for a lone one."""

    proteins: list[int]
    confidence: float


def first_proteins(comparison: Comparison) -> NDArray[np.intp]:
    """With the proteins numbered on through all species, each species' first number and then their total."""
    return np.cumsum([0, *(network.n_nodes for network in comparison.networks.values())])


def numbered_proteins(module: Module) -> list[int]:
    starts = first_proteins(module.comparison)
    return np.concatenate([nodes + start for nodes, start in zip(module.proteins, starts, strict=False)]).tolist()


def module_dots(modules: Sequence[Module]) -> Iterator[list[Dot]]:
    """The dots of each module of one comparison.

    A group is one dot, and so are likely counterparts, even if only one of them is in the module: their interactions
    would otherwise be drawn as if each species alone had them. A doubtful pair joins dots that share no species.
    """
    if not modules:
        return
    comparison = modules[0].comparison
    starts, positions = first_proteins(comparison), range(len(comparison))
    species = np.repeat(positions, np.diff(starts)).tolist()
    blocks = [[comparison.probabilities(one, other) for other in positions] for one in positions]
    confidence = sparse.csr_array(sparse.block_array(blocks))
    group_of = np.full(starts[-1], -1)
    if (groups := comparison.groups) is not None:
        group_of[starts[groups.network] + groups.node] = groups.group
    for module in modules:
        yield _dots(numbered_proteins(module), confidence, species, group_of)


def _dots(members: list[int], confidence: sparse.csr_array, species: list[int], groups: NDArray[np.intp]) -> list[Dot]:
    of_group: dict[int, list[int]] = {}
    dot_of = {own: of_group.setdefault(groups[own], []) if groups[own] >= 0 else [] for own in members}
    for protein, dot in dot_of.items():
        dot.append(protein)
    pairs, best = confidence[members].tocoo(), dict[int, float]()
    for k in np.argsort(-pairs.data, kind="stable").tolist():
        protein, other, share = members[pairs.row[k]], int(pairs.col[k]), float(pairs.data[k])
        one, another = dot_of[protein], dot_of.get(other, [other])
        if one is not another:
            fills_gap = {species[own] for own in one}.isdisjoint(species[own] for own in another)
            is_wanted = (fills_gap or share >= LIKELY) if other in dot_of else (fills_gap and share >= LIKELY)
            if not is_wanted or len(set(groups[one + another].tolist()) - {-1}) > 1:  # two groups stay apart
                continue
            one += another
            dot_of.update(dict.fromkeys(another, one))
        best.setdefault(protein, share)
    dots = {id(dot): dot for dot in dot_of.values()}.values()
    return [Dot(sorted(dot, key=species.__getitem__), max(best.get(own, 0) for own in dot)) for dot in dots]
