"""Make the report's data small: compress it, and choose what to keep within a budget. templates/data.js unpacks it."""

from __future__ import annotations

import base64
import json
import zlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def pack_texts(values: Any) -> str:
    return _pack(json.dumps(values, separators=(",", ":"), allow_nan=False).encode())


def pack_numbers(values: ArrayLike) -> str:
    """Whole numbers from 0, laid out byte by byte, so that the empty high bytes compress to nothing."""
    return _pack(np.asarray(values).astype("<u4").view(np.uint8).reshape(-1, 4).T.tobytes())


def _pack(content: bytes) -> str:
    return base64.b64encode(zlib.compress(content, 5)).decode()


def as_steps(firsts: NDArray[np.integer], seconds: NDArray[np.integer]) -> NDArray[np.integer]:
    """For sorted pairs, the step to each second end from the last one of its first end, or from that end itself."""
    is_new = np.diff(firsts, prepend=-1) != 0
    return seconds - np.where(is_new, firsts, np.roll(seconds, 1))


def fair_share(sizes: NDArray[np.intp], budget: int) -> int:
    """The largest size to which all can be cut within the budget."""
    larger = len(sizes) - np.cumsum(np.bincount(sizes))
    return int(np.count_nonzero(np.cumsum(larger) <= budget))


def places_within(groups: NDArray[np.integer], costs: NDArray[Any]) -> NDArray[np.intp]:
    """Each item's place in its group, from 0 for the lowest cost."""
    order, places = np.lexsort((costs, groups)), np.empty(len(groups), np.intp)
    places[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return places
