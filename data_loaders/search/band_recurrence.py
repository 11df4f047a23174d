"""The inner loops of Smith-Waterman in a band of diagonals, with one pair of proteins in each lane of a vector.

Cell k of row i compares the query's residue i with residue i + k of the target's window. Scores are signed integers
whose lowest value stands for 0, as in `recurrence`.
"""

from typing import Any

from numba import types
from numba.core import cgutils

from data_loaders.search.scoring import GAP_EXTEND, GAP_OPEN
from data_loaders.search.vectors import Lanes, instruction

PAIRS = 16  # aligned together. Processors interleave bytes fastest within groups of 16
TILE = 2 * PAIRS  # diagonals whose scores are fetched together


@instruction
def fetch_scores(typing: Any, scores: Any, tile: Any, profiles: Any, offsets: Any, row: Any) -> Any:
    """Read a tile of each pair's profile, from `offsets[row, pair]` on, and transpose them.

    `scores[tile, k, half, pair]` is then the score of the tile's diagonal `half * PAIRS + k`.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        into, number, source, starts, i = arguments
        lanes, first = Lanes(context, builder, 8, TILE), builder.mul(number, number.type(TILE))
        own = builder.bitcast(lanes.pointer(offsets, starts, i), cgutils.intp_t.as_pointer())
        places = (builder.add(builder.load(cgutils.gep(builder, own, pair)), first) for pair in range(PAIRS))
        vectors = [lanes.load(profiles, source, place) for place in places]
        middle = PAIRS // 2
        low = [half + k + side for half in (0, PAIRS) for k in range(middle) for side in (0, TILE)]
        orders = low, [lane + middle for lane in low]
        for _ in range(middle.bit_length()):
            vectors = [lanes.shuffle(vectors[k], vectors[k + middle], order) for k in range(middle) for order in orders]
        for k, vector in enumerate(vectors):
            lanes.store(vector, scores, into, number, k)

    return types.void(scores, types.intp, profiles, offsets, types.intp), emit


@instruction
def sweep_row(typing: Any, best: Any, cells: Any, scores: Any, row: Any, first: Any, end: Any) -> Any:
    """Advance the tiles from `first` to `end` by one row.

    `cells[k]` has the best score on diagonal k and the best that enters it in a gap from the last row. `best` has the
    top score so far, its row and its diagonal.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        tops, carried, fetched, i, start, stop = arguments
        lanes, narrow = Lanes(context, builder, best.dtype.bitwidth, PAIRS), Lanes(context, builder, 8, PAIRS)
        zero, opening, extension = map(lanes.constant, (best.dtype.minval, GAP_OPEN + GAP_EXTEND, GAP_EXTEND))
        before, top_row, top_diagonal = (lanes.load(best, tops, k) for k in range(3))
        state = [cgutils.alloca_once_value(builder, value) for value in (before, top_diagonal, zero)]
        with cgutils.for_range(builder, builder.add(stop, stop), builder.add(start, start)) as loop:
            top, top_diagonal, gap_across = map(builder.load, state)
            tile, half = builder.lshr(loop.index, i.type(1)), builder.and_(loop.index, i.type(1))
            offset = builder.mul(loop.index, i.type(PAIRS))
            edge, diagonal = lanes.pointer(cells, carried, offset), lanes.repeat(offset)
            for k in range(PAIRS):
                own, into_own, into_next = (cgutils.gep(builder, edge, 2 * k + n) for n in (0, 1, 3))
                pair_score = lanes.widen(narrow.load(scores, fetched, tile, k, half))
                matched = lanes.call("sadd.sat", builder.load(own, align=1), pair_score)
                top_diagonal = builder.select(builder.icmp_signed(">", matched, top), diagonal, top_diagonal)
                top, diagonal = lanes.call("smax", top, matched), builder.add(diagonal, lanes.constant(1))
                gap_down = builder.load(into_next, align=1)
                cell = lanes.call("smax", matched, gap_down)
                builder.store(lanes.call("smax", cell, gap_across), own, align=1)
                # Two gaps in a row cost the same in either order. With one order, `gap_across` waits less.
                opened = lanes.call("ssub.sat", cell, opening)
                gap_across, gap_down = (
                    lanes.call("smax", lanes.call("ssub.sat", gap, extension), opened) for gap in (gap_across, gap_down)
                )
                builder.store(gap_down, into_own, align=1)
            for value, place in zip((top, top_diagonal, gap_across), state, strict=True):
                builder.store(value, place)
        top, top_diagonal = builder.load(state[0]), builder.load(state[1])
        top_row = builder.select(builder.icmp_signed(">", top, before), lanes.repeat(i), top_row)
        for k, value in enumerate((top, top_row, top_diagonal)):
            lanes.store(value, best, tops, k)

    return types.void(best, cells, scores, types.intp, types.intp, types.intp), emit
