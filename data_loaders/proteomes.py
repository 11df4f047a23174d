"""Proteins that are in no interaction: a proteome as a network, and a network widened by the rest of its proteome."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np

from data_loaders.fasta import Proteome
from data_loaders.ids.aliases import filled
from data_loaders.ids.fasta_headers import description, gene_name
from data_loaders.ids.id_maps import read_id_map
from ppialign.model.network import Network, Origin
from ppialign.naming.aliases import Aliases, as_aliases, hashes_of
from ppialign.naming.identifiers import UNKNOWN


class _Listed(NamedTuple):
    """A protein as a FASTA header or STRING's info gives it."""

    id: str
    aliases: tuple[str, ...]
    name: str
    description: str


@dataclass(frozen=True, eq=False, repr=False)
class _SequencedNetwork(Network):
    """It keeps its sequences, because a pipe cannot be read again."""

    proteome: Proteome | None = None


def proteome_of(network: Network) -> Proteome | None:
    """The sequences of a network that was read from a FASTA file.

    Args:
        network: What `read_network` returned.

    Returns:
        What `read_fasta` gives for that file, or None for any other network.

    >>> from pathlib import Path
    >>> from data_loaders import read_network
    >>> _ = Path("mine.fa").write_text(">P60010 Actin GN=ACT1\\nMDSEVAAL\\n")
    >>> proteome_of(read_network("mine.fa")).sequences
    ('MDSEVAAL',)
    """
    return network.proteome if isinstance(network, _SequencedNetwork) else None


def with_whole_proteome(network: Network, proteome: Proteome | None = None) -> Network:
    """Add the proteins that are in no interaction, so that they can be looked up by id or by gene name.

    Args:
        network: What `read_network` returned. If it was read with STRING's info file, that lists the proteins.
        proteome: The sequences of its species, which list them too. Their headers also name the network's own proteins.

    Returns:
        A network with the same edges, whose own nodes keep their positions. The new ones follow.

    >>> proteome = Proteome(("P1", "P3"), ("MKV", "MAAW"), headers=("P1 GN=SEC3", "P3 GN=EXO84"))
    >>> wide = with_whole_proteome(Network.from_edges([("P1", "P2")]), proteome)
    >>> wide.nodes, wide.labels
    (('P1', 'P2', 'P3'), ('SEC3', '', 'EXO84'))
    """
    if (path := network.origin.details.get("string_info")) and Path(path).is_file():
        info = read_id_map(path)
        network = _widened(
            network, [_Listed(id_, (name,), name, info.descriptions.get(id_, "")) for id_, name in info.labels.items()]
        )
    return _widened(network, _listed(proteome)) if proteome else network


def network_of(proteome: Proteome) -> Network:
    """One node for each id, and no edges."""
    nodes, origin = tuple(sorted({*proteome.ids})), Origin(proteome.path, "fasta", proteome.dropped)
    bare = _SequencedNetwork(nodes, np.empty((0, 2), np.int32), origin=origin, proteome=proteome)
    return _widened(bare, _listed(proteome))


def _listed(proteome: Proteome) -> list[_Listed]:
    records = zip(proteome.ids, proteome.aliases or repeat(()), proteome.headers or repeat(""), strict=False)
    return [_Listed(id_, aliases, gene_name(header), description(header)) for id_, aliases, header in records]


def _widened(network: Network, listed: list[_Listed]) -> Network:
    """What the network says of its own proteins stands."""
    nodes = network.locate(protein.id for protein in listed).tolist()
    for k, protein in enumerate(listed):
        if nodes[k] == UNKNOWN and protein.aliases:
            nodes[k] = next((node for node in network.locate(protein.aliases).tolist() if node >= 0), UNKNOWN)
    wide = network.with_proteins(protein.id for protein, node in zip(listed, nodes, strict=True) if node == UNKNOWN)
    nodes = np.where(np.array(nodes) >= 0, nodes, wide.locate(protein.id for protein in listed)).tolist()
    located = [(node, protein) for node, protein in zip(nodes, listed, strict=True) if node >= 0]

    def texts(own: tuple[str, ...] | None, field: str) -> tuple[str, ...] | None:
        new = ((node, getattr(protein, field)) for node, protein in located if not (own and own[node]))
        return filled(own, [(node, text) for node, text in new if text], wide.n_nodes)

    known = as_aliases(network.aliases)
    claims = [(alias, node) for node, protein in located for alias in protein.aliases]
    ids, new_nodes = [alias for alias, _ in claims], np.array([node for _, node in claims], np.int32)
    aliases = Aliases(
        [*known.texts, "\n".join(ids)],
        np.concatenate([known.hashes, hashes_of(ids)]),
        np.concatenate([known.nodes, new_nodes]),
        np.repeat(np.array([0, 1], np.int8), [len(known), len(ids)]),
    )
    labels, descriptions = texts(wide.labels, "name"), texts(wide.descriptions, "description")
    return replace(wide, labels=labels, descriptions=descriptions, aliases=aliases)
