"""Sequence hits between two proteomes, and how they join two networks."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.network import Network


@dataclass(frozen=True, eq=False)
class Similarity:
    """Hit k joins `ids[first[k]]` and `ids[second[k]]`, which may be of either species. Higher scores are better."""

    ids: tuple[str, ...]
    first: NDArray[np.integer]
    second: NDArray[np.integer]
    scores: NDArray[np.float64]
    path: str | None = None
    details: Mapping[str, Any] = field(default_factory=dict)  # such as the format or the engine, as JSON values

    @classmethod
    def from_triples(cls, triples: Iterable[tuple[Hashable, Hashable, float]]) -> Similarity:
        index: dict[str, int] = {}
        rows = [(index.setdefault(str(a), len(index)), index.setdefault(str(b), len(index)), s) for a, b, s in triples]
        first, second, scores = np.array(rows, dtype=np.float64).reshape(-1, 3).T
        return cls(tuple(index), first.astype(np.int32), second.astype(np.int32), scores)


def score_matrix(similarity: Any, network1: Network, network2: Network) -> sparse.csr_array:
    """Each pair's best score, with a row for each node of `network1` and a column for each of `network2`.

    `similarity` is a `Similarity`, triples, a mapping from pairs to scores, or a matrix of that shape.
    """
    if sparse.issparse(similarity):
        return sparse.csr_array(similarity)
    in1, in2 = network1.locate(similarity.ids), network2.locate(similarity.ids)
    rows = np.concatenate([in1[similarity.first], in1[similarity.second]])
    columns = np.concatenate([in2[similarity.second], in2[similarity.first]])
    scores = np.tile(similarity.scores, 2)
    joined = np.flatnonzero((rows >= 0) & (columns >= 0) & (scores > 0))
    joined = joined[np.argsort(-scores[joined], kind="stable")]
    best = joined[np.unique(rows[joined] * network2.n_nodes + columns[joined], return_index=True)[1]]
    return sparse.csr_array((scores[best], (rows[best], columns[best])), shape=(network1.n_nodes, network2.n_nodes))
