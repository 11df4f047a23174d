"""An undirected network of proteins, without loops or repeated edges."""

from __future__ import annotations

import html
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from ppialign.errors import InputError
from ppialign.model.edge_arrays import checked_attribute, from_frame, from_matrix, from_networkx
from ppialign.naming.aliases import as_aliases
from ppialign.naming.identifiers import AMBIGUOUS, UNKNOWN, examples, is_plain, resolve, short_forms, taxon_of

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

SHOWN_HUBS = 5


@dataclass(frozen=True)
class Origin:
    """Where a network came from, and what was left out on the way."""

    path: str | None = None
    format: str | None = None
    dropped: Mapping[str, int] = field(default_factory=dict)  # reason -> rows
    details: Mapping[str, Any] = field(default_factory=dict)  # facts of the format, as JSON values


@dataclass(frozen=True, eq=False)
class Network:
    """An undirected network. Build one with `from_edges`, `from_indices`, `as_network` or `read_network`.

    Args:
        nodes: The proteins' ids.
        edges: One row (i, j) of positions an edge, with i < j, sorted.
        edge_attributes: One value or row an edge, by name. STRING's "direct" is 1 where the edge holds without
            evidence from other species.
        labels, descriptions: A readable name and a description for each node, "" where there is none.
        origin: How the network was read.
        aliases: The position of the node that each other id names, or AMBIGUOUS.

    >>> network = Network.from_edges([("ACT1", "COF1"), ("COF1", "AIP1")])
    >>> network, "ACT1" in network, network.neighbours("COF1")
    (Network(3 nodes, 2 edges), True, ['ACT1', 'AIP1'])
    """

    nodes: tuple[Hashable, ...]
    edges: NDArray[np.int32]
    edge_attributes: Mapping[str, NDArray[np.float64]] = field(default_factory=dict)
    labels: tuple[str, ...] | None = None
    origin: Origin = Origin()
    aliases: Mapping[str, int] = field(default_factory=dict)
    descriptions: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        if len(self._positions) < self.n_nodes:
            twins = examples(name for name, count in Counter(self.names).items() if count > 1)
            raise InputError(f"several nodes are written alike ({twins}), as 1 and '1' are; give each its own name")

    @classmethod
    def from_edges(cls, edges: Iterable[Sequence[Any]], nodes: Iterable[Hashable] = ()) -> Network:
        """Build a network from rows (a, b) or (a, b, weight).

        Args:
            edges: The rows. Loops and repeats are dropped.
            nodes: Proteins that come first, and that need no edge.

        Returns:
            The network, with its nodes in the order in which they appear.

        >>> Network.from_edges([("a", "b", 0.9)], nodes="c").nodes
        ('c', 'a', 'b')
        """
        rows = list(edges)
        if any(isinstance(row, str) for row in rows) or {len(row) for row in rows} not in (set(), {2}, {3}):
            raise InputError("expected every edge to be (a, b), or every edge to be (a, b, weight)")
        index = {node: position for position, node in enumerate(dict.fromkeys(nodes))}
        ends = [(index.setdefault(row[0], len(index)), index.setdefault(row[1], len(index))) for row in rows]
        weights = {"weight": [row[2] for row in rows]} if rows and len(rows[0]) == 3 else None
        return cls.from_indices(tuple(index), ends, weights)

    @classmethod
    def from_indices(
        cls, nodes: Sequence[Hashable], ends: ArrayLike, edge_attributes: Mapping[str, ArrayLike] | None = None
    ) -> Network:
        """Build a network from pairs of positions in `nodes`.

        Args:
            nodes: The ids.
            ends: Two positions a row.
            edge_attributes: One value or row for each row of `ends`. A repeated edge keeps the largest.

        Returns:
            The network. Its `origin` counts the loops and repeats that were dropped.

        >>> Network.from_indices("ab", [(0, 1), (1, 0)], {"weight": [2, 3]}).edge_attributes
        {'weight': array([3.])}
        """
        first, second = _positions(ends, len(nodes)).T
        keys = np.minimum(first, second).astype(np.int32 if len(nodes) ** 2 < 2**31 else np.int64, copy=False)
        keys *= len(nodes)
        keys += np.maximum(first, second)
        keys[first == second] = -1
        loops, rows = int((keys < 0).sum()), len(keys)
        order = quick_argsort(keys)[loops:] if edge_attributes else None
        keys.sort()
        keys = keys[loops:]
        is_new = np.concatenate([np.ones(min(len(keys), 1), bool), keys[1:] != keys[:-1]])
        keys = keys[is_new]
        edges = np.empty((len(keys), 2), np.int32)
        np.divmod(keys, max(len(nodes), 1), out=(edges[:, 0], edges[:, 1]), casting="unsafe")
        del keys  # the peak of memory for a large file is here
        attributes = {
            name: np.maximum.reduceat(checked_attribute(name, values, rows)[order], np.flatnonzero(is_new)).astype(
                np.float64
            )
            for name, values in (edge_attributes or {}).items()
        }
        dropped = {"self-interaction": loops, "repeated interaction": rows - loops - len(edges)}
        return cls(tuple(nodes), edges, attributes, origin=Origin(dropped={k: n for k, n in dropped.items() if n}))

    def __repr__(self) -> str:
        return f"Network({self.n_nodes} nodes, {self.n_edges} edges)"

    def _repr_html_(self) -> str:
        hubs = np.argsort(-self.degrees, kind="stable")[:SHOWN_HUBS].tolist()
        labels = self.labels or self.names
        facts = {
            "File": f"{self.origin.path} ({self.origin.format})" if self.origin.path else "",
            "Ids": examples(self.names),
            "Hubs": ", ".join(f"{labels[k] or self.names[k]} ({self.degrees[k]:,})" for k in hubs),
            "Edge attributes": ", ".join(self.edge_attributes),
            "Rows dropped": "; ".join(f"{reason} {rows:,}" for reason, rows in self.origin.dropped.items()),
        }
        rows = "".join(f"<tr><th>{name}</th><td>{html.escape(text)}</td></tr>" for name, text in facts.items() if text)
        return f"<b>Network</b> of {self.n_nodes:,} proteins and {self.n_edges:,} interactions<table>{rows}</table>"

    def __contains__(self, name: Hashable) -> bool:
        return self._lookup(str(name)) >= 0

    @property
    def n_nodes(self) -> int:
        return len(self.nodes)

    @property
    def n_edges(self) -> int:
        return len(self.edges)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The nodes as text."""
        return tuple(map(str, self.nodes))

    @cached_property
    def name_order(self) -> NDArray[np.intp]:
        """The nodes in order of name. Starting from it keeps the order of a file's rows out of every result."""
        return np.array(sorted(range(self.n_nodes), key=self.names.__getitem__), np.intp)

    @cached_property
    def name_ranks(self) -> NDArray[np.intp]:
        return np.argsort(self.name_order)

    @property
    def is_direct(self) -> NDArray[np.bool_]:
        """Whether each edge holds without evidence copied from other species. All do where the file cannot tell."""
        return self.edge_attributes["direct"] > 0 if "direct" in self.edge_attributes else np.ones(self.n_edges, bool)

    @property
    def hides_transfer(self) -> bool:
        """Whether it is from a file of STRING's that does not tell transferred evidence from direct."""
        return "transferred_share" in self.origin.details and "direct" not in self.edge_attributes

    @property
    def direct_part(self) -> Network:
        """The network with its direct edges alone."""
        kept = self.is_direct
        return self if kept.all() else replace(self, edges=self.edges[kept], edge_attributes={})

    @cached_property
    def degrees(self) -> NDArray[np.intp]:
        return np.bincount(self.edges.ravel(), minlength=self.n_nodes)

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        """The symmetric matrix with a one for each edge."""
        ends = self.edges.T.ravel(), self.edges[:, ::-1].T.ravel()
        return sparse.csr_array((np.ones(2 * self.n_edges, np.float32), ends), shape=(self.n_nodes, self.n_nodes))

    def with_proteins(self, ids: Iterable[str], labels: Mapping[str, str] | None = None) -> Network:
        """Add the proteins that it lacks, without edges. Its own nodes keep their positions.

        Args:
            ids: The proteins. The new ones follow in order of name.
            labels: Readable names, by id.

        Returns:
            The wider network, or this one if it has them all.

        >>> Network.from_edges([("a", "b")]).with_proteins(["c", "a"]).nodes
        ('a', 'b', 'c')
        """
        ids = sorted(set(ids))
        if not (new := tuple(compress(ids, (self.locate(ids) < 0).tolist()))):
            return self
        names = (*(self.labels or [""] * self.n_nodes), *((labels or {}).get(name, "") for name in new))
        descriptions = self.descriptions and self.descriptions + ("",) * len(new)
        return replace(self, nodes=self.nodes + new, labels=names if any(names) else None, descriptions=descriptions)

    def locate(self, ids: Iterable[Hashable]) -> NDArray[np.intp]:
        """The position of the node that each id names, or -1 if it names none or several.

        Args:
            ids: A node's own id comes first, then its aliases, then either without a taxon prefix, tags or a version.

        Returns:
            One position an id.

        >>> Network.from_edges([("4932.YFL039C", "4932.YLL050C")]).locate(["YLL050C", "TP53"]).tolist()
        [1, -1]
        """
        own = self._positions.get
        found = [own(name) if name in self._positions else self._search(name) for name in map(str, ids)]
        return np.maximum(np.array(found, dtype=np.intp), UNKNOWN)

    def is_ambiguous(self, name: Hashable) -> bool:
        """Whether an id names several nodes."""
        return str(name) not in self._positions and self._search(str(name)) == AMBIGUOUS

    def index(self, name: Hashable) -> int:
        """Find one protein as a person names it.

        Args:
            name: Whatever `locate` finds, or a readable name. Letter case counts only if it tells proteins apart.

        Returns:
            The position of its node. An unknown or ambiguous name is an `InputError`.

        >>> Network(("YFL039C",), np.empty((0, 2), np.int32), labels=("ACT1",)).index("act1")
        0
        """
        if (node := self._lookup(str(name))) == AMBIGUOUS:
            raise InputError(f"{examples([name])} names several proteins; use the network's own id")
        if node == UNKNOWN:
            raise InputError(f"{examples([name])} is not in the network, whose ids look like {examples(self.names)}")
        return node

    def neighbours(self, name: Hashable) -> list[Hashable]:
        """The partners of a protein.

        Args:
            name: An id, an alias or a readable name.

        Returns:
            Their ids, in the order of the nodes.

        >>> Network.from_edges([("a", "b"), ("c", "a")]).neighbours("a")
        ['b', 'c']
        """
        return [self.nodes[k] for k in sorted(self.adjacency[[self.index(name)]].indices.tolist())]

    def to_frame(self) -> pd.DataFrame:
        """The edges as a table, which `as_network` takes back.

        Returns:
            One row an edge: `protein1`, `protein2`, the edge attributes, and `name1` and `name2` if there are names.

        >>> Network.from_edges([("a", "b", 0.9)]).to_frame()
          protein1 protein2  weight
        0        a        b     0.9
        """
        import pandas as pd

        def ends(prefix: str, values: Sequence[Hashable] | None) -> dict[str, Any]:
            column = pd.Series(values or (), dtype=object).infer_objects().to_numpy()
            return {f"{prefix}{side + 1}": column[self.edges[:, side]] for side in (0, 1) if values}

        attributes = {
            name: values if values.ndim == 1 else list(values) for name, values in self.edge_attributes.items()
        }
        return pd.DataFrame(ends("protein", self.nodes) | attributes | ends("name", self.labels))

    def to_networkx(self) -> nx.Graph:
        """The network as a NetworkX graph.

        Returns:
            A graph with the edge attributes, whose nodes have a `name` and a `description` where these are known.

        >>> Network.from_edges([("a", "b", 0.9)]).to_networkx().edges["a", "b"]
        {'weight': 0.9}
        """
        import networkx as nx

        graph = nx.Graph()
        graph.add_nodes_from(self.nodes)
        for key, texts in ("name", self.labels), ("description", self.descriptions):
            nx.set_node_attributes(graph, {self.nodes[k]: text for k, text in enumerate(texts or ()) if text}, key)
        columns = {name: values.tolist() for name, values in self.edge_attributes.items()}
        graph.add_edges_from(
            (self.nodes[i], self.nodes[j], {name: values[k] for name, values in columns.items()})
            for k, (i, j) in enumerate(self.edges.tolist())
        )
        return graph

    def _lookup(self, name: str) -> int:
        node = self._positions[name] if name in self._positions else self._search(name)
        return self._readable.get(name, self._readable.get(name.casefold(), node)) if node < 0 else node

    def _search(self, name: str) -> int:
        if (node := self.aliases.get(name)) is not None:
            return node
        if is_plain(name):
            return self._short_forms.get(name, UNKNOWN)
        if (taxon := taxon_of(name)) and taxon.isdigit() and self._taxa and taxon not in self._taxa:
            return UNKNOWN  # 9606.CDC42 is not 4932.CDC42
        tables = self._positions, self.aliases, self._short_forms
        for form in name, *short_forms(name):
            for table in tables:
                if form in table:
                    return table[form]
        return UNKNOWN

    @cached_property
    def _readable(self) -> dict[str, int]:
        """The readable names as they are, and these and the ids in lower case."""
        exact = [(label, node, 0) for node, label in enumerate(self.labels or ()) if label]
        ids = ((form, node, 0) for node, name in enumerate(self.names) for form in (name, *short_forms(name)))
        return resolve([*exact, *((name.casefold(), node, 1) for name, node, _ in (*exact, *ids))])

    @cached_property
    def _positions(self) -> dict[str, int]:
        return dict(zip(self.names, range(self.n_nodes), strict=True))

    @cached_property
    def _short_forms(self) -> dict[str, int]:
        known = enumerate((self._positions.items(), as_aliases(self.aliases).punctuated()))
        return resolve((form, node, rank) for rank, ids in known for id_, node in ids for form in short_forms(id_))

    @cached_property
    def _taxa(self) -> set[str]:
        return {taxon for taxon in map(taxon_of, self.names) if taxon and taxon.isdigit()}


