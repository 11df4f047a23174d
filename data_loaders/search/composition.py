"""Keep proteins from matching only because they are rich in the same residues."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from data_loaders.search.scoring import BACKGROUND, BLOSUM62, UNGAPPED_LAMBDA, UNKNOWN
from ppialign.runtime.compilation import kernel
from ppialign.runtime.threads import Workers
from ppialign.runtime.types import Doubles

# The repeat model of tantan (Frith 2011), with its defaults for proteins.
REPEAT_START, REPEAT_END = 0.005, 0.05
MAX_PERIOD, PERIOD_DECAY = 50, 0.9
MIN_REPEAT_PROBABILITY = 0.9  # DIAMOND's choice, which masks less than tantan's 0.5
MIN_SCALE = 0.5  # BLAST's floor too
PSEUDOCOUNTS = 50  # a short protein's frequencies are mostly noise, which would cost it its weak hits
PROTEINS_PER_TASK = 500

_SCALES = np.linspace(MIN_SCALE, 1, 11)
_SCALED_ODDS = np.exp(UNGAPPED_LAMBDA * _SCALES[:, None, None] * BLOSUM62[:UNKNOWN, :UNKNOWN])
_ODDS = np.exp(UNGAPPED_LAMBDA * BLOSUM62)
_DECAY = PERIOD_DECAY ** np.arange(MAX_PERIOD)[::-1]
_START = REPEAT_START * _DECAY / _DECAY.sum()  # longest period first


def mask_repeats(
    codes: NDArray[np.uint8], starts: NDArray[np.intp], lengths: NDArray[np.intp], pool: Workers
) -> NDArray[np.uint8]:
    """Proteins that lie end to end, with X over short tandem repeats and runs such as poly-Q."""
    masked = codes.copy()

    def mask(first: int) -> None:
        part = slice(first, first + PROTEINS_PER_TASK)
        longest = lengths[part].max()
        odds = np.zeros((len(_ODDS), MAX_PERIOD + longest))
        _mask(masked, starts[part], lengths[part], odds, np.empty(longest), np.empty(longest), np.empty(MAX_PERIOD))

    pool.map(mask, range(0, len(starts), PROTEINS_PER_TASK))
    return masked


@kernel
def _mask(
    codes: NDArray,
    starts: NDArray,
    lengths: NDArray,
    odds: NDArray,
    ordinary: NDArray,
    totals: NDArray,
    repeat: NDArray,
) -> None:
    for protein in range(len(starts)):
        own = codes[starts[protein] : starts[protein] + lengths[protein]]
        for letter in range(len(odds)):
            for i in range(len(own)):
                odds[letter, MAX_PERIOD + i] = _ODDS[letter, own[i]]
        repeat.fill(0)
        _forward_backward(own, odds, ordinary, totals, repeat)
        for i in range(len(own)):
            if ordinary[i] <= 1 - MIN_REPEAT_PROBABILITY:
                own[i] = UNKNOWN


@kernel
def _forward_backward(codes: NDArray, odds: NDArray, ordinary: NDArray, totals: NDArray, repeat: NDArray) -> None:
    """Fill `ordinary` with the probability that each residue is no copy of one of the `MAX_PERIOD` before it.

    `odds[a, i + k]` is how much likelier letter a is at i as a copy of the residue `MAX_PERIOD - k` back.
    """
    outside = 1.0
    for i in range(len(codes)):
        copied, inside, scale = odds[codes[i], i:], 0.0, 1 / totals[i - 1] if i else 1.0
        for k in range(MAX_PERIOD):
            repeat[k] = (outside * _START[k] + repeat[k] * scale * (1 - REPEAT_END)) * copied[k]
            inside += repeat[k]
        outside = outside * (1 - REPEAT_START) + (1 - outside) * REPEAT_END
        totals[i] = outside + inside
        ordinary[i] = outside = outside / totals[i]
    outside = 1.0
    for k in range(MAX_PERIOD):
        repeat[k] = 1
    for i in range(len(codes) - 1, -1, -1):
        ordinary[i] *= outside
        copied, inside, scale = odds[codes[i], i:], 0.0, 1 / totals[i]
        for k in range(MAX_PERIOD):
            inside += _START[k] * repeat[k] * copied[k]
            repeat[k] = (outside * REPEAT_END + repeat[k] * copied[k] * (1 - REPEAT_END)) * scale
        outside = (outside * (1 - REPEAT_START) + inside) * scale


def frequencies(codes: NDArray[np.uint8], starts: NDArray[np.intp], lengths: NDArray[np.intp]) -> Doubles:
    """A row for each protein, with the share of each amino acid."""
    own = (codes[start:end] for start, end in zip(starts.tolist(), (starts + lengths).tolist(), strict=True))
    counts = np.array([np.bincount(protein, minlength=UNKNOWN)[:UNKNOWN] for protein in own])
    counts = counts + PSEUDOCOUNTS * BACKGROUND
    return counts / counts.sum(axis=1, keepdims=True)


def score_scales(shares1: Doubles, shares2: Doubles, records: NDArray[np.intp]) -> Doubles:
    """The factor on each pair's score: the λ of the pair's own residue frequencies over the usual λ, at most 1.

    λ solves Σ p_i q_j exp(λ s_ij) = 1. The sum is taken on a grid, and each step counts for its part below 1.
    """
    steps = np.zeros(records.shape[1])
    odds = np.tensordot(shares1, _SCALED_ODDS, (1, 1))
    first, second = np.ascontiguousarray(records)
    _count_steps(odds, shares2, first, second, steps)
    return MIN_SCALE + steps * (_SCALES[1] - _SCALES[0])


@kernel
def _count_steps(odds: NDArray, shares: NDArray, first: NDArray, second: NDArray, steps: NDArray) -> None:
    for pair in range(len(steps)):
        a, b, last = first[pair], second[pair], 0.0
        for step in range(odds.shape[1]):
            excess = -1.0
            for letter in range(UNKNOWN):
                excess += odds[a, step, letter] * shares[b, letter]
            if last < 0:
                steps[pair] += 1 if excess <= 0 else last / (last - excess)
            last = excess
