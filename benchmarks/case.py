"""What a benchmark is."""

import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


@dataclass(frozen=True)
class Case:
    """`prepare` returns our function and the peer's. Both return figures that must agree."""

    name: str
    work: str
    peer: str
    target: float
    prepare: Callable
    tolerance: float = 1e-8


class Timed(NamedTuple):
    """A result with the time that the work itself took, for a peer in another process."""

    result: object
    seconds: float


class PeerMissingError(Exception):
    """A peer that is not a Python package is not installed."""


def require_r(what):
    if not shutil.which("Rscript"):
        raise PeerMissingError(what)


def timed_r(script, *arguments):
    """Run a script from this folder that prints its seconds and then its results."""
    command = ["Rscript", Path(__file__).with_name(script), *map(str, arguments)]
    done = subprocess.run(command, check=True, capture_output=True, text=True)
    seconds, *results = map(float, done.stdout.split())
    return Timed(results, seconds)
