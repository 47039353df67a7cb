"""What a benchmark is."""

from collections.abc import Callable
from dataclasses import dataclass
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
