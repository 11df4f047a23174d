"""The hits between two networks that were named as string:TAXON or biogrid:TAXON."""

from __future__ import annotations

from typing import Any

from data_loaders.search.all_pairs import named_source, search_species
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
    for network in network1, network2:
        if not named_source(network):
            found = f"{network.origin.path or 'a network'} was not read as string:TAXON or biogrid:TAXON"
            raise InputError(f"{found}, so its sequences are unknown; use read_fasta and search_similarity")
    networks, pair = {"network 1": network1, "network 2": network2}, ("network 1", "network 2")
    if not (hits := search_species(networks, [pair], progress=progress, **search)):
        names = f"{named_source(network1)} and {named_source(network2)}"
        raise InputError(f"{names}: no hits; raise --evalue, or align by topology alone")
    return hits[pair]
