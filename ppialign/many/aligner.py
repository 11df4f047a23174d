"""Align several networks: from tables of hits, through each pair, to groups."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.errors import InputError
from ppialign.many.families import Families
from ppialign.many.limits import LEVELS, check_count
from ppialign.many.linkage import Compared, Labels
from ppialign.many.orthologs import group_orthologs
from ppialign.many.pairwise import Pairwise
from ppialign.many.paralogs import find_outgroups
from ppialign.many.species import Species
from ppialign.model.comparison import SpeciesPair
from ppialign.model.counterparts import Counterparts
from ppialign.model.groups import Groups, PairReport
from ppialign.model.hit_tables import join_tables
from ppialign.model.named_networks import named_networks
from ppialign.runtime.progress import Progress, silent
from ppialign.runtime.types import Doubles
from ppialign.settings import DEFAULTS, Settings, check_choice
from ppialign.solver.conversion.results import PLACES


def align_many(
    networks: Mapping[Any, Any] | Sequence[Any],
    similarity: Any,
    *,
    level: str = LEVELS[0],
    score_type: str | None = None,
    settings: Settings = DEFAULTS,
    progress: Progress = silent,
    **changes: Any,
) -> Groups:
    """Sort the proteins of 2 to 20 species into groups of counterparts.

    Args:
        networks: a mapping from the species' names to whatever `align` takes as a network, or a list of those.
        similarity: a table of hits or a list of them, each of which finds its networks by its ids; or a mapping from
            two names to their table. A table is what `align` takes. A pair of species may lack one.
        level: "orthologs", or "families" for groups that hold the older paralogs too.
        score_type, settings, progress: as for `align`.
        changes: any field of `Settings`, such as `effort="high"` or `seed=1`.

    Returns:
        The groups, with a confidence for each member. A protein is in one group at most.

    >>> from ppialign import Network
    >>> edges = {"yeast": [("TOR2", "LST8")], "fly": [("Tor", "Lst8")], "human": [("MTOR", "MLST8")]}
    >>> networks = {name: Network.from_edges(own) for name, own in edges.items()}
    >>> hits = [[("TOR2", "MTOR", 1750), ("LST8", "MLST8", 300)], [("Tor", "MTOR", 2500)]]
    >>> align_many(networks, hits, score_type="bits").lookup("MTOR")
    {'yeast': ['TOR2'], 'fly': ['Tor'], 'human': ['MTOR']}
    """
    settings, named = settings.changed(changes), named_networks(networks)
    check_choice("level", level, LEVELS)
    check_count(len(named))
    if not settings.sequence_weight:
        raise InputError("several networks cannot be aligned by topology alone; give a sequence weight above 0")
    species = Species.of(named)
    hits = join_tables(dict(zip(species.names, species.networks, strict=True)), similarity, score_type)
    pairwise = Pairwise(species, hits, settings, progress)
    found = pairwise.weigh()
    uses_edges = settings.sequence_weight < 1
    solved = pairwise.solve(found) if level == "orthologs" and uses_edges and settings.refine else {}

    progress("Forming groups", 0, 0)
    compared = _compared(pairwise, found, solved)
    found |= solved
    if level == "orthologs":
        outgroups = find_outgroups(pairwise.likely_scores(found), species.of_protein)
        labels, confidence = group_orthologs(pairwise.probabilities(found), species.of_protein, compared, outgroups)
    else:
        interactions = species.interactions() if uses_edges else sparse.csr_array((species.proteins, species.proteins))
        labels, confidence = Families(species, pairwise.strengths(found), interactions, compared).find()
    groups = _as_groups(species, list(named), labels, confidence.round(PLACES))
    place = [list(named).index(name) for name in species.names]
    return replace(
        groups,
        level=level,
        pairs=_reports(list(named), pairwise, found, solved),
        counterparts={(place[s], place[t]): own for (s, t), own in found.items()},
        hits={(place[s], place[t]): own for (s, t), own in hits.items()},
    )


def _compared(
    pairwise: Pairwise, weighed: Mapping[SpeciesPair, Counterparts], solved: Collection[SpeciesPair]
) -> Compared:
    """A protein without any hit can find a counterpart only where the solver ran, so its other pairs say nothing."""
    count = len(pairwise.species)
    kinds = np.zeros((2, count, 2, count), np.bool_)
    for s, t in pairwise.hits:
        for lacks1, lacks2 in np.ndindex(2, 2) if (s, t) in solved else [(0, 0)]:
            kinds[lacks1, s, lacks2, t] = kinds[lacks2, t, lacks1, s] = True
    kind = pairwise.species.of_protein + count * ~pairwise.have_hit(weighed)
    return Compared(kind, kinds.reshape(2 * count, 2 * count))


def _as_groups(species: Species, names: list[str], labels: Labels, confidence: Doubles) -> Groups:
    """Groups with more species come first, and then the more confident ones."""
    of_protein, nodes = species.of_protein, np.concatenate([np.argsort(own) for own in species.numbers])
    spread = np.bincount(np.unique(labels * len(species) + of_protein) // len(species))
    mean = np.bincount(labels, confidence) / np.bincount(labels)
    group: NDArray[np.intp] = np.argsort(np.lexsort((-mean, -spread)))[labels]
    network = np.array([names.index(name) for name in species.names])[of_protein]
    order = np.argsort(-confidence, kind="stable")
    networks = {name: species.networks[species.names.index(name)] for name in names}
    return Groups.spanning(networks, group[order], network[order], nodes[order], confidence[order])


def _reports(
    names: list[str], pairwise: Pairwise, found: Mapping[SpeciesPair, Counterparts], solved: Collection[SpeciesPair]
) -> tuple[PairReport, ...]:
    reports = []
    for a, b in combinations(names, 2):
        s, t = sorted(map(pairwise.species.names.index, (a, b)))
        if (pair := (s, t)) in found:
            reports.append(PairReport(a, b, int(pairwise.hits[pair].inside.sum()), len(found[pair]), pair in solved))
        else:
            reports.append(PairReport(a, b))
    return tuple(reports)
