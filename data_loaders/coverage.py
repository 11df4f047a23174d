"""How much of each protein a hit spans, from the columns of BLAST, DIAMOND, MMseqs2, Foldseek or our own table."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from data_loaders.text.tables import Table
from ppialign.runtime.types import Doubles


class _Side(NamedTuple):
    """The names of the columns that describe the query, or the subject."""

    start: tuple[str, ...]
    end: tuple[str, ...]
    length: tuple[str, ...]
    share: tuple[str, ...]
    percent: tuple[str, ...]


_SIDES = (
    _Side(
        ("qstart",),
        ("qend",),
        ("qlen", "query_length"),
        ("coverage1", "qcov"),
        ("qcovs", "query_coverage_per_subject", "qcovhsp", "query_coverage_per_hsp"),
    ),
    _Side(
        ("sstart", "tstart"),
        ("send", "tend"),
        ("slen", "tlen", "subject_length"),
        ("coverage2", "tcov", "scov"),
        ("scovhsp", "subject_coverage_per_hsp"),
    ),
)


class Coverage:
    """Finds the columns of a table that tell the coverage, and works it out from their values."""

    def __init__(self, table: Table) -> None:
        found = ({field: table.column(*names) for field, names in side._asdict().items()} for side in _SIDES)
        self._sides = [{field: k for field, k in side.items() if k is not None} for side in found]
        self.columns = sorted({k for side in self._sides for k in side.values()})

    def shares(self, ends: NDArray[np.int32], values: Mapping[int, Doubles]) -> Doubles | None:
        """For each row, the shares of its two proteins that all rows of the pair span together, or NaN."""
        if not self.columns:
            return None
        sides = [{field: values[k] for field, k in side.items()} for side in self._sides]
        furthest = np.zeros(ends.max() + 1)
        for side, proteins in zip(sides, ends.T, strict=True):
            if "start" in side and "end" in side:
                np.maximum.at(furthest, proteins, np.nan_to_num(np.maximum(side["start"], side["end"])))
        rows, pairs = _repeated_pairs(ends)
        shares = [_share(side, furthest[own], rows, pairs) for side, own in zip(sides, ends.T, strict=True)]
        return np.clip(np.column_stack(shares), 0, 1)


def _repeated_pairs(ends: NDArray[np.int32]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The rows of the pairs that have several, and a number for the pair of each."""
    keys = ends[:, 0].astype(np.int64) << 32 | ends[:, 1]
    ordered = np.sort(keys)
    repeated = np.unique(ordered[1:][ordered[1:] == ordered[:-1]])
    rows = np.flatnonzero(np.isin(keys, repeated))
    return rows, repeated.searchsorted(keys[rows])


def _share(side: Mapping[str, Doubles], furthest: Doubles, rows: NDArray[np.intp], pairs: NDArray[np.intp]) -> Doubles:
    stated = side["percent"] / 100 if "percent" in side else side.get("share")
    if stated is not None and np.nanmax(stated, initial=0) > 1:  # people also call a percentage qcov
        stated = stated / 100
    if "start" in side and "end" in side:
        start, end = np.minimum(side["start"], side["end"]), np.maximum(side["start"], side["end"])
        spanned = end - start + 1
        spanned[rows] = _union(start[rows], end[rows], pairs)
        if "length" in side:
            return spanned / np.maximum(side["length"], 1)
        if stated is None:
            return spanned / np.maximum(furthest, 1)
        return _summed(stated, rows, pairs, limit=spanned / np.maximum(furthest, 1))
    return np.full(len(furthest), np.nan) if stated is None else _summed(stated, rows, pairs, np.zeros(len(furthest)))


def _summed(shares: Doubles, rows: NDArray[np.intp], pairs: NDArray[np.intp], limit: Doubles) -> Doubles:
    """Add up the shares of a pair's rows, to at most `limit` because they may overlap, and to at least the largest."""
    largest, total = np.zeros(pairs.max(initial=0) + 1), np.bincount(pairs, shares[rows])
    np.fmax.at(largest, pairs, shares[rows])
    shares = shares.copy()
    shares[rows] = np.maximum(largest[pairs], np.minimum(total[pairs], limit[rows]))
    return shares


def _union(start: Doubles, end: Doubles, pairs: NDArray[np.intp]) -> Doubles:
    """For each interval, the positions that it and the others of its pair cover."""
    shift = pairs * (np.nanmax(end, initial=0) + 1)  # lays the pairs side by side on one line
    order = np.argsort(start + shift)
    start, end = (start + shift)[order], (end + shift)[order]
    reached = np.fmax.accumulate(np.concatenate([[-1], end]))[:-1]
    return np.bincount(pairs[order], np.maximum(end - np.maximum(start - 1, reached), 0))[pairs]
