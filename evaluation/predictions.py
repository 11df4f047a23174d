"""The interactions that the species of an alignment give each other, in one table."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ppialign.comparing import as_comparison
from ppialign.inference.complexes import find_complexes
from ppialign.inference.interactions.candidates import PLACES, Candidates, Ranking
from ppialign.inference.interactions.table import interaction_table
from ppialign.model.comparison import Comparison
from ppialign.model.groups import Groups
from ppialign.model.network import Network
from ppialign.model.pairs import Pairs
from ppialign.naming.readable import ids

CROWDING = 12  # for the bench, a row counts a quarter after so many better ones in its complex, and half after five
LEAST_TRUST = 0.05  # a pair without a hit still ranks by its other evidence

FIRST_COLUMNS = [
    *("network", "protein_a", "protein_b", "score", "confidence", "shared_neighbours", "source_a", "source_b"),
    *("name_a", "name_b", "in_input"),
]

Lookup = Callable[[Network, Iterable[tuple[Hashable, Hashable]]], NDArray[np.bool_] | None]


def predict_interactions(
    alignment: Pairs | Groups | Comparison,
    similarity: Any = None,
    *,
    top: int | None = None,
    in_input: Lookup | None = None,
    target: int | None = None,
    bench: bool = False,
) -> pd.DataFrame:
    """Rank the interactions that a species lacks, by the model of `ppialign.transfer`.

    Args:
        alignment: the result of any aligner, or a comparison. Pairs that only fill a place take no part.
        similarity: the hits of two networks, which stand in for a missing confidence.
        top: keep this many.
        in_input: `data_loaders.held_in_input`, to mark the pairs that a network's file holds below the cut-off.
        target: the position of the one species to predict for, from 0. By default each has its turn.
        bench: leave out the pairs that `in_input` marks, and order the rest so that no complex fills the list.

    Returns:
        One row an interaction, in falling order of `score`, which is the `probability` unless `bench` lowers it.
        `network` is the one that lacks it, from 1. `source_a` and `source_b` are the pair of another species that
        speaks most for it, if any does, and `confidence` is that of both as counterparts.

    >>> import networkx as nx
    >>> from ppialign import align
    >>> found = align(nx.cycle_graph("abc"), nx.path_graph("xyz"), anchors={"a": "x", "b": "y", "c": "z"})
    >>> predict_interactions(found)[["network", "protein_a", "protein_b", "source_a", "source_b"]]
       network protein_a protein_b source_a source_b
    0        2         x         z        a        c
    """
    comparison = as_comparison(alignment, similarity)
    result = comparison.alignment if comparison.groups is None else comparison.groups
    has_confidence = result is None or result.confidence is not None
    if not has_confidence:
        comparison = _trusting_hits(comparison)
    tables = []
    for species in range(len(comparison)) if target is None else [target]:
        table = _table(Candidates(comparison, species), top, in_input, bench)
        tables.append(table if has_confidence else table.assign(confidence=np.nan))
    ranked = pd.concat(tables).sort_values("score", ascending=False, kind="stable", ignore_index=True)
    return ranked[[*FIRST_COLUMNS, *ranked.columns.drop(FIRST_COLUMNS)]].iloc[:top].copy()


def _table(candidates: Candidates, top: int | None, in_input: Lookup | None, bench: bool) -> pd.DataFrame:
    pairs = candidates.new if bench else candidates.new.select(slice(top))
    marks, scores = _marks(candidates.network, pairs, in_input), pairs.scores
    module, _ = find_complexes(candidates, seed=0)
    if bench:
        is_new = ~marks.astype(np.bool_)
        pairs, marks = pairs.select(is_new), marks[is_new]
        scores = (pairs.scores * (CROWDING / (CROWDING + _earlier_in_complex(pairs, module))) ** 2).round(6)
        order = np.argsort(-scores, kind="stable")[:top]
        pairs, marks, scores = pairs.select(order), marks[order], scores[order]
    support = candidates.support(pairs)
    table = interaction_table(candidates, pairs, support, module)
    for column in "source_a", "source_b":
        table[column] = pd.Series([own[0] if own else "" for own in table[column]], dtype=object)
    confidence = np.where(support.strength.any(axis=1), support.strongest(support.confidence).round(PLACES), np.nan)
    return table.assign(network=candidates.target + 1, score=scores, confidence=confidence, in_input=marks)


def _trusting_hits(comparison: Comparison) -> Comparison:
    """Each pair counts by its hit's score over the geometric mean of its two proteins' best."""
    counterparts = dict(comparison.counterparts)
    for species, pairs in counterparts.items():
        if hits := comparison.hits_between(*species):
            trust = np.maximum(hits.at(hits.relative_scores, pairs.nodes1, pairs.nodes2), LEAST_TRUST)
            counterparts[species] = replace(pairs, confidence=trust)
    return replace(comparison, counterparts=counterparts)


def _earlier_in_complex(pairs: Ranking, module: NDArray[np.intp]) -> NDArray[np.intp]:
    """For each pair, how many earlier ones touch the more crowded of its two complexes. A lone protein is its own."""
    home = np.where(module > 0, module, len(module) + np.arange(len(module)))
    first, second = home[pairs.a], home[pairs.b]
    touched = pd.Series(np.column_stack([first, np.where(first == second, -1, second)]).ravel())
    return (touched.groupby(touched).cumcount() * (touched >= 0)).to_numpy().reshape(-1, 2).max(axis=1)


def _marks(network: Network, pairs: Ranking, in_input: Lookup | None) -> NDArray[np.object_]:
    """True or False for each pair if the network's file can tell, and else None."""
    marks = np.full(len(pairs), None, np.object_)
    if in_input and len(pairs):
        first, second = (ids(network, network.name_order[own]).tolist() for own in (pairs.a, pairs.b))
        marks[:] = in_input(network, zip(first, second, strict=True))
    return marks
