"""The two networks merged along the alignment, as GraphML for Cytoscape.

The file is streamed. NetworkX builds it in memory, which for two networks of 900,000 edges takes 23 s and 2.3 GB in
place of 1 s and 0.2 GB.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from html import escape
from typing import IO

import numpy as np
from numpy.typing import NDArray

from evaluation.scores.topology import mirrored, pair_of
from ppialign.errors import InputError
from ppialign.model.conservation import conserved_edges
from ppialign.model.one_to_one import Matching
from ppialign.model.pair_evidence import column
from ppialign.model.pairs import Pairs
from ppialign.naming.readable import readable, xml_safe
from ppialign.runtime.output import FilePath, open_output

_NODE_COLUMNS = dict.fromkeys(("name", "present_in", "protein1", "protein2", "name1", "name2", "evidence"), "string")
_NODE_COLUMNS |= {"confidence": "double", "bit_score": "double"}


def write_graphml(matching: Pairs, path: FilePath) -> None:
    """Write the merged network, in which a node is a pair or an unpaired protein.

    Args:
        matching: one-to-one pairs.
        path: the file. An edge's `interaction` in it is conserved, network1 or network2.

    >>> import networkx as nx
    >>> from ppialign import align
    >>> write_graphml(align(nx.path_graph("abc"), nx.path_graph("xyz")), "merged.graphml")
    >>> [kind for *_, kind in nx.read_graphml("merged.graphml").edges(data="interaction")]
    ['conserved', 'conserved']
    """
    if not isinstance(matching, Matching):
        raise InputError("many-to-many pairs cannot merge two networks into GraphML; give a one-to-one alignment")
    with open_graphml(path, _NODE_COLUMNS, {"interaction": "string"}) as file:
        file.writelines(_elements(matching))


@contextmanager
def open_graphml(path: FilePath, nodes: Mapping[str, str], edges: Mapping[str, str]) -> Iterator[IO[str]]:
    """Write what surrounds the nodes and edges, whose columns are given with their types."""
    with open_output(path) as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for owner, columns in ("node", nodes), ("edge", edges):
            for name, kind in columns.items():
                title = xml_safe(escape(name))
                file.write(f'<key id="{_key(name)}" for="{owner}" attr.name="{title}" attr.type="{kind}"/>\n')
        file.write('<graph id="alignment" edgedefault="undirected">\n')
        yield file
        file.write("</graph>\n</graphml>\n")


def graphml_data(row: Mapping[str, object]) -> str:
    return xml_safe("".join(f'<data key="{_key(name)}">{escape(str(value))}</data>' for name, value in row.items()))


@cache
def _key(column: str) -> str:
    """A key's id cannot hold every character of a species' name."""
    return re.sub(r"[^A-Za-z0-9_]", lambda found: f"-{ord(found[0]):x}-", column)


def _elements(matching: Matching) -> Iterator[str]:
    rows: list[dict[str, object]] = [{} for _ in range(len(matching))]
    for name in "confidence", "evidence", "bit_score":
        if (values := column(matching, name)) is not None:
            for row, value in zip(rows, values.tolist(), strict=True):
                if value == value:  # an empty cell is NaN
                    row[name] = value if isinstance(value, str) else round(value, 4)
    edges: dict[str, NDArray[np.intp]] = {}
    for side, view in enumerate((matching, mirrored(matching)), 1):
        network = view.network1
        merged, labels = pair_of(network, view.nodes1), readable(network, np.arange(network.n_nodes))
        for node in sorted(np.flatnonzero(merged < 0).tolist(), key=network.names.__getitem__):
            merged[node] = len(rows)
            rows.append({})
        for position, protein, label in zip(merged.tolist(), network.names, labels, strict=True):
            row = rows[position]
            row |= {f"protein{side}": protein, f"name{side}": label}
            row["present_in"] = "both" if "name" in row else f"network{side}"
            row["name"] = f"{row['name']} / {label}" if "name" in row else label
        conserved = conserved_edges(view)
        edges |= {"conserved": merged[network.edges[conserved]], f"network{side}": merged[network.edges[~conserved]]}
    for position, row in enumerate(rows):
        yield f'<node id="n{position}">{graphml_data(row)}</node>\n'
    for kind, ends in edges.items():
        yield from _edges(ends, kind, len(rows))


def _edges(ends: NDArray[np.intp], kind: str, size: int) -> Iterator[str]:
    sources, targets = np.divmod(np.sort(ends.min(axis=1) * size + ends.max(axis=1)), size)
    for source, target in zip(sources.tolist(), targets.tolist(), strict=True):
        yield f'<edge source="n{source}" target="n{target}"><data key="interaction">{kind}</data></edge>\n'
