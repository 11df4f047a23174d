"""Tables of one species searched against itself, which go with its tables against the others."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ppialign.model.network import Network
from ppialign.model.similarity import Similarity, as_similarity, is_list_of_tables, merged, selected
from ppialign.naming.identifiers import UNKNOWN
from ppialign.naming.species_order import CLEAR_MAJORITY, FEW_SHARED_IDS, SAME_SPECIES_ROWS


def only_species(table: Similarity, has: NDArray[np.bool_]) -> int | None:
    """The network that a table searches against itself, or None. `has` says which networks have each of its ids."""
    found = has.sum(axis=1)
    own, is_known = int(found.argmax()), np.asarray(has.any(axis=0))
    inside = has[own][table.first] & has[own][table.second]
    is_alone = np.count_nonzero(found > FEW_SHARED_IDS * found[own]) == 1
    between = ~inside & is_known[table.first] & is_known[table.second]
    is_mostly_inside = inside.sum() > max(SAME_SPECIES_ROWS * len(table), CLEAR_MAJORITY * between.sum())
    return own if is_alone and is_mostly_inside else None


def with_own_hits(table: Similarity, first: Sequence[Similarity], second: Sequence[Similarity]) -> Similarity:
    """Add tables within its first species, and within its second."""
    if not first and not second:
        return table
    nothing = replace(selected(table, np.empty(0, np.intp)), within=None)
    within = table.within or (nothing, nothing)
    return replace(table, within=(merged([within[0], *first]), merged([within[1], *second])))


def one_table(similarity: Any, networks: tuple[Network, Network], score_type: str | None) -> Similarity:
    """What `as_similarity` takes, or a list of such tables, all of which count."""
    if not is_list_of_tables(similarity):
        return as_similarity(similarity, score_type)
    found: dict[int | None, list[Similarity]] = {None: [], 0: [], 1: []}
    for table in (as_similarity(own, score_type) for own in similarity):
        has = np.array([network.locate(table.ids) != UNKNOWN for network in networks])
        found[only_species(table, has)].append(table)
    if not found[None]:  # joining it then says that no hit is between the networks
        return merged(found[0] + found[1])
    return with_own_hits(merged(found[None]), found[0], found[1])
