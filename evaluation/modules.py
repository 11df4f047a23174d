"""The table of conserved modules."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ppialign.inference.module_names import name_modules
from ppialign.inference.modules import find_modules
from ppialign.model.annotations import Ontology
from ppialign.model.functions import join_annotations
from ppialign.model.pairs import Pairs
from ppialign.naming.readable import readable

COLUMNS = (
    *("module", "pairs", "conserved_interactions", "confidence", "name", "term", "term_name", "pairs_with_term"),
    *("proteins1", "proteins2", "names1", "names2", "paired1", "paired2"),
)


def conserved_modules(
    alignment: Pairs, annotations: Any = None, ontology: Ontology | None = None, *, top: int | None = None
) -> pd.DataFrame:
    """List the modules of `find_modules`, named from terms or else from the proteins' descriptions.

    Args:
        alignment: an `Alignment`, or any `Matching` or `Counterparts`.
        annotations, ontology: as for `evaluate`.
        top: keep this many.

    Returns:
        One row a module. `paired1` and `paired2` list the proteins of its core, pair by pair.

    >>> import networkx as nx
    >>> from ppialign import align
    >>> found = align(nx.complete_graph("abc"), nx.complete_graph("wxyz"), anchors={"a": "x", "b": "y", "c": "z"})
    >>> conserved_modules(found)[["pairs", "proteins1", "proteins2", "paired2"]]
       pairs proteins1 proteins2 paired2
    0      3     a,b,c   x,y,z,w   x,y,z
    """
    modules, networks = find_modules(alignment)[:top], (alignment.network1, alignment.network2)
    functions = None if annotations is None else join_annotations(annotations, ontology, *networks)

    def ids(sides: Sequence[NDArray[np.intp]]) -> list[str]:
        return [",".join(net.names[node] for node in nodes) for net, nodes in zip(networks, sides, strict=True)]

    rows = [
        (
            rank,
            len(module.core),
            module.interactions,
            None if module.confidence is None else round(module.confidence, 4),
            *name,
            *ids(module.proteins),
            *(
                ",".join(readable(net, own)) if net.labels else ""
                for net, own in zip(networks, module.proteins, strict=True)
            ),
            *ids((module.core.nodes1, module.core.nodes2)),
        )
        for rank, (module, name) in enumerate(zip(modules, name_modules(modules, functions), strict=True), 1)
    ]
    return pd.DataFrame(rows, columns=COLUMNS)
