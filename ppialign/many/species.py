"""One numbering of the proteins of several networks, which no order of the input affects."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.model.named_networks import check_distinct
from ppialign.model.network import Network


@dataclass(frozen=True, eq=False)
class Species:
    """The networks in an order that their content decides. The proteins of each follow in order of name."""

    names: tuple[str, ...]
    networks: tuple[Network, ...]
    starts: NDArray[np.intp]  # the number of each network's first protein, and that of all proteins
    numbers: tuple[NDArray[np.intp], ...]  # of each network's nodes

    @classmethod
    def of(cls, networks: Mapping[str, Network]) -> Species:
        names = tuple(check_distinct(networks))
        starts = np.cumsum([0, *(networks[name].n_nodes for name in names)])
        numbers = tuple(start + networks[name].name_ranks for start, name in zip(starts, names, strict=False))
        return cls(names, tuple(networks[name] for name in names), starts, numbers)

    def __len__(self) -> int:
        return len(self.names)

    @property
    def proteins(self) -> int:
        return int(self.starts[-1])

    @property
    def of_protein(self) -> NDArray[np.intp]:
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    def span(self, species: int) -> slice:
        return slice(self.starts[species], self.starts[species + 1])

    def matrix(self, blocks: Mapping[tuple[int, int], tuple[NDArray[Any], ...]]) -> sparse.csr_array:
        """The symmetric matrix over all proteins, from the nodes and values of the pairs between each two networks."""
        rows = np.concatenate([self.numbers[s][nodes] for (s, _), (nodes, _, _) in blocks.items()], dtype=np.int32)
        columns = np.concatenate([self.numbers[t][nodes] for (_, t), (_, nodes, _) in blocks.items()], dtype=np.int32)
        values = np.concatenate([values for _, _, values in blocks.values()], dtype=np.float32)
        half = sparse.csr_array((values, (rows, columns)), shape=(self.proteins, self.proteins))
        return sparse.csr_array(half + half.T)

    def interactions(self) -> sparse.csr_array:
        """Those that were not copied between species by homology, and so can vouch for a pair."""
        blocks = {}
        for s, network in enumerate(self.networks):
            edges = network.edges[network.is_direct]
            blocks[s, s] = edges[:, 0], edges[:, 1], np.ones(len(edges))
        return self.matrix(blocks)
