"""Two operations on 16 floats at once, for kernels.

Numba vectorises long loops only, which leaves the dense product ten times slower than it need be. These emit portable
LLVM vector instructions instead. They take C-ordered float32 matrices and check no bounds.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 16

_VECTOR = ir.VectorType(ir.FloatType(), LANES)


def _pointer(context: Any, builder: Any, kind: Any, matrix: Any, row: Any, column: Any) -> Any:
    first = cgutils.get_item_pointer(
        context, builder, kind, context.make_array(kind)(context, builder, matrix), [row, column]
    )
    return builder.bitcast(first, _VECTOR.as_pointer())


def _shuffle(builder: Any, first: Any, second: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(ir.IntType(32), LANES), picks))


@intrinsic
def add_scaled(typing: Any, target: Any, i: Any, source: Any, k: Any, weight: Any) -> Any:
    """target[i, :16] += weight * source[k, :16]"""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        zero = cgutils.intp_t(0)
        into = _pointer(context, builder, target, *arguments[0:2], zero)
        values = builder.load(_pointer(context, builder, source, *arguments[2:4], zero), align=4)
        weights = builder.insert_element(ir.Constant(_VECTOR, None), arguments[4], zero)
        scaled = builder.fmul(_shuffle(builder, weights, weights, [0] * LANES), values)
        builder.store(builder.fadd(builder.load(into, align=4), scaled), into, align=4)

    return types.void(target, types.intp, source, types.intp, types.float32), emit


@intrinsic
def transpose(typing: Any, target: Any, i: Any, j: Any, source: Any) -> Any:
    """target[i : i+16, j : j+16] = source[j : j+16, i : i+16].T"""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        into, top, left, matrix = arguments
        offsets, half = [cgutils.intp_t(offset) for offset in range(LANES)], LANES // 2
        rows = [
            builder.load(_pointer(context, builder, source, matrix, builder.add(left, k), top), align=4)
            for k in offsets
        ]
        zips = [[start + k // 2 + LANES * (k % 2) for k in range(LANES)] for start in (0, half)]
        for _ in range(half.bit_length()):  # four perfect shuffles of 16 rows transpose them
            rows = [_shuffle(builder, rows[k], rows[k + half], picks) for k in range(half) for picks in zips]
        for k, row in zip(offsets, rows, strict=True):
            builder.store(row, _pointer(context, builder, target, into, builder.add(top, k), left), align=4)

    return types.void(target, types.intp, types.intp, source), emit
