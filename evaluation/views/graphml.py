"""The networks merged along their counterparts, as GraphML for Cytoscape.

The file is streamed. NetworkX builds it in memory, which for two networks of 900,000 edges takes 23 s and 2.3 GB in
place of 1 s and 0.2 GB.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cache
from html import escape
from itertools import compress, zip_longest
from typing import Any

import numpy as np

from ppialign.comparing import as_comparison
from ppialign.inference.grouping import counterpart_groups, group_titles, pair_groups, with_singles
from ppialign.model.comparison import Comparison
from ppialign.model.groups import Groups
from ppialign.model.one_to_one import Matching
from ppialign.model.pair_evidence import column, fillers
from ppialign.model.pairs import Pairs
from ppialign.naming.readable import xml_safe
from ppialign.runtime.output import FilePath, open_output
from ppialign.tables import join_list

_TYPES = {"confidence": "double", "bit_score": "double", "species": "int", "species_with": "int"}  # others are strings


def write_graphml(matching: Comparison | Pairs | Groups, path: FilePath) -> None:
    """Write the merged network. Pairs that only fill a place are not merged.

    Args:
        matching: whatever `as_comparison` takes. A node is a one-to-one pair, or else a group of counterparts. Of two
            species, a protein without either is a node too.
        path: the file. An edge's `interaction` in it is conserved, or else network1, network2 and so on.

    >>> import networkx as nx
    >>> from ppialign import align
    >>> write_graphml(align(nx.path_graph("abc"), nx.path_graph("xyz")), "merged.graphml")
    >>> [kind for *_, kind in nx.read_graphml("merged.graphml").edges(data="interaction")]
    ['conserved', 'conserved']
    """
    comparison = as_comparison(matching)
    groups, nodes = _nodes(comparison)
    edge_columns = ["interaction", "species_with", "present_in"] if "group" in nodes else ["interaction"]
    with open_output(path) as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for owner, columns in ("node", list(nodes)), ("edge", edge_columns):
            for name in columns:
                attribute = f'attr.name="{xml_safe(escape(name))}" attr.type="{_TYPES.get(name, "string")}"'
                file.write(f'<key id="{_key(name)}" for="{owner}" {attribute}/>\n')
        file.write('<graph id="alignment" edgedefault="undirected">\n')
        for position, row in enumerate(zip_longest(*nodes.values())):
            file.write(f'<node id="n{position}">{_data(dict(zip(nodes, row, strict=True)))}</node>\n')
        file.writelines(_edges(groups, edge_columns))
        file.write("</graph>\n</graphml>\n")


def _nodes(comparison: Comparison) -> tuple[Groups, dict[str, list[Any]]]:
    """A group for each node, and the nodes' columns. A column may end early."""
    stated = {}
    if isinstance(alignment := comparison.alignment, Matching):
        pairs = alignment.select(~fillers(alignment))
        groups = pair_groups(pairs, comparison.species)
        stated = {name: own.tolist() for name in ("evidence", "bit_score") if (own := column(pairs, name)) is not None}
    else:
        groups = counterpart_groups(comparison)
    if groups.confidence is not None:
        stated["confidence"] = groups.mean_confidence.tolist()
    if len(comparison) == 2:
        groups = with_singles(groups)
    is_of_pairs = comparison.groups is None and len(comparison) == 2
    return groups, (_pair_columns(groups) if is_of_pairs else _group_columns(groups)) | stated


def _pair_columns(groups: Groups) -> dict[str, list[Any]]:
    (ids1, ids2), (names1, names2) = groups.listed(readable=False).values(), groups.listed().values()
    names = zip(*groups.member_names().values(), strict=True)
    return {
        "name": [" / ".join(", ".join(own) for own in row if own) for row in names],
        "present_in": np.array(["", "network1", "network2", "both"])[(groups.sizes > 0) @ [1, 2]].tolist(),
        **{"protein1": ids1, "protein2": ids2, "name1": names1, "name2": names2},
    }


def _group_columns(groups: Groups) -> dict[str, list[Any]]:
    columns = {"group": list(groups.names), "name": group_titles(groups).tolist(), "species": groups.spread.tolist()}
    return columns | {f"proteins_{name}": cells for name, cells in groups.listed(readable=False).items()}


def _edges(groups: Groups, columns: list[str]) -> Iterator[str]:
    links, data = groups.interactions, []
    patterns = links.present @ (1 << np.arange(len(groups.networks)))
    _, examples, pattern = np.unique(patterns, return_index=True, return_inverse=True)
    for present in links.present[examples].tolist():
        row = {
            "interaction": "conserved" if sum(present) > 1 else f"network{present.index(True) + 1}",
            "species_with": sum(present),
            "present_in": join_list(compress(groups.networks, present)),
        }
        data.append(_data({name: row[name] for name in columns}))
    for source, target, kind in zip(*links.ends.T.tolist(), pattern.tolist(), strict=True):
        yield f'<edge source="n{source}" target="n{target}">{data[kind]}</edge>\n'


def _data(row: Mapping[str, object]) -> str:
    """Empty cells, which may be NaN, are left out."""
    filled = {name: value for name, value in row.items() if value not in (None, "") and value == value}
    texts = {name: str(round(value, 4) if isinstance(value, float) else value) for name, value in filled.items()}
    return xml_safe("".join(f'<data key="{_key(name)}">{escape(text)}</data>' for name, text in texts.items()))


@cache
def _key(column: str) -> str:
    """A key's id cannot hold every character of a species' name."""
    return re.sub(r"[^A-Za-z0-9_]", lambda found: f"-{ord(found[0]):x}-", column)
