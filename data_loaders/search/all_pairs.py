"""The hits between every two of several species."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from itertools import combinations
from typing import Any

from data_loaders.fasta import Proteome
from data_loaders.search.proteomes import search_similarity
from ppialign.model.similarity import Similarity
from ppialign.runtime.progress import Progress, silent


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
    found = {}
    for number, (a, b) in enumerate(pairs, 1):

        def report(task: str, done: int, total: int, pair: str = f"{a} and {b} ({number} of {len(pairs)})") -> None:
            progress(f"{pair}: {task}", done, total)

        sides = networks[a], networks[b]
        if len(hits := search_similarity(proteomes[a], proteomes[b], networks=sides, progress=report, **search)):
            found[a, b] = hits
    return found
