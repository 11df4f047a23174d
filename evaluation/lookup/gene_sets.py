"""Ask a run about many sets of proteins at once: which are conserved?"""

from __future__ import annotations

import logging
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evaluation.lookup.answers import as_archive
from ppialign.errors import InputError
from ppialign.inference.modules import find_modules
from ppialign.inference.pathways.members import Names
from ppialign.inference.pathways.significance import FEWEST_MEMBERS, significance_table
from ppialign.inference.pathways.views import caveats, views_from
from ppialign.model.annotations import Ontology
from ppialign.model.comparison import Comparison
from ppialign.model.functions import Functions, join_annotations
from ppialign.naming.identifiers import examples
from ppialign.naming.species_names import species_position
from ppialign.runs.archive import Archive

LARGEST_TERM = 500  # proteins, as in GSEA; a wider term is no pathway

_log = logging.getLogger("ppialign")


class _Set(NamedTuple):
    name: str
    description: str
    nodes: NDArray[np.intp]
    unknown: int = 0


def conserved_sets(
    run: Any,
    sets: Mapping[str, Iterable[str]] | Iterable[tuple[str, str, Iterable[str]]] | None = None,
    *,
    annotations: Any = None,
    ontology: Ontology | None = None,
    modules: bool = False,
    species: str | int | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> pd.DataFrame:
    """Test whether each set's counterparts interact more than chance, as `ppialign pathway --sets` does.

    Args:
        run: As for `look_up`.
        sets: The genes of each set by its name, or what `read_gene_sets` returns.
        annotations, ontology: In place of `sets`, test each term that has from 3 to 500 proteins.
        modules: In place of `sets`, test the run's modules. Conserved interactions chose them, so their p-values rank
            them and prove nothing.
        species: Whose sets they are, by name or by number from 1. By default the species that knows most of the
            genes, or the first that has annotations, or the first.
        seed: Of the random sets, and of the modules.
        threads: At most this many.

    Returns:
        A row for each set and each other species, in the order of the sets. The `p_value` and the `q_value` are NaN
        where the `verdict` says that there is nothing to test.

    >>> import networkx as nx
    >>> from ppialign import align
    >>> caves = nx.relabel_nodes(nx.caveman_graph(20, 4), "a{}".format), nx.caveman_graph(20, 4)
    >>> run = align(*caves, [(f"a{k}", k, 300) for k in range(80)])
    >>> conserved_sets(run, {"cave": ["a0", "a1", "a2", "a3"], "strays": ["a0", "a4", "a8"]})[["set", "verdict"]]
          set              verdict
    0    cave            conserved
    1  strays  no more than chance
    """
    if [sets is not None, annotations is not None, modules].count(True) != 1:
        raise InputError("give one of sets, annotations and modules=True")
    archive = as_archive(run)
    comparison = archive.comparison
    if sets is not None:
        home, found = _named_sets(comparison, sets, species)
    elif modules:
        home = species_position(species or 1, comparison.species)
        found = _modules(archive, home, seed)
    else:
        functions = join_annotations(annotations, ontology, *comparison.networks.values())
        home = functions.annotated[0] if species is None else species_position(species, comparison.species)
        found = _terms(functions.over(*comparison.networks.values()), home)
    if not found:
        kind = "module" if modules else f"term with {FEWEST_MEMBERS} to {LARGEST_TERM} proteins"
        raise InputError(f"{comparison.species[home]} has no {kind}, so there is nothing to test")
    views = views_from(comparison, home)
    _log.info("Testing %s sets of %s", f"{len(found):,}", views[0].name)
    for remark in caveats(views):
        _log.warning(remark)
    table = significance_table(views, [(own.name, own.nodes) for own in found], seed, threads)
    rows = [own for own in found for _ in views[1:]]
    return table.assign(unknown_genes=[own.unknown for own in rows], description=[own.description for own in rows])


def _named_sets(comparison: Comparison, sets: Any, species: str | int | None) -> tuple[int, list[_Set]]:
    rows = [(name, "", genes) for name, genes in sets.items()] if isinstance(sets, Mapping) else list(sets)
    if not rows or any(len(row) != 3 or isinstance(row, str) or isinstance(row[2], str) for row in rows):
        raise InputError("expected a list of genes for each set, by its name, or what read_gene_sets returns")
    listed = [list(dict.fromkeys(str(gene).strip() for gene in genes)) for _, _, genes in rows]
    every = sorted({gene for genes in listed for gene in genes})
    names = Names.find(comparison, every, species)
    if unknown := {gene for gene in every if not names.nodes(gene)}:
        level = logging.WARNING if 2 * len(unknown) > len(every) else logging.INFO
        counts = f"{len(unknown):,} of {len(every):,}"
        _log.log(
            level, "%s genes are unknown in %s: %s", counts, comparison.species[names.home], examples(sorted(unknown))
        )
    return names.home, [
        _Set(str(name), description, names.node_set(genes), len(unknown.intersection(genes)))
        for (name, description, _), genes in zip(rows, listed, strict=True)
    ]


def _terms(functions: Functions, home: int) -> list[_Set]:
    proteins = functions.implied[home].tocsc()
    members = zip(functions.terms, np.split(proteins.indices.astype(np.intp), proteins.indptr[1:-1]), strict=True)
    sets = (_Set(term, functions.names.get(term, ""), nodes) for term, nodes in members)
    return [own for own in sets if FEWEST_MEMBERS <= len(own.nodes) <= LARGEST_TERM]


def _modules(archive: Archive, home: int, seed: int) -> list[_Set]:
    """Numbered as in the table of modules. Those of a transfer are its target's predicted complexes."""
    _log.warning("the modules were chosen for their conserved interactions, so their p-values only rank them")
    comparison = archive.comparison
    if (predictions := archive.predictions()) and predictions.target == home:
        return [
            _Set(str(number), rows["module_name"].iloc[0], comparison[home].locate(rows["protein"]))
            for number, rows in predictions.complexes.groupby("module")
        ]
    modules = enumerate(find_modules(comparison, seed), 1)
    return [_Set(str(number), own.name, own.proteins[home]) for number, own in modules if len(own.proteins[home])]
