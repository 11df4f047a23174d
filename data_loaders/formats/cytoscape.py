"""The edge table that Cytoscape exports. It names an edge's ends only inside the edge's own name.

"interaction","name","selected","shared interaction","shared name"
"interacts with","ABC1 (interacts with) DEF2","false","interacts with","ABC1 (interacts with) DEF2"
"""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from data_loaders.building import build_network
from data_loaders.graphs import WEIGHT_KEYS
from data_loaders.ids.numbering import Ids
from data_loaders.options import ReadOptions
from data_loaders.text.columns import Cells, ColumnReader
from data_loaders.text.headers import is_numeric
from data_loaders.text.tables import Table
from ppialign.model.network import Network
from ppialign.naming.column_names import column_name, score_columns
from ppialign.naming.identifiers import MAX_ID

OPTIONS = {"min_score"}

_NAMES, _TYPES = ("shared_name", "name"), ("shared_interaction", "interaction")
_EDGE = re.compile(r"(.+?) \([^()]*\) (.+)")


def recognise(table: Table) -> bool:
    k = table.column(*_NAMES)
    return k is not None and any(_ends(cell, "")[0] for row in table.sample for cell in row[k : k + 1])


def read(table: Table, options: ReadOptions) -> Network:
    name, kind = table.column(*_NAMES), table.column(*_TYPES)
    if name is None or not table.header:
        raise table.error("the header lacks the column `shared name`; export Cytoscape's edge table whole")
    named = [k for key in WEIGHT_KEYS if (k := table.column(column_name(key))) is not None]
    weight = [k for k in named + score_columns(table.header) if is_numeric(table.sample, k)][:1]
    texts = name, name if kind is None else kind
    ids, ends, weights = Ids(), [np.empty((0, 2), np.int32)], [np.empty(0)]
    for block in ColumnReader(table, len(table.header), texts, weight, required=name + 1).blocks():
        codes, edges = block.distinct(texts)
        sides = [list(side) for side in zip(*(_ends(*edge) for edge in edges), strict=True)]
        unnamed = np.array([not node for node in sides[0]])[codes]
        block.refuse(unnamed, "expected a name such as `A (interacts with) B`; export the network as GraphML instead")
        ends.append(ids.pairs(replace(block, texts={k: Cells(codes, side) for k, side in enumerate(sides)}), (0, 1)))
        for k in weight:
            weights.append(np.nan_to_num(block.numbers(k), nan=1, posinf=np.inf))
            block.refuse((weights[-1] < 0) | np.isinf(weights[-1]), "expected a finite weight of 0 or more; correct it")
    attributes = {"weight": np.concatenate(weights)} if weight else None
    return build_network(table, ids.names, np.concatenate(ends), attributes, min_score=options.min_score)


def _ends(name: str, kind: str) -> tuple[str, str]:
    """A node's name may have brackets too, so the edge's type is the surer mark."""
    first, found, second = name.partition(f" ({kind}) ")
    match = None if found or len(name) > 3 * MAX_ID else _EDGE.fullmatch(name)
    return (first, second) if found else (match[1], match[2]) if match else ("", "")
