"""GraphML, as Cytoscape, igraph and NetworkX write it.

<graphml><key id="d0" for="edge" attr.name="weight"/>
  <graph><node id="a"/><node id="b"/><edge source="a" target="b"><data key="d0">0.9</data></edge></graph>
</graphml>

It is streamed through expat. NetworkX's reader holds the whole document, which takes nine times the memory.
"""

from __future__ import annotations

import re
from xml.parsers import expat

from data_loaders.graphs import Graph
from data_loaders.options import ReadOptions
from data_loaders.text.tables import Table
from ppialign.model.network import Network

OPTIONS = {"min_score"}
MAX_DEPTH = 100  # drawings nest a dozen elements


def recognise(table: Table) -> bool:
    return table.head.lstrip().startswith("<") and re.search(r"<(?:\w+:)?graphml\b", table.head) is not None


def read(table: Table, options: ReadOptions) -> Network:
    graph, parser = Graph(table), expat.ParserCreate("utf-8", " ")
    key_names: dict[str, str] = {}
    defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
    stack: list[tuple[dict[str, str], dict[str, str]]] = [({}, {})]  # each open element's XML attributes and data
    text: list[str] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(stack) > MAX_DEPTH:
            refuse(f"elements nested past the limit of {MAX_DEPTH}")
        stack.append((attributes, {}))
        text.clear()

    def end(tag: str) -> None:
        (attributes, data), (parent, parent_data) = stack.pop(), stack[-1]
        tag, line = tag.rpartition(" ")[2], parser.CurrentLineNumber
        if tag == "data":
            key = attributes.get("key", "")
            parent_data[key_names.get(key, key.lower())] = "".join(text).strip()
        elif tag == "edge":
            graph.add_edge(line, attributes.get("source"), attributes.get("target"), defaults["edge"] | data)
        elif tag == "node":
            graph.add_node(line, attributes.get("id"), data)
        elif tag == "key":
            key_names[attributes.get("id", "")] = attributes.get("attr.name", "").lower()
        elif tag == "default" and parent.get("for") in defaults:
            defaults[parent["for"]][parent.get("attr.name", "").lower()] = "".join(text).strip()
        elif tag == "hyperedge":
            refuse("a hyperedge")
        elif tag == "graph" and len(stack) == 2:
            if "graph" in parent_data:
                refuse("a second graph")
            parent_data["graph"] = ""
        text.clear()

    def refuse(found: str) -> None:
        raise table.error(f"{found}; export one plain network as GraphML", parser.CurrentLineNumber)

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, text.append
    parser.EntityDeclHandler = lambda *_: refuse("an XML entity, which could expand without limit")
    try:
        for k, piece in enumerate(table.whole_text()):
            parser.Parse(piece if k else piece.lstrip())
        parser.Parse("", True)
    except expat.ExpatError as error:
        found = f"broken or truncated XML ({expat.ErrorString(error.code)})"
        raise table.error(f"{found}; download or export the file again", error.lineno) from None
    return graph.build(options)
