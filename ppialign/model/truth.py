"""Known counterparts, as they were written down: pairs, groups, or proteins with the name of their group."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.errors import InputError
from ppialign.model.network import Network
from ppialign.model.one_to_one import Matching
from ppialign.naming.identifiers import UNKNOWN, examples
from ppialign.naming.species_order import join

Networks = tuple[Network, Network]

STRAY_SHARE = 0.1  # a column of scores names a few proteins by accident when the proteins' ids are numbers
_LISTED = re.compile(r"[^\s,;]+")


@dataclass(frozen=True, eq=False, repr=False)
class TruthTable:
    """Id k stands in row `rows[k]` and column `columns[k]`. A cell may hold several ids."""

    ids: list[Hashable]
    rows: NDArray[np.intp]
    columns: NDArray[np.intp]
    by_column: bool = False  # known to keep each species in a column of its own
    path: str | None = None
    header: tuple[str, ...] = ()  # two words above the rows, which the networks may show to be a pair

    @classmethod
    def from_rows(cls, rows: Iterable[Iterable[Any]], by_column: bool = False, path: str | None = None) -> TruthTable:
        """Take rows of cells. A cell is an id, or a list or set of ids."""
        ids: list[Hashable] = []
        places: list[int] = []
        for row, cells in enumerate(rows):
            if isinstance(cells, str) or not isinstance(cells, Iterable):
                raise InputError(f"truth: expected a pair or a group of proteins, found {cells!r}")
            for column, cell in enumerate(cells):
                for name in cell if isinstance(cell, list | set | frozenset) else (cell,):
                    if name != "":
                        ids.append(name)
                        places += row, column
        return cls(ids, np.array(places[::2], np.intp), np.array(places[1::2], np.intp), by_column, path)


@dataclass(frozen=True, eq=False)
class Truth:
    """One table a file. Which ids are of which species is settled when they meet the networks."""

    tables: tuple[TruthTable, ...]

    def groups(self, network1: Network, network2: Network) -> tuple[tuple[sparse.csr_array, sparse.csr_array], int]:
        """Find the pairs and groups in two networks. A pair is a group of two.

        Args:
            network1, network2: The networks whose proteins the truth names.

        Returns:
            A Boolean matrix of nodes by groups for each network, and the number of groups that are left out because
            they lack a protein in one of the networks.

        >>> networks = Network.from_edges([("a", "b")]), Network.from_edges([("x", "y")])
        >>> (first, second), unused = as_truth([("y", "a"), ("b", "q")]).groups(*networks)
        >>> first.toarray().tolist(), second.toarray().tolist(), unused
        ([[True], [False]], [[False], [True]], 1)
        """
        networks = network1, network2
        numbers: dict[Hashable, int] = {}
        groups, nodes = [], []
        for position, table in enumerate(self.tables):
            table, found = locate_cells(table, networks)
            keys: list[Hashable] = [(position, row) for row in range(table.rows.max(initial=-1) + 1)]
            protein_columns = np.unique(table.columns[(found != UNKNOWN).any(axis=0)])
            if len(protein_columns) == 1 and not table.by_column and table.columns.max() == 1:
                # A protein and the name of its group. Of two such files, each describes one network.
                for k in np.flatnonzero(table.columns != protein_columns[0])[::-1].tolist():
                    keys[table.rows[k]] = table.ids[k]  # a whole cell comes before its parts, and wins
                is_own = (np.arange(2) == position) & (len(self.tables) == 2)
                found = np.where((found == UNKNOWN).any(axis=0) | is_own[:, None], found, UNKNOWN)
            elif len(protein_columns) and (columns := _species_columns(table, found)):
                found = _join_columns(table, found, columns, networks)
            groups.append(np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)[table.rows])
            nodes.append(found)
        group = np.concatenate(groups)
        first, second = (
            _incidence(node, group, (network.n_nodes, len(numbers)))
            for node, network in zip(np.hstack(nodes), networks, strict=True)
        )
        spanning = np.flatnonzero((first.sum(axis=0) > 0) & (second.sum(axis=0) > 0))
        if not len(spanning):
            raise InputError(
                f"{' and '.join(table.path or 'truth' for table in self.tables)}: no pair or group joins the two "
                f"networks; found ids such as ({examples(self.tables[0].ids)}), while the networks have "
                f"({examples(network1.names)}) and ({examples(network2.names)}); use the networks' ids or --id-map, "
                "and for files of protein and group give --truth once for each network"
            )
        return (first[:, spanning], second[:, spanning]), len(np.unique(group)) - len(spanning)


def as_truth(truth: Any) -> Truth:
    """Take known counterparts in any usual form.

    Args:
        truth: A `Truth`, a `Matching`, a mapping to a partner or a list of partners, pairs, or groups.

    Returns:
        The same as a `Truth`.

    >>> as_truth({"a": ["x", "y"]}).tables[0].ids
    ['a', 'x', 'y']
    """
    if isinstance(truth, Truth):
        return truth
    if isinstance(truth, Matching):
        truth = truth.mapping
    if hasattr(truth, "itertuples"):
        truth = truth.itertuples(index=False)
    if isinstance(truth, str) or not isinstance(truth, Iterable):
        raise InputError(f"truth: expected pairs or groups, found {truth!r}; read a file with data_loaders.read_truth")
    is_mapping = isinstance(truth, Mapping)
    return Truth((TruthTable.from_rows(truth.items() if isinstance(truth, Mapping) else truth, is_mapping),))


def _with_first_pair(table: TruthTable, networks: Sequence[Network]) -> TruthTable:
    """Take back a row that read like a header, such as "SRC Src", if it names proteins that no other row does."""
    known = np.stack([network.locate(table.header) != UNKNOWN for network in networks]).any(axis=0)
    if not (table.header and known.all() and {*table.header}.isdisjoint(table.ids)):
        return table
    rows, columns = np.append([0, 0], table.rows + 1), np.append([0, 1], table.columns)
    return replace(table, ids=[*table.header, *table.ids], rows=rows, columns=columns)


def locate_cells(table: TruthTable, networks: Sequence[Network]) -> tuple[TruthTable, NDArray[np.intp]]:
    """Each id's node in each network. A cell that names no protein as it stands may list several."""
    table = _with_first_pair(table, networks)
    found = np.stack([network.locate(table.ids) for network in networks])
    unknown = np.flatnonzero((found == UNKNOWN).all(axis=0)).tolist()
    parts = [(k, part) for k in unknown for part in _LISTED.findall(str(table.ids[k])) if part != table.ids[k]]
    ids: list[Hashable] = [part for _, part in parts]
    cells = [*range(len(table.ids)), *(k for k, _ in parts)]
    table = replace(table, ids=table.ids + ids, rows=table.rows[cells], columns=table.columns[cells])
    return table, np.hstack([found, np.stack([network.locate(ids) for network in networks])])


