"""Known counterparts, as they were written down: pairs, groups, or proteins with the name of their group."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.errors import InputError
from ppialign.model.membership import Members
from ppialign.model.network import Network
from ppialign.model.one_to_one import Matching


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
        members = Members.find(self.tables, {"network 1": network1, "network 2": network2})
        first, second = (matrix[:, members.spanning] for matrix in members.matrices)
        return (first, second), members.unused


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
