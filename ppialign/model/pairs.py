"""Pairs of proteins between two networks: what one-to-one and many-to-many results have in common."""

from __future__ import annotations

import os
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from ppialign.errors import InputError
from ppialign.model.levels import SURE
from ppialign.model.network import Network
from ppialign.naming.identifiers import examples
from ppialign.naming.species_order import join

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

SHOWN_PAIRS = 10  # in a notebook

Pair = tuple[Hashable, Hashable]


@dataclass(frozen=True, eq=False, repr=False)
class Pairs:
    """Pair k joins node `nodes1[k]` of `network1` and node `nodes2[k]` of `network2`."""

    network1: Network
    network2: Network
    nodes1: NDArray[np.intp]
    nodes2: NDArray[np.intp]
    confidence: NDArray[np.float64] | None = None
    skipped: tuple[Pair, ...] = field(default=(), kw_only=True)  # given pairs that name a protein outside the networks

    def __len__(self) -> int:
        return len(self.nodes1)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({len(self)} pairs)"

    @property
    def pairs(self) -> list[Pair]:
        return [(self.network1.nodes[i], self.network2.nodes[a]) for i, a in zip(self.nodes1, self.nodes2, strict=True)]

    def _repr_html_(self) -> str:
        shown = (
            self.select(np.arange(min(len(self), SHOWN_PAIRS))).to_frame().replace("", None).dropna(axis=1, how="all")
        )
        sure = "" if self.confidence is None else f", of which {(self.confidence >= SURE).sum():,} reach {SURE}"
        return f"<b>{type(self).__name__}</b> of {len(self):,} pairs{sure}{shown.fillna('').to_html(index=False)}"

    def table(self) -> dict[str, list[object]]:
        """The columns of the table that the command line writes for these pairs, by name."""
        first, second = self.network1, self.network2
        columns = {
            "protein1": pick(first.names, self.nodes1),
            "protein2": pick(second.names, self.nodes2),
            "confidence": self.confidence,
            "name1": pick(first.labels, self.nodes1),
            "name2": pick(second.labels, self.nodes2),
        }
        return {name: _cells(values, len(self)) for name, values in self._completed(columns).items()}

    def _completed(self, columns: dict[str, Any]) -> dict[str, Any]:
        """All columns in their order. One without values is None."""
        return columns

    def to_frame(self) -> pd.DataFrame:
        """The pairs as a table.

        Returns:
            One row a pair, with the columns of alignment.tsv or of counterparts.tsv.

        >>> from ppialign import align
        >>> found = align(Network.from_edges([("a", "b")]), Network.from_edges([("x", "y")]), anchors={"a": "y"})
        >>> found.to_frame().loc[0, ["protein1", "protein2", "evidence"]].tolist()
        ['a', 'y', 'anchor']
        """
        import pandas as pd

        return pd.DataFrame(self.table())

    def to_networkx(self) -> nx.Graph:
        """The network that the two species share.

        Returns:
            A graph with a node for each pair, which carries the pair's columns, and an edge between two pairs whose
            proteins interact in both networks.

        >>> from ppialign import align
        >>> found = align(Network.from_edges([("a", "b")]), Network.from_edges([("x", "y")]), anchors={"a": "y"})
        >>> list(found.to_networkx().edges)
        [(('a', 'y'), ('b', 'x'))]
        """
        import networkx as nx

        graph, pairs, table = nx.Graph(), self.pairs, self.table()
        graph.add_nodes_from((pair, {name: own[k] for name, own in table.items()}) for k, pair in enumerate(pairs))
        first = self.network1.adjacency[self.nodes1][:, self.nodes1]
        shared = first.multiply(self.network2.adjacency[self.nodes2][:, self.nodes2])
        graph.add_edges_from((pairs[one], pairs[other]) for one, other in zip(*shared.nonzero(), strict=True))
        return graph

    def lookup(self, name: Hashable) -> Self:
        """The pairs of one protein.

        Args:
            name: any id or readable name, in either network. One that neither knows is an `InputError`.

        Returns:
            Its pairs, in their order. There are none if it has no partner.

        >>> from ppialign import align
        >>> found = align(Network.from_edges([("a", "b")]), Network.from_edges([("x", "y")]), anchors={"a": "y"})
        >>> found.lookup("x").pairs
        [('b', 'x')]
        """
        sides = (self.network1, self.nodes1), (self.network2, self.nodes2)
        found = [nodes == network.index(name) for network, nodes in sides if name in network]
        if not found:
            raise InputError(f"{examples([name])} names no single protein of either network")
        return self.select(np.any(found, axis=0))

    def select(self, kept: NDArray[Any]) -> Self:
        """Keep the pairs that a mask or an array of positions picks."""
        arrays: dict[str, Any] = {name: own[kept] for name, own in vars(self).items() if isinstance(own, np.ndarray)}
        return replace(self, **arrays)

    def confident(self, min_confidence: float) -> Self:
        """Keep the pairs whose confidence is at least `min_confidence`."""
        if self.confidence is None:
            raise InputError("these pairs have no confidence")
        return self.select(self.confidence >= min_confidence)


def pick(texts: Sequence[str] | None, nodes: NDArray[np.intp]) -> list[object]:
    """The text of each node, or "" for -1 and where there are none."""
    return [texts[node] if node >= 0 else "" for node in nodes.tolist()] if texts else [""] * len(nodes)


def _cells(column: Any, length: int) -> list[object]:
    if column is None or isinstance(column, list):
        return column or [None] * length
    return (column.round(4) if column.dtype.kind == "f" else column).tolist()


def as_pairs(pairs: Any) -> list[Pair]:
    if isinstance(pairs, str | os.PathLike):
        raise InputError("expected pairs of proteins, found a path; read it with data_loaders.read_matching")
    if hasattr(pairs, "itertuples"):
        pairs = pairs.iloc[:, :2].itertuples(index=False)
    try:
        items = pairs.items() if hasattr(pairs, "items") else pairs
        named = [(a, b) for a, b in ([pair] if isinstance(pair, str) else pair for pair in items)]
    except (TypeError, ValueError):
        raise InputError("expected pairs of proteins: a mapping, or a list such as [('a', 'x'), ('b', 'y')]") from None
    return named


def locate_pairs(named: list[Pair], network1: Network, network2: Network) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    index: dict[str, int] = {}
    ends = np.array([index.setdefault(str(name), len(index)) for pair in named for name in pair], dtype=np.intp)
    return join(list(index), ends[::2], ends[1::2], (network1, network2))


def distinct_rows(
    keys: NDArray[np.intp], rows: NDArray[np.intp], confidence: NDArray[np.float64] | None
) -> NDArray[np.intp]:
    """Of `rows`, the most confident one for each key, in their order."""
    if confidence is not None:
        rows = rows[np.argsort(-confidence[rows], kind="stable")]
    return np.sort(rows[np.unique(keys[rows], return_index=True)[1]])
