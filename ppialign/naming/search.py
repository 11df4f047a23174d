"""Find the proteins that a person means by some names."""

from __future__ import annotations

from collections.abc import Sequence
from difflib import get_close_matches
from typing import TYPE_CHECKING, NamedTuple

from ppialign.naming.identifiers import AMBIGUOUS, UNKNOWN, short_forms, taxon_of
from ppialign.naming.other_ids import OtherIds

if TYPE_CHECKING:
    from ppialign.model.network import Network

SUGGESTIONS = 3
COMMA_PARTS = 3, 2  # of one name, the most first
SIMILAR = 0.7  # one wrong or two exchanged letters in four


class Place(NamedTuple):
    """A node of the network at `species`, or UNKNOWN for a protein outside it, or AMBIGUOUS.

    The species of a protein outside the networks may not be known.
    """

    species: int | None
    node: int


def find_proteins(networks: Sequence[Network], names: Sequence[str]) -> dict[str, list[Place]]:
    """The places of each name, in any letter case. An alias counts only if no network has the id or the name."""
    places: dict[str, list[Place]] = {name: [] for name in names}
    for species, network in enumerate(networks):
        index = _index(network)
        for name, found in places.items():
            nodes = next(filter(None, map(index.get, _forms(name, network))), [])
            exact = [k for k in nodes if name in (network.names[k], network.labels and network.labels[k])]
            found += [Place(species, node) for node in exact or nodes]
    if not (missing := [name for name, found in places.items() if not found]):
        return places

    for species, network in enumerate(networks):
        forms = {name: _forms(name, network) for name in missing}
        known = OtherIds.of(network.aliases).find({form for own in forms.values() for form in own})
        for name, own in forms.items():
            named = next(filter(None, map(known.get, own)), set())
            best = [node for node in sorted(named) if node >= 0] or [*{AMBIGUOUS} & named] or [*named]
            places[name] += [Place(species, node) for node in best]
    for name in missing:
        if len(places[name]) > 1 and all(node == UNKNOWN for _, node in places[name]):
            places[name] = [Place(None, UNKNOWN)]
    return places


def rejoined(networks: Sequence[Network], rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """Put together again the names with a comma, such as yeast's ARG5,6, in rows that were cut at commas."""
    spans = [(start, start + count) for start in range(max(map(len, rows), default=0)) for count in COMMA_PARTS]
    joins = [",".join(row[start:end]) for row in rows for start, end in spans if end <= len(row)]
    known = {name for name, found in find_proteins(networks, joins).items() if found} if joins else set()
    whole = []
    for row in rows:
        names, start = [], 0
        while start < len(row):
            count = next((count for count in COMMA_PARTS if ",".join(row[start : start + count]) in known), 1)
            names.append(",".join(row[start : start + count]))
            start += count
        whole.append(names)
    return whole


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
