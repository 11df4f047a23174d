"""The engine that needs no other program: a seed filter, then Smith-Waterman alignments around the seeds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from data_loaders.search import scoring
from data_loaders.search.alignments import PairAligner
from data_loaders.search.matches import Matches, among_best
from data_loaders.search.proteins import Proteins
from data_loaders.search.seeds import Seeded, seeded_pairs
from ppialign import __version__
from ppialign.runtime.progress import Progress
from ppialign.runtime.threads import Workers
from ppialign.runtime.types import Doubles

SPARE_CANDIDATES = 30  # aligned beyond `max_hits`, because seeds rank a protein's partners only roughly
NARROW_MARGIN = 16  # diagonals on both sides of the seeds, for a first look
PROMISING_BITS = 28
WIDE_MARGIN = 128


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
    records, diagonals = seeded.records[:, chosen], seeded.diagonals[:, chosen]
    sides = np.array([[-1], [1]])
    chosen = aligner.scores(records, diagonals + sides * NARROW_MARGIN)[0] >= PROMISING_BITS
    records, diagonals = records[:, chosen], diagonals[:, chosen] + sides * WIDE_MARGIN
    bits, ends = aligner.scores(records, diagonals)
    kept = np.flatnonzero(_evalues(aligner, records, bits) <= evalue)
    kept = kept[among_best(records[:, kept], bits[kept], max_hits)]
    spans = aligner.spans(records[:, kept], diagonals[:, kept], ends[:, kept])
    return Matches.ordinary(records[:, kept], bits[kept], spans / aligner.lengths(records[:, kept]))


def _evalues(aligner: PairAligner, records: NDArray[np.intp], bits: Doubles) -> Doubles:
    """The lower of the two directions'."""
    lengths1, lengths2 = aligner.lengths(records)
    forward = scoring.evalues(bits, lengths1, lengths2, aligner.second.lengths.sum())
    return np.minimum(forward, scoring.evalues(bits, lengths2, lengths1, aligner.first.lengths.sum()))
