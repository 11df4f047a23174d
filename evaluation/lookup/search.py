"""Find the proteins that a person means by some names."""

from __future__ import annotations

from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

from evaluation.lookup.catalogue import Catalogue
from ppialign.model.network import Network
from ppialign.naming.identifiers import AMBIGUOUS, UNKNOWN, short_forms, taxon_of

SUGGESTIONS = 3
SIMILAR = 0.7  # one wrong or two exchanged letters in four


class Place(NamedTuple):
    """A node of network 0 or 1, or UNKNOWN for a protein outside it, or AMBIGUOUS. `side` may not be known."""

    side: int | None
    node: int


def find_proteins(catalogue: Catalogue, names: Sequence[str]) -> dict[str, list[Place]]:
    """The places of each name, in any letter case. An alias counts only if neither network has the id or the name."""
    indexes = [_index(network) for network in catalogue.networks]
    places: dict[str, list[Place]] = {name: [] for name in names}
    for side, (network, index) in enumerate(zip(catalogue.networks, indexes, strict=True)):
        for name, found in places.items():
            nodes = next(filter(None, map(index.get, _forms(name, network))), [])
            exact = [k for k in nodes if name in (network.names[k], network.labels and network.labels[k])]
            found += [Place(side, node) for node in exact or nodes]
    if not (missing := [name for name, found in places.items() if not found]):
        return places

    for side, (network, other_ids) in enumerate(zip(catalogue.networks, catalogue.other_ids, strict=True)):
        forms = {name: _forms(name, network) for name in missing}
        known = other_ids.find({form for own in forms.values() for form in own})
        for name, own in forms.items():
            named = next(filter(None, map(known.get, own)), set())
            best = [node for node in sorted(named) if node >= 0] or [*{AMBIGUOUS} & named] or [*named]
            places[name] += [Place(side, node) for node in best]
    without_hits = {form.lower() for name in catalogue.without_hits for form in (name, *short_forms(name))}
    return places | {
        name: [Place(None, UNKNOWN)] for name in missing if not places[name] and name.lower() in without_hits
    }


def similar_names(networks: Sequence[Network], name: str) -> list[str]:
    """The names that a misspelt one may stand for."""
    wanted, letters = name.lower(), set(name.lower())
    # Comparing every name would take a second; one that is similar has nearly the same length and letters.
    known = {
        form.lower(): form
        for network in networks
        for own in (*network.names, *(network.labels or ()))
        for form in (own, own.partition(".")[2])
        if abs(len(form) - len(wanted)) <= 1 and len(letters.symmetric_difference(form.lower())) <= 2
    }
    close = get_close_matches(wanted, known, len(known) or 1, SIMILAR)
    close.sort(key=lambda form: sorted(form) != sorted(wanted))  # exchanged letters first
    return [known[form] for form in close[:SUGGESTIONS]]


def _index(network: Network) -> dict[str, list[int]]:
    index: dict[str, list[int]] = {}
    for node, (name, label) in enumerate(zip(network.names, network.labels or network.names, strict=True)):
        for form in {name.lower(), label.lower(), *map(str.lower, short_forms(name))} - {""}:
            index.setdefault(form, []).append(node)
    return index


def _forms(name: str, network: Network) -> list[str]:
    """The name, and then its short forms unless it has another species' taxon: 9606.CDC42 is not 4932.CDC42."""
    is_foreign = taxon_of(name) and taxon_of(network.names[0]) not in (None, taxon_of(name))
    return [form.lower() for form in (name, *(() if is_foreign else short_forms(name)))]
