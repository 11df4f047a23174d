"""A list of genes as a person keeps it: one a line, a column of a table, or a single row.

gene     fold_change
ARG5,6   2.4
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from data_loaders.text.headers import MAX_TITLE_ROWS
from data_loaders.text.tables import as_id, open_table
from ppialign.model.network import Network
from ppialign.naming.column_names import MAX_WIDTH, names_ids
from ppialign.naming.search import find_proteins, rejoined
from ppialign.runtime.output import FilePath
from ppialign.tables import unguard

SAMPLE_ROWS = 50  # whose names are looked up to find their column

_NUMBER = re.compile(r"[-+]?[\d.,]+(?:e[-+]?\d+)?|nan?|[-+]?inf", re.IGNORECASE)


class GeneList(NamedTuple):
    names: list[str]
    columns: dict[str, list[str]]  # the file's other columns by their titles, with a cell for each name


def read_genes(path: FilePath, networks: Sequence[Network]) -> GeneList:
    """The networks tell a name with a comma from two cells, the names' column from others, and a header from a gene."""
    with open_table(path, comments="#`", header=False) as table:
        rows = [list(map(unguard, row)) for _, row in table.rows()]
        rows = rejoined(networks, rows) if table.separator == "," else rows
        if len(rows) == 1:
            rows = [[name] for name in rows[0]]
        width = min(max(map(len, rows), default=1), MAX_WIDTH)
        rows = [(row + [""] * width)[:width] for row in rows]
        sample = list({as_id(cell) for row in rows[:SAMPLE_ROWS] for cell in row if cell})
        known = {name for name, places in find_proteins(networks, sample).items() if places}
        counts = [len(known.intersection(as_id(row[k]) for row in rows[:SAMPLE_ROWS])) for k in range(width)]
        genes = next(
            k for k, count in enumerate(counts) if 2 * count > max(counts) or not max(counts)
        )  # the first with many
        start = _first_data_row(rows, genes, known)
        titles = rows[start - 1] if start else [""] * width
        if not (rows := [row for row in rows[start:] if row[genes]]):
            raise table.error("no names; give one protein a line")
    columns: dict[str, list[str]] = {}
    for k, title in enumerate(titles):
        if k != genes and any(cells := [row[k] for row in rows]):
            columns[title if title and title not in columns else f"column{k + 1}"] = cells
    return GeneList([as_id(row[genes]) for row in rows], columns)


def _first_data_row(rows: Sequence[Sequence[str]], genes: int, known: set[str]) -> int:
    """A header precedes every known gene. It has a usual title for the genes, or words above a column of numbers."""
    start = 0
    for position, row in enumerate(rows[:MAX_TITLE_ROWS]):
        if as_id(row[genes]) in known:
            break
        below = rows[position + 1 : position + SAMPLE_ROWS]
        words = (k for k, cell in enumerate(row) if k != genes and cell and not _NUMBER.fullmatch(cell))
        if names_ids(row[genes]) or any(below and all(_NUMBER.fullmatch(own[k]) for own in below) for k in words):
            start = position + 1
    return start
