"""Interactions and GO terms that one species has and the other lacks."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from ppialign.inference.neighbourhoods import affinities
from ppialign.inference.units import Units
from ppialign.model.annotations import Ontology
from ppialign.model.functions import join_annotations
from ppialign.model.hits import join_hits
from ppialign.model.network import Network
from ppialign.model.pair_evidence import supported
from ppialign.model.pairs import Pairs, distinct_rows
from ppialign.naming.readable import ids, labels
from ppialign.runtime.row_products import row_products

HALF_SUPPORT = 3  # a term has half of the most support from about this many neighbours
HALF_OVERLAP = 2  # and an interaction from this many shared neighbours that hold tightly to both proteins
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


def predict_terms(
    alignment: Pairs,
    annotations: Any,
    ontology: Ontology | None = None,
    similarity: Any = None,
    *,
    top: int | None = None,
) -> pd.DataFrame:
    """Rank the terms that a protein's partner has, and that it neither has nor is known to lack (`NOT`).

    The score is the trust in the pair, times the support from the protein's neighbours that have the term.

    Args:
        alignment, similarity, top: as for `predict_interactions`.
        annotations, ontology: as for `evaluate`.

    Returns:
        One row for each protein and term, best first.

    >>> import networkx as nx
    >>> from ppialign import align
    >>> found = align(nx.path_graph("ab"), nx.path_graph("xy"), anchors={"a": "x", "b": "y"})
    >>> predict_terms(found, ({"a": [5840], "b": [5840]}, {"y": [5840]}))[["network", "protein", "term", "score"]]
       network protein        term  score
    0        2       x  GO:0005840    0.4
    """
    pairs, trust = _trusted(alignment, similarity)
    networks, nodes = (pairs.network1, pairs.network2), (pairs.nodes1, pairs.nodes2)
    functions = join_annotations(annotations, ontology, *networks)
    terms, tables = np.array(functions.terms, np.object_), []
    for side, (target, source) in enumerate((networks, networks[::-1])):
        own, settled = nodes[side], functions.implied[side] + functions.excluded[side]
        pair, term = (functions.stated[1 - side][nodes[1 - side]] > settled[own]).nonzero()
        once = distinct_rows(own[pair] * len(terms) + term, np.arange(len(pair)), trust[pair])
        pair, term = pair[once], term[once]
        support = _neighbours_with(target, functions.implied[side], own[pair], term)
        score = (trust[pair] * (support + 1) / (support + 1 + HALF_SUPPORT)).round(6)
        best = np.lexsort((term, target.name_ranks[own[pair]], functions.uses[term], -support, -score))[:top]
        pair, term = pair[best], term[best]
        columns = {
            "network": side + 1,
            "protein": ids(target, own[pair]),
            "term": terms[term],
            "score": score[best],
            "confidence": np.nan if pairs.confidence is None else trust[pair].round(4),
            "neighbours_with_term": support[best],
            "proteins_with_term": functions.uses[term],
            "source": ids(source, nodes[1 - side][pair]),
            "name": labels(target, own[pair]),
            "term_name": np.array([functions.names.get(name, "") for name in terms], np.object_)[term],
        }
        tables.append(pd.DataFrame(columns))
    return _ranked(tables, "neighbours_with_term", top)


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


def _neighbours_with(
    network: Network, terms: sparse.csr_array, nodes: NDArray[np.intp], wanted: NDArray[np.intp]
) -> NDArray[np.intp]:
    """For each node, how many of its neighbours have the wanted term."""
    rows = sparse.vstack([network.adjacency, sparse.csr_array(terms.T)], format="csr")
    return row_products(rows, nodes, network.n_nodes + wanted).astype(np.intp)


def _ranked(tables: list[pd.DataFrame], support: str, top: int | None) -> pd.DataFrame:
    ranked = pd.concat(tables).sort_values(["score", support], ascending=False, kind="stable", ignore_index=True)
    return ranked.iloc[:top].copy()
