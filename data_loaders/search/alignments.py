"""From pairs of proteins to their bit scores and the shares that their alignments span."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from data_loaders.search import scoring
from data_loaders.search.bands import Bands, best_alignments, spans
from data_loaders.search.composition import score_scales
from data_loaders.search.matches import Matches
from data_loaders.search.proteins import Proteins
from ppialign.runtime.threads import Workers
from ppialign.runtime.types import Doubles


@dataclass(frozen=True)
class PairAligner:
    """Aligns records of `first` to records of `second`, each pair from its lowest to its highest diagonal."""

    first: Proteins
    second: Proteins
    pool: Workers
    report: Callable[[int, int], None]

    def lengths(self, records: NDArray[np.intp]) -> NDArray[np.intp]:
        return np.array([self.first.lengths[records[0]], self.second.lengths[records[1]]])

    def all_diagonals(self, records: NDArray[np.intp]) -> NDArray[np.intp]:
        return self.lengths(records) * [[-1], [1]]

    def scores(self, records: NDArray[np.intp], diagonals: NDArray[np.intp]) -> tuple[Doubles, NDArray[np.intp]]:
        """The bit scores, and the last aligned position in each protein."""
        raw, ends = best_alignments(self._codes, self._bands(records, diagonals), self.pool, self.report)
        return scoring.bit_scores(raw * score_scales(self.first.shares, self.second.shares, records)), ends

    def spans(self, records: NDArray[np.intp], diagonals: NDArray[np.intp], ends: NDArray[np.intp]) -> NDArray[np.intp]:
        return spans(self._codes, self._bands(records, diagonals), ends, self.pool, self.report)

    def matches(self, records: NDArray[np.intp], diagonals: NDArray[np.intp]) -> Matches:
        bits, ends = self.scores(records, diagonals)
        return Matches.ordinary(records, bits, self.spans(records, diagonals, ends) / self.lengths(records))

    @property
    def _codes(self) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
        return self.first.codes, self.second.codes

    def _bands(self, records: NDArray[np.intp], diagonals: NDArray[np.intp]) -> Bands:
        starts = np.array([self.first.starts[records[0]], self.second.starts[records[1]]])
        return Bands(starts, self.lengths(records), *diagonals)
