"""Threads for work that NumPy does without the interpreter's lock."""

import contextlib
import functools
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

T = TypeVar("T")
U = TypeVar("U")

THREADS = min(os.cpu_count() or 1, 8)
# BLAS has one thread count for the whole process, so callers take turns to set it.
_TURN = threading.RLock()


@contextlib.contextmanager
def serial_blas() -> Iterator[None]:
    """Many small products, or our own threads, are slowed by those of BLAS."""
    with _TURN, _blas("scipy.linalg" in sys.modules).limit(limits=1):
        yield


def map_reduce(function: Callable[[T], U], items: Sequence[T], merge: Callable[[U, U], U]) -> U:
    """Map on all cores, and merge in order."""
    if len(items) == 1:
        return function(items[0])
    with serial_blas(), ThreadPoolExecutor(THREADS) as pool:
        try:
            return functools.reduce(merge, pool.map(function, items))
        finally:
            pool.shutdown(cancel_futures=True)


@functools.cache
def _blas(has_scipy: bool) -> Any:
    """SciPy brings a second BLAS, which a controller made earlier would not know."""
    return ThreadpoolController().select(user_api="blas")
