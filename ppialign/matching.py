"""One-to-one pairs between two networks, from any aligner."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ppialign.network import Network


@dataclass(frozen=True, eq=False, repr=False)
class Matching:
    """Pair k joins node `nodes1[k]` of `network1` and node `nodes2[k]` of `network2`. It may be partial."""

    network1: Network
    network2: Network
    nodes1: NDArray[np.intp]
    nodes2: NDArray[np.intp]
    confidence: NDArray[np.float64] | None = None

    def __len__(self) -> int:
        return len(self.nodes1)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({len(self)} pairs)"

    @property
    def pairs(self) -> list[tuple[Hashable, Hashable]]:
        return [(self.network1.nodes[i], self.network2.nodes[a]) for i, a in zip(self.nodes1, self.nodes2, strict=True)]

    @property
    def mapping(self) -> dict[Hashable, Hashable]:
        return dict(self.pairs)


def as_matching(
    pairs: Matching | Mapping[Hashable, Hashable] | Iterable[tuple[Hashable, Hashable]],
    network1: Network,
    network2: Network,
) -> Matching:
    """Find named pairs in two networks, and refuse them unless they are one-to-one."""
    if isinstance(pairs, Matching):
        pairs = pairs.pairs
    named = list(pairs.items() if isinstance(pairs, Mapping) else pairs)
    return Matching(network1, network2, network1.locate(a for a, _ in named), network2.locate(b for _, b in named))
