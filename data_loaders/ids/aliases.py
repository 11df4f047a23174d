"""Give a network the ids of an id map as aliases."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from data_loaders.ids.id_maps import NO_RANK, Claims, IdMap, Packed
from ppialign.model.network import Network
from ppialign.naming.aliases import Aliases, as_aliases, hashes_of
from ppialign.naming.identifiers import AMBIGUOUS, UNKNOWN, examples, resolve

SAME_SPECIES = 0.3  # the share of proteins that a table must reach by their aliases; species share a tenth by chance

Nodes = NDArray[np.int32]


def apply_id_map(network: Network, id_map: IdMap, as_names: bool = False) -> Network | None:
    """The network with more aliases and readable names, or None if the table names none of its proteins.

    `as_names` takes a column of symbols, or the other column of two, as the readable names.
    """
    claims, nodes = (_either_way if id_map.is_symmetric else _by_id_or_alias)(network, id_map.claims)
    if not _named(nodes):
        return None

    aliases = _merged(network, claims, nodes, overrides=id_map.is_symmetric)
    readable = id_map.labels or (id_map.symbols if as_names else {})
    node_of = dict(_located(claims, nodes, 0)) if readable else {}
    labels = [(node_of[protein], label) for protein, label in readable.items() if protein in node_of]
    if as_names and not labels:
        labels = [(node, name) for name, node in _located(claims, nodes, 1)]
    descriptions = [(node_of[protein], text) for protein, text in id_map.descriptions.items() if protein in node_of]
    ambiguous = _ambiguous(aliases, claims)
    report = {
        "path": id_map.path,
        "proteins": _named(nodes),
        "ambiguous": len(ambiguous),
        "ambiguous_examples": heapq.nsmallest(5, ambiguous),
    }
    details = {**network.origin.details, "id_maps": [*network.origin.details.get("id_maps", ()), report]}
    if id_map.labels:
        details["string_info"] = id_map.path
    return replace(
        network,
        aliases=aliases,
        labels=filled(network.labels, labels, network.n_nodes),
        descriptions=filled(network.descriptions, descriptions, network.n_nodes),
        origin=replace(network.origin, details=details),
    )


def _locate(network: Network, column: Packed) -> Nodes:
    return network.locate(column.ids).astype(np.int32)[column.codes]


def _nodes(network: Network, claims: Sequence[Claims]) -> list[Nodes]:
    """The node of each claim's protein."""
    return [_locate(network, part.proteins) for part in claims]


def _named(nodes: list[Nodes]) -> int:
    return len({node for part in nodes for node in np.flatnonzero(np.bincount(part[part >= 0])).tolist()})


def _located(claims: list[Claims], nodes: list[Nodes], column: int) -> Iterator[tuple[str, int]]:
    """The proteins (column 0) or the aliases (1) of the claims that have a node."""
    for part, own in zip(claims, nodes, strict=True):
        packed = part.aliases if column else part.proteins
        ids, rows = packed.ids, own >= 0
        yield from (
            (ids[code], node) for code, node in zip(packed.codes[rows].tolist(), own[rows].tolist(), strict=True)
        )


def _either_way(network: Network, claims: list[Claims]) -> tuple[list[Claims], list[Nodes]]:
    """Two columns, with the one first that names more of the network. The first rows usually settle that."""
    turned = [Claims(aliases, proteins, ranks) for proteins, aliases, ranks in claims]
    likely, other = sorted((claims, turned), key=lambda way: -_named(_nodes(network, way[:1])))
    if _named(nodes := _nodes(network, likely)) >= network.n_nodes / 2:
        return likely, nodes
    return max((likely, nodes), (other, _nodes(network, other)), key=lambda way: _named(way[1]))


