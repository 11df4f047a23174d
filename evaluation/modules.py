"""The table of conserved modules."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from ppialign.comparing import as_comparison
from ppialign.errors import InputError
from ppialign.inference.modules import Module, find_modules
from ppialign.inference.pathways.significance import module_significance
from ppialign.model.annotations import Ontology
from ppialign.model.comparison import Comparison
from ppialign.model.functions import Functions, join_annotations
from ppialign.model.groups import Groups
from ppialign.model.pairs import Pairs
from ppialign.naming.readable import readable
from ppialign.tables import join_list

COLUMNS = (
    *("module", "pairs", "conserved_interactions", "confidence", "name", "term", "term_name", "pairs_with_term"),
    *("proteins1", "proteins2", "names1", "names2", "paired1", "paired2"),
)


def conserved_modules(
    alignment: Comparison | Pairs | Groups,
    annotations: Any = None,
    ontology: Ontology | None = None,
    *,
    top: int | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """List the modules of `find_modules`, named from terms or else from the proteins' descriptions.

    Args:
        alignment: any result for two species. `evaluation.groups.tables.module_columns` takes more.
        annotations, ontology: as for `evaluate`.
        top: keep this many.
        seed: of the clustering.

    Returns:
        One row a module. `paired1` and `paired2` list the proteins of its core, pair by pair. `p_value` and `q_value`
        are those of `conserved_sets`; conserved interactions chose the modules, so they only rank them.

    >>> import networkx as nx
    >>> from ppialign import align
    >>> found = align(nx.complete_graph("abc"), nx.complete_graph("wxyz"), anchors={"a": "x", "b": "y", "c": "z"})
    >>> conserved_modules(found)[["pairs", "proteins1", "proteins2", "paired2"]]
       pairs proteins1 proteins2 paired2
    0      3     a,b,c   x,y,z,w   x,y,z
    """
    comparison = as_comparison(alignment)
    if len(comparison) != 2:
        raise InputError(f"conserved_modules takes two species, found {len(comparison)}; use module_columns for more")
    networks = list(comparison.networks.values())
    functions = None if annotations is None else join_annotations(annotations, ontology, *networks)
    modules, rows = find_modules(comparison, seed, functions), []
    for rank, module in enumerate(modules[:top], 1):
        row: dict[str, Any] = {"module": rank, "pairs": len(module.core), "conserved_interactions": module.interactions}
        row |= {"confidence": None if module.confidence is None else round(module.confidence, 4), "name": module.name}
        row |= {"term": module.term, "term_name": module.term_name}
        row["pairs_with_term"] = _pairs_with_term(module, functions) if functions and module.term else 0
        sides = zip(networks, module.proteins, (module.core.nodes1, module.core.nodes2), strict=True)
        for side, (network, proteins, paired) in enumerate(sides, 1):
            row[f"proteins{side}"] = join_list(network.names[node] for node in proteins)
            row[f"names{side}"] = join_list(readable(network, proteins)) if network.labels else ""
            row[f"paired{side}"] = join_list(network.names[node] for node in paired)
        rows.append(row)
    return pd.DataFrame(rows, columns=COLUMNS).join(pd.DataFrame(module_significance(modules)))


def find_group_modules(groups: Groups, functions: Functions | None = None, seed: int = 0) -> list[Module]:
    """`find_modules`, with its arguments in another order.

    Args:
        groups, functions, seed: as there.

    Returns:
        The modules.

    >>> from ppialign import align_many
    >>> from ppialign.simulation import simulate_many
    >>> clade = simulate_many(3, 100)
    >>> find_group_modules(align_many(clade.networks, clade.similarity))[0].species
    ('species1', 'species2', 'species3')
    """
    return find_modules(groups, seed, functions)


def _pairs_with_term(module: Module, functions: Functions) -> int:
    """The pairs of the core that have the module's term in each species that is annotated."""
    term, ends = functions.terms.index(module.term), (module.core.nodes1, module.core.nodes2)
    have = [np.isin(ends[side], functions.implied[side][:, [term]].nonzero()[0]) for side in functions.annotated]
    return int(np.all(have, axis=0).sum())
