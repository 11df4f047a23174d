"""The hits between chosen pairs of several species, wherever their sequences come from."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import chain, combinations
from typing import Any, NamedTuple

import numpy as np

from data_loaders.fasta import Proteome, read_fasta
from data_loaders.fetch.downloads import fetch_sequences, fetch_string
from data_loaders.fetch.organisms import Source, in_string, parse_source
from data_loaders.ids.aliases import apply_id_map
from data_loaders.ids.id_maps import read_id_map
from data_loaders.proteomes import proteome_of
from data_loaders.search.cache import CachedHits
from data_loaders.search.pipeline import Search, search_pairs
from data_loaders.search.proteomes import in_order_of_networks, sequence_share
from ppialign.model.network import Network, as_network
from ppialign.model.similarity import Similarity
from ppialign.runtime.progress import Progress, silent


class _Sequences(NamedTuple):
    """A species' proteome. STRING's is searched under its own ids, so that one table serves any network."""

    proteome: Proteome
    share: float
    network_ids: Mapping[str, str]

    def renamed(self, ids: Iterable[str]) -> tuple[str, ...]:
        return tuple(self.network_ids.get(name, name) for name in ids)

    def renamed_hits(self, within: Similarity) -> Similarity:
        return replace(within, ids=self.renamed(within.ids))


def search_species(
    networks: Mapping[str, Any],
    pairs: Iterable[tuple[str, str]],
    proteomes: Mapping[str, Proteome] | None = None,
    *,
    cache: bool = False,
    threads: int | None = None,
    progress: Progress = silent,
    **search: Any,
) -> dict[tuple[str, str], Similarity]:
    """Search chosen pairs of species against each other, and do each proteome's own work once.

    A pair with a proteome of STRING's is kept in the cache.

    Args:
        networks: by the names of the species.
        pairs: the names of each two species to search.
        proteomes: by name. A species without one takes the sequences of its network's FASTA file, or STRING's if it
            was read as string:TAXON or biogrid:TAXON. Pairs with a species that has no sequences are left out.
        cache: keep the other pairs in the cache too.
        threads, progress, search: as for `search_similarity`.

    Returns:
        The hits of each pair that has any, under the networks' ids.

    >>> from data_loaders import read_network
    >>> networks = {name: read_network(f"string:{name}") for name in ("yeast", "human")}
    >>> search_species(networks, [("yeast", "human")])["yeast", "human"].score_type
    'bits'
    """
    options, graphs = Search(**search), {name: as_network(graph) for name, graph in networks.items()}
    given = {name: own for name, graph in graphs.items() if (own := proteome_of(graph))} | dict(proteomes or {})
    sources = {name: source for name in graphs.keys() - given.keys() if (source := named_source(graphs[name]))}
    pairs = [pair for pair in dict.fromkeys(pairs) if all(name in given or name in sources for name in pair)]
    needed = dict.fromkeys(chain(*pairs))
    species = _given({name: given[name] for name in needed if name in given}, graphs)
    species |= {name: _downloaded(sources[name], graphs[name], progress) for name in needed if name in sources}

    sides = {(a, b): (species[a].proteome, species[b].proteome) for a, b in pairs}
    cached = {pair: CachedHits(*sides[pair], options) for pair in pairs if cache or sources.keys() & pair}
    found = {pair: hits for pair, own in cached.items() if (hits := own.load())}
    lacking = [pair for pair in pairs if pair not in found]
    found |= zip(lacking, search_pairs([sides[pair] for pair in lacking], options, threads, progress), strict=True)
    for pair in filter(cached.__contains__, lacking):
        cached[pair].store(found[pair])
        found[pair] = replace(found[pair], details={**found[pair].details, "from_cache": False})
    return {(a, b): _for_networks(found[a, b], species[a], species[b]) for a, b in pairs if len(found[a, b])}


def search_all_pairs(
    proteomes: Mapping[str, Proteome],
    networks: Mapping[str, Any],
    *,
    skip: Collection[tuple[str, str]] = (),
    progress: Progress = silent,
    **search: Any,
) -> dict[tuple[str, str], Similarity]:
    """Search every two proteomes against each other, for `align_many`.

    Args:
        proteomes, networks: by the names of the species. A species may lack a proteome.
        skip: pairs of names, in either order, that have their hits already.
        progress, search: as for `search_similarity`.

    Returns:
        The hits of each pair that has any.

    >>> from ppialign import Network
    >>> ubiquitin = "MQIFVKTLTGKTITLEVESSDTIDNVKSKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG"
    >>> genes = {"yeast": "UBI4", "fly": "Ubi-p63E", "human": "UBB"}
    >>> proteomes = {name: Proteome((gene,), (ubiquitin,)) for name, gene in genes.items()}
    >>> list(search_all_pairs(proteomes, {name: Network.from_edges([], [gene]) for name, gene in genes.items()}))
    [('fly', 'human'), ('fly', 'yeast'), ('human', 'yeast')]
    """
    pairs = [(a, b) for a, b in combinations(sorted(proteomes), 2) if (a, b) not in skip and (b, a) not in skip]
    return search_species(networks, pairs, proteomes, progress=progress, **search)


def named_source(network: Network) -> Source | None:
    return parse_source(network.origin.details.get("source", ""))


def _given(proteomes: Mapping[str, Proteome], networks: Mapping[str, Network]) -> dict[str, _Sequences]:
    """Each proteome under its network's ids. Two that were given in the wrong order are swapped."""
    if len(proteomes) == 2:
        named, shares = in_order_of_networks(list(proteomes.values()), [networks[name] for name in proteomes])
    else:
        named = [proteome.named_for(networks[name]) for name, proteome in proteomes.items()]
        shares = [sequence_share(own, networks[name], name) for name, own in zip(proteomes, named, strict=True)]
    return {name: _Sequences(own, share, {}) for name, own, share in zip(proteomes, named, shares, strict=True)}


def _downloaded(source: Source, network: Network, progress: Progress) -> _Sequences:
    """A BioGRID network meets STRING's sequences through STRING's aliases."""
    if source.database != "string":
        aliases = fetch_string(in_string(source).taxon, roles=["aliases"], progress=progress)["aliases"]
        network = apply_id_map(network, read_id_map(aliases)) or network
    proteome = read_fasta(fetch_sequences(source, progress))
    nodes = network.locate(proteome.ids).tolist()
    ids = {name: network.names[node] for name, node in zip(proteome.ids, nodes, strict=True) if node >= 0}
    return _Sequences(proteome, len(set(ids.values())) / network.n_nodes, ids)


def _for_networks(hits: Similarity, first: _Sequences, second: _Sequences) -> Similarity:
    """Each species' ids are renamed apart from the other's, since the two may have some in common."""
    ids: list[str] = []
    ends = []
    for species, own in (first, hits.first), (second, hits.second):
        used, positions = np.unique(own, return_inverse=True)
        ends.append(len(ids) + positions)
        ids += species.renamed(hits.ids[k] for k in used.tolist())
    within = hits.within and (first.renamed_hits(hits.within[0]), second.renamed_hits(hits.within[1]))
    details = {**hits.details, "sequence_share": [first.share, second.share]}
    return replace(hits, ids=tuple(ids), first=ends[0], second=ends[1], details=details, within=within)
