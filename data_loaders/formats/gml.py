"""GML. Some aligners leave out the nodes, the quotes and the last bracket, so a strict parser will not do.

graph [ node [ id 0 label "PAP1" ] node [ id 1 label "YSH1" ] edge [ source 0 target 1 weight 0.9 ] ]
"""

from __future__ import annotations

import html
import re

from data_loaders.graphs import Graph
from data_loaders.options import ReadOptions
from data_loaders.text.tables import Table
from ppialign.model.network import Network

OPTIONS = {"min_score"}
MAX_DEPTH = 100  # drawings nest a few lists

_TOKEN = re.compile(r'"[^"]*"|[\[\]]|#.*|[^\s\[\]]+')
_ENTITY = re.compile(r"&#?\w{1,8};")


def recognise(table: Table) -> bool:
    return re.search(r"^[ \t]*graph\s*\[", table.head[:10_000], re.MULTILINE | re.IGNORECASE) is not None


def read(table: Table, options: ReadOptions) -> Network:
    graph, key = Graph(table), None
    stack: list[tuple[str, dict[str, str]]] = [("", {})]  # each open list's key and values
    for line, text in table.lines():
        for token in _TOKEN.findall(text):
            if token[0] == "#":
                continue
            if token == "[" and key and len(stack) < MAX_DEPTH and not (key == "graph" and key in stack[-1][1]):
                stack[-1][1][key] = ""
                stack.append((key, {}))
            elif token == "]" and not key and len(stack) > 1:
                name, values = stack.pop()
                if name == "edge" and len(stack) == 2:
                    graph.add_edge(line, values.pop("source", None), values.pop("target", None), values)
                elif name == "node" and len(stack) == 2:
                    graph.add_node(line, values.get("id"), values)
            elif token in "[]":
                raise table.error(f"a misplaced {token}; export one network as GML again", line)
            elif key:
                stack[-1][1][key] = _ENTITY.sub(lambda entity: html.unescape(entity[0]), token.strip('"'))
            else:
                key = token.lower()
                continue
            key = None
    if key or len(stack) > (1 if graph.declared else 2):
        raise table.error("the file ends inside a list; it is truncated, so download or export it again")
    return graph.build(options, ids_are_internal=True)
