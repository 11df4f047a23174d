"""Interactions and GO terms that one species has and the other lacks."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ppialign.inference.neighbourhoods import affinities
from ppialign.inference.units import Units
from ppialign.model.hits import join_hits
from ppialign.model.network import Network
from ppialign.model.pair_evidence import supported
from ppialign.model.pairs import Pairs, distinct_rows
from ppialign.naming.readable import ids, labels
from ppialign.runtime.row_products import row_products

HALF_OVERLAP = 2  # half of the most support comes from this many shared neighbours that hold tightly to both
LEAST_OVERLAP = 0.1  # one without any still ranks by its pairs
CROWDING = 12  # a prediction is worth a quarter after this many better ones in its complex, and half after five
LEAST_TRUST = 0.05  # a pair without a hit still ranks by its other evidence

Lookup = Callable[[Network, Iterable[tuple[Hashable, Hashable]]], NDArray[np.bool_] | None]


def predict_interactions(
    alignment: Pairs, similarity: Any = None, *, top: int | None = None, in_input: Lookup | None = None
) -> pd.DataFrame:
    """Rank the interactions that one network has and whose counterparts the other lacks.

    The score is the trust in both pairs, times the support from shared neighbours, of which sticky hubs count little.
    It is lowered for each better prediction in the same complex, so that no complex fills the list.

    Args:
        alignment: an `Alignment`, or any `Matching` or `Counterparts`. Pairs that only fill a place take no part.
        similarity: hits, which rank pairs that have no confidence.
        top: keep this many.
        in_input: `data_loaders.held_in_input`, to mark the pairs that a network's file holds below the cut-off.

    Returns:
        One row an interaction, best first. `network` is the one that lacks it.

    >>> import networkx as nx
    >>> from ppialign import align
    >>> found = align(nx.cycle_graph("abc"), nx.path_graph("xyz"), anchors={"a": "x", "b": "y", "c": "z"})
    >>> predict_interactions(found)[["network", "protein_a", "protein_b", "source_a", "source_b"]]
       network protein_a protein_b source_a source_b
    0        2         x         z        a        c
    """
    pairs, trust = _trusted(alignment, similarity)
    networks, nodes = (pairs.network1, pairs.network2), (pairs.nodes1, pairs.nodes2)
    wiring = [network.adjacency[own][:, own] for network, own in zip(networks, nodes, strict=True)]
    weights, tables = [affinities(network) for network in networks], []
    for side, (target, source) in enumerate((networks, networks[::-1])):
        own, rank = nodes[side], target.name_ranks[nodes[side]]
        a, b = (wiring[1 - side] > wiring[side]).sorted_indices().nonzero()
        a, b = a[rank[a] < rank[b]], b[rank[a] < rank[b]]
        # Paralogs in the source predict one interaction several times.
        once = distinct_rows(rank[a] * target.n_nodes + rank[b], np.arange(len(a)), trust[a] * trust[b])
        a, b = a[once], b[once]
        shared = row_products(target.adjacency, own[a], own[b]).astype(np.intp)
        overlap = row_products(weights[side], own[a], own[b])
        columns = {
            "network": side + 1,
            "protein_a": ids(target, own[a]),
            "protein_b": ids(target, own[b]),
            "score": trust[a] * trust[b] * (overlap + LEAST_OVERLAP) / (overlap + HALF_OVERLAP),
            "confidence": np.nan if pairs.confidence is None else (trust[a] * trust[b]).round(4),
            "shared_neighbours": shared,
            "source_a": ids(source, nodes[1 - side][a]),
            "source_b": ids(source, nodes[1 - side][b]),
            "name_a": labels(target, own[a]),
            "name_b": labels(target, own[b]),
        }
        tables.append(pd.DataFrame(columns | {"a": a, "b": b}).iloc[np.lexsort((rank[b], rank[a]))])
    table = _ranked(tables, "shared_neighbours", None)
    cluster = Units.of_pairs(pairs).clusters(weights)
    earlier = _earlier_in_cluster(cluster[table.pop("a")], cluster[table.pop("b")])
    table["score"] = (table["score"] * (CROWDING / (CROWDING + earlier)) ** 2).round(6)
    table = _ranked([table], "shared_neighbours", top)
    table["in_input"] = _marks(table, networks, in_input)
    return table


def _trusted(alignment: Pairs, similarity: Any) -> tuple[Pairs, NDArray[np.float64]]:
    """The pairs that can carry a prediction, in order of name, and how far. Hits stand in for a missing confidence."""
    pairs = supported(alignment)
    if pairs.confidence is not None:
        return pairs, pairs.confidence
    if similarity is None:
        return pairs, np.ones(len(pairs))
    hits = join_hits(similarity, pairs.network1, pairs.network2)
    return pairs, np.maximum(hits.at(hits.relative_scores, pairs.nodes1, pairs.nodes2), LEAST_TRUST)


def _earlier_in_cluster(first: NDArray[np.intp], second: NDArray[np.intp]) -> NDArray[np.intp]:
    """For each row, how many earlier ones touch the more crowded of its two clusters."""
    touched = pd.Series(np.column_stack([first, np.where(first == second, -1, second)]).ravel())
    return (touched.groupby(touched).cumcount() * (touched >= 0)).to_numpy().reshape(-1, 2).max(axis=1)


def _marks(table: pd.DataFrame, networks: tuple[Network, Network], in_input: Lookup | None) -> NDArray[np.object_]:
    """True or False for each row whose network's file can tell, and else None."""
    marks = np.full(len(table), None, np.object_)
    for number, network in enumerate(networks, 1):
        own = (table["network"] == number).to_numpy()
        if in_input and own.any():
            marks[own] = in_input(network, table.loc[own, ["protein_a", "protein_b"]].to_numpy().tolist())
    return marks


def _ranked(tables: list[pd.DataFrame], support: str, top: int | None) -> pd.DataFrame:
    ranked = pd.concat(tables).sort_values(["score", support], ascending=False, kind="stable", ignore_index=True)
    return ranked.iloc[:top].copy()
