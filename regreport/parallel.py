"""Threads for work that NumPy does without the interpreter's lock."""

import contextlib
import functools
import itertools
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

T = TypeVar("T")
U = TypeVar("U")

THREADS = min(os.cpu_count() or 1, 8)
_QUEUED = 2 * THREADS + 8
# BLAS has one thread count for the whole process, so callers take turns to set it.
_TURN = threading.RLock()


@contextlib.contextmanager
def serial_blas() -> Iterator[None]:
    """Many small products, or our own threads, are slowed by those of BLAS."""
    with _TURN, _blas("scipy.linalg" in sys.modules).limit(limits=1):
        yield


def map_reduce(function: Callable[[T], U], items: Iterable[T], merge: Callable[[U, U], U]) -> U:
    """Map on all cores, and merge in order. Only a few items are in hand at a time."""
    rest = iter(items)
    first = list(itertools.islice(rest, 2))
    if len(first) == 1:
        return function(first[0])

    def results() -> Iterator[U]:
        waiting = deque(pool.submit(function, item) for item in first)
        first.clear()
        for item in rest:
            waiting.append(pool.submit(function, item))
            if len(waiting) > _QUEUED:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()

    with serial_blas(), ThreadPoolExecutor(THREADS) as pool:
        try:
            return functools.reduce(merge, results())
        finally:
            pool.shutdown(cancel_futures=True)


@functools.cache
def _blas(has_scipy: bool) -> Any:
    """SciPy brings a second BLAS, which a controller made earlier would not know."""
    return ThreadpoolController().select(user_api="blas")
