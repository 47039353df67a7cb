"""Threads for work that NumPy does without the interpreter's lock."""

import contextlib
import functools
import itertools
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

T = TypeVar("T")
U = TypeVar("U")

THREADS = min(os.cpu_count() or 1, 8)
_QUEUED = THREADS + 4
# BLAS has one thread count for the whole process, so callers take turns to set it.
_TURN = threading.RLock()


@contextlib.contextmanager
def serial_blas() -> Iterator[None]:
    """Many small products, or our own threads, are slowed by those of BLAS."""
    with _TURN, _blas("scipy.linalg" in sys.modules).limit(limits=1):
        yield


def mapped(function: Callable[[T], U], items: Iterable[T]) -> Generator[U, None, None]:
    """Map on all cores, in order. Only a few items are in hand at a time."""
    waiting: deque[Future[U]] = deque()
    with ThreadPoolExecutor(THREADS) as pool:
        try:
            for item in items:
                waiting.append(pool.submit(function, item))
                if len(waiting) > _QUEUED:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


def map_reduce(function: Callable[[T], U], items: Iterable[T], merge: Callable[[U, U], U]) -> U:
    """Map on all cores, and merge in order."""
    rest = iter(items)
    first = deque(itertools.islice(rest, 2))
    if len(first) == 1:
        return function(first[0])
    every = itertools.chain((first.popleft() for _ in range(len(first))), rest)
    with serial_blas(), contextlib.closing(mapped(function, every)) as results:
        return functools.reduce(merge, results)


@functools.cache
def _blas(has_scipy: bool) -> Any:
    """SciPy brings a second BLAS, which a controller made earlier would not know."""
    return ThreadpoolController().select(user_api="blas")
