"""Proteins that are in no interaction: a proteome as a network, and a network widened by the rest of its proteome."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from data_loaders.fasta import Proteome
from data_loaders.ids.fasta_headers import description, gene_name
from ppialign.model.network import Network, Origin
from ppialign.naming.identifiers import resolve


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


def network_of(proteome: Proteome) -> Network:
    """One node for each id, and no edges."""
    headers = dict(zip(proteome.ids, proteome.headers or proteome.ids, strict=True))
    nodes = tuple(sorted(headers))
    position = {name: node for node, name in enumerate(nodes)}
    listed = zip(proteome.ids, proteome.aliases, strict=False)
    aliases = resolve((alias, position[name], 0) for name, own in listed for alias in own)
    labels = tuple(gene_name(headers[name]) for name in nodes)
    descriptions = tuple(description(headers[name]) for name in nodes)
    return _SequencedNetwork(
        nodes,
        np.empty((0, 2), np.int32),
        labels=labels if any(labels) else None,
        origin=Origin(proteome.path, "fasta", proteome.dropped),
        aliases=aliases,
        descriptions=descriptions if any(descriptions) else None,
        proteome=proteome,
    )
