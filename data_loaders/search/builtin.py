"""The engine that needs no other program: a seed filter, then Smith-Waterman alignments around the seeds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from data_loaders.search.alignments import PairAligner, with_margin
from data_loaders.search.matches import Matches, among_best
from data_loaders.search.proteins import Proteins
from data_loaders.search.seeds import Seeded, seeded_pairs
from ppialign import __version__
from ppialign.runtime.progress import Progress
from ppialign.runtime.threads import Workers

SPARE_CANDIDATES = 30  # aligned beyond `max_hits`, because seeds rank a protein's partners only roughly
NARROW_MARGIN = 12  # diagonals on both sides of the seeds, for a first look
SPARE_HITS, SPARE_BITS = 20, 20  # by which a pair may fall short at that look, since a wider band can add to its score


def version() -> str:
    return f"ppialign {__version__}"


def search(
    pairs: Sequence[tuple[Proteins, Proteins]], max_hits: int, evalue: float, pool: Workers, progress: Progress
) -> Iterator[Matches]:
    """The hits of each pair of proteomes."""
    for (first, second), seeded in zip(pairs, seeded_pairs(pairs, pool, progress), strict=True):
        yield _hits(PairAligner(first, second, pool, partial(progress, "Aligning sequences")), seeded, max_hits, evalue)


def _hits(aligner: PairAligner, seeded: Seeded, max_hits: int, evalue: float) -> Matches:
    chosen = among_best(seeded.records, seeded.votes, max_hits + SPARE_CANDIDATES)
    found = aligner.align(seeded.records[:, chosen], with_margin(seeded.diagonals[:, chosen], NARROW_MARGIN))
    found = found.select(aligner.evalues(found) <= evalue * 2**SPARE_BITS)
    found = aligner.extended(found.select(among_best(found.records, found.bits, max_hits + SPARE_HITS)))
    found = found.select(aligner.evalues(found) <= evalue)
    return aligner.matches(found.select(among_best(found.records, found.bits, max_hits)))
