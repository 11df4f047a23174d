"""Arrays as compressed bytes."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

from ppialign.errors import InputError

MAX_UNPACKED = 4 << 30  # bytes; two networks at the limit of aliases need about a quarter
PIECE = 1 << 24  # bytes at a time, since the library reserves all that it may return

Arrays = Mapping[str, NDArray[Any]]

_DAMAGE: tuple[Any, ...] = ValueError, TypeError, KeyError, EOFError, isal_zlib.error, zipfile.BadZipFile


def pack(arrays: Arrays) -> bytes:
    """NumPy's .npz format, compressed as a whole."""
    np.savez(content := io.BytesIO(), allow_pickle=False, **arrays)
    return isal_zlib.compress(content.getbuffer())


def unpack(packed: bytes) -> Arrays:
    stream, content = isal_zlib.decompressobj(), io.BytesIO()
    while content.tell() < MAX_UNPACKED and (piece := stream.decompress(packed, PIECE)):
        content.write(piece)
        packed = stream.unconsumed_tail
    content.seek(0)
    return np.load(content)


@contextmanager
def reporting_damage(source: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise InputError(f"the archive in {source} is damaged; run the command again with --json FILE") from None


def under(prefix: str, arrays: Arrays) -> dict[str, Any]:
    """The arrays whose names start with `prefix` and a dot, without that."""
    return {name.removeprefix(f"{prefix}."): arrays[name] for name in arrays if name.startswith(f"{prefix}.")}


def from_text(text: str) -> NDArray[np.uint8]:
    return np.frombuffer(text.encode(errors="surrogatepass"), np.uint8)


def to_text(array: NDArray[np.uint8]) -> str:
    return array.tobytes().decode(errors="surrogatepass")


def from_numbers(numbers: NDArray[np.integer]) -> NDArray[np.uint8]:
    """A row for each of the four bytes. The high bytes of small numbers then make long runs."""
    return numbers.astype("<i4").ravel().view(np.uint8).reshape(-1, 4).T.copy()


def to_numbers(rows: NDArray[np.uint8]) -> NDArray[np.int32]:
    return rows.T.copy().view("<i4").ravel()


def from_edges(edges: NDArray[np.int32]) -> NDArray[np.uint8]:
    """The steps between sorted edges are small numbers, which compress to a third."""
    return from_numbers(np.diff(edges, axis=0, prepend=0).T)


def to_edges(rows: NDArray[np.uint8]) -> NDArray[np.int32]:
    return to_numbers(rows).reshape(2, -1).T.cumsum(axis=0, dtype=np.int32)
