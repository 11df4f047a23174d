"""Cytoscape's simple interaction format: a node, a type of interaction and one or more partners, or a node alone.

YAL001C  pp  YBR123C  YDR362C
YPL007C

Pathway Commons' plain layout is SIF, with the types of `ppialign.naming.row_marks`.
"""

from __future__ import annotations

import re

import numpy as np

from data_loaders.options import ReadOptions
from data_loaders.plausibility import ends_in_total, scores_among
from data_loaders.relations import Relations
from data_loaders.text.headers import is_number, is_numeric
from data_loaders.text.tables import Table, as_id
from ppialign.model.network import Network
from ppialign.naming.column_names import names_pair
from ppialign.naming.identifiers import examples
from ppialign.naming.row_marks import RELATIONS

OPTIONS = {"interaction_type"}
ORDER = 1

_USUAL_TYPES = re.compile("|".join(["pp|pd|pr|ppi|gl|interacts?(?:[ _]with)?|binds", *RELATIONS]), re.IGNORECASE)


def recognise(table: Table) -> bool:
    if table.header:
        return False
    if re.search(r"\.sif(?:\.\w{2,3})?$", table.name, re.IGNORECASE):
        return True
    rows = [row for row in table.sample if len(row) > 2]
    if len(rows) <= sum(len(row) == 2 for row in table.sample):
        return False
    sources, types, targets = ({row[k] for row in rows} for k in range(3))
    if is_numeric(rows, 3) and not all(map(is_number, sources)):  # a score, not a second partner
        return False
    if len(rows) > 2 and len(rows[0]) > 3 and len({*map(len, table.sample)}) == 1:  # columns, not lists of partners
        return False
    below = {cell for row in table.sample if row != rows[0] for cell in row}
    may_be_header = below.isdisjoint(rows[0]) or (rows[0][1] not in below and names_pair(rows[0][:3:2]))
    if may_be_header and not _USUAL_TYPES.fullmatch(rows[0][1]):
        return False
    # In an edge list with a third column, it is the second that shares its ids with the first.
    like_types = (
        not types & sources
        and 2 * len(types) <= len(rows)
        and not any(map(str.isdigit, "".join(types)))
        and bool(targets & sources)
    )
    return like_types or all(map(_USUAL_TYPES.fullmatch, types))


def read(table: Table, options: ReadOptions) -> Network:
    edges, declared = Relations(table, options), set()
    for line, row in table.rows():
        if len(row) == 3:  # nearly every row
            edges.relate(*row)
            continue
        if len(row) == 2:
            remedy = "complete the row, or pass --format edges for two ids a line"
            raise table.error(f"expected a node, a type and a partner, found {examples(row)}; {remedy}", line)
        if len(row) == 1:
            declared.add(edges.node(row[0]))
        for partner in filter(None, row[2:]):
            edges.relate(row[0], row[1], partner)
    names = list(map(as_id, edges.index))
    if scores := scores_among(names):
        raise table.error(f"scores among the partners ({examples(scores)}); pass --format edges --columns 1,3,4")
    if edges.ends and ends_in_total(names, np.reshape(edges.ends, (-1, 2))):
        raise table.error("the last row seems to be a total; remove it, or pass --format edges --columns 1,3")
    return edges.build(declared)
