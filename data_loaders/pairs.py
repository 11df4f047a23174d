"""Pairs between two networks: anchors, and the alignments and counterparts of any tool.

    protein1  protein2  confidence
    YAL001C   Q12789    0.97

The header is optional. Of the other columns, a confidence and those of our own tables are kept.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from data_loaders.ids.numbering import check_size
from data_loaders.text.columns import as_number
from data_loaders.text.headers import Row, is_number, is_numeric, like_ids
from data_loaders.text.tables import Table, open_table
from data_loaders.truth import species_header, truth_table
from ppialign.errors import InputError
from ppialign.model.counterparts import Counterparts, as_counterparts
from ppialign.model.network import Network
from ppialign.model.one_to_one import ONE_TO_ONE, Matching, as_matching
from ppialign.model.orthologs import MAX_PAIRS
from ppialign.model.truth import Truth
from ppialign.naming.column_names import protein_columns, score_columns
from ppialign.naming.identifiers import UNKNOWN, examples
from ppialign.runtime.output import FilePath
from ppialign.tables import unguard

LEAST_TOP_PERCENT = 50  # scores that never pass this are on some other scale

_NO_PARTNER = {"", "-", "na", "n/a", "nan", "none", "null", "-1", "*"}  # as aligners mark an unaligned protein
_OWN_TEXTS = "evidence", "runner_up", "runner_up_name"
_OWN_NUMBERS = ("bit_score", "conserved_interactions", "runner_up_confidence", "matched_edges")


def read_matching(path: FilePath, network1: Network, network2: Network, *, skip_unknown: bool = False) -> Matching:
    """Read one-to-one pairs: anchors, or the alignment of any tool.

    Args:
        path: Two ids a row, of either network first.
        network1, network2: The networks whose proteins they name.
        skip_unknown: Set aside pairs outside the networks, and allow a table without rows. Anchors allow neither.

    Returns:
        The pairs, with the confidence and the other columns of our own table if the file has them.

    >>> from pathlib import Path
    >>> _ = Path("pairs.tsv").write_text("protein1 protein2 confidence\\na x 0.9\\n")
    >>> read_matching("pairs.tsv", Network.from_edges([("a", "b")]), Network.from_edges([("x", "y")])).mapping
    {'a': 'x'}
    """
    return _matching(_Rows.read(path, network1, network2), network1, network2, skip_unknown)


def _matching(rows: _Rows, network1: Network, network2: Network, skip_unknown: bool) -> Matching:
    if not rows.cells and not (skip_unknown and rows.header):
        raise rows.table.error("no pairs; give two ids a line, one of each network")
    if group := rows.first_group():
        raise rows.table.error(f"{group[1]}; {ONE_TO_ONE}", group[0])
    rows = rows.paired(allow_single=skip_unknown)
    columns: dict[str, Any] = {name: rows.column(name) for name in _OWN_TEXTS if name in rows.header}
    columns |= {name: rows.numbers(name) for name in _OWN_NUMBERS if name in rows.header}
    return as_matching(
        rows.pairs(),
        network1,
        network2,
        skip_unknown=skip_unknown,
        confidence=rows.confidence("confidence"),
        source=rows.table.name,
        lines=rows.lines,
        columns=columns,
    )


def read_counterparts(path: FilePath, network1: Network, network2: Network) -> Counterparts:
    """Read many-to-many pairs: our table of counterparts, or the orthologs of another tool.

    Args:
        path: Two ids a row and perhaps a score, cells that list several proteins, or one group a line.
        network1, network2: The networks whose proteins they name. Pairs outside them are set aside.

    Returns:
        Every pair that a row makes between the networks. A score from 0 to 1 is their confidence.

    >>> from pathlib import Path
    >>> _ = Path("orthologs.tsv").write_text("a\\tx,y\\n")
    >>> read_counterparts("orthologs.tsv", Network.from_edges([("a", "b")]), Network.from_edges([("x", "y")])).pairs
    [('a', 'x'), ('a', 'y')]
    """
    return _counterparts(_Rows.read(path, network1, network2), network1, network2)


def read_pairs(path: FilePath, network1: Network, network2: Network) -> Matching | Counterparts:
    """Read any tool's result, as an alignment if it is one-to-one and otherwise as counterparts.

    Args:
        path: What `read_matching` or `read_counterparts` takes. It is read once, so it may be a pipe.
        network1, network2: The networks whose proteins it names. Pairs outside them are set aside.

    Returns:
        What the one or the other returns.

    >>> from pathlib import Path
    >>> _ = Path("pairs.tsv").write_text("a x\\na y\\n")
    >>> read_pairs("pairs.tsv", Network.from_edges([("a", "b")]), Network.from_edges([("x", "y")])).pairs
    [('a', 'x'), ('a', 'y')]
    """
    rows = _Rows.read(path, network1, network2)
    try:
        return _matching(rows, network1, network2, skip_unknown=True)
    except InputError:
        return _counterparts(rows, network1, network2)


def _counterparts(rows: _Rows, network1: Network, network2: Network) -> Counterparts:
    table = rows.table
    if not rows.cells and not rows.header:
        raise table.error("no pairs; give two ids a line, one of each network, or one group a line")
    third = {cell for row in rows.cells for cell in row[2:]}
    if not rows.header and table.width == 3 and all(map(is_number, third)) and not third <= rows.known:
        rows = replace(rows, header=["protein1", "protein2", "score"])
    scored = [rows.header[k] for k in score_columns(rows.header) if rows.header[k] != "bit_score"]
    name = "confidence" if "confidence" in rows.header else next(iter(scored), "")
    if species_header(table) or (not name and (rows.first_group() or not rows.has_pairs())):
        groups = truth_table(table, rows.cells)
        (first, second), _ = Truth((groups,)).groups(network1, network2)
        _check_pairs(table, int(first.sum(axis=0) @ second.sum(axis=0)))
        nodes = np.column_stack((first @ second.T).nonzero())
        pairs = [(network1.names[i], network2.names[a]) for i, a in sorted(nodes.tolist())]
        return as_counterparts(pairs, network1, network2, source=table.name)
    rows = rows.paired(allow_single=True)
    listed = [(rows.members(a), rows.members(b)) for a, b in rows.pairs()]
    sizes, confidence = [len(a) * len(b) for a, b in listed], rows.confidence(name)
    _check_pairs(table, sum(sizes))
    pairs = [pair for a, b in listed for pair in product(a, b)]
    confidence = None if confidence is None else np.repeat(confidence, sizes)
    return as_counterparts(pairs, network1, network2, confidence=confidence, source=table.name)


def _check_pairs(table: Table, pairs: int) -> None:
    if pairs > MAX_PAIRS:
        raise table.error(f"the rows make more than the limit of {MAX_PAIRS:,} pairs; remove the largest groups")


@dataclass(frozen=True)
class _Rows:
    """The rows of a table of pairs, and which of their cells name a protein."""

    table: Table
    header: list[str]
    lines: list[int]
    cells: list[Row]
    known: set[str]

    @classmethod
    def read(cls, path: FilePath, *networks: Network) -> _Rows:
        lines, cells = [], []
        with open_table(path) as table:
            for line, row in table.rows():
                lines.append(line)
                cells.append([unguard(cell) for cell in row])
                check_size(table, 0, len(cells))
        header, top = table.header or [], table.header_cells or []
        named = protein_columns(header) if header else None
        used = {row[k] for row in cells for k in named or range(len(row)) if k < len(row)}
        ids = list({*top, *used, *(part for cell in used for part in _parts(cell))})
        found = np.any([network.locate(ids) != UNKNOWN for network in networks], axis=0)
        known = {name for name, is_known in zip(ids, found.tolist(), strict=True) if is_known}
        # The networks settle what the words alone cannot: "node1 node2" may be a pair, and "yeast man" a header.
        if len(top) == 2 and known >= {*top} and used.isdisjoint(top):
            return cls(table, [], [table.first_line - 1, *lines], [top, *cells], known)
        below = (cell for row in table.sample[1:] for cell in row[:2])
        is_odd = not header and len(cells) > 1 and not species_header(table) and not like_ids(cells[0][:2], below)
        skip = is_odd and known.isdisjoint([*cells[0], *_parts(" ".join(cells[0]))])
        if skip and len(cells[0]) > 1:  # a pair in the wrong letter case is an error, and no header
            skip = not any(cells[0][0] in one and cells[0][1] in other for one, other in (networks, networks[::-1]))
        return cls(table, header, lines[skip:], cells[skip:], known)

    def pairs(self) -> list[tuple[str, str]]:
        first, second = map(self._cells_at, protein_columns(self.header))
        return list(zip(first, second, strict=True))

    def has_pairs(self) -> bool:
        return not self.cells or any(a in self.known and b in self.known for a, b in self.pairs())

    def members(self, cell: str) -> list[str]:
        return [cell] if cell in self.known else _parts(cell)

    def first_group(self) -> tuple[int, str] | None:
        """The line of the first row that has more than two proteins, and what it holds."""
        for line, row, pair in zip(self.lines, self.cells, self.pairs(), strict=True):
            extra = [] if self.header else [c for c in row[2:] if len(row) != self.table.width or not is_number(c)]
            if not self.known.isdisjoint(extra):
                return line, f"a group of {len(row)} proteins ({examples(row)})"
            for cell in pair:
                if len(self.known.intersection(self.members(cell))) > 1:
                    return line, f"a group of proteins in one cell ({examples([cell])})"
        return None

    def paired(self, allow_single: bool) -> _Rows:
        """Without the rows of proteins that have no partner."""
        for line, row in zip(self.lines, self.cells, strict=True):
            if len(row) == 1 and not (allow_single and row[0] in self.known):
                found = f"expected two ids, found one ({examples(row)})"
                raise self.table.error(f"{found}; complete or remove the row", line)
        pairs = enumerate(self.pairs())
        kept = [k for k, pair in pairs if all(cell in self.known or cell.lower() not in _NO_PARTNER for cell in pair)]
        return replace(self, lines=[self.lines[k] for k in kept], cells=[self.cells[k] for k in kept])

    def column(self, name: str) -> list[str]:
        return self._cells_at(self.header.index(name))

    def numbers(self, name: str) -> NDArray[np.float64]:
        return np.array([as_number(cell.removesuffix("%")) for cell in self.column(name)])

    def confidence(self, name: str) -> NDArray[np.float64] | None:
        """A column of probabilities or percentages. One with gaps, words or scores on another scale is none."""
        if name not in self.header or (self.cells and not is_numeric([[c.rstrip("% ")] for c in self.column(name)], 0)):
            return None
        cells, values = self.column(name), self.numbers(name)
        for line, cell, value in zip(self.lines, cells, values.tolist(), strict=True):
            if name == "confidence" and cell and not 0 <= value < np.inf:
                expected = f"expected a confidence of 0 or more, found {examples([cell])}"
                raise self.table.error(f"{expected}; correct or remove the row", line)
        if "%" in "".join(cells) or (name == "confidence" and LEAST_TOP_PERCENT < values.max(initial=0) <= 100):
            values = values / 100
        return values if ((values >= 0) & (values <= 1)).all() else None

    def _cells_at(self, k: int) -> list[str]:
        return [row[k] if k < len(row) else "" for row in self.cells]


def _parts(cell: str) -> list[str]:
    return re.findall(r"[^\s,;]+", cell)
