"""Portable LLVM vector instructions on integers, for the loops that Numba cannot vectorise itself."""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic
from numpy.typing import NDArray

_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")
VECTOR_BYTES = 64 if "+avx512bw" in _FEATURES else 32 if "+avx2" in _FEATURES else 16  # no result depends on it

instruction: Any = intrinsic  # Numba's annotations overlook that callers leave out the first argument


def aligned(shape: tuple[int, ...], dtype: type[np.signedinteger]) -> NDArray:
    """An empty array in which no vector straddles two cache lines."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.empty(size + VECTOR_BYTES, np.uint8)
    return memory[-memory.ctypes.data % VECTOR_BYTES :][:size].view(dtype).reshape(shape)


class Lanes:
    """Emits instructions on vectors of `count` integers, by default as many as fill a register.

    An array comes as its Numba type and its value. It must be in C order, and no bounds are checked.
    """

    def __init__(self, context: Any, builder: Any, bits: int, count: int | None = None) -> None:
        self._context, self._builder = context, builder
        self._type = ir.VectorType(ir.IntType(bits), count or 8 * VECTOR_BYTES // bits)

    def constant(self, value: int) -> Any:
        return self._type([value] * self._type.count)

    def pointer(self, kind: Any, array: Any, *index: Any) -> Any:
        """The address of the vector that starts at `array[index]`, with 0 for the axes that `index` leaves out."""
        full = [cgutils.intp_t(k) if isinstance(k, int) else k for k in (*index, *[0] * (kind.ndim - len(index)))]
        fields = self._context.make_array(kind)(self._context, self._builder, array)
        first = cgutils.get_item_pointer(self._context, self._builder, kind, fields, full)
        return self._builder.bitcast(first, self._type.as_pointer())

    def load(self, kind: Any, array: Any, *index: Any) -> Any:
        return self._builder.load(self.pointer(kind, array, *index), align=1)

    def store(self, vector: Any, kind: Any, array: Any, *index: Any) -> None:
        self._builder.store(vector, self.pointer(kind, array, *index), align=1)

    def spread(self, vector: Any) -> Any:
        """The first lane in every lane."""
        return self.shuffle(vector, vector, [0] * self._type.count)

    def repeat(self, number: Any) -> Any:
        """A number of 64 bits in every lane."""
        element = self._builder.trunc(number, self._type.element)
        return self.spread(self._builder.insert_element(self._type(None), element, cgutils.int32_t(0)))

    def shuffle(self, first: Any, second: Any, order: list[int]) -> Any:
        """The lanes of two vectors, which are numbered on from the first to the second, in another order."""
        return self._builder.shuffle_vector(first, second, ir.VectorType(cgutils.int32_t, len(order))(order))

    def widen(self, vector: Any) -> Any:
        return self._builder.sext(vector, self._type)

    def call(self, name: str, *vectors: Any) -> Any:
        """One of LLVM's operations lane by lane, such as "smax"."""
        signature = ir.FunctionType(self._type, [self._type] * len(vectors))
        full_name = f"llvm.{name}.v{self._type.count}{self._type.element}"
        return self._builder.call(cgutils.get_or_insert_function(self._builder.module, signature, full_name), vectors)


@instruction
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start to bring `array[index]` into the cache."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(Lanes(context, builder, 8).pointer(array, *arguments), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        read, keep, data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(function, [address, read, keep, data])

    return types.void(array, types.intp), emit
