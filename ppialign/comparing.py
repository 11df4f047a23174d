"""Make a `Comparison`: from networks and hits, or from what an aligner found."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from ppialign.errors import InputError
from ppialign.evidence.hit_model import log_odds
from ppialign.evidence.logistic import probability
from ppialign.model.alignment import Alignment
from ppialign.model.arrays import membership
from ppialign.model.comparison import Comparison, SpeciesPair
from ppialign.model.counterparts import Counterparts
from ppialign.model.groups import Groups
from ppialign.model.hit_joining import join_hits
from ppialign.model.hit_tables import join_tables
from ppialign.model.hits import Hits
from ppialign.model.levels import PLAUSIBLE
from ppialign.model.named_networks import named_networks
from ppialign.model.network import Network
from ppialign.model.pair_evidence import with_alternatives
from ppialign.model.pairs import Pairs, distinct_rows
from ppialign.naming.species_names import species_names
from ppialign.runtime.progress import Progress, silent
from ppialign.settings import DEFAULTS, Settings


def compare(
    networks: Mapping[Any, Any] | Sequence[Any],
    similarity: Any,
    *,
    score_type: str | None = None,
    proteomes: Sequence[Network] | None = None,
    settings: Settings = DEFAULTS,
    progress: Progress = silent,
) -> Comparison:
    """Find the counterparts between each two species that have hits, without making an alignment or groups.

    Args:
        networks, similarity, score_type, settings, progress: as for `align_many`. A network may have no edges.
        proteomes: as for `as_comparison`.

    Returns:
        The comparison.

    >>> yeast, pombe = Network.from_edges([("SEC3", "EXO84")]), Network.from_edges([], ["sec3", "exo8"])
    >>> compare({"yeast": yeast, "pombe": pombe}, [("SEC3", "sec3", 200)], score_type="bits").between(0, 1).pairs
    [('SEC3', 'sec3')]
    """
    from ppialign.aligner import find_counterparts  # loads Numba, which reading a run does without

    named = named_networks(networks)
    hits, listed = join_tables(named, similarity, score_type), list(named.values())
    found: dict[SpeciesPair, Counterparts] = {}
    for (s, t), own in hits.items():
        progress("Weighing the hits", len(found), len(hits))
        found[s, t] = find_counterparts(listed[s], listed[t], own, settings=settings)
    return _widened(Comparison(named, found, hits), proteomes, weigh=True)


def as_comparison(
    result: Comparison | Pairs | Groups, similarity: Any = None, *, proteomes: Sequence[Network] | None = None
) -> Comparison:
    """Take any result as a comparison. Proteins outside the networks get the counterparts that their hits give them.

    Args:
        result: what `align`, `align_many`, `compare`, `read_matching`, `read_counterparts` or `read_groups` returns.
            Pairs without a confidence count as certain, and those that only fill a place are no counterparts.
        similarity: the hits, if the result lacks them: a table for two networks, or a comparison's `hits`.
        proteomes: each network with further proteins of its species, as `Network.with_proteins` adds them.

    Returns:
        The comparison.

    >>> from ppialign import align
    >>> as_comparison(align(Network.from_edges([("a", "b")]), Network.from_edges([("x", "y")])))
    Comparison(network 1, network 2)
    """
    if isinstance(result, Comparison):
        return result
    is_joined = isinstance(similarity, Mapping) and all(isinstance(own, Hits) for own in similarity.values())
    if isinstance(result, Groups):
        pairs_of_species = result.counterparts or _sharing_groups(result)
        found = Comparison(result.networks, pairs_of_species, (is_joined and similarity) or result.hits, groups=result)
        return _widened(found, proteomes, weigh=bool(result.counterparts))
    if not isinstance(result, Pairs):
        raise InputError(f"expected an alignment, pairs, groups or a comparison, found {type(result).__name__}")
    networks = result.network1, result.network2
    similarity = similarity.get((0, 1)) if is_joined else similarity
    hits = None if similarity is None else join_hits(similarity, *networks)
    if isinstance(result, Alignment):
        pairs, hits = result.counterparts, hits or result.hits
    else:
        pairs = with_alternatives(result).confident(PLAUSIBLE)
    named = dict(zip(species_names(networks), networks, strict=True))
    found = Comparison(named, {(0, 1): pairs}, {(0, 1): hits} if hits else {}, alignment=result)
    return _widened(found, proteomes, weigh=isinstance(result, Alignment))  # another tool's pairs stay its own


def _sharing_groups(groups: Groups) -> dict[SpeciesPair, Counterparts]:
    """Every two members of a group, as confident as the more doubtful of them."""
    count, networks = len(groups.group), list(groups.networks.values())
    members = membership(np.arange(count), groups.group, (count, len(groups)))
    confidence, found = np.ones(count) if groups.confidence is None else groups.confidence, {}
    for s, t in combinations(range(len(networks)), 2):
        first, second = np.flatnonzero(groups.network == s), np.flatnonzero(groups.network == t)
        rows, columns = (members[first] @ members[second].T).nonzero()
        a, b = first[rows], second[columns]
        found[s, t] = Counterparts(
            networks[s], networks[t], groups.node[a], groups.node[b], np.minimum(confidence[a], confidence[b])
        )
    return found


def _widened(found: Comparison, proteomes: Sequence[Network] | None, weigh: bool) -> Comparison:
    """Add the proteins that are in no network, with their counterparts if `weigh` is set."""
    networks = []
    for species, network in enumerate(proteomes or found.networks.values()):
        sides = ((hits, pair.index(species)) for pair, hits in found.hits.items() if species in pair)
        networks.append(network.with_proteins(name for hits, side in sides for name in hits.outsiders(side)))
    counterparts, hits = {}, {}
    for (s, t), pairs in found.counterparts.items():
        pairs = replace(pairs, network1=networks[s], network2=networks[t])
        if own := found.hits_between(s, t):
            hits[s, t] = own.widened(networks[s], networks[t])
            pairs = _with_outsiders(pairs, own.candidates(), hits[s, t]) if weigh and not own.inside.all() else pairs
        order = networks[t].name_ranks[pairs.nodes2], networks[s].name_ranks[pairs.nodes1]
        counterparts[s, t] = pairs.select(np.lexsort((*order, -np.asarray(pairs.confidence))))
    named = dict(zip(found.networks, networks, strict=True))
    return replace(found, networks=named, counterparts=counterparts, hits=hits)


def _with_outsiders(pairs: Counterparts, hits: Hits, widened: Hits) -> Counterparts:
    """A protein outside its network has no neighbours, so its hits alone speak for it."""
    confidence = probability(log_odds(hits)).round(4)
    kept = ~hits.inside & (confidence >= PLAUSIBLE)
    ends = []
    for network, own, size in (pairs.network1, hits.rows, hits.shape[0]), (pairs.network2, hits.columns, hits.shape[1]):
        nodes = own[kept]
        nodes[nodes >= size] = network.locate(hits.outside_ids[k - size] for k in nodes[nodes >= size].tolist())
        ends.append(nodes)
    added = {"nodes1": ends[0], "nodes2": ends[1], "confidence": confidence[kept], "covered": hits.covered[kept]}
    added["bit_score"] = hits.shown_scores(hits.scores[kept])
    added["reciprocal_best"] = widened.at(widened.reciprocal_best, *ends)
    arrays: dict[str, Any] = {
        name: np.concatenate([own, added.get(name, np.zeros((len(ends[0]), *own.shape[1:]), own.dtype))])
        for name, own in vars(pairs).items()
        if isinstance(own, np.ndarray)
    }
    every = replace(pairs, **arrays)
    keys = every.nodes1 * every.network2.n_nodes + every.nodes2  # two ids may name one protein of the proteome
    return every.select(distinct_rows(keys, np.arange(len(every)), every.confidence))
