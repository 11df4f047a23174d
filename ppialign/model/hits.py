"""Hits joined to two networks: positive scores, of which higher is better, between positions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.errors import InputError
from ppialign.model.network import Network
from ppialign.model.score_types import SCORE_TYPES
from ppialign.model.similarity import Similarity, as_similarity
from ppialign.naming.species_order import join_with_outsiders, no_match
from ppialign.runtime.types import Doubles

CANDIDATES = 64  # for each protein; a dense matrix is cut to these, and the aligner looks no further
SEARCH_SPACE = 2e9  # a protein of 400 residues against a proteome of 5 million: e-value = space / 2^bits
SMALLEST_EVALUE = 1e-180  # BLAST writes 0 below this
WORST_SHARE = 0.01  # of the range of distances: the score that the longest one keeps
MOSTLY_NEGATIVE = 0.9  # cosines are negative half the time at most, and logarithms of e-values nearly always
BLOCK_ENTRIES = 4_000_000  # of a dense matrix, copied at a time

_READ_AS = {"evalue": "bits", "distance": "similarity"}  # what `_higher_is_better` makes of them


@dataclass(frozen=True, eq=False, repr=False)
class Hits:
    """Hit k joins `rows[k]` and `columns[k]`. They are distinct, and sorted by row and then by column.

    A position from `shape` onwards is a protein outside its network, which still counts as a rival. Its id is
    `outside_ids[position - size]`.
    """

    shape: tuple[int, int]
    rows: NDArray[np.intp]
    columns: NDArray[np.intp]
    scores: Doubles
    z_scores: Doubles  # NaN, except for hits of the second search
    score_type: str  # "bits", "structure", "orthologs", or "similarity" for an unknown scale
    outside_ids: Sequence[str] = ()

    @classmethod
    def best_of(
        cls,
        shape: tuple[int, int],
        rows: NDArray[Any],
        columns: NDArray[Any],
        scores: Doubles,
        z_scores: Doubles,
        score_type: str,
    ) -> Hits:
        """Keep the best score of a pair that is named several times."""
        keys = (rows.astype(np.int64) << 32) + columns
        order = np.argsort(keys)
        starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        best, z_scores = (np.maximum.reduceat(values[order], starts) for values in (scores, z_scores))
        keys = keys[order[starts]]
        return cls(shape, keys >> 32, keys & 0xFFFFFFFF, best, z_scores, score_type)

    def __len__(self) -> int:
        return len(self.scores)

    def __repr__(self) -> str:
        return f"Hits({len(self)} pairs)"

    @property
    def are_bits(self) -> bool:
        """Whether the scores are on BLAST's scale."""
        return self.score_type == "bits"

    @cached_property
    def inside(self) -> NDArray[np.bool_]:
        """Whether both proteins are in the networks."""
        return (self.rows < self.shape[0]) & (self.columns < self.shape[1])

    @cached_property
    def ordinary(self) -> NDArray[np.bool_]:
        """Whether a hit is not of the second search."""
        return np.isnan(self.z_scores)

    @cached_property
    def matrix(self) -> sparse.csr_array:
        """The scores of the ordinary hits inside the networks."""
        return self.as_matrix(self.scores, self.ordinary)

    @cached_property
    def best_scores(self) -> tuple[Doubles, Doubles]:
        """For each hit, the best ordinary score of each of its proteins, or its own if that is higher."""
        scores = self.scores * self.ordinary
        first, second = (
            np.maximum(group_maxima(ends, scores)[ends], self.scores) for ends in (self.rows, self.columns)
        )
        return first, second

    @cached_property
    def relative_scores(self) -> Doubles:
        """Each score over the geometric mean of its two proteins' best scores: 1 if it is the best of both."""
        first, second = self.best_scores
        return self.scores / np.sqrt(first) / np.sqrt(second)

    @cached_property
    def reciprocal_best(self) -> NDArray[np.bool_]:
        """Whether an ordinary hit is the one best of both its proteins, among those outside the networks too."""
        found = self.ordinary.copy()
        for ends, best in zip((self.rows, self.columns), self.best_scores, strict=True):
            found &= (self.scores == best) & (np.bincount(ends, self.ordinary & (self.scores == best))[ends] == 1)
        return found

    def as_matrix(self, values: NDArray[Any], kept: NDArray[np.bool_] | bool = True) -> sparse.csr_array:
        """One value a hit, as a matrix over the networks' nodes."""
        kept = self.inside & kept
        starts = np.append(0, np.cumsum(np.bincount(self.rows[kept], minlength=self.shape[0]))).astype(np.int32)
        return sparse.csr_array((values[kept], self.columns[kept].astype(np.int32), starts), shape=self.shape)

    def at(self, values: NDArray[Any], rows: NDArray[np.integer], columns: NDArray[np.integer]) -> NDArray[Any]:
        """From one value a hit to one for each of the given pairs. A pair without a hit gets 0."""
        keys = np.append((self.rows << 32) + self.columns, np.iinfo(np.int64).max)
        wanted = (rows.astype(np.int64) << 32) + columns
        found = np.searchsorted(keys, wanted)
        return np.append(values, np.zeros(1, values.dtype))[np.where(keys[found] == wanted, found, -1)]

    def select(self, kept: NDArray[np.bool_]) -> Hits:
        return replace(self, **{name: getattr(self, name)[kept] for name in ("rows", "columns", "scores", "z_scores")})

    def mirrored(self) -> Hits:
        """The same hits with the networks exchanged."""
        turned = self.best_of(self.shape[::-1], self.columns, self.rows, self.scores, self.z_scores, self.score_type)
        return replace(turned, outside_ids=self.outside_ids)

    def outsiders(self, side: int) -> list[str]:
        """The ids of the proteins outside network 0 or 1 that have a hit."""
        ends, size = (self.rows, self.columns)[side], self.shape[side]
        return [self.outside_ids[k] for k in np.unique(ends[ends >= size] - size).tolist()]

    def widened(self, first: Network, second: Network) -> Hits:
        """The hits between networks that begin with the nodes of ours, and also have all the `outsiders`."""
        ends = []
        for side, (network, own) in enumerate(((first, self.rows), (second, self.columns))):
            is_outside, nodes = own >= self.shape[side], own.copy()
            nodes[is_outside] = network.locate(self.outsiders(side))[np.unique(own[is_outside], return_inverse=True)[1]]
            ends.append(nodes)
        shape = first.n_nodes, second.n_nodes
        return self.best_of(shape, ends[0], ends[1], self.scores, self.z_scores, self.score_type)

    def candidates(self) -> Hits:
        """The hits among the best of either protein. A tie across the cut goes whole, so that no order decides."""
        kept = np.zeros(len(self), np.bool_)
        for ends in self.rows, self.columns:
            counts = np.bincount(ends)
            crowded, cut = np.flatnonzero(counts > CANDIDATES), np.zeros(len(counts))
            among = np.flatnonzero(counts[ends] > CANDIDATES)
            ranked = among[np.lexsort((-self.scores[among], ends[among]))]
            cut[crowded] = self.scores[ranked[np.cumsum(counts[crowded]) - counts[crowded] + CANDIDATES]]
            kept |= self.scores > cut[ends]
        return self if kept.all() else self.select(kept)

    def coverage(self) -> list[dict[str, float]]:
        """For each network, how many of its proteins have a hit in the other."""
        counts = (int(np.count_nonzero(np.bincount(ends))) for ends in self.matrix.nonzero())
        sides = zip(self.shape, counts, strict=True)
        return [{"proteins": size, "with_hit": count, "share_with_hit": count / size} for size, count in sides]


