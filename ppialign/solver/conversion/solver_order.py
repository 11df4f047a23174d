"""Two networks as the solver sees them: the smaller gives the rows, and nodes are in an order that leaks nothing."""

from __future__ import annotations

from dataclasses import dataclass
from hashlib import blake2b
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.evidence.candidates import Candidates
from ppialign.evidence.hit_model import log_odds
from ppialign.evidence.scales import first_search_bits
from ppialign.model.hits import Hits, group_maxima
from ppialign.model.network import Network
from ppialign.model.one_to_one import Matching
from ppialign.solver.kergm.problem import Columns, Graph

Item = TypeVar("Item")


@dataclass(frozen=True)
class Side:
    network: Network
    nodes: NDArray[np.intp]  # the network's node at each position
    positions: NDArray[np.intp]  # the inverse

    @classmethod
    def shuffled(cls, network: Network, salt: bytes) -> Side:
        """Order by a salted hash of the names: row order then has no effect, and equal names give nothing away.

        Degree comes first, which keeps the busiest nodes together in cache.
        """
        digests = b"".join(
            blake2b(name.encode(errors="surrogatepass"), digest_size=8, key=salt).digest() for name in network.names
        )
        nodes = np.lexsort((np.frombuffer(digests, "<u8"), -network.degrees))
        return cls(network, nodes, np.argsort(nodes))

    def graph(self) -> Graph:
        return Graph.from_edges(len(self.nodes), self.positions[self.network.edges])

    def direct_graph(self, whole: Graph) -> Graph:
        """Without the edges that were copied from other species by homology, and so vouch for any homologs."""
        direct = self.network.direct_part
        return whole if direct is self.network else Graph.from_edges(len(self.nodes), self.positions[direct.edges])


class SolverOrder:
    def __init__(self, network1: Network, network2: Network, rng: np.random.Generator) -> None:
        self.networks, self.swapped = (network1, network2), network1.n_nodes > network2.n_nodes
        self.rows, self.columns = (Side.shuffled(network, rng.bytes(16)) for network in self._turn(network1, network2))
        self.shape = len(self.rows.nodes), len(self.columns.nodes)

    def _turn(self, first: Item, second: Item) -> tuple[Item, Item]:
        """From the caller's order to the solver's, or back."""
        return (second, first) if self.swapped else (first, second)

    def candidates(self, hits: Hits) -> Candidates:
        """The hits inside the networks, between rows and columns."""
        kept = np.flatnonzero(hits.inside)
        rows, columns = self._turn(hits.rows[kept], hits.columns[kept])
        rows, columns = self.rows.positions[rows], self.columns.positions[columns]
        order = np.argsort(rows * self.shape[1] + columns)
        starts = np.append(0, np.cumsum(np.bincount(rows, minlength=self.shape[0]))).astype(np.int32)
        scores = sparse.csr_array((hits.scores[kept[order]], columns[order].astype(np.int32), starts), shape=self.shape)
        return Candidates(scores, log_odds(hits)[kept[order]], first_search_bits(hits)[kept[order]])

    def nodes(
        self, rows: NDArray[np.integer], columns: NDArray[np.integer]
    ) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Pairs of a row and a column, as nodes of the first network and of the second."""
        return self._turn(self.rows.nodes[rows], self.columns.nodes[columns])

    def image(self, matching: Matching) -> Columns:
        rows, columns = self._turn(matching.nodes1, matching.nodes2)
        image = np.full(self.shape[0], -1)
        image[self.rows.positions[rows]] = self.columns.positions[columns]
        return image

    def matching(self, image: Columns) -> Matching:
        """One pair for each row, in the order of the rows."""
        return Matching(*self.networks, *self.nodes(np.arange(len(image)), image))

    def runners_up(self, ranking: sparse.csr_array, image: Columns) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """For each pair, the next best node of the second network for its first, or -1, and its value."""
        entries = ranking.tocoo()
        other = (entries.col != image[entries.row]) & (entries.data > 0)
        firsts, seconds = self._turn(entries.row[other], entries.col[other])
        side1, side2 = self._turn(self.rows, self.columns)
        values = entries.data[other].astype(np.float64)
        highest = group_maxima(firsts, values, len(side1.nodes))
        best = values == highest[firsts]
        choices = np.full(len(side1.nodes), -1)
        np.maximum.at(choices, firsts[best], seconds[best].astype(np.intp))
        runners_up = np.append(side2.nodes, -1)[choices]
        return (runners_up[image], highest[image]) if self.swapped else (runners_up, highest)