def _species_columns(table: TruthTable, found: NDArray[np.intp]) -> list[int]:
    """The two columns that name the most proteins of the two networks, or none if each row is a free group."""
    width = max(table.columns.max() + 1, 2)
    first, second = (_incidence(node, table.columns, (node.max() + 2, width)).sum(axis=0) for node in found)
    rivals = [np.argsort(-named, kind="stable")[:2] for named in (first, second)]
    choices = sorted((a, b) for a in rivals[0] for b in rivals[1] if a != b)
    columns = sorted(max(choices, key=lambda choice: first[choice[0]] + second[choice[1]]))
    named = np.maximum(first, second)
    widths = np.zeros(table.rows.max() + 1, np.intp)
    np.maximum.at(widths, table.rows, table.columns + 1)
    is_rectangular = len(np.unique(widths[widths > 1])) == 1
    strays = np.delete(named, columns).max(initial=0) / named.max()
    return columns if table.by_column or strays <= STRAY_SHARE * is_rectangular else []


def _join_columns(
    table: TruthTable, found: NDArray[np.intp], columns: list[int], networks: Networks
) -> NDArray[np.intp]:
    """Each id's node in the network of its column. To tell which that is, it is paired with one id across its row."""
    known = (found != UNKNOWN).any(axis=0)
    left, right = (np.flatnonzero(known & (table.columns == column)) for column in columns)
    one_of_row = np.full((2, table.rows.max() + 1), UNKNOWN)
    one_of_row[0, table.rows[left]], one_of_row[1, table.rows[right]] = left, right
    pairs = np.hstack([[left, one_of_row[1, table.rows[left]]], [one_of_row[0, table.rows[right]], right]])
    pairs = pairs[:, (pairs != UNKNOWN).all(axis=0)]
    placed = np.full_like(found, UNKNOWN)
    for side, nodes in enumerate(join(table.ids, pairs[0], pairs[1], networks)):
        id_of_node = np.where(found[side, pairs[side]] == nodes, pairs[side], pairs[1 - side])
        placed[side, id_of_node] = nodes
    return placed


def _incidence(nodes: NDArray[np.intp], sets: NDArray[np.intp], shape: tuple[int, int]) -> sparse.csr_array:
    """A Boolean matrix that is true for each known node and its set."""
    known = nodes != UNKNOWN
    return sparse.csr_array((np.ones(known.sum(), np.bool_), (nodes[known], sets[known])), shape=shape)
