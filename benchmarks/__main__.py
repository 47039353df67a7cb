"""Time each case beside its peer, after checking that they agree. Name cases to run only those."""

import contextlib
import sys
import tempfile
import time

import numpy as np

from benchmarks import generalised, least_squares, penalised, reading, whole_process
from benchmarks.case import PeerMissingError, Timed

CASES = [
    *least_squares.CASES,
    *penalised.CASES,
    *generalised.CASES,
    *reading.CASES,
    *whole_process.CASES,
]
SECONDS_EACH = 3.0
LONG_SECONDS = 45.0


def measure(function):
    """The result and the median time. The first run only warms up, unless it is very long."""
    times = []
    while sum(times) < (SECONDS_EACH if len(times) > 3 else LONG_SECONDS) and len(times) < 200:
        start = time.perf_counter()
        result = function()
        elapsed = time.perf_counter() - start
        result, elapsed = result if isinstance(result, Timed) else (result, elapsed)
        times.append(elapsed)
    return result, np.median(times[1:] or times)


def run(case):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        try:
            functions = case.prepare()
        except PeerMissingError as missing:
            return f"needs {missing} | | |"
        (ours, our_time), (theirs, peer_time) = map(measure, functions)
    np.testing.assert_allclose(ours, theirs, case.tolerance, case.tolerance)
    ratio = peer_time / our_time
    verdict = "" if ratio >= case.target else ", missed"
    return (
        f"{our_time:.3g} s | {case.peer} {peer_time:.3g} s | "
        f"{ratio:.{3 if ratio < 0.1 else 2 if ratio < 1 else 1}f}× | {case.target}×{verdict}"
    )


print("| Case | Work | regreport | Peer | Ratio | Target |\n|---|---|---|---|---|---|")
for case in CASES:
    if case.name in sys.argv[1:] or not sys.argv[1:]:
        print(f"| {case.name} | {case.work} | {run(case)} |", flush=True)
