"""Find the members of pairs and groups that were written down by their ids, in two or more networks."""

from __future__ import annotations

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.errors import InputError
from ppialign.model.arrays import membership
from ppialign.model.groups import Groups
from ppialign.model.network import Network
from ppialign.naming.identifiers import UNKNOWN, examples
from ppialign.naming.species_order import join
from ppialign.tables import split_list

if TYPE_CHECKING:
    from ppialign.model.truth import TruthTable

ONE_SPECIES = 0.9  # of the known ids of a column; if a network has as many, the column is that network's
STRAY_SHARE = 0.1  # a column of scores names a few proteins by accident when the proteins' ids are numbers
_LISTED = re.compile(r"[^\s,;]+")
_SPACED = re.compile(r"[,;]?\s+")
_ONE_ID = re.compile(r"[^\s,;]*\w")  # not a list of ids, a label with its colon, or a mark for no member


@dataclass(frozen=True, eq=False)
class Members:
    """Member k is node `node[k]` of network `network[k]`, and is in `group[k]`. A protein may be in several groups."""

    networks: Mapping[str, Network]
    group: NDArray[np.intp]
    network: NDArray[np.intp]
    node: NDArray[np.intp]
    cell: NDArray[np.intp]  # the position of its id in its table
    listed: int  # the groups in the tables, with those that have no member here
    source: str
    unknown: tuple[Hashable, ...]  # ids that are in no network

    @classmethod
    def find(
        cls,
        tables: Sequence[TruthTable],
        networks: Mapping[str, Network],
        titles: Sequence[str] = (),
        *,
        are_claims: bool = False,
    ) -> Members:
        """Each row is a group, unless the rows are a protein and the name of its group. `titles` name the columns.

        An id whose species stays unclear is refused, but in a truth for two networks, where it counts for both.
        `are_claims` says that the groups are an aligner's and no truth.
        """
        is_strict = are_claims or len(networks) > 2
        numbers: dict[Hashable, int] = {}
        parts, unknown, listed = [], [], set()
        for position, table in enumerate(tables):
            table, found = _locate_cells(table, list(networks.values()))
            known = (found != UNKNOWN).any(axis=0)
            keys: list[Hashable] = [(position, row) for row in range(table.rows.max(initial=-1) + 1)]
            if not table.by_column and table.columns.max(initial=0) == 1 and len(set(table.columns[known])) == 1:
                for k in np.flatnonzero(table.columns != table.columns[known][0])[::-1].tolist():
                    keys[table.rows[k]] = table.ids[k]  # a whole cell comes before its parts, and wins
                if len(tables) == len(networks):  # a file for each network
                    found = _preferring(found, np.full(len(known), position))
                elif not is_strict:  # or each shared id would be its own counterpart
                    found = np.where((found == UNKNOWN).any(axis=0), found, UNKNOWN)
            elif known.any():
                unknown += [name for name in compress(table.ids, ~known) if _ONE_ID.fullmatch(str(name))]
                if is_strict:
                    found = _by_columns(table, found, list(networks), titles)
                else:
                    found = _as_pairs(table, found, networks)
            if is_strict:
                _check_clear(table, found, list(networks))
            group = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)[table.rows]
            listed.update(group.tolist())
            cell, network = np.nonzero(found.T != UNKNOWN)
            parts.append(np.array([group[cell], network, found[network, cell], cell]))
        joined = np.hstack(parts)
        group, network, node, cell = joined[:, np.sort(np.unique(joined[:3], axis=1, return_index=True)[1])]
        source = " and ".join(table.path or "truth" for table in tables)
        members = cls(networks, group, network, node, cell, len(listed), source, tuple(unknown))
        if not len(members.spanning):
            own = " and ".join(f"({examples(network.names)})" for network in networks.values())
            raise InputError(
                f"{source}: no {'group' if are_claims else 'pair or group'} joins two networks; found ids such as "
                f"({examples(tables[0].ids)}), while the networks have {own}; use the networks' ids or --id-map"
                + ("" if are_claims else ", and for files of protein and group give --truth once for each network")
            )
        return members

    @cached_property
    def matrices(self) -> tuple[sparse.csr_array, ...]:
        """For each network, a Boolean matrix of its nodes by the groups."""
        count, matrices = self.group.max(initial=-1) + 1, []
        for position, network in enumerate(self.networks.values()):
            own = self.network == position
            matrices.append(membership(self.node[own], self.group[own], (network.n_nodes, count)))
        return tuple(matrices)

    @cached_property
    def spanning(self) -> NDArray[np.intp]:
        """The groups with members in two networks or more."""
        count = len(self.networks)
        return np.flatnonzero(np.bincount(np.unique(self.group * count + self.network) // count) > 1)

    @property
    def unused(self) -> int:
        """How many of the tables' groups do not join two networks."""
        return self.listed - len(self.spanning)

    @property
    def repeated(self) -> NDArray[np.intp]:
        """The members whose protein was in an earlier group already."""
        first = np.unique((self.network << 32) + self.node, return_index=True)[1]
        return np.delete(np.arange(len(self.node)), first)

    def as_groups(self, confidence: NDArray[np.float64] | None = None, labels: tuple[str, ...] | None = None) -> Groups:
        """The groups that span two networks. They must not overlap."""
        if len(repeated := self.repeated):
            names = (list(self.networks.values())[self.network[k]].names[self.node[k]] for k in repeated)
            found = f"{len(repeated):,} proteins are in two groups ({examples(names)})"
            raise InputError(f"{self.source}: {found}; give groups that do not overlap")
        groups = Groups.spanning(self.networks, self.group, self.network, self.node, confidence, labels)
        return replace(groups, skipped=self.unknown)


def _as_pairs(table: TruthTable, found: NDArray[np.intp], networks: Mapping[str, Network]) -> NDArray[np.intp]:
    """A truth for two species may have further columns, and its pairs may be written either way round."""
    first, second = networks.values()
    columns = _species_columns(table, found)
    return _join_columns(table, found, columns, (first, second)) if columns else found


def _by_columns(
    table: TruthTable, found: NDArray[np.intp], names: list[str], titles: Sequence[str]
) -> NDArray[np.intp]:
    """Keep each id in the network of its column, if the columns are species."""
    has = found != UNKNOWN
    counts = np.array([np.bincount(table.columns, own) for own in has]).T
    columns, species = _assign_columns(counts, names, titles)
    named, known = counts[columns, species], np.bincount(table.columns, has.any(axis=0))[columns]
    is_grid = table.by_column or (_is_grid(table, has) and (2 * named > known).all())
    is_owned = is_grid | (named >= ONE_SPECIES * known)
    owners = np.full(len(counts), UNKNOWN)
    owners[columns[is_owned]] = species[is_owned]
    if is_grid:  # an id that its column's network lacks is not of another species for that
        return np.where(np.arange(len(found))[:, None] == owners[table.columns], found, UNKNOWN)
    return _preferring(found, owners[table.columns])


def _assign_columns(
    counts: NDArray[np.number], names: list[str], titles: Sequence[str]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The columns that name most proteins of each network. In a tie the title decides, and then the position."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and pairs do without

    hints = np.eye(*counts.shape) / 4
    for column, title in enumerate(titles[: len(counts)]):
        hints[column] += (np.array(names) == title) / 2
    return linear_sum_assignment(counts + hints, maximize=True)


def _is_grid(table: TruthTable, has: NDArray[np.bool_]) -> bool:
    """Whether an untitled table has a column for each species: it leaves cells empty, or is full and needs them."""
    widths = _widths(table)
    if widths.max() != len(has):
        return False
    has_gaps = len(np.unique(table.rows * len(has) + table.columns)) < widths.sum()
    return bool(has_gaps or ((widths[widths > 0] == len(has)).all() and (has.sum(axis=0) > 1).any()))


def _widths(table: TruthTable) -> NDArray[np.intp]:
    """How many columns each row reaches."""
    widths = np.zeros(table.rows.max() + 1, np.intp)
    np.maximum.at(widths, table.rows, table.columns + 1)
    return widths


def _preferring(found: NDArray[np.intp], preferred: NDArray[np.intp]) -> NDArray[np.intp]:
    """Keep each id in its preferred network alone, if that has it."""
    is_preferred = np.arange(len(found))[:, None] == preferred
    is_settled = (is_preferred & (found != UNKNOWN)).any(axis=0)
    return np.where(is_preferred | ~is_settled, found, UNKNOWN)


def _check_clear(table: TruthTable, found: NDArray[np.intp], names: list[str]) -> None:
    if len(unclear := np.flatnonzero((found != UNKNOWN).sum(axis=0) > 1)):
        where = " and ".join(compress(names, found[:, unclear[0]] != UNKNOWN))
        remedy = "give a column for each species, or the columns group, network and protein"
        raise InputError(f"{table.path or 'truth'}: {examples([table.ids[unclear[0]]])} is in {where}; {remedy}")


def _with_first_pair(table: TruthTable, networks: Sequence[Network]) -> TruthTable:
    """Take back a row that read like a header, such as "SRC Src", if it names proteins that no other row does."""
    known = np.stack([network.locate(table.header) != UNKNOWN for network in networks]).any(axis=0)
    if not (table.header and known.all() and {*table.header}.isdisjoint(table.ids)):
        return table
    rows, columns = np.append([0, 0], table.rows + 1), np.append([0, 1], table.columns)
    return replace(table, ids=[*table.header, *table.ids], rows=rows, columns=columns)


def _locate_cells(table: TruthTable, networks: Sequence[Network]) -> tuple[TruthTable, NDArray[np.intp]]:
    """Each id's node in each network. A cell that names no protein as it stands may list several."""
    table = _with_first_pair(table, networks)
    found, start = np.stack([network.locate(table.ids) for network in networks]), 0
    for split in _split_gently, _LISTED.findall:  # a comma alone may be part of an id, as in ARG5,6
        unknown = (start + np.flatnonzero((found[:, start:] == UNKNOWN).all(axis=0))).tolist()
        parts = [(k, part) for k in unknown for part in split(str(table.ids[k])) if part and part != table.ids[k]]
        ids: list[Hashable] = [part for _, part in parts]
        cells, start = [*range(len(table.ids)), *(k for k, _ in parts)], len(table.ids)
        table = replace(table, ids=table.ids + ids, rows=table.rows[cells], columns=table.columns[cells])
        found = np.hstack([found, np.stack([network.locate(ids) for network in networks])])
    return table, found


def _split_gently(cell: str) -> list[str]:
    """Split a list of ours by its commas and quotes, and that of another tool by its spaces if it has any."""
    if '"' not in cell and len(parts := _SPACED.split(cell)) > 1:
        return parts
    return split_list(cell) if '"' in cell else _LISTED.findall(cell)


def _species_columns(table: TruthTable, found: NDArray[np.intp]) -> list[int]:
    """The two columns that name the most proteins of the two networks, or none if each row is a free group."""
    width = max(table.columns.max() + 1, 2)
    first, second = (  # an unknown id lands in row 0, which is left out
        membership(node + 1, table.columns, (node.max() + 2, width))[1:].sum(axis=0) for node in found
    )
    rivals = [np.argsort(-named, kind="stable")[:2] for named in (first, second)]
    choices = sorted((a, b) for a in rivals[0] for b in rivals[1] if a != b)
    columns = sorted(max(choices, key=lambda choice: first[choice[0]] + second[choice[1]]))
    named = np.maximum(first, second)
    widths = _widths(table)
    is_rectangular = len(np.unique(widths[widths > 1])) == 1
    strays = np.delete(named, columns).max(initial=0) / named.max()
    return columns if table.by_column or strays <= STRAY_SHARE * is_rectangular else []


def _join_columns(
    table: TruthTable, found: NDArray[np.intp], columns: list[int], networks: tuple[Network, Network]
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
