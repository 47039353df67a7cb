"""Time and memory, of a function and of any processes that it starts."""

import contextlib
import ctypes
import gc
import threading
import time
from typing import NamedTuple

import numpy as np
import psutil

from benchmarks.case import Timed

TURNS, SECONDS_A_TURN = 7, 0.4
LONG_SECONDS = 20.0
SAMPLING_SECONDS = 0.004


class Measured(NamedTuple):
    result: object
    seconds: float
    megabytes: float


def measure(*functions):
    """They take turns, so that a busy spell falls on all alike.

    The first run warms up and gives the memory. It is timed only if it is very long.
    """
    firsts, times = [*map(_first_run, functions)], [[] for _ in functions]
    for _ in range(TURNS):
        for function, first, own in zip(functions, firsts, times, strict=True):
            until = time.perf_counter() + SECONDS_A_TURN
            while time.perf_counter() < until and first.seconds + sum(own) < LONG_SECONDS:
                own.append(_timed(function)[1])
    return [
        first._replace(seconds=np.median(own or first.seconds))
        for first, own in zip(firsts, times, strict=True)
    ]


def _first_run(function):
    with _peak_memory() as sizes:
        result, seconds = _timed(function)
    return Measured(result, seconds, (max(sizes) - sizes[0]) / 1e6)


def _timed(function):
    start = time.perf_counter()
    result = function()
    return result if isinstance(result, Timed) else (result, time.perf_counter() - start)


@contextlib.contextmanager
def _peak_memory():
    gc.collect()
    with contextlib.suppress(AttributeError):  # glibc would reuse what earlier cases freed, unseen.
        ctypes.CDLL(None).malloc_trim(0)
    own, done = psutil.Process(), threading.Event()
    sizes = [_resident(own)]

    def watch():
        while not done.wait(SAMPLING_SECONDS):
            with contextlib.suppress(psutil.Error):
                sizes.append(_resident(own))

    (watcher := threading.Thread(target=watch)).start()
    try:
        yield sizes
    finally:
        done.set()
        watcher.join()


def _resident(own):
    return sum(process.memory_info().rss for process in [own, *own.children(recursive=True)])