def quick_argsort(keys: NDArray[np.integer]) -> NDArray[np.int64]:
    """Sorting 32-bit keys with their positions in the low bits is six times as fast as NumPy's argsort."""
    if keys.dtype != np.int32:
        return np.argsort(keys)
    packed = np.left_shift(keys, 32, dtype=np.int64)
    packed |= np.arange(len(keys), dtype=np.uint32)
    packed.sort()
    packed &= 0xFFFFFFFF
    return packed


def _positions(ends: ArrayLike, n_nodes: int) -> NDArray[np.integer]:
    array = np.asarray(ends)
    if not array.size:
        return np.empty((0, 2), np.int32)
    if array.dtype.kind not in "iu" or array.shape[1:] != (2,) or array.min() < 0 or array.max() >= n_nodes:
        raise InputError(f"expected each edge as two whole numbers from 0 to {n_nodes - 1}")
    return array.astype(np.int32, copy=False)


def as_network(graph: Any) -> Network:
    """Take a network in any usual form.

    Args:
        graph: A `Network`, a NetworkX graph, a symmetric matrix, or a data frame with one row an edge. The frame's
            column names say where the proteins and the weight are, as a file's header does.

    Returns:
        A network with at least one node.

    >>> import pandas as pd
    >>> as_network(pd.DataFrame({"score": [0.9], "bait": ["a"], "prey": ["b"]})).nodes
    ('a', 'b')
    """
    if isinstance(graph, Network):
        network = graph
    elif sparse.issparse(graph) or isinstance(graph, np.ndarray):
        network = Network.from_indices(*from_matrix(graph))
    elif hasattr(graph, "is_multigraph"):
        network = Network.from_indices(*from_networkx(graph))
    elif hasattr(graph, "itertuples"):
        parts, dropped = from_frame(graph)
        network = Network.from_indices(*parts)
        network = replace(network, origin=Origin(dropped={**dropped, **network.origin.dropped}))
    else:
        expected = "expected a Network, a NetworkX graph, a data frame or a SciPy sparse matrix"
        remedy = "read a file with data_loaders.read_network, or give pairs to Network.from_edges"
        raise InputError(f"{expected}, found {type(graph).__name__}; {remedy}")
    if not network.n_nodes:
        raise InputError("the network is empty; give one with at least one node")
    return network
