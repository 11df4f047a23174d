"""What two or more species show together, as columns by name. `pandas.DataFrame` takes them as they are."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.comparing import as_comparison
from ppialign.inference.grouping import counterpart_groups, titles, with_singles
from ppialign.inference.interactions.candidates import Candidates
from ppialign.inference.modules import Module
from ppialign.inference.pathways.significance import module_significance
from ppialign.inference.products import entries
from ppialign.model.comparison import Comparison
from ppialign.model.groups import Groups
from ppialign.model.network import Network
from ppialign.model.pairs import Pairs
from ppialign.naming.readable import ids
from ppialign.naming.readable import readable as readable_names
from ppialign.tables import join_list

TableColumns = dict[str, list[Any]]

FEWEST_SPECIES_WITH = 2  # an interaction that is called missing; with one, the two species merely differ


def interaction_columns(result: Comparison | Pairs | Groups, most: int | None = None) -> TableColumns:
    """The interactions between groups of counterparts, with the species and the proteins that have each.

    Of two species every edge is in a row: also one within a group, or of a protein without a counterpart.

    Args:
        result: whatever `as_comparison` takes. Without groups, the proteins that likely pairs connect are one.
        most: how many rows to keep; by default all.

    Returns:
        The columns of interactions.tsv. The interactions that most species have come first.

    >>> from ppialign import align_many
    >>> from ppialign.simulation import simulate_many
    >>> clade = simulate_many(3, 100)
    >>> columns = interaction_columns(align_many(clade.networks, clade.similarity))
    >>> columns["species_with"][0], columns["in_species1"][0]
    (3, 'yes')
    """
    groups = counterpart_groups(as_comparison(result))
    if len(groups.networks) == 2:
        groups = with_singles(groups)
    links = groups.find_interactions(within_groups=len(groups.networks) == 2)
    have, could = links.present.sum(axis=1), links.possible.sum(axis=1)
    confidence = groups.mean_confidence[links.ends].min(axis=1).round(4)  # NaN for a protein without a counterpart
    lacking = np.where(could > 1, could - have, len(groups.networks))
    order = np.lexsort((-confidence, lacking, -links.direct.sum(axis=1), -have))[:most]
    row = np.full(len(links.ends) + 1, -1)  # the last is for the edges that are in no row
    row[order] = np.arange(len(order))

    states, proteins, examples = {}, {}, []
    for species, (name, network) in enumerate(groups.networks.items()):
        found = "unknown" if network.hides_transfer else "yes"
        state = (
            links.possible[order, species].astype(int) + links.present[order, species] + links.direct[order, species]
        )
        states[f"in_{name}"] = np.array(["", "no", "transferred", found], np.object_)[state]
        rows, ends = _edges_by_row(network, groups.of_nodes[species], row[links.of_edges[species]])
        for side in 0, 1:
            proteins[f"proteins{side + 1}_{name}"] = _cells(rows, ids(network, ends[:, side]), len(order))
        examples.append(np.full((len(order), 2), -1))
        used, first = np.unique(rows, return_index=True)
        examples[-1][used] = ends[first]

    names, networks = np.array(groups.names, np.object_), list(groups.networks.values())
    columns = {"group1": names[links.ends[order, 0]], "group2": names[links.ends[order, 1]]}
    columns |= {f"name{side + 1}": titles(networks, [own[:, side] for own in examples]) for side in (0, 1)}
    columns |= {"species_with": have[order], "species_possible": could[order], **states}
    is_unknown = np.isnan(confidence[order]) | (groups.confidence is None)
    columns["confidence"] = np.where(is_unknown, np.array(None), confidence[order])
    return {name: values.tolist() for name, values in (columns | proteins).items()}


def _edges_by_row(
    network: Network, group: NDArray[np.intp], rows: NDArray[np.intp]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The rows and ends of the edges that are in a row, with the lower group first. Direct edges lead their row."""
    rows, ends, is_direct = rows[rows >= 0], network.edges[rows >= 0], network.is_direct[rows >= 0]
    place = (group * network.n_nodes + network.name_ranks)[ends]
    ends = np.where(place[:, :1] < place[:, 1:], ends, ends[:, ::-1])
    order = np.lexsort((network.name_ranks[ends] @ [network.n_nodes, 1], 2 * rows + ~is_direct))
    return rows[order], ends[order].astype(np.intp)


def _cells(rows: NDArray[np.intp], names: NDArray[np.object_], count: int) -> NDArray[np.object_]:
    """A list for each row, from names that are sorted by their rows."""
    cells, listed = np.full(count, "", np.object_), names.tolist()
    used, starts, sizes = np.unique(rows, return_index=True, return_counts=True)
    join = cache(join_list)  # most rows have one name, and a name is in many rows
    cells[used] = [join(tuple(listed[k : k + size])) for k, size in zip(starts.tolist(), sizes.tolist(), strict=True)]
    return cells


