"""Searches that are kept in the user's cache, under a checksum of all that decides their result."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from dataclasses import replace
from typing import Any

from data_loaders.fasta import Proteome
from data_loaders.fetch.downloads import data_folder
from data_loaders.hits import read_similarity
from data_loaders.search.proteomes import choose_engine, search_similarity
from data_loaders.search.settings import ENGINES, EVALUE, MAX_HITS
from data_loaders.search.table import write_similarity
from data_loaders.text.files import checksums
from ppialign import __version__
from ppialign.errors import InputError
from ppialign.model.similarity import Similarity
from ppialign.runtime.progress import Progress, silent

_DEFAULTS = {"engine": ENGINES[0], "max_hits": MAX_HITS, "evalue": EVALUE, "second_search": True}


def cached_search(
    proteome1: Proteome, proteome2: Proteome, *, threads: int | None = None, progress: Progress = silent, **search: Any
) -> Similarity:
    """What `search_similarity` returns. One table serves both orders, and a cache that fails only costs the time."""
    settings: dict[str, Any] = _DEFAULTS | search
    searcher, version = choose_engine(settings["engine"])
    settings["engine"] = searcher.__name__.rpartition(".")[2]
    details = {"format": "search", "engine_version": version} | settings
    digests = [_digest(proteome.ids, proteome.sequences) for proteome in (proteome1, proteome2)]
    table = data_folder() / "hits" / f"{_digest(sorted(digests), details, __version__)}.tsv.gz"
    turn = 1 if digests[0] <= digests[1] else -1
    try:
        with checksums():  # the table is no input of a run
            hits, is_cached = read_similarity(table), True
    except InputError:
        first, second = (proteome1, proteome2)[::turn]
        hits = search_similarity(first, second, threads=threads, progress=progress, **settings)
        if not len(hits):
            found = f"{proteome1.path} and {proteome2.path}: no hits"
            raise InputError(f"{found}; raise --evalue, or align by topology alone") from None
        is_cached = False
        with suppress(OSError):
            table.parent.mkdir(parents=True, exist_ok=True)
            write_similarity(hits, table)
    ends = (hits.first, hits.second)[::turn]
    details |= {"sequences": [len(proteome1), len(proteome2)], "from_cache": is_cached}
    return replace(hits, first=ends[0], second=ends[1], path=None, details=details, oriented=True)


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()
