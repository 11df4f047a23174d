"""Count the edges that a matching conserves."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ppialign.model.network import Network
from ppialign.model.one_to_one import Matching


@dataclass(frozen=True)
class Conservation:
    """The counts behind EC, ICS and S3. The smaller network has fewer nodes, and is the first on a tie."""

    conserved_edges: int
    smaller_edges: int
    induced: int  # edges of the larger network between aligned nodes

    @property
    def ec(self) -> float:
        return self.conserved_edges / max(self.smaller_edges, 1)

    @property
    def ics(self) -> float:
        return self.conserved_edges / max(self.induced, 1)

    @property
    def s3(self) -> float:
        return self.conserved_edges / max(self.smaller_edges + self.induced - self.conserved_edges, 1)


def conserved_edges(matching: Matching) -> NDArray[np.bool_]:
    """For each edge of the first network, whether its ends are paired with the ends of an edge of the second."""
    size = matching.network2.n_nodes
    a, b = matching.partners[matching.network1.edges].T
    wanted = np.minimum(a, b) * size + np.maximum(a, b)  # negative if an end has no partner
    present = np.append(matching.network2.edges.astype(np.int64) @ [size, 1], size * size)
    paired, found = np.flatnonzero(wanted >= 0), np.zeros(len(wanted), np.bool_)
    order = paired[np.argsort(wanted[paired])]  # sorted keys are found in cache
    found[order] = present[np.searchsorted(present, wanted[order])] == wanted[order]
    return found


def induced_edges(network: Network, nodes: NDArray[np.intp]) -> int:
    """How many edges join two of these nodes."""
    chosen = np.zeros(network.n_nodes, dtype=np.bool_)
    chosen[nodes] = True
    return int(np.count_nonzero(chosen[network.edges[:, 0]] & chosen[network.edges[:, 1]]))


def conservation(matching: Matching, is_conserved: NDArray[np.bool_] | None = None) -> Conservation:
    """`is_conserved` is the result of `conserved_edges`, if the caller has it already."""
    smaller, larger, image = matching.network1, matching.network2, matching.nodes2
    if smaller.n_nodes > larger.n_nodes:
        smaller, larger, image = larger, smaller, matching.nodes1
    is_conserved = conserved_edges(matching) if is_conserved is None else is_conserved
    return Conservation(int(is_conserved.sum()), smaller.n_edges, induced_edges(larger, image))
