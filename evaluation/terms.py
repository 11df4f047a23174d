"""The GO terms that the species of an alignment give each other, in one table."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ppialign.comparing import as_comparison
from ppialign.inference import terms
from ppialign.model.annotations import Ontology
from ppialign.model.comparison import Comparison
from ppialign.model.functions import join_annotations
from ppialign.model.groups import Groups
from ppialign.model.pairs import Pairs

FIRST_COLUMNS = [
    *("network", "protein", "term", "score", "confidence", "neighbours_with_term", "proteins_with_term"),
    *("source", "name", "term_name"),
]


def predict_terms(
    alignment: Pairs | Groups | Comparison,
    annotations: Any,
    ontology: Ontology | None = None,
    similarity: Any = None,
    *,
    top: int | None = None,
    target: int | None = None,
    unannotated_only: bool = False,
) -> pd.DataFrame:
    """Rank the terms that a protein neither has nor is known to lack (`NOT`), by the model of `ppialign.transfer`.

    Args:
        alignment: the result of any aligner, or a comparison. Pairs that only fill a place take no part.
        annotations, ontology: as for `evaluate`. One species' annotations are enough, and inferred terms count.
        similarity: the hits of two networks, if the alignment lacks them.
        top: keep this many.
        target: the position of the one species to predict for, from 0. By default each has its turn.
        unannotated_only: keep to the proteins that have no term yet.

    Returns:
        One row for each protein and term, best first. `score` is the probability. `source` is the protein of another
        species that speaks most for the term, if any does, and `confidence` is that of the two as counterparts.

    >>> import networkx as nx
    >>> from ppialign import align
    >>> found = align(nx.path_graph("ab"), nx.path_graph("xy"), anchors={"a": "x", "b": "y"})
    >>> table = predict_terms(found, {"a": [5840]})
    >>> table.loc[table.confidence > 0, ["network", "protein", "term", "source"]].to_numpy().tolist()
    [[2, 'x', 'GO:0005840', 'a']]
    """
    comparison = as_comparison(alignment, similarity)
    networks = comparison.networks.values()
    functions = join_annotations(annotations, ontology, *networks, inferred=True).over(*networks)
    uses = pd.Series(functions.uses, functions.terms)
    has_confidence = not isinstance(comparison.alignment, Pairs) or comparison.alignment.confidence is not None
    tables = []
    for species in range(len(comparison)) if target is None else [target]:
        table = terms.predict_terms(comparison, species, functions, unannotated_only=unannotated_only, top=top).table
        table["network"] = species + 1
        table["score"] = table["probability"]
        table["source"] = pd.Series([own[0] if own else "" for own in table["source_proteins"]], dtype=object)
        table["confidence"] = _confidence(comparison, species, table) if has_confidence else np.nan
        table["proteins_with_term"] = uses[table["term"]].to_numpy()
        tables.append(table)
    ranked = pd.concat(tables).sort_values("score", ascending=False, kind="stable", ignore_index=True)
    return ranked[[*FIRST_COLUMNS, *ranked.columns.drop(FIRST_COLUMNS)]].iloc[:top].copy()


def _confidence(comparison: Comparison, target: int, table: pd.DataFrame) -> NDArray[np.float64]:
    """Of each row's protein and its source. It is 0 if they are no counterparts, and NaN without a source."""
    found = np.full(len(table), np.nan)
    species = np.array([own[0] if own else None for own in table["source_species"]], object)
    for source, name in enumerate(comparison.species):
        if len(rows := np.flatnonzero(species == name)):
            first = pd.Index(comparison[target].names).get_indexer(table["protein"].iloc[rows])
            second = pd.Index(comparison[source].names).get_indexer(table["source"].iloc[rows])
            found[rows] = comparison.probabilities(target, source)[first, second]
    return found.round(4)
