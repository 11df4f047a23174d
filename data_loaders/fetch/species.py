"""The hits between two networks that were named as string:TAXON or biogrid:TAXON."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from data_loaders.fasta import Proteome, read_fasta
from data_loaders.fetch.downloads import fetch_sequences, fetch_string
from data_loaders.fetch.organisms import in_string, parse_source
from data_loaders.ids.aliases import apply_id_map
from data_loaders.ids.id_maps import read_id_map
from data_loaders.search.cache import cached_search
from ppialign.errors import InputError
from ppialign.model.network import Network
from ppialign.model.similarity import Similarity
from ppialign.runtime.progress import Progress, silent


def species_similarity(
    network1: Network, network2: Network, *, progress: Progress = silent, **search: Any
) -> Similarity:
    """The hits between two species' proteomes, which are downloaded from STRING and searched once.

    A BioGRID network meets the sequences through STRING's aliases.

    Args:
        network1, network2: What `read_network` returned for names such as "string:yeast" and "biogrid:human".
        progress: Called with the name of a step, the part done and the whole.
        search: `engine`, `max_hits`, `evalue`, `second_search` and `threads`, as for `search_similarity`.

    Returns:
        Hits with bit scores under the networks' ids, for `align`. Proteins outside the networks keep STRING's ids.

    >>> from data_loaders import read_network
    >>> yeast, human = read_network("string:yeast"), read_network("string:human")
    >>> hits = species_similarity(yeast, human)
    >>> hits.score_type, hits.details["sequence_share"]
    ('bits', [1.0, 1.0])
    """
    (proteome1, joined1), (proteome2, joined2) = (_proteome(network, progress) for network in (network1, network2))
    hits = cached_search(proteome1, proteome2, progress=progress, **search)
    ids, shares = [], []
    for proteome, network in (proteome1, joined1), (proteome2, joined2):
        nodes = network.locate(proteome.ids)
        own = {name: network.names[node] for name, node in zip(proteome.ids, nodes.tolist(), strict=True) if node >= 0}
        ids += [own.get(name, name) for name in hits.ids]
        shares.append(len(np.unique(nodes[nodes >= 0])) / network.n_nodes)
    details = {**hits.details, "sequence_share": shares}
    return replace(hits, ids=tuple(ids), second=hits.second + len(hits.ids), details=details)


def _proteome(network: Network, progress: Progress) -> tuple[Proteome, Network]:
    """STRING's proteome of the species, and the network with STRING's ids among its aliases."""
    if not (source := parse_source(network.origin.details.get("source", ""))):
        found = f"{network.origin.path or 'a network'} was not read as string:TAXON or biogrid:TAXON"
        raise InputError(f"{found}, so its sequences are unknown; use read_fasta and search_similarity")
    if source.database != "string":
        aliases = fetch_string(in_string(source).taxon, roles=["aliases"], progress=progress)["aliases"]
        network = apply_id_map(network, read_id_map(aliases)) or network
    return read_fasta(fetch_sequences(source, progress)), network
