"""The one way in which kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, so that they vectorise. Infinities and NaN keep their meaning.
_FAST_MATH = {"reassoc", "contract", "nsz", "arcp"}


def kernel(function: Function) -> Function:
    """Compile on first use, release the GIL, and cache the machine code."""
    return numba.njit(nogil=True, cache=True, fastmath=_FAST_MATH, error_model="numpy")(function)  # type: ignore[return-value]
