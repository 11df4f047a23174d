"""From pairs of proteins to their bit scores and the shares that their alignments span."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from data_loaders.search import scoring
from data_loaders.search.bands import Bands, best_alignments, spans
from data_loaders.search.composition import score_scales
from data_loaders.search.matches import Matches
from data_loaders.search.proteins import Proteins
from ppialign.runtime.threads import Workers
from ppialign.runtime.types import Doubles

INFERRED_MARGIN = 12  # diagonals; an alignment strays a little beyond those of its two ends
WIDE_MARGIN = 112  # diagonals by which a band grows on both sides if its alignment stops short; few gaps are longer
LOOSE_END = 20  # residues; so few beyond an alignment could not pay for a gap that leaves its band


class Aligned(NamedTuple):
    """The best alignment of each pair of `records` from its lowest to its highest diagonal."""

    records: NDArray[np.intp]
    diagonals: NDArray[np.intp]
    bits: Doubles
    ends: NDArray[np.intp]  # the last aligned position in each protein
    spans: NDArray[np.intp]  # 0 until they are needed, since they take a second pass

    def select(self, kept: NDArray) -> Aligned:
        return Aligned._make(field[..., kept] for field in self)


def with_margin(diagonals: NDArray[np.intp], margin: int) -> NDArray[np.intp]:
    return diagonals + np.array([[-margin], [margin]])


@dataclass(frozen=True)
class PairAligner:
    """Aligns records of `first` to records of `second`."""

    first: Proteins
    second: Proteins
    pool: Workers
    report: Callable[[int, int], None]

    def lengths(self, records: NDArray[np.intp]) -> NDArray[np.intp]:
        return np.array([self.first.lengths[records[0]], self.second.lengths[records[1]]])

    def align(self, records: NDArray[np.intp], diagonals: NDArray[np.intp]) -> Aligned:
        raw, ends = best_alignments(self._codes, self._bands(records, diagonals), self.pool, self.report)
        bits = scoring.bit_scores(raw * score_scales(self.first.shares, self.second.shares, records))
        return Aligned(records, diagonals, bits, ends, np.zeros_like(ends))

    def extended(self, found: Aligned) -> Aligned:
        """Align again in a wider band, wherever both proteins go on past one end of the alignment."""
        reaches_end = (self.lengths(found.records) - 1 - found.ends).min(axis=0) <= LOOSE_END
        found = Aligned._make(field.copy() for field in found)
        found.spans[:, reaches_end] = self._spans(found.select(reaches_end))
        short = np.flatnonzero(~reaches_end | ((found.ends + 1 - found.spans).min(axis=0) > LOOSE_END))
        wider = self.align(found.records[:, short], with_margin(found.diagonals[:, short], WIDE_MARGIN))
        is_better = wider.bits > found.bits[short]
        for field, better in zip(found, wider.select(is_better), strict=True):
            field[..., short[is_better]] = better
        return found

    def matches(self, found: Aligned) -> Matches:
        is_unknown, known = found.spans[0] == 0, found.spans.copy()
        known[:, is_unknown] = self._spans(found.select(is_unknown))
        return Matches.ordinary(found.records, found.ends + 1 - known, found.ends, found.bits)

    def along(self, records: NDArray[np.intp], diagonals: NDArray[np.intp]) -> Matches:
        """Align pairs whose diagonals follow from other alignments."""
        return self.matches(self.extended(self.align(records, with_margin(diagonals, INFERRED_MARGIN))))

    def to_itself(self) -> Matches:
        """Each of the first proteins with itself. That needs no gap, and so no alignment."""
        records = np.tile(np.arange(len(self.first)), (2, 1))
        raw = np.add.reduceat(
            np.maximum(scoring.BLOSUM62.diagonal(), 0)[self.first.codes], self.first.starts, dtype=np.int32
        )
        bits = scoring.bit_scores(raw * score_scales(self.first.shares, self.first.shares, records))
        return Matches.ordinary(records, np.zeros_like(records), self.lengths(records) - 1, bits)

    def evalues(self, found: Aligned | Matches) -> Doubles:
        """The lower of the two directions'."""
        lengths1, lengths2 = self.lengths(found.records)
        forward = scoring.evalues(found.bits, lengths1, lengths2, self.second.lengths.sum())
        return np.minimum(forward, scoring.evalues(found.bits, lengths2, lengths1, self.first.lengths.sum()))

    def _spans(self, found: Aligned) -> NDArray[np.intp]:
        return spans(self._codes, self._bands(found.records, found.diagonals), found.ends, self.pool, self.report)

    @property
    def _codes(self) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
        return self.first.codes, self.second.codes

    def _bands(self, records: NDArray[np.intp], diagonals: NDArray[np.intp]) -> Bands:
        starts = np.array([self.first.starts[records[0]], self.second.starts[records[1]]])
        return Bands(starts, self.lengths(records), *diagonals)
