"""Which species a set of annotations is about, and which of its proteins each entry names."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from ppialign.errors import InputError
from ppialign.model.annotations import Annotations
from ppialign.model.network import Network
from ppialign.naming.identifiers import examples

RIVAL_FIT = 0.5  # related species share some gene symbols, so a network that fits less than half as well is no rival


@dataclass(frozen=True, eq=False)
class Located:
    """A set of annotations, with the node of each entry that names a protein of the network."""

    annotations: Annotations
    nodes: dict[Hashable, int]
    by_id: int  # how many were found by their id, and not by a symbol


def locate_entries(annotations: Annotations, network: Network) -> Located:
    """Find each protein by id, else by symbol, else by a synonym that leaves no doubt."""
    proteins = list(annotations.terms)
    found = {name: node for name, node in zip(proteins, network.locate(proteins).tolist(), strict=True) if node >= 0}
    by_id = len(found)

    def unclaimed(aliases: list[tuple[Hashable, str]]) -> set[tuple[Hashable, int]]:
        taken, nodes = {-1, *found.values()}, network.locate([alias for _, alias in aliases]).tolist()
        return {(name, node) for (name, _), node in zip(aliases, nodes, strict=True) if node not in taken}

    found |= unclaimed([(name, symbol) for name, symbol in annotations.symbols.items() if name not in found])
    claims = unclaimed([(name, s) for name, own in annotations.synonyms.items() if name not in found for s in own])
    # Entries with one symbol are forms of one gene, so they are no rivals.
    genes = Counter(node for node, _ in {(node, annotations.symbols.get(name, name)) for name, node in claims})
    choices = Counter(name for name, _ in claims)
    found |= {name: node for name, node in claims if genes[node] == choices[name] == 1}
    return Located(annotations, found, by_id)


def sort_by_species(sets: Sequence[Annotations | None], networks: Sequence[Network]) -> list[list[Located]]:
    """The sets of each network. Their order decides only if ids fit several networks and there is an entry for each."""
    by_species: list[list[Located]] = [[] for _ in networks]
    for position, own in enumerate(sets):
        if own is None:
            continue
        where = own.path or f"annotations {position + 1}"
        located = [locate_entries(own, network) for network in networks]
        place = position if len(sets) == len(networks) else None
        is_repeated = sum(other is not None and _is_same(own, other) for other in sets) > 1
        fitting = _fitting(located, networks, has_several_species=is_repeated or own.format == "gene2go")
        if not fitting:
            shown = networks if place is None else [networks[place]]
            raise InputError(
                f"{where}: no id names a protein of any network; found ({examples(own.terms)}), while the networks "
                f"have ids such as ({examples(name for network in shown for name in network.names[:3])}); use "
                "annotations with a network's ids, or add --id-map"
            )
        if place is not None and place in fitting:
            fitting = [place]
        elif by_id := [species for species in fitting if 2 * located[species].by_id > len(located[species].nodes)]:
            fitting = by_id  # mammals share most of their symbols
        if _share_entries([located[species] for species in fitting]):
            raise InputError(
                f"{where}: its ids, such as ({examples(located[fitting[0]].nodes)}), fit networks "
                f"{' and '.join(str(species + 1) for species in fitting)}; give annotations for each network, in the "
                "order of the networks, or make the ids differ between species"
            )
        for species in fitting:
            if not any(_is_same(own, earlier.annotations) for earlier in by_species[species]):
                by_species[species].append(located[species])
    return by_species


def _is_same(one: Annotations, other: Annotations) -> bool:
    return one is other or (one.terms == other.terms and vars(one) == vars(other))


def _fitting(located: list[Located], networks: Sequence[Network], has_several_species: bool) -> list[int]:
    fits = [
        len(set(own.nodes.values())) / max(min(network.n_nodes, len(own.annotations.terms)), 1)
        for own, network in zip(located, networks, strict=True)
    ]
    least = 0 if has_several_species else RIVAL_FIT * max(fits)
    return [species for species, fit in enumerate(fits) if fit and fit >= least]


def _share_entries(located: list[Located]) -> bool:
    """Whether networks claim the same entries. If not, the set is about several species and serves them all."""
    claims = Counter(name for own in located for name in own.nodes)
    return any(count > 1 for count in claims.values())
