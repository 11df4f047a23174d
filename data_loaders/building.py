"""The last step of every network format: from numbered ids to a `Network` that does not depend on row order."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from data_loaders.ids.numbering import Numbering, check_size
from data_loaders.text.tables import Table
from ppialign.model.network import Network, Origin


def build_network(
    table: Table,
    names: Sequence[str],
    ends: ArrayLike,
    attributes: Mapping[str, NDArray[Any]] | None = None,
    *,
    declared: Collection[int] = (),
    min_score: float | None = None,
    dropped: Mapping[str, int] | None = None,
    details: Mapping[str, Any] | None = None,
    needs_edges: bool = True,
) -> Network:
    """Nodes are sorted by name. One that has no edge is kept only if the file has `declared` it."""
    ends, dropped = np.asarray(ends, dtype=np.int32).reshape(-1, 2), Counter(dropped)
    if min_score is not None and attributes and "weight" in attributes:
        strong = attributes["weight"] >= min_score
        dropped[f"score below {min_score:g}"] = int((~strong).sum())
        ends, attributes = ends[strong], {name: values[strong] for name, values in attributes.items()}
    used = np.zeros(len(names), bool)
    is_edge = ends[:, 0] != ends[:, 1]
    used[ends if is_edge.all() else ends[is_edge]] = used[list(declared)] = True
    nodes = sorted({names[k] for k in np.flatnonzero(used).tolist()})
    position = dict(zip(nodes, count()))
    # The ids that are left out only stand in self-interactions, which any position turns into loops.
    ends = np.array([position.get(name, 0) for name in names], dtype=np.int32)[ends]
    network = Network.from_indices(nodes or [""], ends, attributes)
    dropped.update(network.origin.dropped)
    if not (network.n_edges if needs_edges else nodes):
        reasons = ", ".join(f"{reason}: {rows:,}" for reason, rows in sorted((+dropped).items()))
        remedy = f"every row was dropped ({reasons}); loosen the filters or check the file"
        raise table.error(f"the network is empty: {remedy if reasons else 'no interactions; give two ids a line'}")
    return replace(
        network, origin=Origin(table.name, None, dict(sorted((+dropped).items())), {} if details is None else details)
    )


class Edges:
    """Collects the edges of a format that is read one at a time."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.index = Numbering()
        self.ends = array("i")

    def node(self, name: object) -> int:
        check_size(self.table, 0, len(self.index))
        return self.index[name]

    def add(self, first: object, second: object) -> None:
        self.ends.append(self.index[first])
        self.ends.append(self.index[second])
        if not len(self.ends) & 0xFFFF:
            check_size(self.table, len(self.ends) // 2, len(self.index))