def missing_columns(groups: Comparison | Groups) -> TableColumns:
    """The interactions that a species lacks although it has both groups, while most of the others have them.

    Only direct evidence counts for the others, and at least two must have it.

    Args:
        groups: what `align_many` or `read_groups` returns, or a comparison.

    Returns:
        The columns of missing.tsv, most probable first. `probability` is that of `predict_interactions` for the
        likeliest two members, or 0 where it lists none.

    >>> from ppialign import align_many
    >>> from ppialign.simulation import simulate_many
    >>> clade = simulate_many(3, 100)
    >>> missing_columns(align_many(clade.networks, clade.similarity))["species_with"][0]
    2
    """
    comparison = as_comparison(groups)
    groups = counterpart_groups(comparison)
    links, names = groups.interactions, np.array(groups.names, np.object_)
    have, could = links.direct.sum(axis=1), links.possible.sum(axis=1)
    usual = (have >= FEWEST_SPECIES_WITH) & (2 * have > could - 1)
    link, species = np.nonzero(links.possible & ~links.present & usual[:, None])

    best, partners = np.zeros(groups.sizes.shape), np.zeros(groups.sizes.shape, np.intp)
    np.maximum.at(best, (groups.group, groups.network), 1 if groups.confidence is None else groups.confidence)
    for position, (network, group) in enumerate(zip(groups.networks.values(), groups.of_nodes, strict=True)):
        partners[:, position] = np.bincount(group + 1, network.degrees, len(groups) + 1)[1:]
    confidence = best[links.ends[link], species[:, None]].min(axis=1)
    probability = np.zeros(len(link))
    for target in np.unique(species).tolist():
        rows = species == target
        probability[rows] = _likeliest_members(Candidates(comparison, target), groups, links.ends[link[rows]])
    order = np.lexsort((-confidence, could[link], -have[link], -probability))
    link, species, confidence = link[order], species[order], confidence[order]

    ids, readable = (np.array(list(groups.listed(own).values()), np.object_) for own in (False, True))
    first, second = links.ends[link].T
    columns = {
        "network": np.array(list(groups.networks), np.object_)[species],
        "proteins1": ids[species, first],
        "proteins2": ids[species, second],
        "confidence": np.full(len(link), None) if groups.confidence is None else confidence,
        "species_with": have[link],
        "species_possible": could[link],
        "present_in": np.array([join_list(compress(groups.networks, row)) for row in links.direct[link].tolist()]),
        "names1": readable[species, first],
        "names2": readable[species, second],
        "degree1": partners[first, species],
        "degree2": partners[second, species],
        "group1": names[first],
        "group2": names[second],
        "probability": probability[order],
    }
    return {name: values.tolist() for name, values in columns.items()}


def _likeliest_members(candidates: Candidates, groups: Groups, ends: NDArray[np.intp]) -> NDArray[np.float64]:
    """For each two groups, the highest probability of an interaction between their members in the target."""
    pairs, own = candidates.new, groups.of_nodes[candidates.target]
    group = np.pad(own, (0, candidates.network.n_nodes - len(own)), constant_values=-1)[candidates.network.name_order]
    first, second = np.sort([group[pairs.a], group[pairs.b]], axis=0)
    rows = np.unique(first * len(groups) + second, return_index=True)[1]
    rows = rows[first[rows] >= 0]
    best = sparse.csr_array((pairs.scores[rows], (first[rows], second[rows])), shape=(len(groups), len(groups)))
    return entries(best, *ends.T)


def module_columns(groups: Comparison | Pairs | Groups, modules: Sequence[Module]) -> TableColumns:
    """The modules, with each species' proteins.

    Args:
        groups, modules: what `find_modules` took and returned.

    Returns:
        The columns of modules.tsv.

    >>> from evaluation import find_group_modules
    >>> from ppialign import align_many
    >>> from ppialign.simulation import simulate_many
    >>> clade = simulate_many(3, 100)
    >>> groups = align_many(clade.networks, clade.similarity)
    >>> module_columns(groups, find_group_modules(groups))["conserved_in"][0]
    'species1,species2,species3'
    """
    comparison = modules[0].comparison if modules else as_comparison(groups)
    group_names = comparison.groups.names if comparison.groups else ()
    columns: TableColumns = {
        "module": list(range(1, len(modules) + 1)),
        "name": [module.name for module in modules],
        "size": [len(module.rows) for module in modules],
        "species_with": [len(module.species) for module in modules],
        "conserved_in": [join_list(module.species) for module in modules],
        "conserved_interactions": [module.interactions for module in modules],
        "groups": [join_list(group_names[k] for k in module.groups) for module in modules],
    }
    names = {}
    for species, (name, network) in enumerate(comparison.networks.items()):
        members = [module.proteins[species] for module in modules]
        columns[f"proteins_{name}"] = [join_list(network.names[node] for node in own) for own in members]
        if network.labels:
            names[f"names_{name}"] = [join_list(readable_names(network, own)) for own in members]
    return columns | names | module_significance(modules)
