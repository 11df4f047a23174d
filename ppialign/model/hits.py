"""Hits joined to two networks: positive scores, of which higher is better, between positions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.model.hit_scores import CANDIDATES
from ppialign.model.network import Network
from ppialign.naming.identifiers import UNKNOWN
from ppialign.runtime.types import Doubles

ARRAYS = "rows", "columns", "scores", "z_scores", "covered"  # those with an entry for each hit


@dataclass(frozen=True, eq=False, repr=False)
class Hits:
    """Hit k joins `rows[k]` and `columns[k]`. They are distinct, and sorted by row and then by column.

    A position from `shape` onwards is a protein outside its network, which still counts as a rival. Its id is
    `outside_ids[position - size]`. `within` has the hits between two proteins of the first species, and of the second,
    by the same positions and with the lower one as the row. A protein's hit with itself is among them, if known.
    """

    shape: tuple[int, int]
    rows: NDArray[np.intp]
    columns: NDArray[np.intp]
    scores: Doubles
    z_scores: Doubles  # NaN, except for hits of the second search
    covered: Doubles  # the share of each of the two proteins that the hit spans, or NaN
    score_type: str  # "bits", "structure", "orthologs", or "similarity" for an unknown scale
    outside_ids: Sequence[str] = ()
    within: tuple[Hits, Hits] | None = None

    def __len__(self) -> int:
        return len(self.scores)

    def __repr__(self) -> str:
        return f"Hits({len(self)} pairs)"

    @property
    def ends(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        return self.rows, self.columns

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
        first, second = (np.maximum(group_maxima(ends, scores)[ends], self.scores) for ends in self.ends)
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
        for ends, best in zip(self.ends, self.best_scores, strict=True):
            found &= (self.scores == best) & (np.bincount(ends, self.ordinary & (self.scores == best))[ends] == 1)
        return found

    def as_matrix(self, values: NDArray[Any], kept: NDArray[np.bool_] | bool = True) -> sparse.csr_array:
        """One value a hit, as a matrix over the networks' nodes."""
        kept = self.inside & kept
        starts = np.append(0, np.cumsum(np.bincount(self.rows[kept], minlength=self.shape[0]))).astype(np.int32)
        return sparse.csr_array((values[kept], self.columns[kept].astype(np.int32), starts), shape=self.shape)

    def at(self, values: NDArray[Any], rows: NDArray[np.integer], columns: NDArray[np.integer]) -> NDArray[Any]:
        """From one value a hit to one for each of the given pairs. A pair without a hit gets 0."""
        return np.append(values, np.zeros(1, values.dtype))[self.find(rows, columns)]

    def shown_scores(self, scores: Doubles) -> Doubles:
        """Some of these hits' scores as results give them. Known orthologs have none."""
        return np.full(len(scores), np.nan) if self.score_type == "orthologs" else scores

    def covered_at(self, rows: NDArray[np.integer], columns: NDArray[np.integer]) -> Doubles:
        """The shares that the hit of each of the given pairs spans, or NaN."""
        return np.vstack([self.covered, [np.nan, np.nan]])[self.find(rows, columns)]

    def find(self, rows: NDArray[np.integer], columns: NDArray[np.integer]) -> NDArray[np.intp]:
        """The hit of each of the given pairs, or -1."""
        keys = np.append((self.rows << 32) + self.columns, np.iinfo(np.int64).max)
        wanted = (rows.astype(np.int64) << 32) + columns
        found = np.searchsorted(keys, wanted)
        return np.where(keys[found] == wanted, found, -1)

    def select(self, kept: NDArray[np.bool_] | NDArray[np.intp]) -> Hits:
        if kept.dtype == np.bool_ and kept.all():
            return self
        return replace(self, **{name: getattr(self, name)[kept] for name in ARRAYS})

    def distinct(self) -> Hits:
        """Sorted, and with only the best of the hits that name one pair. An ordinary hit beats the second search."""
        keys = (self.rows.astype(np.int64) << 32) + self.columns
        order = np.argsort(keys, kind="stable")
        is_first = np.diff(keys[order], prepend=-1) > 0
        if not is_first.all():
            spans = np.nan_to_num(self.covered)
            order = np.lexsort((-spans[:, 1], -spans[:, 0], -self.z_scores, -self.scores, ~self.ordinary, keys))
        return self.select(order[is_first])

    def mirrored(self) -> Hits:
        """The same hits with the networks exchanged."""
        return replace(
            self,
            shape=self.shape[::-1],
            rows=self.columns,
            columns=self.rows,
            covered=self.covered[:, ::-1],
            within=self.within and (self.within[1], self.within[0]),
        ).distinct()

    def outsiders(self, side: int) -> list[str]:
        """The ids of the proteins outside network 0 or 1 that have a hit."""
        ends, size = self.ends[side], self.shape[side]
        return [self.outside_ids[k] for k in np.unique(ends[ends >= size] - size).tolist()]

    def widened(self, first: Network, second: Network) -> Hits:
        """The hits between networks that begin with the nodes of ours, and also have all the `outsiders`."""
        shape, places = (first.n_nodes, second.n_nodes), []
        for side, (network, ends) in enumerate(((first, self.rows), (second, self.columns))):
            size = self.shape[side]
            own = np.append(np.arange(size), np.full(len(self.outside_ids), UNKNOWN))
            own[np.unique(ends[ends >= size])] = network.locate(self.outsiders(side))
            places.append(own)
        within = self.within and (
            _moved_within(self.within[0], places[0], shape[0]),
            _moved_within(self.within[1], places[1], shape[1]),
        )
        rows, columns = places[0][self.rows], places[1][self.columns]
        return replace(self, shape=shape, rows=rows, columns=columns, outside_ids=(), within=within).distinct()

    def candidates(self) -> Hits:
        """The hits among the best of either protein. A tie across the cut goes whole, so that no order decides."""
        if self.score_type == "orthologs":  # which all tie, and are all wanted
            return self
        kept = np.zeros(len(self), np.bool_)
        for ends in self.ends:
            counts = np.bincount(ends)
            crowded, cut = np.flatnonzero(counts > CANDIDATES), np.zeros(len(counts))
            among = np.flatnonzero(counts[ends] > CANDIDATES)
            ranked = among[np.lexsort((-self.scores[among], ends[among]))]
            cut[crowded] = self.scores[ranked[np.cumsum(counts[crowded]) - counts[crowded] + CANDIDATES]]
            kept |= self.scores > cut[ends]
        return self.select(kept)

    def coverage(self) -> list[dict[str, float]]:
        """For each network, how many of its proteins have a hit in the other."""
        counts = (int(np.count_nonzero(np.bincount(ends))) for ends in self.matrix.nonzero())
        sides = zip(self.shape, counts, strict=True)
        return [{"proteins": size, "with_hit": count, "share_with_hit": count / size} for size, count in sides]