NO_HITS = Hits((0, 0), np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0), np.empty(0), "similarity")


def group_maxima(groups: NDArray[np.integer], values: NDArray[Any], size: int = 0) -> Doubles:
    """The largest value of each group, or 0."""
    maxima = np.zeros(max(groups.max(initial=-1) + 1, size))
    np.maximum.at(maxima, groups, values.astype(np.float64, copy=False))
    return maxima


def join_hits(similarity: Any, network1: Network, network2: Network, score_type: str | None = None) -> Hits:
    """Take `Hits`, what `as_similarity` takes, or a matrix with a row for each node of `network1`."""
    if isinstance(similarity, Hits):
        return similarity
    if score_type not in (None, *SCORE_TYPES):
        raise InputError(f"score_type must be one of {', '.join(SCORE_TYPES)}; found {score_type!r}")
    shape = network1.n_nodes, network2.n_nodes
    if sparse.issparse(similarity) or (isinstance(similarity, np.ndarray) and similarity.dtype.kind in "biuf"):
        source, kind = "similarity matrix", score_type or "similarity"
        rows, columns, values = _entries(similarity, shape, kind)
        z_scores, ids = np.full(len(values), np.nan), tuple[str, ...]()
    else:
        hits = as_similarity(similarity, score_type)
        source, kind, ids = hits.path or "similarity", hits.score_type, hits.ids
        rows, columns, values, z_scores = _joined(hits, (network1, network2), source)
    scores = _higher_is_better(values, kind)
    if (values < 0).sum() > MOSTLY_NEGATIVE * len(values):
        remedy = "turn their sign if lower is better, as for logarithms of e-values, or else shift them above 0"
        raise InputError(f"{source}: nearly all scores are negative; {remedy}")
    all_tied = isinstance(similarity, np.ndarray) and not len(values) and similarity.any()
    if not (all_tied or (scores[(rows < shape[0]) & (columns < shape[1])] > 0).any()):
        raise InputError(f"{source}: no hit has a score above 0; leave the similarity out to align by topology alone")
    kept = scores > 0
    joined = Hits.best_of(shape, rows[kept], columns[kept], scores[kept], z_scores[kept], _READ_AS.get(kind, kind))
    return replace(joined, outside_ids=ids)


