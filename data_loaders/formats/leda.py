"""LEDA's `.gw`, which the GRAAL family and MAGNA read: a header, the count and list of nodes, and the same for edges.

LEDA.GRAPH
string
void
-2
2
|{PAP1}|
|{YSH1}|
1
1 2 0 |{}|
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from data_loaders.graphs import Graph
from data_loaders.options import ReadOptions
from data_loaders.text.tables import Table
from ppialign.model.network import Network
from ppialign.naming.identifiers import examples

OPTIONS = {"min_score"}

_COUNT = re.compile(r"-?\d{1,10}")
_NODE = re.compile(r"\|\{(.*)\}\|")
_EDGE = re.compile(r"(\d+)\s+(\d+)(?:\s+\d+)?(?:\s+\|\{(.*)\}\|)?")


def recognise(table: Table) -> bool:
    return re.search(r"^[ \t]*LEDA\.GRAPH\b", table.head[:10_000], re.MULTILINE | re.IGNORECASE) is not None


def read(table: Table, options: ReadOptions) -> Network:
    lines = _lines(table)

    def expect(pattern: re.Pattern[str], what: str) -> tuple[int, re.Match[str]]:
        line, text = next(lines, (0, ""))
        if not line:
            raise table.error(f"the file ends before {what}; it is truncated, so download or export it again")
        if not (match := pattern.fullmatch(text)):
            raise table.error(f"expected {what}, found {examples([text])}; correct the line or the counts", line)
        return line, match

    for what in "LEDA.GRAPH", "the type of the nodes", "the type of the edges":
        expect(re.compile(".+"), what)
    while (nodes := int(expect(_COUNT, "the number of nodes")[1][0])) < 0:
        pass  # -1 and -2 give the direction
    graph = Graph(table)
    for number in range(1, nodes + 1):
        line, node = expect(_NODE, f"node {number} of {nodes}")
        graph.add_node(line, str(number), {"name": node[1].strip()})
    edges = int(expect(_COUNT, "the number of edges")[1][0])
    for number in range(1, edges + 1):
        line, edge = expect(_EDGE, f"edge {number} of {edges}")
        graph.add_edge(line, edge[1], edge[2], {"weight": edge[3]} if edge[3] not in (None, "", "0") else {})
    if extra := next(lines, None):
        raise table.error(f"more than the {edges} edges that the file announces; correct the count", extra[0])
    return graph.build(options, ids_are_internal=True)


def _lines(table: Table) -> Iterator[tuple[int, str]]:
    for number, line in table.lines():
        if (line := line.strip()) and not line.startswith("#"):
            yield number, line