def bare_hits(shape: tuple[int, int], rows: NDArray[np.intp], columns: NDArray[np.intp], scores: Doubles) -> Hits:
    """Hits of which only the scores are known."""
    unknown = np.full(len(scores), np.nan)
    return Hits(shape, rows, columns, scores, unknown, np.column_stack([unknown, unknown]), "similarity")


NO_HITS = bare_hits((0, 0), np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0))


def group_maxima(groups: NDArray[np.integer], values: NDArray[Any], size: int = 0) -> Doubles:
    """The largest value of each group, or 0."""
    maxima = np.zeros(max(groups.max(initial=-1) + 1, size))
    np.maximum.at(maxima, groups, values.astype(np.float64, copy=False))
    return maxima


def lower_first(within: Hits, size: int) -> Hits:
    """Hits within a species whose network has `size` nodes, without those of a protein that has no position."""
    within = within.select((within.rows >= 0) & (within.columns >= 0))
    return replace(
        within,
        shape=(size, size),
        rows=np.minimum(within.rows, within.columns),
        columns=np.maximum(within.rows, within.columns),
        covered=np.where((within.rows > within.columns)[:, None], within.covered[:, ::-1], within.covered),
    )


def _moved_within(within: Hits, places: NDArray[np.intp], size: int) -> Hits:
    return lower_first(replace(within, rows=places[within.rows], columns=places[within.columns]), size).distinct()
