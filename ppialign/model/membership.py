"""Find the members of groups that were written down by their ids, in several networks."""

from __future__ import annotations

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from ppialign.errors import InputError
from ppialign.model.groups import Groups
from ppialign.model.network import Network
from ppialign.model.truth import TruthTable, locate_cells
from ppialign.naming.identifiers import UNKNOWN, examples

ONE_SPECIES = 0.9  # of the known ids of a column; if a network has as many, the column is that network's
_ONE_ID = re.compile(r"[^\s,;]*\w")  # not a list of ids, a label with its colon, or a mark for no member


@dataclass(frozen=True)
class Members:
    """Member k is node `node[k]` of network `network[k]`, and is in `group[k]`. A protein may be in several groups."""

    group: NDArray[np.intp]
    network: NDArray[np.intp]
    node: NDArray[np.intp]
    cell: NDArray[np.intp]  # the position of its id in its table
    source: str
    unknown: tuple[Hashable, ...]  # ids that are in no network

    @classmethod
    def find(cls, tables: Sequence[TruthTable], networks: Mapping[str, Network], titles: Sequence[str] = ()) -> Members:
        """Each row is a group, unless the rows are a protein and the name of its group. `titles` name the columns."""
        numbers: dict[Hashable, int] = {}
        parts, unknown = [], []
        for position, table in enumerate(tables):
            table, found = locate_cells(table, list(networks.values()))
            known = (found != UNKNOWN).any(axis=0)
            keys: list[Hashable] = [(position, row) for row in range(table.rows.max(initial=-1) + 1)]
            if not table.by_column and table.columns.max(initial=0) == 1 and len(set(table.columns[known])) == 1:
                for k in np.flatnonzero(~known & (table.columns != table.columns[known][0]))[::-1].tolist():
                    keys[table.rows[k]] = table.ids[k]  # a whole cell comes before its parts, and wins
            else:
                unknown += [name for name in compress(table.ids, ~known) if _ONE_ID.fullmatch(str(name))]
            cell = np.flatnonzero(known)
            network = _networks_of(table, found, list(networks), titles)[cell]
            group = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)[table.rows[cell]]
            parts.append(np.array([group, network, found[network, cell], cell])[:, network != UNKNOWN])
        group, network, node, cell = np.hstack(parts)
        source = " and ".join(table.path or "groups" for table in tables)
        if len(np.unique(group * len(networks) + network)) == len(np.unique(group)):
            ids = f"found ids such as ({examples(tables[0].ids)})"
            raise InputError(f"{source}: no group joins two networks; {ids}; use the networks' ids or --id-map")
        first = np.sort(np.unique([group, network, node], axis=1, return_index=True)[1])
        return cls(group[first], network[first], node[first], cell[first], source, tuple(unknown))

    @property
    def repeated(self) -> NDArray[np.intp]:
        """The members whose protein was in an earlier group already."""
        first = np.unique((self.network << 32) + self.node, return_index=True)[1]
        return np.delete(np.arange(len(self.node)), first)


def as_groups(
    members: Members,
    networks: Mapping[str, Network],
    confidence: NDArray[np.float64] | None = None,
    labels: tuple[str, ...] | None = None,
) -> Groups:
    if len(repeated := members.repeated):
        names = (list(networks.values())[members.network[k]].names[members.node[k]] for k in repeated)
        found = f"{len(repeated):,} proteins are in two groups ({examples(names)})"
        raise InputError(f"{members.source}: {found}; give groups that do not overlap")
    groups = Groups.spanning(networks, members.group, members.network, members.node, confidence, labels)
    return replace(groups, skipped=members.unknown)


def _networks_of(
    table: TruthTable, found: NDArray[np.intp], names: list[str], titles: Sequence[str]
) -> NDArray[np.intp]:
    """The network of each id. Its column decides, if that belongs to one network and the id leaves a doubt."""
    has = found != UNKNOWN
    counts = np.array([np.bincount(table.columns, own) for own in has]).T
    # Where the ids fit several networks equally, a column's title decides, and then its position.
    hints = np.eye(*counts.shape) / 4
    for column, title in enumerate(titles):
        hints[column] += (np.array(names) == title) / 2
    owners, (columns, best) = np.full(len(counts), UNKNOWN), linear_sum_assignment(counts + hints, maximize=True)
    pure = counts[columns, best] >= ONE_SPECIES * np.bincount(table.columns, has.any(axis=0))[columns]
    owners[columns[pure]] = best[pure]
    if table.by_column:  # the other columns are of other species, whatever ids they share with ours
        has &= np.isin(table.columns, columns)
    owner = owners[table.columns]
    fits = (owner != UNKNOWN) & has[owner, np.arange(len(owner))]
    is_foreign = ~has.any(axis=0) | ((owner != UNKNOWN) & table.by_column)
    if len(unclear := np.flatnonzero(~fits & ~is_foreign & (has.sum(axis=0) > 1))):
        where = " and ".join(np.array(names)[has[:, unclear[0]]])
        remedy = "give a column for each species, or the columns group, network and protein"
        raise InputError(f"{table.path or 'groups'}: {examples([table.ids[unclear[0]]])} is in {where}; {remedy}")
    return np.where(fits, owner, np.where(is_foreign, UNKNOWN, has.argmax(axis=0)))
