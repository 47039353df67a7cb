"""Time each case beside its peer, after checking that they agree, and then each interface.

Name cases, or `interfaces`, to run only those.
"""

import compileall
import contextlib
import sys
import tempfile
import warnings

import numpy as np

import regreport
from benchmarks import generalised, interfaces, least_squares, penalised, reading, whole_process
from benchmarks.case import PeerMissingError
from benchmarks.measuring import measure

CASES = [
    *least_squares.CASES,
    *penalised.CASES,
    *generalised.CASES,
    *reading.CASES,
    *whole_process.CASES,
]


def run(case):
    try:
        ours, peer = measure(*case.prepare())
    except PeerMissingError as missing:
        return f"needs {missing} | | | |"
    np.testing.assert_allclose(ours.result, peer.result, case.tolerance, case.tolerance)
    ratio = peer.seconds / ours.seconds
    return (
        f"{ours.seconds:.3g} s | {case.peer} {peer.seconds:.3g} s | "
        f"{ratio:.{3 if ratio < 0.1 else 2 if ratio < 1 else 1}f}× | "
        f"{case.target}×{', missed' * bool(ratio < case.target)} | "
        f"{ours.megabytes:,.0f} / {peer.megabytes:,.0f}"
    )


@contextlib.contextmanager
def in_empty_folder():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        yield


# As pip does on installing, which an editable install leaves undone.
compileall.compile_dir(regreport.__path__[0], quiet=1)
# LassoCV says so thousands of times on nearly collinear columns.
warnings.filterwarnings("ignore", "Objective did not converge")
chosen = sys.argv[1:] or [*(case.name for case in CASES), "interfaces"]
print("| Case | Work | regreport | Peer | Ratio | Target | MB, ours / peer |\n" + "|---" * 7 + "|")
for case in CASES:
    if case.name in chosen:
        with in_empty_folder():
            print(f"| {case.name} | {case.work} | {run(case)} |", flush=True)
if "interfaces" in chosen:
    with in_empty_folder():
        interfaces.print_table()
