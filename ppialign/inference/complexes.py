"""The complexes of one species: clusters of its predicted and known interactions, named from the sources."""

from __future__ import annotations

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from ppialign.inference.clustering import cluster_graph
from ppialign.inference.interactions.candidates import PLACES, Candidates
from ppialign.inference.interactions.features import either
from ppialign.inference.interactions.table import Texts, as_frame, source_lists
from ppialign.inference.module_names import Namer
from ppialign.inference.modules import MIN_PROTEINS, further_subunits
from ppialign.inference.neighbourhoods import NEGLIGIBLE
from ppialign.model.arrays import membership, row_sizes
from ppialign.model.functions import Functions
from ppialign.model.levels import LIKELY
from ppialign.naming.readable import ids, labels, readable
from ppialign.runtime.types import Doubles

RELATIVE = 0.25  # ties are divided by each protein's best to this power, so that little-studied complexes form too


def find_complexes(candidates: Candidates, seed: int) -> tuple[NDArray[np.intp], Doubles]:
    """For each protein, the number of its complex or 0, and its mean tie to the other members.

    The complexes that hold together best come first.
    """
    size = candidates.network.n_nodes
    lent = candidates.lent.select(candidates.lent.scores >= NEGLIGIBLE)
    ties = either(lent.matrix(size), candidates.own.affinities)
    scales = sparse.diags_array(np.maximum(ties.max(axis=1).toarray().ravel(), NEGLIGIBLE) ** -RELATIVE)
    cluster = cluster_graph(sparse.csr_array(scales @ ties @ scales), np.ones(size), seed)
    sizes, pairs = np.bincount(cluster), ties.tocoo()
    inside = pairs.data * (cluster[pairs.row] == cluster[pairs.col])
    held = np.bincount(pairs.row, inside, size) / np.maximum(sizes - 1, 1)[cluster]
    best = np.argsort(-np.bincount(cluster, held) / np.sqrt(np.maximum(sizes, 1)), kind="stable")
    best = best[sizes[best] >= MIN_PROTEINS]
    numbers = np.zeros(len(sizes), np.intp)
    numbers[best] = np.arange(1, len(best) + 1)
    return numbers[cluster], held


def complex_table(
    candidates: Candidates, module: NDArray[np.intp], held: Doubles, functions: Functions | None
) -> pd.DataFrame:
    """A row for each member of what `find_complexes` returned, with its best counterpart in each source."""
    network, sources = candidates.network, candidates.sources
    proteins = np.flatnonzero(module)
    proteins = proteins[np.lexsort((-held[proteins], module[proteins]))]
    members = membership(module[proteins] - 1, proteins, (module.max(), network.n_nodes))
    confidence = np.zeros((len(proteins), len(sources)))
    best = np.zeros(confidence.shape, np.int32)
    for k, source in enumerate(sources if len(proteins) else ()):
        rows = source.confidence[proteins]
        confidence[:, k], best[:, k] = rows.max(axis=1).toarray().ravel(), rows.argmax(axis=1).ravel()
    species, counterparts = source_lists(sources, confidence, best)
    in_sources = [sparse.csr_array(members @ (source.confidence >= LIKELY)) for source in sources]
    columns = {
        "module": module[proteins],
        "protein": ids(network, network.name_order[proteins]),
        "name": labels(network, network.name_order[proteins]),
        "module_name": _names(candidates, members, in_sources, functions)[module[proteins] - 1],
        "probability": held[proteins].round(PLACES),
        "source_species": species,
        "source_proteins": counterparts,
        "lacking": _lacking(candidates, members.shape[0], in_sources)[module[proteins] - 1],
    }
    return as_frame(columns)


def _names(
    candidates: Candidates, members: sparse.csr_array, in_sources: list[sparse.csr_array], functions: Functions | None
) -> Texts:
    networks = list(candidates.comparison.networks.values())
    if functions is None and not any(network.descriptions for network in networks):
        return np.full(members.shape[0], "", np.object_)
    sets = {source.species: own for source, own in zip(candidates.sources, in_sources, strict=True)}
    sets[candidates.target] = members
    namer, names = Namer(networks, functions), np.empty(members.shape[0], np.object_)
    for k in range(len(names)):
        proteins = [np.empty(0, np.intp)] * len(networks)
        for species, own in sets.items():
            proteins[species] = networks[species].name_order[np.sort(own.indices[own.indptr[k] : own.indptr[k + 1]])]
        names[k] = namer.name(proteins).name
    return names


def _lacking(candidates: Candidates, count: int, in_sources: list[sparse.csr_array]) -> Texts:
    """For each complex, its subunits in the sources that have no plausible counterpart in the target."""
    found: list[list[str]] = [[] for _ in range(count)]
    for source, members in zip(candidates.sources, in_sources, strict=True):
        module, protein = further_subunits(members, source.wiring.affinities).sorted_indices().nonzero()
        kept = (source.confidence.sum(axis=0)[protein] == 0) & (row_sizes(members)[module] > 1)
        for k, name in zip(
            module[kept], readable(source.network, source.network.name_order[protein[kept]]), strict=True
        ):
            found[k].append(f"{source.name}:{name}")
    return np.fromiter(map(tuple, found), np.object_, count)
