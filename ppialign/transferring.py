"""Give one species the interactions, complexes and functions that others suggest."""

from __future__ import annotations

import logging
from collections.abc import Collection, Mapping, Sequence, Sized
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, replace
from typing import Any

from scipy import sparse

from ppialign.comparing import compare
from ppialign.errors import InputError, Unjoined
from ppialign.inference.predictions import PARTS, predict_species
from ppialign.many.limits import check_count
from ppialign.model.annotations import Ontology
from ppialign.model.comparison import Comparison
from ppialign.model.functions import join_annotations
from ppialign.model.hit_tables import listed_tables, sort_tables
from ppialign.model.hits import Hits
from ppialign.model.named_networks import check_distinct, named_networks
from ppialign.model.network import Network, as_network
from ppialign.model.predictions import Predictions
from ppialign.naming.species_names import species_names
from ppialign.runtime.progress import Progress, silent
from ppialign.settings import DEFAULTS, Settings

TARGET = "target"  # its name, if nothing gives it another


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Transfer(Predictions):
    """What `transfer` returns: `interactions`, `complexes`, `terms`, `expectation` and `remarks`.

    Args:
        comparison: the species with their counterparts. The target comes first.

    >>> transfer(["sec3"], [Network.from_edges([("SEC3", "EXO84")])], [])
    Transfer(0 interactions and 0 complexes for target)
    """

    comparison: Comparison

    def __repr__(self) -> str:
        counts = f"{len(self.interactions)} interactions and {self.complexes['module'].nunique()} complexes"
        return f"Transfer({counts} for {self.comparison.species[self.target]})"


def transfer(
    target: Any,
    sources: Any,
    similarity: Any,
    *,
    annotations: Any = None,
    ontology: Ontology | None = None,
    score_type: str | None = None,
    top: int | None = None,
    parts: Collection[str] = PARTS,
    unannotated_only: bool = False,
    settings: Settings = DEFAULTS,
    progress: Progress = silent,
    **changes: Any,
) -> Transfer:
    """Predict the interactions, complexes and GO terms of a species from those of 1 to 19 others.

    Args:
        target: a list of ids, a `Proteome`, or whatever `align` takes as a network.
        sources: a network, a list of networks, or a mapping from the species' names to them.
        similarity: tables of hits or of known orthologs, as for `align_many`. In a mapping the target is "target",
            unless its file names it. A table between two sources is passed over.
        annotations: a set of annotations or a list of them, each of which finds its species by its ids.
        ontology: what `read_ontology` returns.
        score_type, progress: as for `align`.
        top, parts, unannotated_only: as for `predict_species`.
        settings, changes: only `seed`, `threads` and `sequence_weight` count.

    Returns:
        The tables as data frames, best rows first, and how good they should be.

    >>> yeast = Network.from_edges([("SEC3", "SEC5"), ("SEC5", "EXO84"), ("EXO84", "SEC3")])
    >>> hits = [("sec3", "SEC3", 200), ("sec5", "SEC5", 300), ("exo84", "EXO84", 150)]
    >>> found = transfer(["sec3", "sec5", "exo84"], {"yeast": yeast}, hits, score_type="bits")
    >>> found.interactions.loc[0, ["protein_a", "protein_b", "evidence", "source_species"]].tolist()
    ['sec3', 'sec5', 'interolog', ('yeast',)]
    >>> found
    Transfer(3 interactions and 1 complexes for target)
    """
    settings = settings.changed(changes, ("seed", "threads", "sequence_weight"))
    networks = _named(_as_target(target), sources)
    comparison = compare_target(networks, similarity, score_type=score_type, settings=settings, progress=progress)
    functions = None
    if annotations is not None:
        functions = join_annotations(annotations, ontology, *comparison.networks.values(), inferred=True)
    found = predict_species(
        comparison,
        0,
        functions,
        top=top,
        parts=parts,
        unannotated_only=unannotated_only,
        seed=settings.seed,
        threads=settings.threads,
        progress=progress,
    )
    return Transfer(**vars(found), comparison=comparison)


