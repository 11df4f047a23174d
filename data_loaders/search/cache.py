"""Searches that are kept in the user's cache, under a checksum of all that decides their result."""

from __future__ import annotations

import gzip
import hashlib
import io
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from data_loaders.fasta import Proteome
from data_loaders.fetch.downloads import data_folder
from data_loaders.hits import read_similarity
from data_loaders.search.pipeline import Search, mirrored
from data_loaders.search.table import write_similarity
from data_loaders.text.files import checksums
from ppialign import __version__
from ppialign.errors import InputError
from ppialign.model.similarity import Similarity
from ppialign.runtime.output import open_output


class CachedHits:
    """The place of one search in the cache. One table serves both orders, and a cache that fails only costs the time.

    A table's name ends in a checksum of its content, so one that was cut short or edited is not trusted.
    """

    def __init__(self, first: Proteome, second: Proteome, search: Search) -> None:
        digests = [_digest(repr((proteome.ids, proteome.sequences)).encode()) for proteome in (first, second)]
        self._key = _digest(repr((sorted(digests), search.details, __version__)).encode())
        self._is_mirrored = digests[0] > digests[1]
        self._details = search.details | {"sequences": [len(first), len(second)], "from_cache": True}

    def load(self) -> Similarity | None:
        with suppress(OSError, InputError), checksums():  # the table is no input of a run
            for table in (data_folder() / "hits").glob(f"{self._key}.*.tsv.gz"):
                if table == self._path(table.read_bytes()):
                    return replace(
                        self._turned(read_similarity(table)), path=None, details=self._details, oriented=True
                    )
        return None

    def store(self, hits: Similarity) -> None:
        write_similarity(self._turned(hits), text := io.StringIO())
        content = gzip.compress(text.getvalue().encode(), compresslevel=1, mtime=0)
        table = self._path(content)
        with suppress(OSError):
            table.parent.mkdir(parents=True, exist_ok=True)
            with open_output(table, binary=True) as file:
                file.write(content)

    def _path(self, content: bytes) -> Path:
        return data_folder() / "hits" / f"{self._key}.{_digest(content)}.tsv.gz"

    def _turned(self, hits: Similarity) -> Similarity:
        return mirrored(hits) if self._is_mirrored else hits


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
