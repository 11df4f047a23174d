"""Hold BLAS to one thread: its results may depend on the thread count, and parallel work belongs to our own pool."""

from __future__ import annotations

from contextlib import AbstractContextManager
from functools import cache
from typing import Any


def one_blas_thread() -> AbstractContextManager[Any]:
    """The limit holds for the process with some libraries, and for the calling thread with others."""
    return _controller().limit(limits=1, user_api="blas")


@cache
def _controller() -> Any:
    from threadpoolctl import ThreadpoolController  # unweighted networks never need it

    return ThreadpoolController()
