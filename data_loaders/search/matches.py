"""Scored pairs of records, as the steps of a search hand them on, and the choice of the best among them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ppialign.model.hits import group_maxima
from ppialign.runtime.types import Doubles


class Matches(NamedTuple):
    """Match k aligns the records `records[:, k]`, each from its position in `starts[:, k]` to that in `ends[:, k]`."""

    records: NDArray[np.intp]
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    bits: Doubles
    z_scores: Doubles  # NaN, except for candidates of the second search

    @classmethod
    def ordinary(cls, records: NDArray[np.intp], starts: NDArray, ends: NDArray, bits: Doubles) -> Matches:
        return cls(records, starts, ends, bits, np.full(len(bits), np.nan))

    @classmethod
    def joined(cls, parts: Iterable[Matches]) -> Matches:
        return cls(*(np.concatenate(field, axis=-1) for field in zip(*parts, strict=True)))

    def select(self, kept: NDArray) -> Matches:
        return Matches._make(field[..., kept] for field in self)

    def mirrored(self) -> Matches:
        return self._replace(records=self.records[::-1], starts=self.starts[::-1], ends=self.ends[::-1])

    def diagonals(self) -> NDArray[np.intp]:
        """The lower and the higher of the diagonals on which each alignment starts and ends."""
        first, last = self.starts[1] - self.starts[0], self.ends[1] - self.ends[0]
        return np.array([np.minimum(first, last), np.maximum(first, last)])

    def strengths(self) -> Doubles:
        """Each score over the best of one of its records: 1 if it is the best of either."""
        first, second = (group_maxima(side, self.bits)[side] for side in self.records)
        return self.bits / np.minimum(first, second)

    def renumbered(self, first: NDArray[np.intp], second: NDArray[np.intp]) -> Matches:
        return self._replace(records=np.array([first[self.records[0]], second[self.records[1]]]))

    def best_of_each(self, keys: NDArray[np.int64]) -> NDArray[np.intp]:
        """For each key in rising order, its best match of the first search, or else of the second."""
        order = np.argsort(keys, kind="stable")
        is_first = np.diff(keys[order], prepend=-1) != 0
        if not is_first.all():
            order = np.lexsort((-self.bits, -np.nan_to_num(self.z_scores, nan=np.inf), keys))
        return order[is_first]


def pair_keys(records: NDArray[np.intp]) -> NDArray[np.int64]:
    return records[0].astype(np.int64) << 32 | records[1]


def ranks(owners: NDArray[np.intp], scores: NDArray) -> NDArray[np.intp]:
    """The place of each score among those of its owner, from 0 for the highest. Ties go to the earlier."""
    order = np.argsort(-scores, kind="stable")
    order = order[np.argsort(owners[order].astype(np.min_scalar_type(owners.max(initial=0))), kind="stable")]
    counts, places = np.bincount(owners), np.empty_like(order)
    places[order] = np.arange(len(order)) - np.repeat(np.cumsum(counts) - counts, counts)
    return places


def among_best(records: NDArray[np.intp], scores: NDArray, count: int) -> NDArray[np.bool_]:
    """Whether each pair is among the `count` best of either of its records."""
    return (ranks(records[0], scores) < count) | (ranks(records[1], scores) < count)
