"""A set's members and their interactions, species by species. Nothing is called lost: it may only be untested."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ppialign.inference.pathways.views import SpeciesView
from ppialign.model.arrays import row_sizes
from ppialign.model.levels import LIKELY
from ppialign.naming.readable import ids, readable

LISTED, CONSERVED, DUPLICATED = "listed", "conserved", "duplicated"
WITHOUT_DATA, NO_COUNTERPART, NOT_COMPARED = "present without interaction data", "no counterpart found", "not compared"
SEEN, TRANSFERRED, NOT_SEEN, NO_DATA, ONE_PROTEIN = (
    "yes",
    "transferred",
    "not seen",
    "no interaction data",
    "one protein",
)

Nodes = NDArray[np.intp]


def member_table(views: Sequence[SpeciesView], nodes: Nodes) -> pd.DataFrame:
    """A row for each node. Lists are tuples."""
    network = views[0].network
    columns: dict[str, Any] = {"protein": ids(network, nodes), "name": readable(network, nodes)}
    sticky = np.transpose([view.is_sticky[nodes] for view in views])
    columns["binds_everything_in"] = _species_cells(views, sticky)
    for view in views:
        own: dict[str, Any] = {"status": _member_states(view, nodes)}
        if not view.is_home:
            own |= _counterparts(view, nodes)
        own["partners"] = row_sizes(view.links(nodes))
        columns |= {f"{title}_{view.name}": cells for title, cells in own.items()}
    return pd.DataFrame(columns)


def interaction_table(views: Sequence[SpeciesView], nodes: Nodes) -> pd.DataFrame:
    """A row for each two members that interact in any species. Those that most species have come first."""
    network = views[0].network
    nodes = nodes[np.argsort(network.name_ranks[nodes])]
    anywhere = sum((view.links(nodes, transferred=True) for view in views[1:]), views[0].links(nodes, transferred=True))
    first, second = anywhere.sorted_indices().nonzero()
    first, second = first[first < second], second[first < second]
    states = np.transpose([_interaction_states(view, nodes, first, second) for view in views])
    have = (states == SEEN).sum(axis=1)
    a, b = nodes[first], nodes[second]
    columns = {"protein_a": ids(network, a), "protein_b": ids(network, b)}
    columns |= {"name_a": readable(network, a), "name_b": readable(network, b)}
    columns["status"] = np.array([TRANSFERRED, "in one species", CONSERVED], np.object_)[np.minimum(have, 2)]
    sticky = np.transpose([view.is_sticky[a] | view.is_sticky[b] for view in views])
    table = pd.DataFrame(columns).assign(species_with=have, binds_everything_in=_species_cells(views, sticky))
    table = table.assign(**{f"in_{view.name}": states[:, k] for k, view in enumerate(views)})
    return table.iloc[np.lexsort((sticky.any(axis=1), -have))].reset_index(drop=True)


def _species_cells(views: Sequence[SpeciesView], chosen: NDArray[np.bool_]) -> list[tuple[str, ...]]:
    names = [view.name for view in views]
    return [tuple(compress(names, row)) for row in chosen.tolist()]


def _member_states(view: SpeciesView, nodes: Nodes) -> NDArray[np.object_]:
    rules = {
        NOT_COMPARED: not view.is_compared,
        NO_COUNTERPART: ~view.has_counterpart[nodes],
        WITHOUT_DATA: ~view.has_data[nodes],
        LISTED: view.is_home,
        DUPLICATED: row_sizes(view.likely)[nodes] > 1,
    }
    return _first_that_holds(rules, CONSERVED, len(nodes))


def _counterparts(view: SpeciesView, nodes: Nodes) -> dict[str, Any]:
    """The likely ones, most confident first. A member without any gets its best plausible one as `possibly`."""
    pairs = view.comparison.between(view.home, view.species)
    pairs = pairs.select(np.isin(pairs.nodes1, nodes))
    found: dict[int, list[tuple[str, str, float]]] = {node: [] for node in nodes.tolist()}
    described = (
        ids(view.network, pairs.nodes2),
        readable(view.network, pairs.nodes2),
        np.asarray(pairs.confidence).tolist(),
    )
    for node, *counterpart in zip(pairs.nodes1.tolist(), *described, strict=True):
        found[node].append(tuple(counterpart))
    likely = [[own for own in listed if own[2] >= LIKELY] for listed in found.values()]
    doubtful = [
        listed[0] if listed and not sure else ("", "", np.nan)
        for listed, sure in zip(found.values(), likely, strict=True)
    ]
    return {
        "proteins": [tuple(id_ for id_, _, _ in own) for own in likely],
        "names": [tuple(name for _, name, _ in own) for own in likely],
        "confidence": [tuple(round(confidence, 4) for _, _, confidence in own) for own in likely],
        "possibly": [name for _, name, _ in doubtful],
        "possibly_confidence": [round(confidence, 4) for _, _, confidence in doubtful],
    }


def _interaction_states(view: SpeciesView, nodes: Nodes, first: Nodes, second: Nodes) -> NDArray[np.object_]:
    a, b = nodes[first], nodes[second]
    rules = {
        NOT_COMPARED: not view.is_compared,
        SEEN: view.links(nodes).toarray()[first, second],
        TRANSFERRED: view.links(nodes, transferred=True).toarray()[first, second],
        NO_COUNTERPART: ~(view.has_counterpart[a] & view.has_counterpart[b]),
        ONE_PROTEIN: row_sizes(view.likely[a] + view.likely[b]) == 1,
        NO_DATA: ~(view.has_data[a] & view.has_data[b]),
    }
    return _first_that_holds(rules, NOT_SEEN, len(a))


def _first_that_holds(rules: dict[str, Any], otherwise: str, count: int) -> NDArray[np.object_]:
    holds = [np.broadcast_to(rule, count) for rule in (*rules.values(), True)]
    return np.array([*rules, otherwise], np.object_)[np.argmax(holds, axis=0)]
