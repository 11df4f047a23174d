"""What only several species can show, as columns by name. `pandas.DataFrame` takes them as they are."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ppialign.inference.modules import Module
from ppialign.model.groups import Groups

Columns = dict[str, list[Any]]

STATES = np.array(["", "no", "transferred", "yes"], np.object_)  # the first where a species lacks one of the groups
LEAST_WITNESSES = 2  # with one, the two species merely differ


def states(groups: Groups) -> NDArray[np.int8]:
    """The position in `STATES` for each interaction and network."""
    links = groups.interactions
    return links.possible.astype(np.int8) + links.present + links.direct


def titles(groups: Groups) -> NDArray[np.object_]:
    """Each group's best member in each network by its readable name, without repeats."""
    rows = zip(*groups.listed().values(), strict=True)
    firsts = ({name.lower(): name for cell in row if (name := cell.partition(",")[0])} for row in rows)
    return np.array(["/".join(list(own.values())[:3]) for own in firsts], np.object_)


def interaction_columns(groups: Groups, most: int | None = None) -> Columns:
    """The interactions between groups, with the species that have each.

    Args:
        groups: what `align_many` or `read_groups` returns.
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
    links, names, title = groups.interactions, np.array(groups.names, np.object_), titles(groups)
    order = np.lexsort((links.possible.sum(axis=1), -links.direct.sum(axis=1), -links.present.sum(axis=1)))[:most]
    (first, second), found = links.ends[order].T, STATES[states(groups)[order]]
    columns = {"group1": names[first], "group2": names[second], "name1": title[first], "name2": title[second]}
    columns |= {"species_with": links.present.sum(axis=1)[order], "species_possible": links.possible.sum(axis=1)[order]}
    columns |= {f"in_{name}": found[:, position] for position, name in enumerate(groups.networks)}
    return {name: values.tolist() for name, values in columns.items()}


def missing_columns(groups: Groups) -> Columns:
    """The interactions that a species lacks although it has both groups, while most of the others have them.

    Only direct evidence counts for the others, and at least two must have it.

    Args:
        groups: what `align_many` or `read_groups` returns.

    Returns:
        The columns of missing.tsv. Those that the most other species have come first, and then the surest groups.

    >>> from ppialign import align_many
    >>> from ppialign.simulation import simulate_many
    >>> clade = simulate_many(3, 100)
    >>> missing_columns(align_many(clade.networks, clade.similarity))["species_with"][0]
    2
    """
    links, names = groups.interactions, np.array(groups.names, np.object_)
    have, could = links.direct.sum(axis=1), links.possible.sum(axis=1)
    usual = (have >= LEAST_WITNESSES) & (2 * have > could - 1)
    link, species = np.nonzero(links.possible & ~links.present & usual[:, None])

    best, partners = np.zeros(groups.sizes.shape), np.zeros(groups.sizes.shape, np.intp)
    np.maximum.at(best, (groups.group, groups.network), 1 if groups.confidence is None else groups.confidence)
    for position, (network, group) in enumerate(zip(groups.networks.values(), groups.of_nodes, strict=True)):
        partners[:, position] = np.bincount(group + 1, network.degrees, len(groups) + 1)[1:]
    confidence = best[links.ends[link], species[:, None]].min(axis=1)
    order = np.lexsort((-confidence, could[link], -have[link]))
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
        "present_in": np.array([",".join(compress(groups.networks, row)) for row in links.direct[link].tolist()]),
        "names1": readable[species, first],
        "names2": readable[species, second],
        "degree1": partners[first, species],
        "degree2": partners[second, species],
        "group1": names[first],
        "group2": names[second],
    }
    return {name: values.tolist() for name, values in columns.items()}


def module_columns(groups: Groups, modules: Sequence[Module]) -> Columns:
    """The modules, with each species' proteins.

    Args:
        groups, modules: what `find_group_modules` took and returned.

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
    columns: Columns = {
        "module": list(range(1, len(modules) + 1)),
        "name": [module.name for module in modules],
        "size": [len(module.groups) for module in modules],
        "species_with": [len(module.species) for module in modules],
        "conserved_in": [",".join(module.species) for module in modules],
        "conserved_interactions": [module.interactions for module in modules],
        "groups": [",".join(groups.names[k] for k in module.groups) for module in modules],
    }
    for prefix, readable in ("proteins", False), ("names", True):
        for name, cells in groups.listed(readable).items():
            if not readable or groups.networks[name].labels:
                columns[f"{prefix}_{name}"] = [
                    ",".join(filter(None, (cells[k] for k in own.groups))) for own in modules
                ]
    return columns
