"""A list of genes as a person keeps it: one a line, the first column of a table, or a single row.

gene     fold_change
ARG5,6   2.4
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from data_loaders.text.files import FilePath
from data_loaders.text.tables import open_table
from ppialign.model.network import Network
from ppialign.naming.column_names import PROTEIN, column_name, role
from ppialign.naming.search import find_proteins, rejoined
from ppialign.tables import unguard


class GeneList(NamedTuple):
    names: list[str]
    columns: dict[str, list[str]]  # the file's other columns by their titles, with a cell for each name


def read_genes(path: FilePath, networks: Sequence[Network]) -> GeneList:
    """The networks tell a name with a comma from two cells, and a header from a gene."""
    with open_table(path, header=False) as table:
        rows = [list(map(unguard, row)) for _, row in table.rows()]
        rows = rejoined(networks, rows) if table.separator == "," else rows
        if len(rows) == 1:
            rows = [[name] for name in rows[0]]
        titles = rows.pop(0) if rows and _is_header(rows[0][0], networks) else []
        if not (rows := [row for row in rows if row[0]]):
            raise table.error("no names; give one protein a line")
    columns = {}
    for k in range(1, max(map(len, rows))):
        title = titles[k] if k < len(titles) and titles[k] and titles[k] not in columns else f"column{k + 1}"
        columns[title] = [row[k] if k < len(row) else "" for row in rows]
    return GeneList([row[0] for row in rows], columns)


def _is_header(cell: str, networks: Sequence[Network]) -> bool:
    return role(column_name(cell).removesuffix("s")) == PROTEIN and not find_proteins(networks, [cell])[cell]
