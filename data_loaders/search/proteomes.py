"""From two proteomes to their similarity, with either engine."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from data_loaders.fasta import Proteome
from data_loaders.search.pipeline import Search, search_pairs
from data_loaders.search.settings import ENGINES, EVALUE, MAX_HITS
from ppialign.errors import InputError
from ppialign.model.network import Network, as_network
from ppialign.model.similarity import Similarity
from ppialign.naming.identifiers import UNKNOWN, examples
from ppialign.naming.species_order import is_swapped
from ppialign.runtime.progress import Progress, silent


def search_similarity(
    proteome1: Proteome,
    proteome2: Proteome,
    *,
    networks: Sequence[Any] | None = None,
    engine: str = ENGINES[0],
    max_hits: int = MAX_HITS,
    evalue: float = EVALUE,
    second_search: bool = True,
    threads: int | None = None,
    progress: Progress = silent,
) -> Similarity:
    """Search two whole proteomes against each other.

    Args:
        proteome1: The first species' sequences, from `read_fasta`.
        proteome2: The second species' sequences.
        networks: The two networks, if known. The proteomes are put in their order and take their ids. Proteins outside
            them are still searched, because they are rivals of those inside.
        engine: "builtin", "diamond", or "auto" for DIAMOND if it is on PATH.
        max_hits: A hit is kept if it is among so many best of either of its proteins.
        evalue: The highest e-value of a hit, in either direction.
        second_search: Whether to compare the proteins without a good hit again, and add their best partners.
        threads: How many to use, by default one for each core. The result does not depend on it.
        progress: Called with the name of a step, the part done and the whole.

    Returns:
        Hits with bit scores, the shares `covered`, and the hits `within` each species that bear on them. Those of the
        second search also have `z_scores`, which are NaN for the others.

    >>> yeast = Proteome(("UBI4",), ("MQIFVKTLTGKTITLEVESSDTIDNVKSKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG",))
    >>> human = Proteome(("UBB",), ("MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG",))
    >>> search_similarity(yeast, human).scores.round().tolist()
    [136.0]
    """
    search = Search(engine, max_hits, evalue, second_search)
    proteomes, details = [proteome1, proteome2], {}
    if networks is not None:
        graphs = [as_network(graph) for graph in networks]
        proteomes, details["sequence_share"] = in_order_of_networks(proteomes, graphs)
    (hits,) = search_pairs([(proteomes[0], proteomes[1])], search, threads, progress)
    return replace(hits, details={**hits.details, **details})


def in_order_of_networks(proteomes: list[Proteome], networks: list[Network]) -> tuple[list[Proteome], list[float]]:
    """For each network: its proteome, and the share of its proteins with a sequence."""
    # Each file counts under the names that it would have for either network, since only its aliases may fit.
    named = [[proteome.named_for(network) for network in networks] for proteome in proteomes]
    if is_swapped([first.ids + second.ids for first, second in named], networks):
        named.reverse()
    proteomes = [named[0][0], named[1][1]]
    return proteomes, [sequence_share(proteomes[k], networks[k], f"network {k + 1}") for k in (0, 1)]


def sequence_share(proteome: Proteome, network: Network, name: str) -> float:
    """The share of a network's proteins that have a sequence. It is an error if none has."""
    nodes = set(network.locate(proteome.ids).tolist()) - {UNKNOWN}
    if not nodes:
        raise InputError(
            f"{proteome.path}: none of its ids ({examples(proteome.ids)}) names a protein of "
            f"{network.origin.path or name} ({examples(network.names)}); "
            "give that species' sequences, or join the ids with --id-map"
        )
    return len(nodes) / network.n_nodes
