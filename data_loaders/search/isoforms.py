"""Search the isoforms of a proteome once, whatever their ids say.

Isoforms differ by whole blocks, and paralogs by scattered substitutions. Only the longest of a set of isoforms is
searched, so the others neither cost time nor crowd out true partners. They are then aligned to what it hits.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from data_loaders.search.alignments import PairAligner
from data_loaders.search.matches import Matches, pair_keys, ranks
from data_loaders.search.proteins import Proteins
from data_loaders.search.scoring import UNKNOWN
from ppialign.runtime.compilation import lean_helper, lean_kernel
from ppialign.runtime.threads import Workers

WORD, SAMPLED = 12, 16  # records are compared by one in 16 of their words of 12 residues, which seldom recur by chance
ANCHOR = 6  # equal residues in a row show where two forms meet again
MIN_SHARED_WORDS = 0.4  # of a record's
MAX_LOST_BITS, MAX_LOST_SHARE = 120, 0.3  # of a record's score with itself; more could hide a domain of its own
MIN_LENGTH_SHARE = 0.5  # of the longest form, whose best hits may all lie outside a smaller fragment
MAX_FORMS = 30  # in one set, since two sets' forms are all aligned to each other
ROUNDS = 3  # records that fail against a longer paralog may still be isoforms of each other
ALIGNMENTS = 300_000  # of isoforms, for one pair of proteomes; past that the weakest hits stay with the longest forms

_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio


@dataclass(frozen=True, eq=False)
class Isoforms:
    """A proteome's records in sets. Match k aligns record k to its longest form, which may be itself."""

    proteins: Proteins
    to_longest: Matches
    to_itself: Matches

    @property
    def longest_of(self) -> NDArray[np.intp]:
        return self.to_longest.records[1]

    @cached_property
    def matches(self) -> Matches:
        is_shorter = self.longest_of != self.to_longest.records[0]
        return Matches.joined([self.to_itself, self.to_longest.select(is_shorter)])

    @cached_property
    def longest(self) -> Proteins:
        """The longest form of each set."""
        return self.proteins.select(np.unique(self.longest_of))

    @cached_property
    def sizes(self) -> NDArray[np.intp]:
        return np.unique(self.longest_of, return_counts=True)[1]

    def form(self, sets: NDArray[np.intp], places: NDArray[np.intp] | int) -> NDArray[np.intp]:
        """The record at a place in each set. The longest has place 0."""
        order = np.lexsort((self.longest_of != self.to_longest.records[0], self.longest_of))
        return order[(np.cumsum(self.sizes) - self.sizes)[sets] + places]


def find_isoforms(proteins: Proteins, pool: Workers, report: Callable[[int, int], None]) -> Isoforms:
    aligner = PairAligner(proteins, proteins, pool, report)
    to_itself = aligner.to_itself()
    to_longest = Matches._make(field.copy() for field in to_itself)
    words = _sampled_words(proteins)
    for _ in range(ROUNDS):
        pairs, diagonals = _proposed(words, len(proteins))
        found, own_bits = aligner.along(pairs, diagonals), to_itself.bits[pairs[0]]
        lengths = aligner.lengths(pairs)
        fits = own_bits - found.bits <= np.minimum(MAX_LOST_BITS, MAX_LOST_SHARE * own_bits)
        fits &= lengths[0] >= MIN_LENGTH_SHARE * lengths[1]
        _drop_substituted(proteins.codes, proteins.starts[pairs], lengths, np.ascontiguousarray(diagonals), fits)
        fits &= ranks(pairs[1], found.bits * fits) < MAX_FORMS - 1
        for field, fitting in zip(to_longest, found.select(fits), strict=True):
            field[..., pairs[0, fits]] = fitting
        words = words[:, np.isin(words[1], pairs[0, ~fits])]
    return Isoforms(proteins, to_longest, to_itself)