def compare_target(
    networks: Mapping[str, Network],
    similarity: Any,
    *,
    score_type: str | None = None,
    proteomes: Sequence[Network] | None = None,
    settings: Settings = DEFAULTS,
    progress: Progress = silent,
) -> Comparison:
    """Find the counterparts of the first species in each of the others. A lack of hits is no error.

    Args:
        networks: by the species' names. A target without edges is a list of proteins, and stays limited to them. One
            with edges gains the further proteins that its hits name.
        similarity, score_type, proteomes, settings, progress: as for `compare`.

    Returns:
        The comparison, in which no two sources are compared.

    >>> pombe, yeast = Network.from_edges([], ["sec3"]), Network.from_edges([("SEC3", "EXO84")])
    >>> compare_target({"pombe": pombe, "yeast": yeast}, [("sec3", "SEC3", 200)], score_type="bits").between(0, 1).pairs
    [('sec3', 'SEC3')]
    """
    check_count(len(networks))
    target, *sources = networks
    check_distinct({name: networks[name] for name in sources})
    whole = dict(zip(networks, proteomes or networks.values(), strict=True))
    given = [(pair, table) for pair, table in listed_tables(similarity) if not _is_empty(table)]
    by_pair = sort_tables(networks, given, score_type, _warn_and_pass_over)
    tables = {pair: table for pair, table in by_pair.items() if target in pair}
    if not tables:
        return Comparison(whole, {})
    joined = [name for name in networks if any(name in pair for pair in tables)]
    found = compare(
        {name: networks[name] for name in joined},
        tables,
        score_type=score_type,
        proteomes=[whole[name] for name in joined],
        settings=settings,
        progress=progress,
    )
    if not networks[target].n_edges:
        found = _limited_to(found, whole[target])
    places = {(0, k): (0, list(networks).index(name)) for k, name in enumerate(joined)}
    return Comparison(
        whole | dict(found.networks),
        {places[pair]: own for pair, own in found.counterparts.items()},
        {places[pair]: own for pair, own in found.hits.items()},
    )


def _warn_and_pass_over(table: Any, error: Unjoined) -> bool:
    logging.getLogger("ppialign").warning("%s", error)
    return True


def _as_target(target: Any) -> Network:
    ids = getattr(target, "ids", target)
    if isinstance(ids, str):
        remedy = "read a file with data_loaders.read_network"
        raise InputError(f"target: expected a network, a proteome or a list of ids, found the text {ids!r}; {remedy}")
    is_array = getattr(ids, "ndim", None) == 1 and not sparse.issparse(ids)
    if not (is_array or isinstance(ids, Sequence | AbstractSet)):
        return as_network(target)
    if any(isinstance(name, tuple | list) for name in ids):
        raise InputError("target: expected one id for each protein; give pairs to Network.from_edges")
    return as_network(Network.from_edges([], sorted(ids, key=str)))


def _named(target: Network, sources: Any) -> dict[str, Network]:
    named = named_networks(sources if isinstance(sources, Mapping | list | tuple) else [sources])
    (name,) = species_names([target])
    if name in named or not target.origin.path:
        name = TARGET
    if name in named:
        raise InputError(f"sources: the name {TARGET!r} is the target's; give that source another")
    return {name: target} | named


def _is_empty(table: Any) -> bool:
    return table.nnz == 0 if sparse.issparse(table) else isinstance(table, Sized) and not len(table)


def _limited_to(comparison: Comparison, target: Network) -> Comparison:
    """Drop the proteins that the hits added to the first species. They have served as rivals."""
    size = target.n_nodes
    if size == comparison[0].n_nodes:
        return comparison
    counterparts = {
        pair: replace(own.select(own.nodes1 < size), network1=target) for pair, own in comparison.counterparts.items()
    }
    hits = {pair: _hits_of_first(own, size) for pair, own in comparison.hits.items()}
    return Comparison({**comparison.networks, comparison.species[0]: target}, counterparts, hits)


def _hits_of_first(hits: Hits, size: int) -> Hits:
    within = hits.within
    if within:
        within = replace(within[0].select(within[0].columns < size), shape=(size, size)), within[1]
    return replace(hits.select(hits.rows < size), shape=(size, hits.shape[1]), within=within)