def _by_id_or_alias(network: Network, claims: list[Claims]) -> tuple[list[Claims], list[Nodes]]:
    """Find the proteins by their aliases if that reaches more, as with STRING's table and a network of Entrez genes."""
    if _named(direct := _nodes(network, claims)) >= network.n_nodes / 2:
        return claims, direct
    found = [_locate(network, part.aliases) for part in claims]
    best: dict[int, int] = {}  # an alias counts only for the proteins that have the best claim to it
    known = []
    for (proteins, aliases, ranks), nodes in zip(claims, found, strict=True):
        rows = np.flatnonzero(nodes >= 0)
        ids, hashes = proteins.ids, aliases.hashes[aliases.codes[rows]].tolist()
        for alias, code, node, rank in zip(
            hashes, proteins.codes[rows].tolist(), nodes[rows].tolist(), ranks[rows].tolist(), strict=True
        ):
            best[alias] = min(rank, best.get(alias, rank))
            known.append((alias, ids[code], node, rank))
    node_of = resolve((protein, node, rank) for alias, protein, node, rank in known if rank == best[alias])
    n_proteins = len(np.unique(np.concatenate([part.proteins.hashes for part in claims])))
    reached = len({*node_of.values()} - {AMBIGUOUS})
    if reached <= _named(direct) or reached < SAME_SPECIES * min(network.n_nodes, n_proteins):
        return claims, direct
    nodes_by_alias, own_claims, own_nodes = [], [], []
    for (proteins, _, _), own in zip(claims, direct, strict=True):
        by_code = np.array([node_of.get(name, UNKNOWN) for name in proteins.ids], np.int32)
        nodes_by_alias.append(np.where(own >= 0, own, by_code[proteins.codes]))
        # The table's proteins become aliases themselves.
        once = proteins._replace(codes=np.arange(len(by_code)))
        own_claims.append(Claims(once, once, np.full(len(by_code), -1, np.int8)))
        own_nodes.append(by_code)
    return claims + own_claims, nodes_by_alias + own_nodes


def _merged(network: Network, claims: list[Claims], nodes: list[Nodes], overrides: bool) -> Aliases:
    """All aliases. What the network knows already stands, unless the table `overrides` it."""
    known, own = as_aliases(network.aliases), hashes_of(network.names)
    known_ranks = np.where((known.nodes == AMBIGUOUS) | overrides, 2 * NO_RANK, -3).astype(np.int8)
    # A protein outside the network takes an alias away only with a better claim, and never overrides.
    handicap = np.int8(2 * NO_RANK if overrides else 1)
    ranks = [2 * part.ranks + handicap * (node == UNKNOWN) for part, node in zip(claims, nodes, strict=True)]
    return Aliases(  # the network's own ids come first, so that no alias renames a node
        [*known.texts, *(part.aliases.text for part in claims)],
        np.concatenate([own, known.hashes, *(part.aliases.hashes[part.aliases.codes] for part in claims)]),
        np.concatenate([np.full(len(own), UNKNOWN, np.int32), known.nodes, *nodes]),
        np.concatenate([np.full(len(own), -4, np.int8), known_ranks, *ranks]),
    )


def _ambiguous(aliases: Aliases, claims: list[Claims]) -> set[str]:
    """The table's ids that name several proteins."""
    hashes = aliases.hashes[aliases.nodes == AMBIGUOUS]
    columns = (part.aliases for part in claims if len(hashes))
    return {name for column in columns for name in compress(column.ids, np.isin(column.hashes, hashes).tolist())}


def filled(old: tuple[str, ...] | None, new: list[tuple[int, str]], size: int) -> tuple[str, ...] | None:
    """A text for each node. Of several new ones, the first in the alphabet wins."""
    texts = list(old or [""] * size)
    for node, text in sorted(new, reverse=True):
        texts[node] = text
    return tuple(texts) if any(texts) else None


def mismatch(network: Network, id_map: IdMap) -> str:
    """The message for a table that names no protein of a network."""
    columns = ([column.ids[code] for code in column.codes[:4]] for column in id_map.claims[0][:2])
    found = examples(map(" ".join, zip(*columns, strict=True)))
    expected = f"{network.origin.path} has ({examples(network.names)})"
    return f"{id_map.path}: names no protein of the network: it has ({found}), {expected}; give this species' table"
