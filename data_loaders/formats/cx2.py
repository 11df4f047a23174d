"""CX2, the JSON format of NDEx and Cytoscape: a list of aspects, of which nodes and edges may come in several parts.

[{"CXVersion": "2.0"}, {"attributeDeclarations": [{"nodes": {"name": {"a": "n", "d": "string"}}}]},
 {"nodes": [{"id": 0, "v": {"n": "ABC1"}}, {"id": 1, "v": {"n": "DEF2"}}]},
 {"edges": [{"id": 0, "s": 0, "t": 1, "v": {"weight": 0.9}}]}, {"status": [{"success": true}]}]

A declaration may give an attribute a short key, "a", and a default, "v".
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from data_loaders.graphs import WEIGHT_KEYS, Graph
from data_loaders.options import ReadOptions
from data_loaders.text.tables import Table
from ppialign.model.network import Network
from ppialign.naming.identifiers import resolve

OPTIONS = {"min_score"}

_NODE_KEYS = "name", "shared name", "represents", "alias", "type"


def recognise(table: Table) -> bool:
    return re.match(r'\s*\[\s*\{[^\[\]]{0,200}"CXVersion"', table.head) is not None


def read(table: Table, options: ReadOptions) -> Network:
    graph, other_ids = Graph(table), []
    try:
        aspects = json.loads("".join(table.whole_text()))
        if not all(status.get("success", True) for status in _elements(aspects, "status")):
            raise table.error("its status says that the export failed; download it again")
        for node, data in _with_data(aspects, "nodes", _NODE_KEYS):
            listed = data.pop("alias", [])
            graph.add_node(0, str(node["id"]), {key: str(value) for key, value in data.items()})
            ids = [data.get("represents", ""), *(listed if isinstance(listed, list) else [listed])]
            other_ids += [
                (_bare(id_), graph.declared[str(node["id"])] or str(node["id"]), id_ != ids[0]) for id_ in ids
            ]
        for edge, data in _with_data(aspects, "edges", WEIGHT_KEYS):
            graph.add_edge(0, str(edge["s"]), str(edge["t"]), {key: str(value) for key, value in data.items()})
    except json.JSONDecodeError as error:
        raise table.error("broken or truncated JSON; download or export the file again", error.lineno) from None
    except (AttributeError, KeyError, RecursionError, TypeError):
        raise table.error("expected CX2's nodes with an id and edges with s and t; export the file again") from None
    network = graph.build(options, ids_are_internal=True)
    nodes = network.locate(name for _, name, _ in other_ids).tolist()
    claims = ((id_, node, rank) for (id_, _, rank), node in zip(other_ids, nodes, strict=True) if id_ and node >= 0)
    return replace(network, aliases=resolve(claims))


def _elements(aspects: Any, name: str) -> Iterator[Any]:
    return (element for aspect in aspects for element in aspect.get(name, ()))


def _with_data(aspects: Any, name: str, wanted: tuple[str, ...]) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Each element of an aspect with the wanted attributes, under their full names in lower case."""
    keys, defaults = {key: key for key in wanted}, dict[str, Any]()
    for declarations in _elements(aspects, "attributeDeclarations"):
        for key, declared in declarations.get(name, {}).items():
            if key.lower() in wanted:
                keys[declared.get("a", key)] = key.lower()
                defaults |= {key.lower(): declared["v"]} if declared.get("v") is not None else {}
    for element in _elements(aspects, name):
        values = (element.get("v") or {}).items()
        yield element, defaults | {keys[key]: value for key, value in values if key in keys and value is not None}


def _bare(id_: str) -> str:
    """`uniprot:P10000` without its database. A number keeps it, unless it is an Entrez gene."""
    database, _, own = id_.rpartition(":")
    return id_ if own.isdigit() and not re.match(r"(?i)ncbi ?gene|entrez|geneid", database) else own
