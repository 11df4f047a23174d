"""The inner loops of Smith-Waterman, with one target protein in each lane of a vector (Rognes 2011).

Scores are signed bytes whose lowest value stands for 0, so that saturating arithmetic gives the
floor of a local alignment for free. The lanes are the last axis of every array of scores.
"""

from collections import Counter
from typing import Any

from numba import types
from numba.core import cgutils

from data_loaders.search.scoring import BLOSUM62, GAP_EXTEND, GAP_OPEN
from data_loaders.search.vectors import Lanes, instruction

STRIP = 4  # target positions computed together, at two registers each; AVX2 has only 16


@instruction
def fill_profile(typing: Any, profile: Any, targets: Any, k: Any) -> Any:
    """profile[letter, k] = BLOSUM62[letter, targets[k]], for every letter."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        into, residues, column = arguments
        lanes = Lanes(context, builder, profile.dtype.bitwidth)
        codes = lanes.load(targets, residues, column)
        is_letter = [builder.icmp_signed("==", codes, lanes.constant(code)) for code in range(len(BLOSUM62))]
        for letter, scores in enumerate(BLOSUM62.tolist()):  # LLVM has no portable table look-up
            usual = Counter(scores).most_common(1)[0][0]
            chosen = lanes.constant(usual)
            for mask, score in zip(is_letter, scores, strict=True):
                if score != usual:
                    chosen = builder.select(mask, lanes.constant(score), chosen)
            lanes.store(chosen, profile, into, letter, column)

    return types.void(profile, targets, types.intp), emit


@instruction
def sweep(typing: Any, best: Any, profile: Any, border: Any, query: Any, first: Any, end: Any) -> Any:
    """Align `query[first:end]` to the `STRIP` target positions of `profile`, and raise `best` to the top score.

    `border[i]` carries two scores of query position i from strip to strip: the best, and the best that ends in a gap.
    One gap may skip residues of both proteins, which saves a quarter of the work and suits distant homologs.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        tops, scores, carried, residues, start, stop = arguments
        lanes = Lanes(context, builder, 8)
        zero, opening, extension = map(lanes.constant, (best.dtype.minval, GAP_OPEN + GAP_EXTEND, GAP_EXTEND))
        diagonals, gaps_down = ([cgutils.alloca_once_value(builder, zero) for _ in range(STRIP)] for _ in range(2))
        top = cgutils.alloca_once_value(builder, lanes.load(best, tops))
        letters = context.make_array(query)(context, builder, residues).data
        with cgutils.for_range(builder, stop, start) as loop:
            letter = builder.zext(builder.load(builder.gep(letters, [loop.index])), cgutils.intp_t)
            row, edge = lanes.pointer(profile, scores, letter), lanes.pointer(border, carried, loop.index)
            cell, gap = (builder.load(cgutils.gep(builder, edge, k), align=1) for k in range(2))
            for k, (diagonal, gap_down) in enumerate(zip(diagonals, gaps_down, strict=True)):
                pair_score = builder.load(cgutils.gep(builder, row, k), align=1)
                matched = lanes.call("sadd.sat", builder.load(diagonal), pair_score)
                builder.store(cell, diagonal)
                builder.store(lanes.call("smax", builder.load(top), matched), top)
                gap = lanes.call("smax", gap, builder.load(gap_down))
                cell = lanes.call("smax", matched, gap)
                gap = lanes.call(
                    "smax", lanes.call("ssub.sat", gap, extension), lanes.call("ssub.sat", matched, opening)
                )
                builder.store(gap, gap_down)
            for k, value in enumerate((cell, gap)):
                builder.store(value, cgutils.gep(builder, edge, k), align=1)
        lanes.store(builder.load(top), best, tops)

    return types.void(best, profile, border, query, types.intp, types.intp), emit
