"""What LEDA, GML, GraphML and CX2 share: nodes are declared with an id and data, and edges refer to the ids."""

from __future__ import annotations

import math
import re
from array import array
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from data_loaders.building import Edges, build_network
from data_loaders.options import ReadOptions
from data_loaders.text.tables import Table
from ppialign.model.network import Network
from ppialign.naming.identifiers import examples, resolve, whole_number
from ppialign.naming.non_proteins import cause_of, cause_of_type, leading_protein

_NAME_KEYS = "name", "shared name", "label"
WEIGHT_KEYS = "weight", "combined_score", "score", "stringdb::score", "confidence", "value"


class Graph:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.declared: dict[str, str] = {}  # id -> name, "" where there is none
        self._edges, self._weights, self._lines = Edges(table), array("d"), array("q")
        self._numbered_by_cytoscape = False
        self._causes: dict[str, str] = {}  # id -> why the node is no protein

    def add_node(self, line: int, node: str | None, data: Mapping[str, str]) -> None:
        if not node or node in self.declared:
            found = f"a second node with the id {examples([node])}" if node else "a node without an id"
            raise self.table.error(f"{found}; give each node an id of its own", line)
        self._edges.node(node)
        self.declared[node] = next(filter(None, map(data.get, _NAME_KEYS)), "")
        self._numbered_by_cytoscape |= "suid" in data
        stated = "type" in data and cause_of_type(data["type"])
        if cause := stated or ("represents" in data and ":" in data["represents"] and cause_of(data["represents"])):
            self._causes[node] = cause

    def add_edge(self, line: int, source: str | None, target: str | None, data: Mapping[str, str]) -> None:
        if not source or not target:
            raise self.table.error("an edge without a source or a target; complete or remove it", line)
        self._edges.add(source, target)
        self._lines.append(line)
        text = next(filter(None, map(data.get, WEIGHT_KEYS)), "") if data else ""
        try:
            weight = float(text)
        except ValueError:  # no weight, or a label
            self._weights.append(math.nan)
            return
        if not 0 <= weight < math.inf:
            raise self.table.error(f"expected a finite weight of 0 or more, found {examples([text])}; correct it", line)
        self._weights.append(weight)

    def build(self, options: ReadOptions, ids_are_internal: bool = False) -> Network:
        """Nodes go by their names if the ids are only the numbering of the program that wrote the file."""
        ids: list[str] = list(self._edges.index)
        if self.declared and (strays := [k for k, node in enumerate(ids) if node not in self.declared]):
            line = self._lines[self._edges.ends.index(strays[0]) // 2]
            raise self.table.error(f"an edge to the undeclared node {examples([ids[strays[0]]])}; declare it", line)
        given = [self.declared.get(node, "") for node in ids]
        counted = all(re.fullmatch(r"n?\d{1,9}", node) and int(node.lstrip("n")) <= len(ids) for node in ids)
        by_name = ids_are_internal or counted or self._numbered_by_cytoscape
        names = [name or node for name, node in zip(given, ids, strict=True)] if by_name else ids
        names = list(map(whole_number, names))
        if twins := [name for name, n in Counter(names).items() if n > 1]:
            raise self.table.error(f"several nodes have the name {examples(twins)}; give each node its own name")
        weights = np.array(self._weights)
        attributes = None if np.isnan(weights).all() else {"weight": np.nan_to_num(weights, nan=1.0)}
        declared = range(len(ids) if self.declared else 0)
        stated = {name: self._causes[node] for name, node in zip(names, ids, strict=True) if node in self._causes}
        network = build_network(
            self.table,
            names,
            self._edges.ends,
            attributes,
            declared=declared,
            min_score=options.min_score,
            stated=stated,
        )
        if by_name or not any(given):
            return network
        labels = tuple(map(dict(zip(map(leading_protein, names), given, strict=True)).__getitem__, network.names))
        return replace(network, labels=labels, aliases=resolve((name, k, 0) for k, name in enumerate(labels) if name))
