"""The last step of every network format: from numbered ids to a `Network` that does not depend on row order."""

from __future__ import annotations

from array import array
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from data_loaders.ids.numbering import Numbering, check_size
from data_loaders.text.tables import Table
from ppialign.model.network import Network, Origin
from ppialign.model.screening import screen

_NO_ROWS = np.empty((0, 2), np.int32)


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
    unwanted: Mapping[str, NDArray[np.bool_]] | None = None,
    filtered: NDArray[np.int32] = _NO_ROWS,
    marked: Mapping[str, NDArray[np.bool_]] | None = None,
    stated: Mapping[str, str] | None = None,
) -> Network:
    """Nodes are sorted by name. One that has no edge is kept only if the file has `declared` it.

    `dropped` counts the rows that are gone already, and `filtered` has the ends of those that a filter removed.
    `unwanted` marks the rows that further filters remove. `marked` and `stated` are as for `screen`.
    """
    ends, attributes = np.asarray(ends, dtype=np.int32).reshape(-1, 2), attributes or {}
    weights, filters = attributes.get("weight"), dict(unwanted or {})
    names, is_protein, kept, counts, found = screen(names, ends, None if min_score == 0 else weights, marked, stated)
    counts.update(dropped)
    if min_score is not None and weights is not None:
        filters[f"score below {min_score:g}"] = weights < min_score
    are_interactions = kept.copy()
    for cause, rows in filters.items():
        counts[cause] += int((kept & rows).sum())
        kept &= ~rows
    if not kept.all():  # compress is several times as fast as indexing, on rows of two
        filtered = np.concatenate([filtered, ends.compress(are_interactions & ~kept, axis=0)])
        ends = ends.compress(kept, axis=0)
        attributes = {name: values.compress(kept) for name, values in attributes.items()}
    used = np.zeros(len(names), bool)
    is_edge = ends[:, 0] != ends[:, 1]
    used[ends if is_edge.all() else ends.compress(is_edge, axis=0)] = used[list(declared)] = True
    nodes = sorted({names[k] for k in np.flatnonzero(used & is_protein).tolist()})
    position = dict(zip(nodes, count()))
    # The ids that are left out only stand in self-interactions, which any position turns into loops.
    ends = np.array([position.get(name, 0) for name in names], dtype=np.int32)[ends]
    network = Network.from_indices(nodes or [""], ends, attributes)
    counts.update(network.origin.dropped)
    dropped = dict(sorted((+counts).items()))
    if not network.n_edges:
        reasons = ", ".join(f"{reason}: {rows:,}" for reason, rows in dropped.items())
        remedy = f"every row was dropped ({reasons}); loosen the filters or check the file"
        raise table.error(f"the network is empty: {remedy if reasons else 'no interactions; give two ids a line'}")
    details = {**(details or {}), **found, **_cost(network, position, names, filtered)}
    return replace(network, origin=Origin(table.name, None, dropped, details))


def _cost(network: Network, position: dict[str, int], names: list[str], rows: NDArray[np.int32]) -> dict[str, Any]:
    """The interactions and the proteins that only some filtered rows have."""
    if not len(rows):
        return {}
    index = dict(position)
    nodes = np.array([index.setdefault(name, len(index)) for name in names], np.int32)
    whole = Network.from_indices(tuple(index), np.concatenate([network.edges, nodes[rows]]))
    interactions = whole.n_edges - network.n_edges
    lost = {"interactions": interactions, "proteins": int(np.count_nonzero(whole.degrees[network.n_nodes :]))}
    return {"filtered_out": lost} if interactions else {}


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
