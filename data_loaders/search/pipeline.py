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
from data_loaders.search.alignments import PairAligner
from data_loaders.search.leftovers import search_leftovers
from data_loaders.search.matches import Matches
from data_loaders.search.proteins import Proteins
from data_loaders.search.settings import ENGINES, EVALUE, MAX_HITS
from data_loaders.search.within import align_within, rival_pairs
from ppialign.errors import InputError
from ppialign.model.similarity import Similarity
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

    proteins: Proteins
    ids: tuple[str, ...]  # once each, in alphabetical order
    id_of: NDArray[np.intp]

    @classmethod
    def of(cls, proteome: Proteome, pool: Workers) -> _Species:
        sequences, names = zip(*sorted(zip(proteome.sequences, proteome.ids, strict=True)), strict=True)
        position = {name: n for n, name in enumerate(sorted(set(names)))}
        return cls(Proteins.masked(sequences, pool), tuple(position), np.array([position[name] for name in names]))


def search_pairs(
    pairs: Sequence[tuple[Proteome, Proteome]], search: Search, threads: int | None, progress: Progress
) -> list[Similarity]:
    """The hits of each pair of proteomes. They are the same whatever other pairs are searched with it."""
    found = []
    with workers(threads) as pool:
        progress("Masking repeats", 0, 0)
        distinct = {id(proteome): proteome for pair in pairs for proteome in pair}
        prepared = {key: _Species.of(proteome, pool) for key, proteome in distinct.items()}
        given = [(prepared[id(first)], prepared[id(second)]) for first, second in pairs]
        # The larger comes first, so that the order in which two proteomes are given has no effect.
        ordered = [sorted(pair, key=_size, reverse=True) for pair in given]
        max_hits = min(search.max_hits, max(map(len, distinct.values()), default=1))
        proteins = [(first.proteins, second.proteins) for first, second in ordered]
        results = search.program.search(proteins, max_hits, search.evalue, pool, progress)
        for (first, second), pair, hits in zip(ordered, given, results, strict=True):
            similarity = _completed(first, second, hits, search, pool, progress)
            found.append(similarity if first is pair[0] else mirrored(similarity))
    return found


def mirrored(hits: Similarity) -> Similarity:
    """The result of the same search with the proteomes exchanged."""
    order = np.lexsort((hits.first, -hits.scores, hits.second))
    details = {name: value[::-1] if isinstance(value, list) else value for name, value in hits.details.items()}
    return replace(
        hits,
        first=hits.second[order],
        second=hits.first[order],
        scores=hits.scores[order],
        details=details,
        z_scores=None if hits.z_scores is None else hits.z_scores[order],
        covered=None if hits.covered is None else hits.covered[order, ::-1],
        within=hits.within and hits.within[::-1],
    )


def _size(species: _Species) -> tuple[int, Sequence[str]]:
    return species.proteins.lengths.sum(), species.proteins.sequences


def _completed(
    first: _Species, second: _Species, hits: Matches, search: Search, pool: Workers, progress: Progress
) -> Similarity:
    """Add the hits within each species and those of the second search to the hits of the first."""
    details = search.details | {"sequences": [len(first.proteins), len(second.proteins)]}
    within = _within(first, hits, pool, progress), _within(second, hits.mirrored(), pool, progress)
    if search.second_search:
        extra = search_leftovers(first.proteins, second.proteins, hits, pool, progress)
        hits = Matches.joined([hits, extra.candidates])
        details |= {"left_over": extra.left_over, "searched_again": extra.searched}
    by_id = hits.renumbered(first.id_of, second.id_of + len(first.ids))
    return replace(_similarity(first.ids + second.ids, by_id), details=details, oriented=True, within=within)


def _within(species: _Species, hits: Matches, pool: Workers, progress: Progress) -> Similarity:
    aligner = PairAligner(species.proteins, species.proteins, pool, partial(progress, "Aligning paralogs"))
    found = align_within(aligner, rival_pairs(hits)).renumbered(species.id_of, species.id_of)
    is_rising = found.records[0] <= found.records[1]
    return _similarity(species.ids, Matches.joined([found.select(is_rising), found.select(~is_rising).mirrored()]))


def _similarity(ids: tuple[str, ...], hits: Matches) -> Similarity:
    """One hit for each pair of ids, ordered by the first and then by falling score."""
    hits = hits._replace(bits=hits.bits.round(1)).distinct()
    hits = hits.select(np.lexsort((-hits.bits, hits.records[0])))
    first, second = hits.records
    covered, z_scores = hits.covered.T.round(2), hits.z_scores.round(2)
    return Similarity(ids, first, second, hits.bits, score_type="bits", z_scores=z_scores, covered=covered)
