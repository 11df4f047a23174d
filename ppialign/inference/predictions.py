"""Everything that the other species of a comparison suggest for one of them."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import numpy as np

from ppialign.errors import InputError
from ppialign.inference.complexes import complex_table, find_complexes
from ppialign.inference.interactions.candidates import Candidates, Ranking
from ppialign.inference.interactions.expectation import expectation, remarks
from ppialign.inference.interactions.table import interaction_table
from ppialign.inference.terms import predict_terms
from ppialign.model.comparison import Comparison
from ppialign.model.functions import Functions
from ppialign.model.predictions import Predictions
from ppialign.runtime.progress import Progress, silent
from ppialign.settings import check_choice

PARTS = "interactions", "complexes", "terms"


def predict_species(
    comparison: Comparison,
    target: int,
    functions: Functions | None = None,
    *,
    top: int | None = None,
    parts: Collection[str] = PARTS,
    unannotated_only: bool = False,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = silent,
) -> Predictions:
    """Predict the interactions, complexes and GO terms of one species.

    Args:
        comparison: what `compare`, `compare_target` or `as_comparison` returns.
        target: the position of the species.
        functions: the annotations, joined to the comparison's networks. Without them there are no terms.
        top: keep this many interactions, complexes and terms. The expectation is that of all.
        parts: the tables that are wanted. The others are empty, and the terms None.
        unannotated_only: give terms only to proteins that have none yet.
        seed: of the clustering.
        threads: how many to use. The result does not depend on it.
        progress: as for `align`.

    Returns:
        The tables, and how good they should be.

    >>> import networkx as nx
    >>> from ppialign import align, as_comparison
    >>> found = align(nx.cycle_graph("abc"), nx.path_graph("xyz"), anchors={"a": "x", "b": "y", "c": "z"})
    >>> predict_species(as_comparison(found), 1).interactions[["protein_a", "protein_b", "source_a", "source_b"]]
      protein_a protein_b source_a source_b
    0         x         z     (a,)     (c,)
    """
    for part in parts:
        check_choice("parts", part, PARTS)
    if top is not None and top < 1:
        raise InputError(f"top must be at least 1, found {top}")
    candidates, size = Candidates(comparison, target, threads), comparison[target].n_nodes
    pairs = Ranking(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0))
    module, held = np.zeros(size, np.intp), np.zeros(size)
    expected: dict[str, Any] = {}
    said: list[str] = []
    if "interactions" in parts:
        progress("Predicting interactions", 0, 0)
        pairs = candidates.new.select(slice(top))
        expected["interactions"] = expectation(candidates)
        said += remarks(comparison.species[target], expected["interactions"])
    if {"interactions", "complexes"} & set(parts):
        progress("Finding complexes", 0, 0)
        module, held = find_complexes(candidates, seed)
    listed = np.where((module <= (top or size)) & ("complexes" in parts), module, 0)
    interactions = interaction_table(candidates, pairs, candidates.support(pairs), module)
    complexes = complex_table(candidates, listed, held, functions)
    terms = None
    if "terms" in parts and functions is not None:
        progress("Predicting terms", 0, 0)
        found = predict_terms(
            comparison, target, functions, unannotated_only=unannotated_only, top=top, threads=threads
        )
        terms, expected["terms"] = found.table, found.expectation
        said += found.remarks
    return Predictions(target, interactions, complexes, terms, expected, tuple(said))