def shared_with_isoforms(
    hits: Matches, first: Isoforms, second: Isoforms, evalue: float, pool: Workers, report: Callable[[int, int], None]
) -> Matches:
    """From the hits between two proteomes' longest forms to those between their records."""
    sizes = first.sizes[hits.records[0]] * second.sizes[hits.records[1]]
    strengths = hits.strengths()
    by_strength = np.argsort(-strengths)
    excess = by_strength[np.cumsum((sizes * (sizes > 1))[by_strength]) > ALIGNMENTS]
    is_shared = (sizes > 1) & ((strengths == 1) | (strengths > strengths[excess].max(initial=0)))
    sizes = sizes[is_shared]
    heads = np.cumsum(sizes) - sizes
    source = hits.select(np.repeat(np.flatnonzero(is_shared), sizes))
    places = np.divmod(np.arange(sizes.sum()) - np.repeat(heads, sizes), second.sizes[source.records[1]])
    pairs = np.array([first.form(source.records[0], places[0]), second.form(source.records[1], places[1])])
    shifts = first.to_longest.diagonals()[:, pairs[0]] - second.to_longest.diagonals()[::-1, pairs[1]]
    found = PairAligner(first.proteins, second.proteins, pool, report).along(pairs, source.diagonals() + shifts)
    # Engines differ a little, so the forms' scores are put on the scale of their longest pair's.
    found = found._replace(
        bits=found.bits * source.bits / np.repeat(found.bits[heads], sizes), z_scores=source.z_scores
    )
    aligner = PairAligner(first.longest, second.longest, pool, report)
    is_significant = aligner.evalues(found._replace(records=source.records)) <= evalue
    is_kept = np.where(np.isnan(found.z_scores), is_significant, found.bits >= (1 - MAX_LOST_SHARE) * source.bits)
    is_kept[heads] = False
    longest = (side.form(np.arange(len(side.sizes)), 0) for side in (first, second))
    return Matches.joined([hits.renumbered(*longest), found.select(is_kept)])


def _sampled_words(proteins: Proteins) -> NDArray[np.int64]:
    """The sampled words in order, each with its record and position. Of equal ones, the longest record leads."""
    by_length = np.argsort(-proteins.lengths, kind="stable")
    words = np.empty((proteins.lengths.sum(), 3), np.int64)  # memory that is never written to costs nothing
    words = words[: _sample_words(proteins.codes, proteins.starts, proteins.lengths, by_length, words)]
    return words[np.argsort(words[:, 0], kind="stable")].T


def _proposed(words: NDArray[np.int64], count: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Pairs of a record and a longer one that may be its isoform, and the outer diagonals of their words."""
    keys, records, positions = words
    heads = np.flatnonzero(np.diff(keys, prepend=-1))
    first = np.repeat(heads, np.diff(heads, append=len(keys)))
    pairs, votes = np.unique(pair_keys(np.array([records, records[first]])), return_counts=True)
    own, longer = np.divmod(pairs, 1 << 32)
    is_led = np.bincount(own, votes * (own != longer), count) >= MIN_SHARED_WORDS * np.bincount(own, votes, count)
    is_chosen = is_led[own] & (own != longer) & (ranks(own, votes * (own != longer)) == 0)
    longest = np.arange(count)
    longest[own[is_chosen]] = longer[is_chosen]
    while (longest != longest[longest]).any():
        longest = longest[longest]
    shorter = np.flatnonzero(longest != np.arange(count))
    is_shared = records[first] == longest[records]
    diagonals = np.zeros((2, count), np.intp)
    diagonals[:, records[is_shared]] = offsets = (positions[first] - positions)[is_shared]
    np.minimum.at(diagonals[0], records[is_shared], offsets)
    np.maximum.at(diagonals[1], records[is_shared], offsets)
    return np.array([shorter, longest[shorter]]), diagonals[:, shorter]


@lean_kernel
def _sample_words(codes: NDArray, starts: NDArray, lengths: NDArray, records: NDArray, words: NDArray) -> int:
    """A word is chosen by its own letters, so that two records choose the same ones."""
    count = 0
    for record in records:
        word = known = 0
        for position in range(lengths[record]):
            code = codes[np.uint64(starts[record] + position)]
            word = (word << 5 | code) & (1 << 5 * WORD) - 1
            known = 0 if code == UNKNOWN else known + 1
            if known >= WORD and (np.uint64(word) * _SCRAMBLE >> np.uint64(32)) % np.uint64(SAMPLED) == 0:
                words[count, 0], words[count, 1], words[count, 2] = word, record, position
                count += 1
    return count


@lean_kernel
def _drop_substituted(codes: NDArray, starts: NDArray, lengths: NDArray, diagonals: NDArray, fits: NDArray) -> None:
    """Two forms that part and then meet again on the same diagonal differ by a substitution, and do not fit."""
    for pair in range(len(fits)):
        a = codes[starts[0, pair] : starts[0, pair] + lengths[0, pair]]
        b = codes[starts[1, pair] : starts[1, pair] + lengths[1, pair]]
        i, last = 0, len(b)
        while fits[pair] and i < len(a):
            fits[pair] = _equal_run(a, b, i, last) < ANCHOR
            step = 1
            for diagonal in range(diagonals[0, pair], diagonals[1, pair] + 1):
                run = _equal_run(a, b, i, diagonal)
                if run >= max(ANCHOR, step):
                    step, last = run, diagonal
            i += step


@lean_helper
def _equal_run(a: NDArray[np.uint8], b: NDArray[np.uint8], start: int, diagonal: int) -> int:
    end = start
    while end < len(a) and 0 <= end + diagonal < len(b) and a[end] == b[end + diagonal]:
        end += 1
    return end - start
