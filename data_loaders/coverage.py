"""How much of each protein a hit spans, from the columns of BLAST, DIAMOND, MMseqs2, Foldseek or our own table."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from data_loaders.text.tables import Table
from ppialign.model.network import quick_argsort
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
        self.counts = {side[field] for side in self._sides for field in ("start", "end", "length") if field in side}

    def shares(self, ends: NDArray[np.int32], values: Mapping[int, NDArray[Any]]) -> Doubles | None:
        """For each row, the shares of its two proteins that all rows of the pair span together, or NaN."""
        if not self.columns:
            return None
        sides = [{field: values[k] for field, k in side.items()} for side in self._sides]
        furthest = np.ones(ends.max() + 1, np.int32)
        for side, proteins in zip(sides, ends.T, strict=True):
            if "start" in side and "end" in side:  # on the reverse strand, the start is the larger
                side["start"], side["end"] = (
                    np.minimum(side["start"], side["end"]),
                    np.maximum(side["start"], side["end"]),
                )
                np.maximum.at(furthest, proteins, np.nan_to_num(side["end"]).astype(np.int32, copy=False))
        rows, pairs = _repeated_pairs(ends, len(furthest))
        shares = np.empty((2, len(ends)))
        for k, side in enumerate(sides):
            np.clip(_share(side, furthest.take(ends[:, k]), rows, pairs), 0, 1, out=shares[k])
        return shares.T


def _repeated_pairs(ends: NDArray[np.int32], n_ids: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The rows of the pairs that have several, and a number for the pair of each."""
    keys: NDArray[Any] = ends[:, 0].astype(np.int32 if n_ids**2 < 2**31 else np.int64)
    keys = keys * n_ids + ends[:, 1]
    order = quick_argsort(keys)
    keys = keys.take(order)
    is_repeat = np.append(False, keys[1:] == keys[:-1])
    has_several = is_repeat | np.append(is_repeat[1:], False)
    return order[has_several], np.cumsum(~is_repeat[has_several]) - 1


def _share(
    side: Mapping[str, NDArray[Any]], furthest: NDArray[np.int32], rows: NDArray[np.intp], pairs: NDArray[np.intp]
) -> Doubles:
    stated = side["percent"] / 100 if "percent" in side else side.get("share")
    if stated is not None and np.nanmax(stated, initial=0) > 1:  # people also call a percentage qcov
        stated = stated / 100
    if "start" not in side or "end" not in side:
        return np.full(len(furthest), np.nan) if stated is None else _summed(stated, rows, pairs, np.zeros(len(stated)))
    spanned: Doubles = np.subtract(side["end"], side["start"] - 1, dtype=np.float64)
    spanned[rows] = _union(side["start"][rows], side["end"][rows], pairs)
    spanned /= np.maximum(side["length"], 1) if "length" in side else furthest
    return spanned if stated is None or "length" in side else _summed(stated, rows, pairs, limit=spanned)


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
    return np.bincount(pairs[order], np.maximum(end - np.maximum(start - 1, reached), 0)).astype(np.float64)[pairs]
