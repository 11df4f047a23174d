"""Join a table or a matrix of hits to two networks."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from ppialign.errors import InputError, Unjoined
from ppialign.model.hit_scores import READ_AS, are_valid, converted, expected_scores, matrix_entries
from ppialign.model.hits import ARRAYS, Hits, bare_hits, lower_first
from ppialign.model.network import Network
from ppialign.model.orthologs import for_pair
from ppialign.model.own_hits import one_table
from ppialign.model.score_types import SCORE_TYPES
from ppialign.model.similarity import Similarity, covered_of, z_scores_of
from ppialign.naming.identifiers import UNKNOWN
from ppialign.naming.species_order import no_match, place_with_outsiders

MOSTLY_NEGATIVE = 0.9  # cosines are negative half the time at most, and logarithms of e-values nearly always


def join_hits(similarity: Any, network1: Network, network2: Network, score_type: str | None = None) -> Hits:
    """Take `Hits`, what `as_similarity` takes, or a matrix with a row for each node of `network1`."""
    if isinstance(similarity, Hits):
        return similarity
    if score_type not in (None, *SCORE_TYPES):
        raise InputError(f"score_type must be one of {', '.join(SCORE_TYPES)}; found {score_type!r}")
    shape = network1.n_nodes, network2.n_nodes
    if sparse.issparse(similarity) or (isinstance(similarity, np.ndarray) and similarity.dtype.kind in "biuf"):
        source, kind = "similarity matrix", score_type or "similarity"
        hits = bare_hits(shape, *matrix_entries(similarity, shape, kind))
    else:
        table = one_table(for_pair(similarity, network1, network2), (network1, network2), score_type)
        source, kind = table.path or "similarity", table.score_type
        hits = _joined(table, (network1, network2), source)
    if (hits.scores < 0).sum() > MOSTLY_NEGATIVE * len(hits):
        remedy = "turn their sign if lower is better, as for logarithms of e-values, or else shift them above 0"
        raise InputError(f"{source}: nearly all scores are negative; {remedy}")
    all_tied = isinstance(similarity, np.ndarray) and not len(hits) and similarity.any()
    hits = _higher_is_better(hits, kind)
    if not (all_tied or hits.inside.any()):
        raise InputError(f"{source}: no hit has a score above 0; leave the similarity out to align by topology alone")
    return hits


def _joined(table: Similarity, networks: tuple[Network, Network], source: str) -> Hits:
    """With the scores as they were given, and perhaps several for a pair."""
    if not (valid := are_valid(table.scores, table.score_type)).all():
        k = valid.argmin()
        found = f"the hit {table.ids[table.first[k]]} {table.ids[table.second[k]]} scores {table.scores[k]}"
        raise InputError(f"{source}: {found}; {expected_scores(table.score_type)}")
    places, turned, all_against_all = place_with_outsiders(
        table.ids, table.first, table.second, networks, table.oriented
    )
    listed = _as_listed(table)
    first, second = np.where(turned, table.second, table.first), np.where(turned, table.first, table.second)
    hits = replace(
        listed,
        shape=(networks[0].n_nodes, networks[1].n_nodes),
        rows=places[0][first],
        columns=places[1][second],
        covered=np.where(turned[:, None], listed.covered[:, ::-1], listed.covered),
        outside_ids=table.ids,
    )
    is_between = (hits.rows >= 0) & (hits.columns >= 0)
    if len(table) and not (is_between & hits.inside).any():
        ids = [[table.ids[k] for k in side[:1000]] for side in (table.first, table.second)]
        raise Unjoined(f"{source}: {no_match('hit', ids, networks)}")

    # Without other rows within a species, one that names an id twice is of two proteins with one gene symbol.
    others = listed.select(~is_between & (all_against_all | (table.first != table.second)))
    within = []
    for side, ends in enumerate((first, second)):
        own = np.full(len(table.ids), UNKNOWN)
        own[ends[is_between]] = places[side][ends[is_between]]
        parts = [replace(others, rows=own[others.rows], columns=own[others.columns])]
        if table.within:
            position = {table.ids[k]: own[k] for k in np.flatnonzero(own >= 0).tolist()}
            for apart in [table.within[side]] if table.oriented else table.within:
                nodes = np.array([position.get(name, UNKNOWN) for name in apart.ids], np.intp)
                parts.append(replace(_as_listed(apart), rows=nodes[apart.first], columns=nodes[apart.second]))
        arrays: dict[str, Any] = {name: np.concatenate([getattr(part, name) for part in parts]) for name in ARRAYS}
        within.append(lower_first(replace(others, **arrays), hits.shape[side]))
    return replace(hits.select(is_between), within=(within[0], within[1]) if any(within) else None)


def _as_listed(table: Similarity) -> Hits:
    """Between positions among the table's ids."""
    ends = table.first.astype(np.intp), table.second.astype(np.intp)
    scores = table.scores.astype(np.float64)
    return Hits((len(table.ids),) * 2, *ends, scores, z_scores_of(table), covered_of(table), table.score_type)


def _higher_is_better(hits: Hits, kind: str) -> Hits:
    """The distinct hits that have a positive score once it is converted."""
    parts = [hits, *(hits.within or ())]
    scores = converted(np.concatenate([part.scores for part in parts]), kind)
    for k, own in enumerate(np.split(scores, np.cumsum([len(part) for part in parts[:-1]], dtype=np.intp))):
        parts[k] = replace(parts[k], scores=own, score_type=READ_AS.get(kind, kind)).select(own > 0).distinct()
    return replace(parts[0], within=hits.within and (parts[1], parts[2]))
