"""The steps from pairs of proteomes to their hits. What belongs to one proteome is done once, however many it meets."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from data_loaders.fasta import Proteome
from data_loaders.search import builtin, diamond
from data_loaders.search.isoforms import Isoforms, find_isoforms, shared_with_isoforms
from data_loaders.search.leftovers import search_leftovers
from data_loaders.search.matches import Matches, pair_keys
from data_loaders.search.proteins import Proteins
from data_loaders.search.settings import ENGINES, EVALUE, MAX_HITS
from data_loaders.search.within import hits_within
from ppialign.errors import InputError
from ppialign.model.similarity import Similarity, selected, turned
from ppialign.runtime.progress import Progress
from ppialign.runtime.threads import Workers, workers


@dataclass(frozen=True)
class Search:
    """The options that decide a search's result, as `search_similarity` describes them."""

    engine: str = ENGINES[0]
    max_hits: int = MAX_HITS
    evalue: float = EVALUE
    second_search: bool = True

    def __post_init__(self) -> None:
        if self.engine not in ENGINES:
            raise InputError(f"the engine must be one of {', '.join(ENGINES)}, found {self.engine!r}")
        if self.max_hits < 1 or not 0 < self.evalue < math.inf:
            raise InputError(f"max_hits must be at least 1 and evalue above 0, found {self.max_hits} and {self.evalue}")

    @cached_property
    def program(self) -> ModuleType:
        if self.engine != "builtin" and diamond.version():
            return diamond
        if self.engine == "diamond":
            raise InputError("there is no DIAMOND of version 2 or later on PATH; install it, or use --engine builtin")
        return builtin

    @cached_property
    def details(self) -> dict[str, Any]:
        return {
            "format": "search",
            "engine": self.program.__name__.rpartition(".")[2],
            "engine_version": self.program.version(),
            "max_hits": self.max_hits,
            "evalue": self.evalue,
            "second_search": self.second_search,
        }


class _Species(NamedTuple):
    """A proteome's records in the order of their sequences, so that no tie goes by a name."""

    isoforms: Isoforms
    ids: tuple[str, ...]  # once each, in alphabetical order
    id_of: NDArray[np.intp]

    @classmethod
    def of(cls, proteome: Proteome, pool: Workers, progress: Progress) -> _Species:
        sequences, names = zip(*sorted(zip(proteome.sequences, proteome.ids, strict=True)), strict=True)
        progress("Masking repeats", 0, 0)
        isoforms = find_isoforms(Proteins.masked(sequences, pool), pool, partial(progress, "Finding isoforms"))
        position = {name: n for n, name in enumerate(sorted(set(names)))}
        return cls(isoforms, tuple(position), np.array([position[name] for name in names]))


def search_pairs(
    pairs: Sequence[tuple[Proteome, Proteome]], search: Search, threads: int | None, progress: Progress
) -> list[Similarity]:
    """The hits of each pair of proteomes. They are the same whatever other pairs are searched with it."""
    found: dict[int, Similarity] = {}
    with workers(threads) as pool:
        distinct = {id(proteome): proteome for pair in pairs for proteome in pair}
        prepared = {key: _Species.of(proteome, pool, progress) for key, proteome in distinct.items()}
        given = [(prepared[id(first)], prepared[id(second)]) for first, second in pairs]
        # The larger comes first, so that the order in which two proteomes are given has no effect.
        ordered = [sorted(pair, key=_size, reverse=True) for pair in given]
        # Pairs with the same second proteome follow each other, and so share its index.
        turns = sorted(range(len(pairs)), key=lambda turn: _size(ordered[turn][1]))
        longest = [(ordered[turn][0].isoforms.longest, ordered[turn][1].isoforms.longest) for turn in turns]
        max_hits = min(search.max_hits, max(map(len, distinct.values()), default=1))

        def report(task: str, done: int, total: int) -> None:
            progress(task if len(pairs) == 1 else f"Pair {len(found) + 1} of {len(pairs)}: {task}", done, total)

        for turn, hits in zip(
            turns, search.program.search(longest, max_hits, search.evalue, pool, report), strict=True
        ):
            first, second = ordered[turn]
            similarity = _completed(first, second, hits, search, pool, report)
            found[turn] = similarity if first is given[turn][0] else mirrored(similarity)
    return [found[turn] for turn in range(len(pairs))]


def mirrored(hits: Similarity) -> Similarity:
    """The result of the same search with the proteomes exchanged."""
    details = {name: value[::-1] if isinstance(value, list) else value for name, value in hits.details.items()}
    order = np.lexsort((hits.first, -hits.scores, hits.second))
    return replace(selected(turned(hits), order), details=details, within=turned(hits).within)


def _size(species: _Species) -> tuple[int, Sequence[str]]:
    return species.isoforms.longest.lengths.sum(), species.isoforms.proteins.sequences


def _completed(
    first: _Species, second: _Species, hits: Matches, search: Search, pool: Workers, progress: Progress
) -> Similarity:
    """From the first search among the longest forms to the whole result."""
    details = search.details | {"sequences": [len(first.id_of), len(second.id_of)]}
    if search.second_search:
        extra = search_leftovers(first.isoforms.longest, second.isoforms.longest, hits, pool, progress)
        hits = Matches.joined([hits, extra.candidates])
        hits = hits.select(hits.best_of_each(pair_keys(hits.records)))
        details |= {"left_over": extra.left_over, "searched_again": extra.searched}
    report = partial(progress, "Aligning isoforms")
    hits = shared_with_isoforms(hits, first.isoforms, second.isoforms, search.evalue, pool, report)
    ordinary, report = hits.select(np.isnan(hits.z_scores)), partial(progress, "Aligning paralogs")
    within = (
        _by_id(hits_within(first.isoforms, ordinary, pool, report), first),
        _by_id(hits_within(second.isoforms, ordinary.mirrored(), pool, report), second),
    )
    return replace(_by_id(hits, first, second), details=details, oriented=True, within=within)


def _by_id(hits: Matches, first: _Species, second: _Species | None = None) -> Similarity:
    """One hit for each pair of ids, by the first id and then by falling score. Without `second`, within `first`."""
    ids, second_ids = (first.ids + second.ids, second.id_of + len(first.ids)) if second else (first.ids, first.id_of)
    lengths = [
        side.isoforms.proteins.lengths[own] for side, own in zip((first, second or first), hits.records, strict=True)
    ]
    covered = np.where(np.isnan(hits.z_scores), (hits.ends + 1 - hits.starts) / lengths, np.nan)
    hits = hits._replace(bits=hits.bits.round(1)).renumbered(first.id_of, second_ids)
    covered = np.where(hits.records[0] <= hits.records[1], covered, covered[::-1])
    ends = np.array([hits.records.min(axis=0), hits.records.max(axis=0)])
    kept = hits.best_of_each(pair_keys(ends))
    kept = kept[np.lexsort((-hits.bits[kept], ends[0, kept]))]
    return Similarity(
        ids,
        ends[0, kept],
        ends[1, kept],
        hits.bits[kept],
        score_type="bits",
        z_scores=hits.z_scores[kept].round(2),
        covered=covered.T[kept].round(2),
    )
