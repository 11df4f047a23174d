"""From two proteomes to their similarity, with either engine."""

from __future__ import annotations

import math
from collections.abc import Sequence
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from data_loaders.fasta import Proteome
from data_loaders.search import builtin, diamond
from data_loaders.search.leftovers import search_leftovers
from data_loaders.search.ranking import best_of_each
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
        second_search: Whether to compare the proteins without a good hit again, exactly, and add their best partners.
        threads: How many to use, by default one for each core. The result does not depend on it.
        progress: Called with the name of a step, the part done and the whole.

    Returns:
        Hits with bit scores. Those of the second search also have `z_scores`, which are NaN for the others.

    >>> yeast = Proteome(("UBI4",), ("MQIFVKTLTGKTITLEVESSDTIDNVKSKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG",))
    >>> human = Proteome(("UBB",), ("MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG",))
    >>> search_similarity(yeast, human).scores.round().tolist()
    [136.0]
    """
    if max_hits < 1 or not 0 < evalue < math.inf:
        raise InputError(f"max_hits must be at least 1 and evalue above 0, found {max_hits} and {evalue}")
    searcher, version = choose_engine(engine)
    name = searcher.__name__.rpartition(".")[2]
    details = {"format": "search", "engine": name, "engine_version": version, "max_hits": max_hits, "evalue": evalue}
    details["second_search"] = second_search
    proteomes = [proteome1, proteome2]
    if networks is not None:
        proteomes, details["sequence_share"] = in_order_of_networks(
            proteomes, [as_network(graph) for graph in networks]
        )
    details["sequences"] = [len(proteome) for proteome in proteomes]

    # Ties go to the earlier record, so records and proteomes are ordered by their sequences and not by name.
    sides = [sorted(zip(proteome.sequences, proteome.ids, strict=True)) for proteome in proteomes]
    sequences = [[sequence for sequence, _ in side] for side in sides]
    # An engine keeps the index of its second proteome in memory, so that is the smaller.
    turn = 1 if (proteomes[0].residues, sequences[0]) >= (proteomes[1].residues, sequences[1]) else -1
    max_hits = min(max_hits, max(map(len, sides)))
    hits = best_of_each(searcher.search(sequences[::turn], max_hits, evalue, threads, progress), max_hits)
    records, bits, z_scores = np.array(hits.coords), hits.data, np.full(hits.nnz, np.nan)
    if second_search:
        extra = search_leftovers(sequences[::turn], hits, threads, progress)
        records = np.hstack([records, extra.records])
        bits, z_scores = np.append(bits, extra.bits), np.append(z_scores, extra.z_scores)
        details |= {"left_over": extra.left_over[::turn], "searched_again": extra.searched[::turn]}
    names = [[name for _, name in side] for side in sides]
    return _by_id(names, records[::turn], bits.round(1), z_scores.round(2), details)


def _by_id(
    names: list[list[str]], records: NDArray, bits: NDArray, z_scores: NDArray, details: dict[str, Any]
) -> Similarity:
    """One hit for each pair of ids: the best of the first search among their records, or else of the second."""
    (ids1, id_of1), (ids2, id_of2) = map(_distinct, names)
    first, second = id_of1[records[0]], id_of2[records[1]]
    ranked = np.lexsort((-bits, -np.nan_to_num(z_scores, nan=np.inf)))
    kept = ranked[np.unique((first * len(ids2) + second)[ranked], return_index=True)[1]]
    kept = kept[np.lexsort((-bits[kept], first[kept]))]
    return Similarity(
        ids1 + ids2,
        first[kept],
        second[kept] + len(ids1),
        bits[kept],
        details=details,
        oriented=True,
        score_type="bits",
        z_scores=z_scores[kept],
    )


def choose_engine(name: str) -> tuple[ModuleType, str]:
    if name not in ENGINES:
        raise InputError(f"the engine must be one of {', '.join(ENGINES)}, found {name!r}")
    if name != "builtin" and (version := diamond.version()):
        return diamond, version
    if name == "diamond":
        raise InputError("there is no DIAMOND of version 2 or later on PATH; install it, or use --engine builtin")
    return builtin, builtin.version()


def in_order_of_networks(proteomes: list[Proteome], networks: list[Network]) -> tuple[list[Proteome], list[float]]:
    """For each network: its proteome, and the share of its proteins with a sequence."""
    # Each file counts under the names that it would have for either network, since only its aliases may fit.
    named = [[proteome.named_for(network) for network in networks] for proteome in proteomes]
    if is_swapped([first.ids + second.ids for first, second in named], networks):
        named.reverse()
    proteomes = [named[0][0], named[1][1]]
    shares = []
    for side, (proteome, network) in enumerate(zip(proteomes, networks, strict=True), 1):
        nodes = set(network.locate(proteome.ids).tolist()) - {UNKNOWN}
        if not nodes:
            raise InputError(
                f"{proteome.path}: none of its ids ({examples(proteome.ids)}) names a protein of "
                f"{network.origin.path or f'network {side}'} ({examples(network.names)}); "
                "give that species' sequences, or join the ids with --id-map"
            )
        shares.append(len(nodes) / network.n_nodes)
    return proteomes, shares


def _distinct(ids: list[str]) -> tuple[tuple[str, ...], NDArray[np.intp]]:
    """The ids in alphabetical order, once each, and where each of `ids` is among them."""
    position = {name: n for n, name in enumerate(sorted(set(ids)))}
    return tuple(position), np.array([position[name] for name in ids])
