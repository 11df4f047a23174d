"""Targets with known interactions, from the folder that PPIALIGN_DATA names.

`species/SET/` holds `A.net.gz`, curated complexes in `A.complexes.gz`, the edges that a later release added in
`A.later.gz`, and either bit scores in `A-B.hits.gz` or the proteomes `A.fa.gz` and `B.fa.gz`.

A *bare* target comes without its network, and a pair is right if it interacts or shares a complex. A *later* target has
its network of 2013, and a pair is right if BioGRID had added it by 2018. Only proteins of the network are judged.
"""

from __future__ import annotations

import gzip
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from data_loaders import read_fasta, read_network, read_similarity, search_similarity
from ppialign import Network, Similarity
from ppialign.inference.interactions.candidates import Candidates, Ranking
from ppialign.inference.products import Positions, entries
from ppialign.model.arrays import membership
from ppialign.transferring import compare_target

MATCHING_OVERLAP = 0.25  # of a module and a complex: |A ∩ B|² / (|A| |B|), as is usual


class Setup(NamedTuple):
    is_bare: bool
    folder: str
    target: str
    sources: tuple[str, ...]
    source_file: str | None = None  # in the folder of data, if the one source's network is not that of the set


SETUPS = {
    "bare-pombe": Setup(True, "fungi", "pombe", ("yeast",)),
    "string-pombe": Setup(True, "fungi", "pombe", ("yeast",), "string/4932.protein.physical.links.v12.0.txt.gz"),
    "bare-human": Setup(True, "intact", "human", ("yeast", "fly")),
    "bare-yeast": Setup(True, "intact", "yeast", ("human", "fly")),
    "bare-fly": Setup(True, "intact", "fly", ("human", "yeast")),
    "later-pombe": Setup(False, "biogrid", "pombe", ("yeast",)),
    "later-yeast": Setup(False, "biogrid", "yeast", ("pombe", "fly", "human")),
    "later-human": Setup(False, "biogrid", "human", ("yeast", "fly")),
}


@dataclass(frozen=True, eq=False)
class Case:
    """Proteins are numbered in order of name, as in `Candidates`."""

    setup: Setup
    folder: Path
    real: Network
    candidates: Candidates

    @classmethod
    def read(cls, data: Path, setup: Setup) -> Case:
        folder = data / "species" / setup.folder
        networks = {name: read_network(folder / f"{name}.net.gz") for name in (setup.target, *setup.sources)}
        if setup.source_file:
            networks[setup.sources[0]] = read_network(data / setup.source_file)
        real, proteome = networks[setup.target], folder / f"{setup.target}.fa.gz"
        if setup.is_bare:
            networks[setup.target] = Network.from_edges(
                [], read_fasta(proteome).ids if proteome.exists() else real.nodes
            )
        hits = dict(_hits(folder, setup.target, source) for source in setup.sources)
        return cls(setup, folder, real, Candidates(compare_target(networks, hits, score_type="bits"), 0))

    @cached_property
    def judged(self) -> NDArray[np.bool_]:
        network = self.candidates.network
        return (self.real.locate(network.names) >= 0)[network.name_order]

    @cached_property
    def complexes(self) -> list[set[int]]:
        """Those with three proteins or more. BioGRID's species take IntAct's, which have the same kind of id."""
        name = f"{self.setup.target}.complexes.gz"
        found = self._sets(self.folder / name) or self._sets(self.folder.with_name("intact") / name)
        return [members for members in found if len(members) > 2]

    @cached_property
    def truth(self) -> sparse.csr_array:
        if self.setup.is_bare:
            return self._pairs([*self._sets(self.folder / f"{self.setup.target}.net.gz"), *self.complexes])
        return self._pairs(self._sets(self.folder / f"{self.setup.target}.later.gz"))

    @cached_property
    def wider_truth(self) -> sparse.csr_array:
        """Also the curated complexes and IntAct's interactions."""
        intact = self._sets(self.folder.with_name("intact") / f"{self.setup.target}.net.gz")
        return self.truth + self._pairs([*intact, *self.complexes])

    def score(self, ranking: Ranking) -> dict[str, float]:
        """The right pairs at the top, and the proteins whose first partner is right. Ties are in random order."""
        is_new = entries(self.candidates.own.edges, ranking.a, ranking.b) == 0
        ranking = ranking.select(self.judged[ranking.a] & self.judged[ranking.b] & is_new)
        ranking = ranking.select(np.lexsort((np.random.default_rng(0).random(len(ranking)), -ranking.scores)))
        right = self.are_right(ranking.a, ranking.b)
        first = np.unique(np.column_stack([ranking.a, ranking.b]), return_index=True)[1] // 2
        found = {"top_1000": right[:1000].sum(), "top_10000": right[:10_000].sum(), "first": right[first].sum()}
        return {name: int(count) for name, count in found.items()}

    def calibration(self, ranking: Ranking) -> dict[str, float]:
        """Against the widest truth: the error over ten bins from 0.1 up, and the top 100 as expected and as found."""
        ranking = ranking.select(self.judged[ranking.a] & self.judged[ranking.b] & (ranking.scores >= 0.1))
        right = entries(self.truth if self.setup.is_bare else self.wider_truth, ranking.a, ranking.b)
        errors = np.bincount(np.minimum(ranking.scores * 10, 9).astype(int), ranking.scores - right)
        return {
            "error": round(float(np.abs(errors).sum() / max(len(ranking), 1)), 3),
            "expected_100": round(float(ranking.scores[:100].sum())),
            "right_100": int(right[:100].sum()),
        }

    def are_right(self, a: Positions, b: Positions) -> NDArray[np.bool_]:
        return entries(self.truth, a, b) > 0

    def matched_complexes(self, module: NDArray[np.intp]) -> int:
        """How many curated complexes are the best match of a module. `module` is each protein's, or 0."""
        matched = set()
        for number in range(1, module.max() + 1):
            members = set(np.flatnonzero((module == number) & self.judged).tolist())
            overlaps = [len(members & known) ** 2 / max(len(members) * len(known), 1) for known in self.complexes]
            if len(members) > 2 and max(overlaps, default=0) >= MATCHING_OVERLAP:
                matched.add(np.argmax(overlaps))
        return len(matched)

    def _sets(self, path: Path) -> list[set[int]]:
        """The judged proteins of each line."""
        if not path.exists():
            return []
        network = self.candidates.network
        numbers = {network.names[network.name_order[k]]: k for k in np.flatnonzero(self.judged).tolist()}
        with gzip.open(path, "rt") as lines:
            return [{numbers[name] for name in line.split() if name in numbers} for line in lines]

    def _pairs(self, sets: Iterable[set[int]]) -> sparse.csr_array:
        a, b = np.reshape([pair for members in sets for pair in combinations(sorted(members), 2)], (-1, 2)).T
        return membership(a, b, (len(self.judged), len(self.judged)))


@cache
def _hits(folder: Path, target: str, source: str) -> tuple[tuple[str, str], Similarity]:
    for pair in (target, source), (source, target):
        if (table := folder / f"{pair[0]}-{pair[1]}.hits.gz").exists():
            return pair, replace(read_similarity(table), oriented=True)
    proteomes = (read_fasta(folder / f"{name}.fa.gz") for name in (target, source))
    return (target, source), search_similarity(*proteomes, engine="builtin")
