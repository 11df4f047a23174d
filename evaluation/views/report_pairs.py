"""The pairs of proteins that the report knows: counterparts, what an aligner chose, and each protein's best hits."""

from __future__ import annotations

from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evaluation.module_dots import first_proteins
from evaluation.scores.truth import TrueGroups
from evaluation.views.packing import places_within
from ppialign.model.comparison import Comparison
from ppialign.model.hits import Hits
from ppialign.model.levels import PLAUSIBLE
from ppialign.model.pair_evidence import column, fillers
from ppialign.model.pairs import Pairs

SCORE_DIGITS = 4


def pair_columns(comparison: Comparison, truth: TrueGroups | None) -> dict[str, NDArray[Any]]:
    """The pairs of all species by column, in order of their `first` and then their `second` protein."""
    starts, parts = first_proteins(comparison), []
    for one, other in combinations(range(len(comparison)), 2):
        part = _between(comparison, one, other, truth)
        parts.append(part | {"first": part["first"] + starts[one], "second": part["second"] + starts[other]})
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    order = np.argsort(columns["first"], kind="stable")
    return {name: values[order] for name, values in columns.items()}


def rounded_down(shares: Any) -> Any:
    """To four places, so that a filter on the page agrees with a count that was made here."""
    return np.floor(np.asarray(shares, np.float64) * 1e4 + 1e-6) / 1e4


def _between(comparison: Comparison, one: int, other: int, truth: TrueGroups | None) -> dict[str, NDArray[Any]]:
    networks, alignment = (comparison[one], comparison[other]), comparison.alignment
    found, hits = comparison.between(one, other), comparison.hits_between(one, other)
    # Among many species, a second hit for each protein and species would double the page.
    rivals = found if hits is None else Pairs(*networks, *_best_hits(hits, 2 if len(comparison) == 2 else 1))
    sources = found, rivals, found if alignment is None else alignment
    keys = [pairs.nodes1.astype(np.int64) * networks[1].n_nodes + pairs.nodes2 for pairs in sources]
    every = np.unique(np.concatenate(keys))
    first, second = np.divmod(every, networks[1].n_nodes)
    counterparts, _, chosen = (np.searchsorted(every, own) for own in keys)

    score = np.zeros(len(every)) if hits is None else hits.at(hits.scores, first, second)
    confidence, aligned = np.zeros(len(every)), np.zeros(len(every), np.bool_)
    evidence = np.full(len(every), "hit only", np.object_)
    evidence[counterparts] = ""
    if alignment is not None:
        is_outside = (found.nodes1 >= alignment.network1.n_nodes) | (found.nodes2 >= alignment.network2.n_nodes)
        evidence[counterparts] = np.where(is_outside, "outside", "alternative")
        stated, scores = column(alignment, "evidence"), column(alignment, "bit_score")
        evidence[chosen] = np.where(fillers(alignment), "none", "" if stated is None else stated)
        aligned[chosen] = True
        if alignment.confidence is not None:  # the counterparts have those from PLAUSIBLE up
            confidence[chosen] = np.where(alignment.confidence < PLAUSIBLE, alignment.confidence, 0)
        if scores is not None:
            score[chosen] = np.nan_to_num(scores)
    confidence[counterparts] = found.confidence
    verdicts = np.full(len(every), "", np.object_)
    if truth is not None:  # it knows only the proteins of the networks that were scored
        known = (first < truth.members[one].shape[0]) & (second < truth.members[other].shape[0])
        verdicts[known] = truth.verdicts(Pairs(*networks, first[known], second[known]), (one, other))
    columns = {"first": first, "second": second, "confidence": rounded_down(confidence), "score": _rounded(score)}
    return columns | {"evidence": evidence, "aligned": aligned, "truth": verdicts}


def _best_hits(hits: Hits, most: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    found = hits.matrix.tocoo()
    kept = (places_within(found.row, -found.data) < most) | (places_within(found.col, -found.data) < most)
    return found.row[kept], found.col[kept]


def _rounded(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    levels, codes = np.unique(scores, return_inverse=True)
    short = [round(score) if score >= 1000 else float(f"{score:.{SCORE_DIGITS}g}") for score in levels.tolist()]
    return np.array(short, np.float64)[codes]
