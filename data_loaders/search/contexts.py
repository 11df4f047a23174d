"""Compare the letters around two seeds in a few instructions.

Letters are groups of amino acids. The context of a seed is `PLANES` words, each with one bit of every letter in it.
"""

from __future__ import annotations

from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from data_loaders.search.scoring import AMINO_ACIDS
from data_loaders.search.vectors import VECTOR_BYTES, Lanes, instruction

# Residues that often replace each other. The last four are hydrophobic, as the highest bit of their number tells.
GROUPS = "KR", "EQ", "DN", "H", "ST", "A", "G", "P", "IV", "LM", "FYW", "C"
NO_GROUP = len(GROUPS)  # for X
GROUP_OF = np.array([next(n for n, group in enumerate(GROUPS) if a in group) for a in AMINO_ACIDS] + [NO_GROUP], "u1")
PLANES = NO_GROUP.bit_length()

CONTEXT = 48  # letters around a seed
# A position earns 1 point if both letters are hydrophobic or neither is, a pattern that distant homologs keep longest.
GROUP_POINTS = 2  # on top of that, for equal letters
MIN_POINTS = 61  # a few chance seeds in a hundred earn so many
AT_ONCE = VECTOR_BYTES // 4  # contexts compared together, in two registers


def packed_planes(groups: NDArray[np.uint8]) -> NDArray[np.uint64]:
    """Bit k of `[n, plane]` is that plane's bit of the letter at 8n + k. The words overlap, so one holds a context."""
    padded = np.pad(groups, (0, 64))
    planes = [np.packbits(padded & 1 << plane, bitorder="little") for plane in range(PLANES)]
    return np.hstack([sliding_window_view(plane, 8).copy().view("<u8") for plane in planes])


@instruction
def compare(typing: Any, contexts1: Any, a: Any, contexts2: Any, first: Any, surplus: Any) -> Any:
    """Compare `contexts1[:, a]` with `AT_ONCE` of `contexts2`, from `first` on. Both need so many spare columns.

    The result has a bit for each that earns `MIN_POINTS`, and `surplus` takes its points counted from 1 at that level.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words1, column1, words2, column2, into = arguments
        lanes = Lanes(context, builder, 64, AT_ONCE)
        own = [lanes.spread(lanes.load(contexts1, words1, plane, column1)) for plane in range(PLANES)]
        unequal = [builder.xor(own[plane], lanes.load(contexts2, words2, plane, column2)) for plane in range(PLANES)]
        groups, sides = (lanes.call("ctpop", word) for word in (reduce(builder.or_, unequal), unequal[-1]))
        lost = builder.add(builder.mul(groups, lanes.constant(GROUP_POINTS)), sides)
        points = builder.sub(lanes.constant((GROUP_POINTS + 1) * CONTEXT - MIN_POINTS + 1), lost)
        lanes.store(points, surplus, into)
        passed = builder.icmp_signed(">", points, lanes.constant(0))
        return builder.zext(builder.bitcast(passed, ir.IntType(AT_ONCE)), ir.IntType(64))

    return types.int64(contexts1, types.intp, contexts2, types.intp, surplus), emit


@instruction
def lowest_bit(typing: Any, word: Any) -> Any:
    """The position of the lowest 1 in a word that is not 0."""
    return types.int64(word), lambda context, builder, signature, words: builder.cttz(words[0], ir.IntType(1)(1))