def _joined(
    hits: Similarity, networks: tuple[Network, Network], source: str
) -> tuple[NDArray[np.intp], NDArray[np.intp], Doubles, Doubles]:
    if not (valid := _are_valid(hits.scores, hits.score_type)).all():
        k = valid.argmin()
        found = f"the hit {hits.ids[hits.first[k]]} {hits.ids[hits.second[k]]} scores {hits.scores[k]}"
        raise InputError(f"{source}: {found}; {_expected(hits.score_type)}")
    rows, columns = join_with_outsiders(hits.ids, hits.first, hits.second, networks, hits.oriented)
    kept = (rows >= 0) & (columns >= 0)
    if len(hits) and not (kept & (rows < networks[0].n_nodes) & (columns < networks[1].n_nodes)).any():
        ids = [[hits.ids[k] for k in side[:1000]] for side in (hits.first, hits.second)]
        raise InputError(f"{source}: {no_match('hit', ids, networks)}")
    z_scores = np.full(len(hits), np.nan) if hits.z_scores is None else hits.z_scores
    return rows[kept], columns[kept], hits.scores[kept].astype(np.float64), z_scores[kept]


def _entries(matrix: Any, shape: tuple[int, int], kind: str) -> tuple[NDArray[np.intp], NDArray[np.intp], Doubles]:
    if matrix.shape != shape or matrix.dtype.kind not in "biuf":
        expected = f"expected real numbers of shape {shape}, a row for each node of the first network"
        raise InputError(f"similarity matrix: {expected}, found {matrix.dtype} of shape {matrix.shape}")
    if sparse.issparse(matrix):
        stored = sparse.csr_array(matrix.astype(np.float64))
        stored.sum_duplicates()
        (rows, columns), values = stored.tocoo().coords, stored.data
    else:
        matrix = np.asarray(matrix)
        (rows1, columns1), (columns2, rows2) = _best_in_rows(matrix, kind), _best_in_rows(matrix.T, kind)
        rows, columns = np.append(rows1, rows2), np.append(columns1, columns2)
        values = matrix[rows, columns].astype(np.float64)
    if not _are_valid(values, kind).all():
        raise InputError(f"similarity matrix: found {values[_are_valid(values, kind).argmin()]}; {_expected(kind)}")
    return rows, columns, values


def _best_in_rows(matrix: NDArray[Any], kind: str) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Each row's best entries, with the invalid ones so that they are reported."""
    found, height = [], max(BLOCK_ENTRIES // matrix.shape[1], 1)
    place = min(CANDIDATES, matrix.shape[1] - 1)
    for top in range(0, len(matrix), height):
        block = np.ascontiguousarray(matrix[top : top + height], np.float64)
        costs = block if kind in ("evalue", "distance") else -block
        cut = np.partition(costs, place, axis=1)[:, place, None] if place == CANDIDATES else np.inf
        kept = (costs < cut) | ~_are_valid(block, kind)
        found.append(np.argwhere(kept) + np.array([top, 0]))
    rows, columns = np.concatenate(found).T
    return rows, columns


def _are_valid(values: Doubles, kind: str) -> NDArray[np.bool_]:
    return np.isfinite(values) & ((values >= 0) | (kind == "similarity"))


def _expected(kind: str) -> str:
    return "scores must be finite" + ("" if kind == "similarity" else f" and, as {kind}, not negative")


def _higher_is_better(values: Doubles, kind: str) -> Doubles:
    """E-values become approximate bits, and a distance becomes how much shorter it is than the longest."""
    if kind == "orthologs":
        return np.ones(len(values))
    if kind == "evalue":
        floor = values[values > 0].min(initial=SMALLEST_EVALUE)
        return np.log2(SEARCH_SPACE) - np.log2(np.maximum(values, floor))
    if kind == "distance" and len(values):
        return values.max() - values + (WORST_SHARE * np.ptp(values) or 1.0)
    return values
