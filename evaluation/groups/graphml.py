"""The network of the groups, as GraphML for Cytoscape."""

from __future__ import annotations

from itertools import compress

import numpy as np

from evaluation.groups.tables import titles
from evaluation.views.graphml import graphml_data, open_graphml
from ppialign.model.groups import Groups
from ppialign.runtime.output import FilePath

_EDGE_COLUMNS = {"species_with": "int", "present_in": "string"}


def write_group_graphml(groups: Groups, path: FilePath) -> None:
    """Write one node for each group, and one edge for each two groups that interact in any species.

    Args:
        groups: what `align_many` or `read_groups` returns.
        path: the file. A node has each species' proteins, and an edge the species that it is `present_in`.

    >>> import networkx as nx
    >>> from ppialign import align_many
    >>> from ppialign.simulation import simulate_many
    >>> clade = simulate_many(3, 100)
    >>> write_group_graphml(align_many(clade.networks, clade.similarity), "groups.graphml")
    >>> nx.read_graphml("groups.graphml").nodes["n0"]["species"]
    3
    """
    nodes: dict[str, list] = {
        "group": list(groups.names),
        "name": titles(groups).tolist(),
        "species": groups.spread.tolist(),
    }
    if groups.confidence is not None:
        nodes["confidence"] = groups.mean_confidence.round(4).tolist()
    nodes |= {f"proteins_{name}": cells for name, cells in groups.listed(readable=False).items()}
    kinds = dict.fromkeys(nodes, "string") | {"species": "int", "confidence": "double"}

    links = groups.interactions
    _, examples, pattern = np.unique(links.present @ (1 << np.arange(len(groups.networks))), True, True)
    with open_graphml(path, {name: kinds[name] for name in nodes}, _EDGE_COLUMNS) as file:
        for position, row in enumerate(zip(*nodes.values(), strict=True)):
            file.write(f'<node id="n{position}">{graphml_data(dict(zip(nodes, row, strict=True)))}</node>\n')
        data = [
            graphml_data({"species_with": sum(row), "present_in": ",".join(compress(groups.networks, row))})
            for row in links.present[examples].tolist()
        ]
        edges = zip(*links.ends.T.tolist(), pattern.tolist(), strict=True)
        file.writelines(f'<edge source="n{g}" target="n{h}">{data[k]}</edge>\n' for g, h, k in edges)
