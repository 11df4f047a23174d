"""Scored pairs of records, as the steps of a search hand them on, and the choice of the best among them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ppialign.runtime.types import Doubles


class Matches(NamedTuple):
    """Match k joins the records `records[:, k]`, and spans the shares `covered[:, k]` of them."""

    records: NDArray[np.intp]
    bits: Doubles
    covered: Doubles
    z_scores: Doubles  # NaN, except for candidates of the second search

    @classmethod
    def ordinary(cls, records: NDArray[np.intp], bits: Doubles, covered: Doubles) -> Matches:
        return cls(records, bits, covered, np.full(len(bits), np.nan))

    @classmethod
    def joined(cls, parts: Iterable[Matches]) -> Matches:
        return cls(*(np.concatenate(field, axis=-1) for field in zip(*parts, strict=True)))

    def select(self, kept: NDArray) -> Matches:
        return Matches(*(field[..., kept] for field in self))

    def mirrored(self) -> Matches:
        return self._replace(records=self.records[::-1], covered=self.covered[::-1])

    def renumbered(self, first: NDArray[np.intp], second: NDArray[np.intp]) -> Matches:
        return self._replace(records=np.array([first[self.records[0]], second[self.records[1]]]))

    def distinct(self) -> Matches:
        """One match a pair, in the order of the pairs: the best of the first search, or else of the second."""
        ranked = np.lexsort((-self.bits, -np.nan_to_num(self.z_scores, nan=np.inf)))
        return self.select(ranked[np.unique(pair_keys(self.records)[ranked], return_index=True)[1]])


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
